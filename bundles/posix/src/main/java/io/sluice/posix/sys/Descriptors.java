package io.sluice.posix.sys;

import static io.sluice.posix.sys.NativeAccess.result;

import io.sluice.api.OwnedHandle;

/** Calls on bare descriptors. Each one that they create is closed on exec. Safe from any thread. */
public final class Descriptors {
    private static final int O_NONBLOCK = Abi.constant("O_NONBLOCK");
    private static final int F_GETFL = Abi.constant("F_GETFL");
    private static final int F_SETFL = Abi.constant("F_SETFL");
    private static final int SOL_SOCKET = Abi.constant("SOL_SOCKET");
    private static final int SO_ERROR = Abi.constant("SO_ERROR");
    private static final boolean ATOMIC_FLAGS = Abi.current().has("SOCK_CLOEXEC");

    /** The flags with which every socket but a pair is created or accepted, on a system that has them. */
    public static final int SOCKET_FLAGS =
            !ATOMIC_FLAGS ? 0 : Abi.constant("SOCK_CLOEXEC") | Abi.constant("SOCK_NONBLOCK");

    private Descriptors() {}

    /** Closes a descriptor. It is gone even if the call fails, so a retry could close someone else's. */
    public static void close(int fd) {
        Libc.close(fd);
    }

    /** Calls {@code read}. */
    public static long read(int fd, long address, long count) {
        return result(Libc.read(fd, address, count));
    }

    /** Calls {@code write}. */
    public static long write(int fd, long address, long count) {
        return result(Libc.write(fd, address, count));
    }

    /** Opens a pipe whose ends block, and stores the reading end first. */
    public static int pipe(int[] fds) {
        if (fds.length != 2) {
            throw new IllegalArgumentException("a pipe has two ends");
        }
        return ATOMIC_FLAGS ? result(Libc.Extended.pipe2(fds, Abi.constant("O_CLOEXEC"))) : FlagsAfterwards.pipe(fds);
    }

    /** Sets or clears {@code O_NONBLOCK}, for every descriptor that shares the open file. */
    public static int setNonBlocking(int fd, boolean nonBlocking) {
        int flags = Variadic.fcntl(fd, F_GETFL, 0);
        if (flags < 0) {
            return flags;
        }
        int wanted = nonBlocking ? flags | O_NONBLOCK : flags & ~O_NONBLOCK;
        return wanted == flags ? 0 : Variadic.fcntl(fd, F_SETFL, wanted);
    }

    /** Tells whether a descriptor was opened for writing alone. */
    public static boolean isWriteOnly(int fd) {
        int writeOnly = Abi.constant("O_WRONLY");
        return (Variadic.fcntl(fd, F_GETFL, 0) & (writeOnly | Abi.constant("O_RDWR"))) == writeOnly;
    }

    /** Tells whether an open file has the status flag of that name. */
    public static boolean hasFlag(int fd, String name) {
        int flags = Variadic.fcntl(fd, F_GETFL, 0);
        return flags > 0 && (flags & Abi.constant(name)) != 0;
    }

    /** Opens a socket that does not block. */
    public static int socket(int domain, int type, int protocol) {
        return ATOMIC_FLAGS
                ? result(Libc.socket(domain, type | SOCKET_FLAGS, protocol))
                : FlagsAfterwards.socket(domain, type, protocol);
    }

    /** Opens two connected stream sockets that block. */
    public static int socketPair(int[] fds) {
        int domain = Abi.constant("AF_UNIX");
        int type = Abi.constant("SOCK_STREAM");
        return ATOMIC_FLAGS
                ? result(Libc.socketpair(domain, type | Abi.constant("SOCK_CLOEXEC"), 0, fds))
                : FlagsAfterwards.socketPair(domain, type, fds);
    }

    /** Accepts a socket that does not block. */
    public static int accept(int listener) {
        return ATOMIC_FLAGS
                ? result(Libc.Extended.accept4(listener, 0, 0, SOCKET_FLAGS))
                : FlagsAfterwards.accept(listener);
    }

    /** Returns how many bytes wait to be read. */
    public static int available(int fd) {
        return count(fd, "FIONREAD");
    }

    /** Returns the count that the named {@code ioctl} gives, or the negated error. */
    public static int count(int fd, String request) {
        int[] count = new int[1];
        int result = Variadic.ioctl(fd, Abi.current().longValue(request), count);
        return result < 0 ? result : count[0];
    }

    /** Clears a socket's pending error and returns it negated, or returns 0. */
    public static int takeError(int socket) {
        int[] error = new int[1];
        int result = getOption(socket, SOL_SOCKET, SO_ERROR, error);
        return result < 0 ? result : -error[0];
    }

    public static int getOption(int socket, int level, int name, int[] value) {
        return result(Libc.getsockopt(socket, level, name, value, new int[] {value.length * Integer.BYTES}));
    }

    public static int setOption(int socket, int level, int name, int... value) {
        return result(Libc.setsockopt(socket, level, name, value, value.length * Integer.BYTES));
    }

    public static int setOption(int socket, int level, int name, byte[] value) {
        return result(Libc.setsockopt(socket, level, name, value, value.length));
    }

    /** Tells whether this is the master side of a pseudo-terminal, on a system where that ends with an error. */
    public static boolean isPtyMaster(int fd) {
        Abi abi = Abi.current();
        return abi.has("TIOCGPTN") && Variadic.ioctl(fd, abi.longValue("TIOCGPTN"), new int[1]) == 0;
    }

    /** Returns what a descriptor refers to, or throws {@code reactor.invalid} if it is not open. */
    public static OwnedHandle.Type typeOf(int fd) {
        int format = FileStatus.of(fd).format();
        if (format == Abi.constant("S_IFSOCK")) {
            return socketType(fd);
        } else if (format == Abi.constant("S_IFIFO")) {
            return OwnedHandle.Type.PIPE;
        } else if (format == Abi.constant("S_IFCHR")) {
            return OwnedHandle.Type.DEVICE;
        } else if (format == Abi.constant("S_IFREG") || format == Abi.constant("S_IFBLK")) {
            return OwnedHandle.Type.FILE;
        }
        return format == Abi.constant("S_IFDIR") ? OwnedHandle.Type.DIRECTORY : OwnedHandle.Type.OTHER;
    }

    /** Tells a {@code SOCK_STREAM} from the sockets that keep message boundaries. */
    public static boolean isByteStream(int fd) {
        int[] type = new int[1];
        return getOption(fd, SOL_SOCKET, Abi.constant("SO_TYPE"), type) >= 0 && type[0] == Abi.constant("SOCK_STREAM");
    }

    private static OwnedHandle.Type socketType(int fd) {
        int[] type = new int[1];
        Errno.orRefuse(getOption(fd, SOL_SOCKET, Abi.constant("SO_TYPE"), type), "use descriptor " + fd);
        boolean connection = type[0] == Abi.constant("SOCK_STREAM") || type[0] == Abi.constant("SOCK_SEQPACKET");
        return connection ? OwnedHandle.Type.STREAM_SOCKET : OwnedHandle.Type.DATAGRAM_SOCKET;
    }
}
