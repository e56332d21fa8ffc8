package io.sluice.posix.sys;

import static io.sluice.posix.sys.NativeAccess.result;

import com.sun.jna.Pointer;
import java.nio.ByteBuffer;

/**
 * Zeroed memory for one system call whose appetite is not known. It ends where an inaccessible page begins, so a kernel
 * that reads or writes past it fails with {@code EFAULT} and touches nothing of the JVM's.
 */
public final class GuardedMemory implements AutoCloseable {
    /** The largest size, and that of the guard. It is a multiple of every page size. */
    public static final int MAX_BYTES = 1 << 16;

    static {
        NativeAccess.bind(GuardedMemory.class);
    }

    private final long start;
    private final int size;

    /** Maps the memory, or throws the kernel's refusal. */
    public GuardedMemory(int size) {
        this.size = size;
        int flags = Abi.constant("MAP_PRIVATE") | Abi.constant("MAP_ANONYMOUS");
        start = result(mmap(0, 2L * MAX_BYTES, Abi.constant("PROT_NONE"), flags, -1, 0));
        if (start < 0) {
            throw Errno.refusal((int) -start, "map " + size + " bytes");
        }
        int opened = result(mprotect(start, MAX_BYTES, Abi.constant("PROT_READ") | Abi.constant("PROT_WRITE")));
        if (opened < 0) {
            close();
            throw Errno.refusal(-opened, "map " + size + " bytes");
        }
    }

    /** Returns the address of the first byte. */
    public long address() {
        return start + MAX_BYTES - size;
    }

    /** Returns a view that must not outlive {@link #close}. */
    public ByteBuffer bytes() {
        return new Pointer(start).getByteBuffer(0, MAX_BYTES).slice(MAX_BYTES - size, size);
    }

    @Override
    public void close() {
        munmap(start, 2L * MAX_BYTES);
    }

    private static native long mmap(long address, long length, int access, int flags, int fd, long offset);

    private static native int mprotect(long address, long length, int access);

    private static native int munmap(long address, long length);
}
