package io.sluice.posix.sys;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.nio.ByteBuffer;

/**
 * The C library's functions, as they are: pass each result to {@link NativeAccess#result}. Hot calls take addresses, and
 * the others take arrays, which JNA copies in and out. The nested classes hold what some system lacks.
 */
public final class Libc {
    static {
        NativeAccess.bind(Libc.class);
    }

    private Libc() {}

    /** Has the class initialized. */
    static void load() {}

    static long addressOf(ByteBuffer direct) {
        return Pointer.nativeValue(Native.getDirectBufferPointer(direct));
    }

    public static native int close(int fd);

    public static native long read(int fd, long buffer, long count);

    public static native long write(int fd, long buffer, long count);

    public static native long readv(int fd, long vectors, int count);

    public static native long writev(int fd, long vectors, int count);

    public static native long pread(int fd, long buffer, long count, long position);

    public static native long pwrite(int fd, long buffer, long count, long position);

    public static native long lseek(int fd, long offset, int whence);

    public static native int ftruncate(int fd, long length);

    public static native int fsync(int fd);

    static native int pipe(int[] fds);

    public static native int unlink(byte[] path);

    static native int poll(long entries, long count, int timeoutMillis);

    static native int poll(byte[] entries, long count, int timeoutMillis);

    static native int socket(int domain, int type, int protocol);

    static native int socketpair(int domain, int type, int protocol, int[] fds);

    public static native int bind(int fd, byte[] address, int length);

    public static native int listen(int fd, int backlog);

    static native int accept(int fd, long address, long length);

    public static native int connect(int fd, long address, int length);

    public static native int connect(int fd, byte[] address, int length);

    public static native int shutdown(int fd, int how);

    public static native int getsockname(int fd, byte[] address, int[] length);

    public static native int getpeername(int fd, byte[] address, int[] length);

    static native int getsockopt(int fd, int level, int name, int[] value, int[] length);

    public static native int getsockopt(int fd, int level, int name, byte[] value, int[] length);

    static native int setsockopt(int fd, int level, int name, int[] value, int length);

    static native int setsockopt(int fd, int level, int name, byte[] value, int length);

    public static native long recv(int fd, long buffer, long count, int flags);

    public static native long recv(int fd, byte[] buffer, long count, int flags);

    public static native long send(int fd, long buffer, long count, int flags);

    public static native long recvmsg(int fd, long header, int flags);

    public static native long sendmsg(int fd, long header, int flags);

    static native String strerror(int code);

    /** What Linux and FreeBSD have, and macOS does not. */
    public static final class Extended {
        static {
            NativeAccess.bind(Extended.class);
        }

        private Extended() {}

        static native int accept4(int fd, long address, long length, int flags);

        public static native int fdatasync(int fd);

        static native int pipe2(int[] fds, int flags);

        static native int ppoll(long entries, long count, long timeout, long signalMask);
    }

    /** What glibc exports only from 2.33 on. */
    static final class Stat {
        static {
            NativeAccess.bind(Stat.class);
        }

        private Stat() {}

        static native int fstat(int fd, byte[] stat);
    }
}
