package io.sluice.posix;

import io.sluice.api.ErrorCode;
import io.sluice.api.Interest;
import io.sluice.api.ReactorException;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Descriptors;
import io.sluice.posix.sys.Errno;
import io.sluice.posix.sys.FileStatus;
import io.sluice.posix.sys.PollArray;
import io.sluice.posix.sys.Variadic;
import io.sluice.spi.NativeHandle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Where kqueue's idea of readiness differs from the reactor's. macOS builds {@code poll} on kqueue, so there the same goes
 * for both backends. Safe from any thread.
 */
public final class BsdReadiness {

    private BsdReadiness() {}

    /**
     * Tells whether no call on a handle ever waits. A kqueue refuses some of these, and is silent about a file at its
     * end.
     */
    public static boolean isAlwaysReady(NativeHandle handle) {
        return switch (handle.type()) {
            case FILE, DIRECTORY -> true;
            case DEVICE ->
                MemoryDevices.NUMBERS.contains(FileStatus.of((int) handle.raw()).device());
            default -> false;
        };
    }

    /**
     * Throws {@code reactor.unsupported_platform} for a FIFO that would wait for ever: macOS never reports that its other
     * end has closed. One that is open in both directions has no end to miss.
     */
    public static void refuseFifoOnMacOs(Abi abi, NativeHandle handle) {
        if (handle.type() == NativeHandle.Type.PIPE
                && abi.system().equals("macosx")
                && (Variadic.fcntl((int) handle.raw(), Abi.constant("F_GETFL"), 0) & Abi.constant("O_RDWR")) == 0
                && FileStatus.of((int) handle.raw()).fileSystem() != Pipes.fileSystem()) {
            throw new ReactorException(
                    ErrorCode.UNSUPPORTED_PLATFORM,
                    handle + " is a FIFO, and macOS does not report when a FIFO's other end closes; open it with both"
                            + " READ and WRITE, or use a pipe or a Unix socket");
        }
    }

    /** Returns the refusal of a handle that may block and that the kernel will not watch. */
    public static ReactorException unwatchable(NativeHandle handle, int code) {
        return new ReactorException(
                ErrorCode.UNSUPPORTED_PLATFORM,
                "the kernel cannot watch " + handle + "; for /dev/tty open the terminal under its own name, and use any"
                        + " other such device from a thread",
                Errno.describe(code));
    }

    /** Tells whether a socket has ended in both directions. {@code EV_EOF} and macOS's {@code POLLHUP} speak of one. */
    public static boolean isHungUp(int socket) {
        return PollArray.probe(socket, Interest.WRITE).includesAny(Interest.HANGUP)
                && PollArray.probe(socket, Interest.READ).includesAny(Interest.HANGUP);
    }

    private static final class MemoryDevices {
        static final Set<Integer> NUMBERS = Stream.of("null", "zero", "full", "random", "urandom")
                .flatMap(name -> number(Path.of("/dev", name)))
                .collect(Collectors.toUnmodifiableSet());

        private static Stream<Integer> number(Path device) {
            try {
                return Stream.of(((Long) Files.getAttribute(device, "unix:rdev")).intValue());
            } catch (IOException notOnThisSystem) {
                return Stream.empty();
            }
        }
    }

    /** A FIFO lives on a real file system, and all unnamed pipes share one that is not. */
    private static final class Pipes {
        private static boolean known;
        private static int fileSystem;

        static synchronized int fileSystem() {
            if (!known) {
                int[] fds = new int[2];
                Errno.orRefuse(Descriptors.pipe(fds), "open a pipe");
                try {
                    fileSystem = FileStatus.of(fds[0]).fileSystem();
                    known = true;
                } finally {
                    Descriptors.close(fds[0]);
                    Descriptors.close(fds[1]);
                }
            }
            return fileSystem;
        }
    }
}
