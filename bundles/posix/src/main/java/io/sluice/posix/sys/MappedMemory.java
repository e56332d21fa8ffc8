package io.sluice.posix.sys;

import com.sun.jna.Pointer;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Whole pages that are shared with the Linux kernel. Touching them after {@link #unmap} crashes the process. */
public final class MappedMemory {
    private static final VarHandle INT = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());
    private static final VarHandle SHORT =
            MethodHandles.byteBufferViewVarHandle(short[].class, ByteOrder.nativeOrder());

    private final long address;
    private final ByteBuffer bytes;

    private MappedMemory(int size, int flags, int fd, long offset) {
        int access = Abi.constant("PROT_READ") | Abi.constant("PROT_WRITE");
        address = Linux.call(Abi.constant("SYS_mmap"), 0, size, access, flags, fd, offset);
        if (address < 0) {
            throw Errno.refusal((int) -address, "map " + size + " bytes");
        }
        bytes = new Pointer(address).getByteBuffer(0, size).order(ByteOrder.nativeOrder());
    }

    /** Maps a part of what a descriptor refers to, or throws the kernel's refusal. */
    public static MappedMemory of(int fd, long offset, int size) {
        return new MappedMemory(size, Abi.constant("MAP_SHARED") | Abi.constant("MAP_POPULATE"), fd, offset);
    }

    /** Maps zeroed pages, or throws the kernel's refusal. */
    public static MappedMemory anonymous(int size) {
        return new MappedMemory(size, Abi.constant("MAP_PRIVATE") | Abi.constant("MAP_ANONYMOUS"), -1, 0);
    }

    /** Returns the memory, in the processor's byte order. Use absolute indexes. */
    public ByteBuffer bytes() {
        return bytes;
    }

    /** Returns the address of the first byte. */
    public long address() {
        return address;
    }

    /** Reads a value that the kernel publishes; what it wrote before that is visible afterwards. */
    public int acquireInt(int offset) {
        return (int) INT.getAcquire(bytes, offset);
    }

    /** Publishes a value, after all earlier reads and writes. */
    public void releaseInt(int offset, int value) {
        INT.setRelease(bytes, offset, value);
    }

    /** Like {@link #releaseInt}, for 16 bits. */
    public void releaseShort(int offset, short value) {
        SHORT.setRelease(bytes, offset, value);
    }

    /** Gives the pages back. Call it once. */
    public void unmap() {
        Linux.call(Abi.constant("SYS_munmap"), address, bytes.capacity(), 0, 0, 0, 0);
    }
}
