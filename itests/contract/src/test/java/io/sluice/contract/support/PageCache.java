package io.sluice.contract.support;

import static io.sluice.contract.support.Libc.C;

import com.sun.jna.Memory;
import com.sun.jna.Platform;
import io.sluice.api.Capabilities;
import io.sluice.api.Event;
import io.sluice.posix.sys.Abi;
import java.nio.file.Path;

/** Asks the kernel itself what a test may expect of a read, since not every file system has {@code RWF_NOWAIT}. */
public final class PageCache {
    private PageCache() {}

    /** Returns what must serve a read of a file that is not empty and has just been written. */
    public static Event.Source sourceOfRead(Path path) {
        if (Platform.isLinux() && readsWithoutWaiting(path)) {
            return Event.Source.CACHE;
        }
        return BackendUnderTest.capabilities().has(Capabilities.Feature.NATIVE_FILE_IO)
                ? Event.Source.COMPLETION
                : Event.Source.POOL;
    }

    private static boolean readsWithoutWaiting(Path path) {
        int fd = Libc.checked(C.open(path.toString(), 0));
        try (Memory vector = new Memory(24)) {
            vector.setPointer(0, vector.share(16));
            vector.setLong(8, 1);
            long noWait = Abi.constant("RWF_NOWAIT");
            return C.syscall(Abi.constant("SYS_preadv2"), (long) fd, vector, 1L, 0L, 0L, noWait) == 1;
        } finally {
            C.close(fd);
        }
    }
}
