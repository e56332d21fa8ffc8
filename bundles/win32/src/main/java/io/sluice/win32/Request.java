package io.sluice.win32;

import io.sluice.spi.DirectBuffer;
import io.sluice.spi.DirectBufferPool;
import io.sluice.spi.Operation;
import io.sluice.win32.sys.Block;
import io.sluice.win32.sys.Layout;
import io.sluice.win32.sys.Win;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * The storage of one overlapped call: its OVERLAPPED, and whatever else the kernel writes when it ends. Java writes to it
 * only before the call starts, and it is not reused before the call's own packet has been taken.
 */
public final class Request {
    static final int FLAGS = Layout.OVERLAPPED;
    static final int SENDER_LENGTH = FLAGS + Integer.BYTES;
    static final int DATA = SENDER_LENGTH + Integer.BYTES;

    /** {@code AcceptEx} wants 16 bytes more than an address, for each of the two. */
    static final int ACCEPT_ROOM = Layout.IPV6 + 16;

    static final int BYTES = DATA + 2 * ACCEPT_ROOM;

    final long address;
    final ByteBuffer memory;
    final ByteBuffer data;

    boolean inUse;

    /** The id of the operation, which is looked up again when the packet comes. */
    long operation;

    /** Whether this is a read of no bytes, which only finds out that there are some. */
    boolean probe;

    /** Whether the call that started it returned before it was done. */
    boolean pended;

    /** Whether this is a write to a pipe or a device, of which a part can be gone while it is pending. */
    boolean divisible;

    /** Whether its end is learnt from {@link #event}, because its handle is not tied to the port. */
    boolean relayed;

    long event;

    @Nullable
    SignalRelay relay;

    @Nullable
    DirectBuffer pooled;

    @Nullable
    BounceBuffer bounceBuffer;

    @Nullable
    WinHandle accepting;

    /** Whose poll this is, if it is one. */
    @Nullable
    SocketWatch watch;

    Request(Block block, int offset) {
        address = block.address + offset;
        memory = block.bytes.slice(offset, BYTES).order(ByteOrder.LITTLE_ENDIAN);
        data = memory.slice(DATA, BYTES - DATA).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Returns the address of the OVERLAPPED. */
    public long overlapped() {
        return address;
    }

    /** Marks a read of no bytes. When it ends well, the operation is resumed rather than reported. */
    public void markProbe() {
        probe = true;
    }

    /** Takes a buffer from a pool and keeps it until the packet comes, or throws {@code reactor.limit}. */
    public void takeFrom(DirectBufferPool pool) {
        pooled = pool.take();
    }

    /** Returns how many buffers the transfer has. */
    int bufferCount(Operation of) {
        return of.pool() != null ? 1 : of.bufferCount();
    }

    /** Returns where the transfer starts in one of its buffers. Windows wants a valid address even for no bytes. */
    long bufferAddress(Operation of, int index) {
        if (probe) {
            return address + DATA;
        }
        return pooled != null ? Block.addressOf(pooled) : Block.addressOf(of.buffer(index)) + of.offset(index);
    }

    /** Returns how many bytes of one of its buffers take part. */
    int bufferLength(Operation of, int index) {
        if (probe) {
            return 0;
        }
        return pooled != null ? of.pooledLength() : of.length(index);
    }

    void reset() {
        for (int offset = 0; offset < BYTES; offset += Long.BYTES) {
            memory.putLong(offset, 0);
        }
        memory.putLong(Layout.OVERLAPPED_STATUS, Win.STATUS_PENDING);
        operation = 0;
        probe = false;
        pended = false;
        divisible = false;
        relayed = false;
    }

    void returnPooled() {
        if (pooled != null) {
            pooled.release();
            pooled = null;
        }
    }

    int status() {
        return memory.getInt(Layout.OVERLAPPED_STATUS);
    }

    /** Tells whether the kernel has ended the call with a warning, such as "more data". That is a failure with a packet. */
    boolean hasWarning() {
        return status() >>> 30 == 2;
    }

    int bytesMoved() {
        return memory.getInt(Layout.OVERLAPPED_BYTES);
    }
}
