package io.sluice.posix.sys;

import static io.sluice.posix.sys.NativeAccess.result;

/** The kqueue calls of macOS and FreeBSD. */
final class BsdKqueues implements Kqueues {
    static {
        NativeAccess.bind(BsdKqueues.class);
    }

    @Override
    public Abi abi() {
        return Abi.current();
    }

    @Override
    public int open() {
        return FlagsAfterwards.apply(result(kqueue()), false);
    }

    @Override
    public int call(int queue, long changes, int changeCount, long events, int eventRoom, long timeout) {
        return result(kevent(queue, changes, changeCount, events, eventRoom, timeout));
    }

    @Override
    public void close(int queue) {
        Descriptors.close(queue);
    }

    private static native int kqueue();

    private static native int kevent(
            int queue, long changes, int changeCount, long events, int eventRoom, long timeout);
}
