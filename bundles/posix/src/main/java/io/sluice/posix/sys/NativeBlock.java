package io.sluice.posix.sys;

import io.sluice.spi.DirectBuffer;
import io.sluice.spi.Operation;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Zeroed memory for kernel structures. The collector frees it, so hold the block while the kernel has its address. */
public final class NativeBlock {
    private static final int SECONDS = Abi.constant("offsetof(struct timespec, tv_sec)");
    private static final int NANOS = Abi.constant("offsetof(struct timespec, tv_nsec)");
    private static final long NANOS_PER_SECOND = 1_000_000_000;

    private final ByteBuffer bytes;
    private final long address;

    /** Allocates a block, or throws {@code reactor.limit} if direct memory is used up. */
    public NativeBlock(int size) {
        bytes = DirectBuffer.allocate(size, Long.BYTES).writable().order(ByteOrder.nativeOrder());
        address = Libc.addressOf(bytes);
    }

    /** Returns the address of a buffer's first byte of memory. */
    public static long addressOf(DirectBuffer buffer) {
        return buffer.address(Libc::addressOf);
    }

    /** Returns the address at which the transfer starts in one of an operation's buffers. */
    public static long addressOf(Operation operation, int index) {
        return addressOf(operation.buffer(index)) + operation.offset(index);
    }

    /** Returns the memory, in the processor's byte order. Use absolute indexes. */
    public ByteBuffer bytes() {
        return bytes;
    }

    /** Returns the address of the first byte. */
    public long address() {
        return address;
    }

    /** Writes a duration that is not negative as a {@code struct timespec}. */
    public void putTimespec(int offset, long nanos) {
        bytes.putLong(offset + SECONDS, nanos / NANOS_PER_SECOND).putLong(offset + NANOS, nanos % NANOS_PER_SECOND);
    }
}
