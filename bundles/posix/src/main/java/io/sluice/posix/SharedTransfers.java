package io.sluice.posix;

import io.sluice.api.Interest;
import io.sluice.api.OperationKind;
import io.sluice.api.OwnedHandle;
import io.sluice.posix.handle.DescriptorOpeners;
import io.sluice.posix.handle.PosixHandle;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Descriptors;
import io.sluice.posix.sys.Errno;
import io.sluice.posix.sys.NativeBlock;
import io.sluice.posix.sys.PollArray;
import io.sluice.posix.sys.Variadic;
import io.sluice.spi.Operation;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * Transfers on a {@linkplain PosixHandle#isShared shared} descriptor, which must not get {@code O_NONBLOCK}. Each follows a
 * probe, and goes through a non-blocking description of its own where the file can be opened again. That is closed at
 * once, since it would keep a pipe's other end from seeing a close.
 */
public final class SharedTransfers {
    private static final boolean LINUX = Abi.current().system().equals("linux");

    /** The least {@code PIPE_BUF} that POSIX allows: what a writable pipe or socket takes without waiting. */
    private static final int SURE_BYTES = 512;

    private SharedTransfers() {}

    /** Tells whether the operation is one for {@link #write}. */
    public static boolean isWrite(Operation operation) {
        return operation.kind() == OperationKind.WRITE
                && operation.target().handle() instanceof PosixHandle handle
                && handle.isShared()
                && (handle.type() == OwnedHandle.Type.PIPE
                        || handle.type() == OwnedHandle.Type.DEVICE
                        || (handle.type() == OwnedHandle.Type.STREAM_SOCKET && !LINUX));
    }

    /** Writes from the first buffer that has bytes, after {@link ResultMapping#prepare}. Returns as {@code write} does. */
    public static long write(Operation operation) {
        PosixHandle handle = (PosixHandle) operation.target().handle();
        int index = 0;
        while (operation.length(index) == 0 && index + 1 < operation.bufferCount()) {
            index++;
        }
        long address = NativeBlock.addressOf(operation, index);
        int count = operation.length(index);
        int own = reopen(handle);
        if (own < 0) {
            // To a device that is no terminal, each write may be a record.
            boolean whole = handle.type() == OwnedHandle.Type.DEVICE && pathOf(handle) == null;
            return Descriptors.write(handle.fd(), address, whole ? count : Math.min(count, SURE_BYTES));
        }
        try {
            return Descriptors.write(own, address, count);
        } finally {
            Descriptors.close(own);
        }
    }

    /** Returns 0 if the descriptor is ready, and otherwise the negated {@code EAGAIN}. */
    static int probe(PosixHandle handle, Interest interest) {
        return PollArray.await(handle.fd(), interest, 0) ? 0 : -Errno.EAGAIN;
    }

    /** Opens a non-blocking description with the same access, or returns a negative number. */
    static int reopen(PosixHandle handle) {
        byte[] path = pathOf(handle);
        if (path == null) {
            return -1;
        }
        int access = Variadic.fcntl(handle.fd(), Abi.constant("F_GETFL"), 0)
                & (Abi.constant("O_WRONLY") | Abi.constant("O_RDWR"));
        return Variadic.open(
                path, access | Abi.constant("O_NONBLOCK") | Abi.constant("O_NOCTTY") | Abi.constant("O_CLOEXEC"), 0);
    }

    /** Only Linux opens a pipe anew by its descriptor's name. Opening a pty's master would make another pty. */
    private static byte @Nullable [] pathOf(PosixHandle handle) {
        if (handle.type() == OwnedHandle.Type.PIPE && LINUX) {
            return ("/proc/self/fd/" + handle.fd() + "\0").getBytes(StandardCharsets.US_ASCII);
        }
        return handle.type() == OwnedHandle.Type.DEVICE && !Descriptors.isPtyMaster(handle.fd())
                ? DescriptorOpeners.terminalNameOf(handle.fd())
                : null;
    }
}
