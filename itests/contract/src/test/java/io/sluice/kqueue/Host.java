package io.sluice.kqueue;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Linux;
import io.sluice.posix.sys.NativeBlock;

/** What the stand-ins need from Linux. Nothing here allocates, since the contract counts every byte. */
final class Host {
    static {
        Native.register(Host.class, NativeLibrary.getProcess());
    }

    /** Reaches any address as an offset. */
    static final Pointer MEMORY = new Pointer(0);

    static final int POLLIN = 0x1;
    static final int POLLPRI = 0x2;
    static final int POLLOUT = 0x4;
    static final int POLLERR = 0x8;
    static final int POLLHUP = 0x10;
    static final int POLLNVAL = 0x20;
    static final int POLLRDHUP = 0x2000;

    private static final long PIPEFS_MAGIC = 0x5049_5045;
    private static final int MEMORY_DEVICES = 1;
    private static final int DEV_TTY = 0x500;

    /** The kinds of descriptor that BSD's filters tell apart. */
    enum Kind {
        CLOSED,
        SOCKET,
        PIPE,
        FIFO,
        FILE,
        MEMORY_DEVICE,
        CONTROLLING_TERMINAL,
        OTHER
    }

    private Host() {}

    static Kind kindOf(int fd, NativeBlock scratch) {
        if (Linux.call(Abi.constant("SYS_fstat"), fd, scratch.address(), 0, 0, 0, 0) < 0) {
            return Kind.CLOSED;
        }
        int format = scratch.bytes().getInt(Abi.constant("offsetof(struct stat, st_mode)")) & Abi.constant("S_IFMT");
        int device = scratch.bytes().getInt(Abi.constant("offsetof(struct stat, st_rdev)"));
        if (format == Abi.constant("S_IFSOCK")) {
            return Kind.SOCKET;
        } else if (format == Abi.constant("S_IFIFO")) {
            fstatfs(fd, scratch.address());
            return scratch.bytes().getLong(0) == PIPEFS_MAGIC ? Kind.PIPE : Kind.FIFO;
        } else if (format == Abi.constant("S_IFCHR")) {
            return device == DEV_TTY
                    ? Kind.CONTROLLING_TERMINAL
                    : device >> Byte.SIZE == MEMORY_DEVICES ? Kind.MEMORY_DEVICE : Kind.OTHER;
        }
        return format == Abi.constant("S_IFREG") || format == Abi.constant("S_IFDIR") ? Kind.FILE : Kind.OTHER;
    }

    /** Waits for one descriptor, for ever if the timeout is negative. Returns what holds, or the negated error. */
    static int await(int fd, int events, long timeoutNanos, NativeBlock scratch) {
        scratch.bytes().putInt(0, fd).putInt(4, events);
        scratch.putTimespec(8, Math.max(timeoutNanos, 0));
        int result = result(ppoll(scratch.address(), 1, timeoutNanos < 0 ? 0 : scratch.address() + 8, 0));
        return result < 0 ? result : scratch.bytes().getChar(6);
    }

    /** Returns what holds for a descriptor now. */
    static int state(int fd, NativeBlock scratch) {
        int state;
        do {
            state = await(fd, POLLIN | POLLPRI | POLLOUT | POLLRDHUP, 0, scratch);
        } while (state < 0);
        return state;
    }

    static int result(int returned) {
        return returned < 0 ? -Native.getLastError() : returned;
    }

    static native int close(int fd);

    private static native int fstatfs(int fd, long status);

    private static native int ppoll(long entries, long count, long timeout, long signals);
}
