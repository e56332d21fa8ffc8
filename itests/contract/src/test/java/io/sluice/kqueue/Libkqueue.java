package io.sluice.kqueue;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Kqueues;
import java.util.Objects;

/** The kqueue calls of libkqueue, whose path the property {@code sluice.libkqueue} gives. */
final class Libkqueue implements Kqueues {
    static {
        String path = Objects.requireNonNull(System.getProperty("sluice.libkqueue"), "set sluice.libkqueue");
        Native.register(Libkqueue.class, NativeLibrary.getInstance(path));
    }

    private final Abi abi = Abi.find("libkqueue", "x86-64").orElseThrow();

    @Override
    public Abi abi() {
        return abi;
    }

    @Override
    public int open() {
        return Host.result(kqueue());
    }

    @Override
    public int call(int queue, long changes, int changeCount, long events, int eventRoom, long timeout) {
        return Host.result(kevent(queue, changes, changeCount, events, eventRoom, timeout));
    }

    @Override
    public void close(int queue) {
        Host.close(queue);
    }

    private static native int kqueue();

    private static native int kevent(int queue, long changes, int changeCount, long events, int room, long timeout);
}
