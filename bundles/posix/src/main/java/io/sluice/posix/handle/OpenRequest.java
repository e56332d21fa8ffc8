package io.sluice.posix.handle;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.DSYNC;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;

import io.sluice.internal.Arguments;
import io.sluice.platform.OpenOptions;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Descriptors;
import io.sluice.posix.sys.Errno;
import io.sluice.posix.sys.Libc;
import io.sluice.posix.sys.Variadic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;

/** Opens a path with the meaning that {@link java.nio.channels.FileChannel#open} gives to each option. */
public final class OpenRequest {

    /** Everyone may read and write, less what the umask takes away. */
    private static final int MODE = 0666;

    /** macOS turns the cache off on a file that is open already. */
    private static final boolean NO_CACHE = Abi.current().has("F_NOCACHE");

    private final OpenOptions options;

    public OpenRequest(OpenOption... given) {
        options = new OpenOptions(given);
    }

    public PosixHandle open(Path path) throws IOException {
        byte[] name = NativePaths.encode(Arguments.present(path, "the path").toAbsolutePath());
        // Without O_NONBLOCK, opening a FIFO waits for its other end, and opening a serial port for a carrier.
        int fd = open(name, flags() | Abi.constant("O_NONBLOCK"));
        if (fd == -Errno.EAGAIN && Files.isRegularFile(path)) {
            // A file server holds a lease, and the kernel has just asked for it back.
            fd = open(name, flags());
        }
        Errno.orThrow(fd, path);
        try {
            boolean shared = isDuplicate(path);
            if (!shared) {
                Errno.orThrow(Descriptors.setNonBlocking(fd, false), path);
            }
            if (options.isDirect() && NO_CACHE) {
                Errno.orThrow(Variadic.fcntl(fd, Abi.constant("F_NOCACHE"), 1), path);
            }
            if (has(DELETE_ON_CLOSE)) {
                // As in the JDK: the name goes now, so that it goes however the process ends.
                Libc.unlink(name);
            }
            PosixHandle handle = new PosixHandle(fd, Descriptors.typeOf(fd), false);
            if (shared) {
                handle.markShared();
            }
            return handle;
        } catch (IOException | RuntimeException e) {
            Descriptors.close(fd);
            throw e;
        }
    }

    /** On macOS and FreeBSD, opening a standard stream by name is a {@code dup}. */
    private static boolean isDuplicate(Path path) {
        return !Abi.current().system().equals("linux")
                && path.toAbsolutePath().normalize().toString().matches("/dev/(std(in|out|err)|fd/[012])");
    }

    private static int open(byte[] name, int flags) {
        int fd;
        do {
            fd = Variadic.open(name, flags, MODE);
        } while (fd == -Errno.EINTR);
        return fd;
    }

    private int flags() {
        boolean write = options.writes();
        return Abi.constant("O_CLOEXEC")
                | Abi.constant("O_NOCTTY")
                | flag(!write, "O_RDONLY")
                | flag(write, has(READ) ? "O_RDWR" : "O_WRONLY")
                | flag(has(APPEND), "O_APPEND")
                | flag(write && has(TRUNCATE_EXISTING), "O_TRUNC")
                | flag(write && (has(CREATE) || has(CREATE_NEW)), "O_CREAT")
                | flag(write && has(CREATE_NEW), "O_EXCL")
                | flag(has(NOFOLLOW_LINKS) || has(DELETE_ON_CLOSE), "O_NOFOLLOW")
                | flag(has(SYNC), "O_SYNC")
                | flag(has(DSYNC), "O_DSYNC")
                | flag(options.isDirect() && !NO_CACHE, "O_DIRECT");
    }

    private boolean has(OpenOption option) {
        return options.has(option);
    }

    private static int flag(boolean wanted, String name) {
        return wanted ? Abi.constant(name) : 0;
    }
}
