package io.sluice.posix.sys;

import static io.sluice.posix.sys.NativeAccess.result;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import java.nio.ByteBuffer;

/**
 * The functions that take two fixed arguments and then a variadic one.
 *
 * <p>JNA's direct mapping makes fixed-arity calls only. Apple's arm64 reads a variadic argument from the first stack
 * slot, and every other ABI here reads it from the third register. Arm64 has eight argument registers, so a ninth
 * argument lands in that slot. Each call therefore passes the value both third and ninth, and is right everywhere.
 */
public final class Variadic {
    static {
        NativeAccess.bind(Variadic.class);
    }

    private Variadic() {}

    public static int open(byte[] path, int flags, int mode) {
        return result(open(path, flags, mode, 0, 0, 0, 0, 0, mode));
    }

    private static native int open(
            byte[] path, int flags, long third, long x3, long x4, long x5, long x6, long x7, long ninth);

    public static int fcntl(int fd, int command, long argument) {
        return result(fcntl(fd, command, argument, 0, 0, 0, 0, 0, argument));
    }

    private static native int fcntl(
            int fd, int command, long third, long x3, long x4, long x5, long x6, long x7, long ninth);

    /** Passes a number or an address. It retries after a signal, and io_uring announces a completion as one. */
    public static int ioctl(int fd, long request, long argument) {
        int result;
        do {
            result = result(ioctl(fd, request, argument, 0, 0, 0, 0, 0, argument));
        } while (result == -Errno.EINTR);
        return result;
    }

    /** Passes the address of a copy of {@code argument}, and copies it back. */
    public static int ioctl(int fd, long request, int[] argument) {
        // Passing the array twice would make two copies, and the unused one could overwrite the answer.
        try (Memory copy = new Memory((long) argument.length * Integer.BYTES)) {
            copy.write(0, argument, 0, argument.length);
            int result = ioctl(fd, request, Pointer.nativeValue(copy));
            copy.read(0, argument, 0, argument.length);
            return result;
        }
    }

    /** Passes a structure that is held in a heap buffer, in the same way. */
    public static int ioctl(int fd, long request, ByteBuffer argument) {
        int[] words = new int[argument.capacity() / Integer.BYTES];
        argument.asIntBuffer().get(words);
        int result = ioctl(fd, request, words);
        argument.asIntBuffer().put(words);
        return result;
    }

    private static native int ioctl(
            int fd, long request, long third, long x3, long x4, long x5, long x6, long x7, long ninth);
}
