package io.sluice.posix.sys;

import static io.sluice.posix.sys.NativeAccess.result;

/**
 * The calls that only Linux has. Whatever is newer than glibc 2.17 goes through {@link #call}, since one missing symbol
 * would fail the whole class.
 */
public final class Linux {
    static {
        NativeAccess.bind(Linux.class);
    }

    private Linux() {}

    /** Makes the system call with this number. */
    public static long call(long number, long a, long b, long c, long d, long e, long f) {
        return result(syscall(number, a, b, c, d, e, f));
    }

    /** Opens an epoll instance that is closed on exec. */
    public static int epollCreate() {
        return result(epoll_create1(Abi.constant("EPOLL_CLOEXEC")));
    }

    /** Calls {@code epoll_ctl}. */
    public static int epollControl(int epoll, int command, int fd, long event) {
        return result(epoll_ctl(epoll, command, fd, event));
    }

    /** Calls {@code epoll_wait}. */
    public static int epollWait(int epoll, long events, int maxEvents, int timeoutMillis) {
        return result(epoll_wait(epoll, events, maxEvents, timeoutMillis));
    }

    /** Opens an eventfd that is closed on exec, with further {@code EFD_} flags. */
    public static int eventfdCreate(int initial, int flags) {
        return result(eventfd(initial, flags | Abi.constant("EFD_CLOEXEC")));
    }

    /** Opens a timerfd on the monotonic clock that is closed on exec, with further {@code TFD_} flags. */
    public static int timerfdCreate(int flags) {
        return result(timerfd_create(Abi.constant("CLOCK_MONOTONIC"), flags | Abi.constant("TFD_CLOEXEC")));
    }

    /** Sets a timerfd to the relative {@code struct itimerspec} at an address. */
    public static int timerfdSet(int fd, long setting) {
        return result(timerfd_settime(fd, 0, setting, 0));
    }

    /** Calls {@code copy_file_range}, which moves neither file's offset. */
    public static long copyFileRange(int from, long position, int to, long toPosition, int count) {
        long number = Abi.constant("SYS_copy_file_range");
        return result(syscall(number, from, new long[] {position}, to, new long[] {toPosition}, count, 0));
    }

    /** Calls {@code sendfile}, which does not move the file's offset. */
    public static long sendFile(int socket, int file, long position, int count) {
        return result(syscall(Abi.constant("SYS_sendfile"), socket, file, new long[] {position}, count));
    }

    static int fstat(int fd, byte[] stat) {
        return (int) result(syscall(Abi.constant("SYS_fstat"), fd, stat));
    }

    private static native long syscall(long number, long a, long b, long c, long d, long e, long f);

    private static native long syscall(long number, long a, byte[] b);

    private static native long syscall(long number, long a, long b, long[] c, long d);

    private static native long syscall(long number, long a, long[] b, long c, long[] d, long e, long f);

    private static native int epoll_create1(int flags);

    private static native int epoll_ctl(int epoll, int command, int fd, long event);

    private static native int epoll_wait(int epoll, long events, int maxEvents, int timeoutMillis);

    private static native int eventfd(int initial, int flags);

    private static native int timerfd_create(int clock, int flags);

    private static native int timerfd_settime(int fd, int flags, long setting, long previous);
}
