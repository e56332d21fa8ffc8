package io.sluice.posix.sys;

import static io.sluice.posix.sys.NativeAccess.result;

/**
 * Stands in for {@code pipe2}, {@code accept4} and the {@code SOCK_} flags, which macOS lacks. A descriptor can be
 * inherited until its flag is set. The JDK's children close whatever they did not ask for, so only a {@code fork} in
 * foreign native code can catch one.
 */
final class FlagsAfterwards {

    private FlagsAfterwards() {}

    static int pipe(int[] fds) {
        return applyToPair(result(Libc.pipe(fds)), fds);
    }

    static int socket(int domain, int type, int protocol) {
        return apply(result(Libc.socket(domain, type, protocol)), true);
    }

    static int socketPair(int domain, int type, int[] fds) {
        return applyToPair(result(Libc.socketpair(domain, type, 0, fds)), fds);
    }

    static int accept(int listener) {
        return apply(result(Libc.accept(listener, 0, 0)), true);
    }

    /** Takes the result of a call that opens a descriptor. Returns it with its flags set, or else closes it. */
    static int apply(int fd, boolean nonBlocking) {
        if (fd < 0) {
            return fd;
        }
        int result = closeOnExec(fd);
        if (result >= 0 && nonBlocking) {
            result = Descriptors.setNonBlocking(fd, true);
        }
        if (result < 0) {
            Descriptors.close(fd);
        }
        return result < 0 ? result : fd;
    }

    private static int applyToPair(int opened, int[] fds) {
        if (opened < 0) {
            return opened;
        }
        int result = Math.min(closeOnExec(fds[0]), closeOnExec(fds[1]));
        if (result < 0) {
            Descriptors.close(fds[0]);
            Descriptors.close(fds[1]);
        }
        return result;
    }

    private static int closeOnExec(int fd) {
        return Variadic.fcntl(fd, Abi.constant("F_SETFD"), Abi.constant("FD_CLOEXEC"));
    }
}
