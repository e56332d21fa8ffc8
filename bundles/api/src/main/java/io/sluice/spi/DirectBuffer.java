package io.sluice.spi;

import io.sluice.api.IoBuffer;
import io.sluice.internal.Arguments;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The one kind of {@link IoBuffer}, with the calls that the reactor and its drivers need.
 *
 * <pre>
 * from      call      to
 * CALLER    lend      LENT
 * LENT      reclaim   CALLER
 * CALLER    release   RELEASED
 * RELEASED  reuse     CALLER
 * </pre>
 *
 * <p>Apart from that, a stream {@link #reserve}s a buffer for the whole of a call, which may wait and may take several
 * operations. A reserved buffer refuses its user as a lent one does, and can still be lent.
 */
public final class DirectBuffer implements IoBuffer {
    static final int MAX_BYTES = 1 << 30;
    private static final int MAX_ALIGNMENT = 1 << 21;

    /**
     * A buffer of this size starts on a cache line. malloc can put it 16 bytes into a page, and on AMD's processors the
     * kernel then copies a page into it several times slower.
     */
    private static final int BULK_BYTES = 1 << 10;

    private static final int CACHE_LINE_BYTES = 64;

    // Not an enum: the state changes several times per message, and storing a reference costs a collector barrier.
    private static final byte CALLER = 0;
    private static final byte LENT = 1;
    private static final byte RELEASED = 2;

    private final ByteBuffer memory;
    private final ByteBuffer view;
    private final int capacity;
    private final @Nullable DirectBufferPool pool;
    private long address;
    private int start;
    private int end;
    private byte state = CALLER;
    private boolean reserved;

    // The pool's: this buffer's number and, while it is on the stack, that of the one below and the stack's height.
    int number;
    int below;
    int height;

    private DirectBuffer(ByteBuffer memory, @Nullable DirectBufferPool pool) {
        this.memory = memory;
        this.view = memory.duplicate();
        this.capacity = memory.capacity();
        this.pool = pool;
    }

    /** Allocates an empty buffer that belongs to no pool. */
    public static DirectBuffer allocate(int capacity, int alignment) {
        return allocate(capacity, alignment, null);
    }

    static DirectBuffer allocate(int capacity, int alignment, @Nullable DirectBufferPool pool) {
        Arguments.range(capacity, 1, MAX_BYTES, "the buffer's capacity");
        if (Integer.bitCount(Arguments.range(alignment, 1, MAX_ALIGNMENT, "alignment")) != 1) {
            throw Arguments.invalid("alignment is " + alignment + "; use a power of two");
        }
        int boundary = capacity < BULK_BYTES ? alignment : Math.max(alignment, CACHE_LINE_BYTES);
        ByteBuffer block = DirectMemory.allocate(capacity + boundary - 1);
        int padding = -block.alignmentOffset(0, boundary) & (boundary - 1);
        return new DirectBuffer(block.slice(padding, capacity), pool);
    }

    /** Returns the memory's address, asking {@code locator} the first time only. */
    public long address(ToLongFunction<ByteBuffer> locator) {
        if (address == 0) {
            address = locator.applyAsLong(memory);
        }
        return address;
    }

    /** Returns all of the memory, for a driver that copies to or from a lent buffer. Use it by index only. */
    public ByteBuffer memory() {
        return memory;
    }

    /** Returns the index of the first byte held. */
    public int start() {
        return start;
    }

    /** Returns the index after the last byte held. */
    public int end() {
        return end;
    }

    /** Takes the buffer from the caller, or throws {@code reactor.invalid}. */
    public void lend() {
        if (state != CALLER) {
            checkOwned();
        }
        state = LENT;
    }

    /** Ends a loan, in which {@code added} bytes came in and {@code removed} went out. */
    public void reclaim(int added, int removed) {
        state = CALLER;
        end += added;
        skip(removed);
    }

    /** Takes the buffer from its user until {@link #unreserve}, and returns false if it is not the user's to give. */
    public boolean reserve() {
        boolean free = state == CALLER && !reserved;
        if (free) {
            reserved = true;
        }
        return free;
    }

    /** Ends a reservation. */
    public void unreserve() {
        reserved = false;
    }

    /** Like {@link #fillFrom}, for whoever has reserved the buffer. */
    public int append(ByteBuffer source) {
        int count = Math.min(capacity - end, source.remaining());
        memory.put(end, source, source.position(), count);
        source.position(source.position() + count);
        end += count;
        return count;
    }

    /** Like {@link #consume}, for whoever has reserved the buffer. */
    public void skip(int count) {
        start += Math.min(count, end - start);
        if (count > 0 && start == end) {
            start = 0;
            end = 0;
        }
    }

    void reuse() {
        state = CALLER;
    }

    @Override
    public int capacity() {
        return capacity;
    }

    @Override
    public int size() {
        checkOwned();
        return end - start;
    }

    @Override
    public int room() {
        checkOwned();
        return capacity - end;
    }

    @Override
    public boolean isLent() {
        return state == LENT || reserved;
    }

    @Override
    public IoBuffer put(byte[] bytes) {
        int count = Arguments.range(Arguments.present(bytes, "bytes").length, 0, room(), "the number of bytes");
        memory.put(end, bytes);
        return produce(count);
    }

    @Override
    public int fillFrom(ByteBuffer source) {
        checkOwned();
        return append(Arguments.present(source, "source"));
    }

    @Override
    public int drainTo(ByteBuffer destination) {
        if (Arguments.present(destination, "destination").isReadOnly()) {
            throw Arguments.invalid("the destination is read-only");
        }
        int count = Math.min(size(), destination.remaining());
        destination.put(destination.position(), memory, start, count);
        destination.position(destination.position() + count);
        consume(count);
        return count;
    }

    @Override
    public byte[] drain() {
        byte[] bytes = new byte[size()];
        memory.get(start, bytes);
        clear();
        return bytes;
    }

    @Override
    public ByteBuffer readable() {
        checkOwned();
        return view(start, end);
    }

    @Override
    public ByteBuffer writable() {
        checkOwned();
        return view(end, capacity);
    }

    @Override
    public IoBuffer consume(int count) {
        start += Arguments.range(count, 0, size(), "count");
        return start == end ? clear() : this;
    }

    @Override
    public IoBuffer produce(int count) {
        end += Arguments.range(count, 0, room(), "count");
        return this;
    }

    @Override
    public IoBuffer compact() {
        end = readable().compact().position();
        start = 0;
        return this;
    }

    @Override
    public IoBuffer clear() {
        checkOwned();
        start = 0;
        end = 0;
        return this;
    }

    @Override
    public void release() {
        clear();
        state = RELEASED;
        if (pool != null) {
            pool.put(this);
        }
    }

    /** The byte order that one user chose must not reach the next, who may have the buffer from a pool. */
    private ByteBuffer view(int from, int to) {
        return view.limit(to).position(from).order(ByteOrder.BIG_ENDIAN);
    }

    /** Throws {@code reactor.invalid} unless the buffer is its user's. */
    public void checkOwned() {
        if (state != CALLER || reserved) {
            throw Arguments.invalid(
                    isLent()
                            ? "the buffer is lent to an operation or a call; wait until that has ended"
                            : "the buffer was released");
        }
    }
}
