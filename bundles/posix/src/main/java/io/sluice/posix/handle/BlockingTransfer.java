package io.sluice.posix.handle;

import static io.sluice.posix.sys.NativeAccess.result;

import io.sluice.api.OwnedHandle;
import io.sluice.internal.Arguments;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Descriptors;
import io.sluice.posix.sys.Errno;
import io.sluice.posix.sys.Libc;
import io.sluice.posix.sys.Linux;
import io.sluice.posix.sys.NativeBlock;
import io.sluice.posix.sys.Variadic;
import io.sluice.spi.NativeHandle;
import io.sluice.spi.Operation;
import java.util.Set;

/** A positional read, a positional write, a sync or a copy that a pool worker waits for. */
final class BlockingTransfer {
    private static final Set<String> NO_FULL_SYNC = Set.of("ENOTSUP", "ENOTTY", "EINVAL", "ENODEV");

    private BlockingTransfer() {}

    static long perform(int fd, Operation operation) {
        long result;
        do {
            result = switch (operation.kind()) {
                case READ_AT ->
                    result(Libc.pread(
                            fd, NativeBlock.addressOf(operation, 0), operation.length(0), operation.position()));
                case WRITE_AT ->
                    writeAt(fd, NativeBlock.addressOf(operation, 0), operation.length(0), operation.position());
                case SYNC -> sync(fd, operation.position() != 0);
                default -> throw Arguments.invalid(operation.kind() + " is not file I/O");
            };
        } while (result == -Errno.EINTR);
        return result;
    }

    /** Implements {@link NativeHandle#copyFrom}. It waits for disks, and never for a peer. */
    static long copy(int file, long position, int count, PosixHandle sink, long sinkPosition) {
        long result;
        do {
            result = sink.type() == OwnedHandle.Type.FILE
                    ? Linux.copyFileRange(file, position, sink.fd(), sinkPosition, count)
                    : Linux.sendFile(sink.fd(), file, position, count);
        } while (result == -Errno.EINTR);
        return result == -Errno.EAGAIN ? NativeHandle.NO_ROOM : result;
    }

    /** Systems disagree on whether {@code pwrite} heeds {@code O_APPEND}. */
    private static long writeAt(int fd, long address, int count, long position) {
        return result(
                Descriptors.hasFlag(fd, "O_APPEND")
                        ? Libc.write(fd, address, count)
                        : Libc.pwrite(fd, address, count, position));
    }

    private static int sync(int fd, boolean withMetadata) {
        if (!Abi.current().has("F_FULLFSYNC")) {
            return result(withMetadata ? Libc.fsync(fd) : Libc.Extended.fdatasync(fd));
        }
        // macOS's fsync stops at the drive's cache. It is the best there is on a file system that knows no other.
        int result = Variadic.fcntl(fd, Abi.constant("F_FULLFSYNC"), 0);
        return result < 0 && NO_FULL_SYNC.contains(Errno.name(-result)) ? result(Libc.fsync(fd)) : result;
    }
}
