package io.sluice.contract.support;

import com.sun.jna.Library;
import com.sun.jna.Native;

/** The C library, for what a test must do behind Sluice's back. Only tests tagged posix or linux may load it. */
@SuppressWarnings("IdentifierName") // JNA finds each function by the method's name.
public interface Libc extends Library {
    Libc C = Native.load("c", Libc.class);

    int F_GETFD = 1;
    int F_GETFL = 3;
    int FD_CLOEXEC = 1;
    int O_RDWR = 2;
    int SIGHUP = 1;
    int SIGKILL = 9;
    int SIGPIPE = 13;
    long SIG_DFL = 0;
    long SIG_IGN = 1;
    int LINUX_O_NOCTTY = 0x100;
    int LINUX_RLIMIT_NOFILE = 7;
    long LINUX_SYS_PIDFD_OPEN = 434;

    int pipe(int[] descriptors);

    int socketpair(int domain, int type, int protocol, int[] descriptors);

    int mkfifo(String path, int mode);

    int dup(int descriptor);

    int dup2(int descriptor, int target);

    int close(int descriptor);

    int fcntl(int descriptor, int command, Object... arguments);

    int ioctl(int descriptor, long request, int[] argument);

    int open(String path, int flags, Object... mode);

    long write(int descriptor, byte[] bytes, long count);

    int posix_openpt(int flags);

    int posix_spawn(int[] pid, String path, long actions, long attributes, String[] arguments, String[] environment);

    int kill(int pid, int signal);

    int waitpid(int pid, int[] status, int options);

    int setsid();

    long signal(int signal, long handler);

    int setenv(String name, byte[] value, int overwrite);

    int unsetenv(String name);

    int grantpt(int master);

    int unlockpt(int master);

    String ptsname(int master);

    int tcgetattr(int terminal, byte[] settings);

    void cfmakeraw(byte[] settings);

    int tcsetattr(int terminal, int when, byte[] settings);

    long pthread_self();

    int pthread_kill(long thread, int signal);

    int eventfd(int count, int flags);

    int signalfd(int descriptor, long[] mask, int flags);

    long syscall(long number, Object... arguments);

    int getrlimit(int resource, long[] limits);

    int setrlimit(int resource, long[] limits);

    /** Returns a call's result, or fails the test if the call failed. */
    static int checked(long result) {
        if (result < 0) {
            throw new AssertionError("errno " + Native.getLastError());
        }
        return (int) result;
    }
}
