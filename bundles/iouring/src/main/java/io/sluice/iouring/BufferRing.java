package io.sluice.iouring;

import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Errno;
import io.sluice.posix.sys.MappedMemory;
import io.sluice.posix.sys.NativeBlock;

/** A ring of {@code struct io_uring_buf}, from which the kernel picks a buffer at the moment that bytes arrive. */
final class BufferRing {
    private static final int SIZE = Abi.constant("sizeof(struct io_uring_buf)");
    private static final int ADDRESS = Abi.constant("offsetof(struct io_uring_buf, addr)");
    private static final int LENGTH = Abi.constant("offsetof(struct io_uring_buf, len)");
    private static final int ID = Abi.constant("offsetof(struct io_uring_buf, bid)");
    private static final int TAIL = Abi.constant("offsetof(struct io_uring_buf_ring, tail)");
    private static final int PICKED = Abi.constant("IORING_CQE_F_BUFFER");
    private static final int ID_SHIFT = Abi.constant("IORING_CQE_BUFFER_SHIFT");

    private final Ring ring;
    private final int mask;
    private final NativeBlock registration = new NativeBlock(Abi.constant("sizeof(struct io_uring_buf_reg)"));
    private final MappedMemory memory;
    private int tail;

    /** Registers an empty ring whose size is a power of two, or throws the kernel's refusal. */
    BufferRing(Ring ring, int group, int entries) {
        this.ring = ring;
        mask = entries - 1;
        memory = MappedMemory.anonymous(entries * SIZE);
        registration
                .bytes()
                .putLong(member("ring_addr"), memory.address())
                .putInt(member("ring_entries"), entries)
                .putShort(member("bgid"), (short) group);
        int result = ring.register("IORING_REGISTER_PBUF_RING", registration.address());
        if (result < 0) {
            memory.unmap();
            throw Errno.refusal(-result, "register a buffer ring");
        }
    }

    /** Tells whether the completion with these flags used a buffer up. Some kernels do so even when no byte came. */
    static boolean wasPicked(int completionFlags) {
        return (completionFlags & PICKED) != 0;
    }

    static int pickedId(int completionFlags) {
        return completionFlags >>> ID_SHIFT;
    }

    /** Offers a buffer. It comes back only in a completion. */
    void add(int id, long address, int length) {
        int entry = (tail++ & mask) * SIZE;
        memory.bytes().putLong(entry + ADDRESS, address).putInt(entry + LENGTH, length);
        memory.bytes().putShort(entry + ID, (short) id);
        memory.releaseShort(TAIL, (short) tail);
    }

    /** Afterwards the kernel picks no more buffers. */
    void close() {
        ring.register("IORING_UNREGISTER_PBUF_RING", registration.address());
        memory.unmap();
    }

    private static int member(String name) {
        return Abi.constant("offsetof(struct io_uring_buf_reg, " + name + ")");
    }
}
