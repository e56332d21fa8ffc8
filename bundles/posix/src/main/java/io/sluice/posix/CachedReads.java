package io.sluice.posix;

import io.sluice.api.OwnedHandle;
import io.sluice.posix.handle.PosixHandle;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Descriptors;
import io.sluice.posix.sys.Errno;
import io.sluice.posix.sys.HotCalls;
import io.sluice.posix.sys.NativeBlock;
import io.sluice.spi.Driver;
import io.sluice.spi.Operation;

/** Reads files from Linux's page cache, with {@code preadv2} and {@code RWF_NOWAIT}. For one driver. */
public final class CachedReads {
    private static final int PREADV2 = Abi.constant("SYS_preadv2");
    private static final int NO_WAIT = Abi.constant("RWF_NOWAIT");
    private static final int BASE = Abi.constant("offsetof(struct iovec, iov_base)");
    private static final int LENGTH = Abi.constant("offsetof(struct iovec, iov_len)");

    /** Linux 5.9 and 5.10 can answer 0 in the middle of a file. */
    private static final boolean ZERO_IS_END =
            !System.getProperty("os.version", "").matches("5\\.(9|10)\\b.*");

    private final HotCalls system = new HotCalls();
    private final NativeBlock vector = new NativeBlock(Abi.constant("sizeof(struct iovec)"));

    /** Creates the reads, or throws {@code reactor.limit} if direct memory is used up. */
    public CachedReads() {}

    /** Implements {@link Driver#readCached}. */
    public long read(Operation operation) {
        PosixHandle file = (PosixHandle) operation.target().handle();
        if (file.type() != OwnedHandle.Type.FILE || !usesCache(file)) {
            return Driver.NOT_CACHED;
        }
        long address = NativeBlock.addressOf(operation, 0);
        int length = operation.length(0);
        long total = 0;
        // A short count can mean the end of the file or of what is cached, and only another call tells which.
        while (total < length) {
            vector.bytes().putLong(BASE, address + total).putLong(LENGTH, length - total);
            long result =
                    system.call(PREADV2, file.fd(), vector.address(), 1, operation.position() + total, 0, NO_WAIT);
            if (result <= 0) {
                if (result < 0 && result != -Errno.EAGAIN && result != -Errno.EINTR) {
                    // The file system or the kernel lacks the flag. The ordinary read finds any other cause again.
                    file.setCached(false);
                }
                return result == 0 && ZERO_IS_END ? total : Driver.NOT_CACHED;
            }
            total += result;
        }
        return total;
    }

    /** A direct read waits for the disk in spite of the flag. */
    private static boolean usesCache(PosixHandle file) {
        if (!file.isCachingKnown()) {
            file.setCached(!Descriptors.hasFlag(file.fd(), "O_DIRECT"));
        }
        return file.isCached();
    }
}
