package io.sluice.win32.sys;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import io.sluice.spi.DirectBuffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Zeroed memory for kernel structures. The collector frees it, so hold the block while the kernel has its address. */
public final class Block {
    public final ByteBuffer bytes;
    public final long address;

    /** Allocates a block, or throws {@code reactor.limit} if direct memory is used up. */
    public Block(int size) {
        bytes = DirectBuffer.allocate(size, Long.BYTES).writable().order(ByteOrder.LITTLE_ENDIAN);
        address = locate(bytes);
    }

    /** Returns the address of a buffer's first byte of memory. */
    public static long addressOf(DirectBuffer buffer) {
        return buffer.address(Block::locate);
    }

    /** Returns heap memory for a structure that holds no pointer into itself and is used for one call only. */
    public static ByteBuffer onHeap(int size) {
        return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static long locate(ByteBuffer direct) {
        return Pointer.nativeValue(Native.getDirectBufferPointer(direct));
    }
}
