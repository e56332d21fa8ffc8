package io.sluice.spi;

import io.sluice.api.BufferPool;
import io.sluice.api.ErrorCode;
import io.sluice.api.ReactorException;
import io.sluice.internal.Arguments;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The pool of {@link BufferPool#create}: a stack, so that the buffer taken is the one most likely to be in cache. Buffers
 * are linked by number, from 1, so taking or returning one is a single atomic update that stores no reference.
 */
public final class FixedBufferPool extends DirectBufferPool {
    private static final int NONE = 0;
    private static final long NUMBER_MASK = (1 << 21) - 1;

    private final int bufferBytes;
    private final int capacity;

    /** The top buffer's number, under a count of changes: the same buffer can be on top again with another below it. */
    private final AtomicLong top = new AtomicLong(NONE);

    private volatile DirectBuffer[] byNumber = new DirectBuffer[16];
    private volatile int allocated;

    /** Creates a pool that has allocated nothing yet. */
    public FixedBufferPool(int bufferBytes, int capacity) {
        this.bufferBytes = Arguments.range(bufferBytes, 1, DirectBuffer.MAX_BYTES, "bufferBytes");
        this.capacity = Arguments.capacity(capacity);
    }

    @Override
    public @Nullable DirectBuffer poll() {
        DirectBuffer buffer = pop();
        return buffer != null ? buffer : allocate();
    }

    @Override
    public DirectBuffer take() {
        DirectBuffer buffer = poll();
        if (buffer == null) {
            throw new ReactorException(
                    ErrorCode.LIMIT,
                    "all " + capacity + " buffers of the pool are in use; release some or use a larger pool");
        }
        return buffer;
    }

    @Override
    protected void put(DirectBuffer buffer) {
        long seen;
        do {
            seen = top.get();
            buffer.below = number(seen);
            buffer.height = height(seen) + 1;
        } while (!top.compareAndSet(seen, replaced(seen, buffer.number)));
    }

    @Override
    public int bufferBytes() {
        return bufferBytes;
    }

    @Override
    public int capacity() {
        return capacity;
    }

    @Override
    public int taken() {
        while (true) {
            long seen = top.get();
            int taken = allocated - height(seen);
            if (top.compareAndSet(seen, seen)) {
                return taken;
            }
        }
    }

    private @Nullable DirectBuffer pop() {
        for (long seen = top.get(); number(seen) != NONE; seen = top.get()) {
            DirectBuffer buffer = byNumber[number(seen)];
            if (top.compareAndSet(seen, replaced(seen, buffer.below))) {
                return reuse(buffer);
            }
        }
        return null;
    }

    private synchronized @Nullable DirectBuffer allocate() {
        int number = allocated + 1;
        if (number > capacity) {
            // Another thread may have returned one buffer and allocated the last since the stack was found empty.
            return pop();
        }
        DirectBuffer buffer = newBuffer(1);
        buffer.number = number;
        DirectBuffer[] all = number < byNumber.length ? byNumber : Arrays.copyOf(byNumber, 2 * number);
        all[number] = buffer;
        byNumber = all;
        allocated = number;
        return buffer;
    }

    private int height(long stack) {
        return number(stack) == NONE ? 0 : byNumber[number(stack)].height;
    }

    private static int number(long stack) {
        return (int) (stack & NUMBER_MASK);
    }

    private static long replaced(long stack, int number) {
        return ((stack | NUMBER_MASK) + 1) | number;
    }
}
