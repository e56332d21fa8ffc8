package io.sluice.loop.memory;

import io.sluice.api.ErrorCode;
import io.sluice.api.ReactorException;
import io.sluice.internal.Arguments;
import io.sluice.spi.DirectBuffer;
import io.sluice.spi.DirectBufferPool;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A pool of a {@link BufferAllocator}. It lends only while all pools together use less than its share of the limit. */
public final class BudgetedPool extends DirectBufferPool {
    /** What {@link #take} throws, and so what a read from this pool ends with, while memory is short. */
    @SuppressWarnings("StaticAssignmentOfThrowable") // It is immutable and has no stack trace.
    public static final ReactorException SHORT =
            ReactorException.shared(ErrorCode.LIMIT, "the loop's memory for buffers is in use");

    private final BufferAllocator allocator;
    private final Budget budget;
    private final int bytes;
    private final int alignment;
    private final int eighths;
    private final IdleBuffers<DirectBuffer> idle = new IdleBuffers<>();
    private final Set<Runnable> waiters = new LinkedHashSet<>();
    private int taken;

    BudgetedPool(BufferAllocator allocator, int bytes, int alignment, int eighths) {
        this.allocator = allocator;
        this.budget = allocator.budget;
        this.bytes = bytes;
        this.alignment = alignment;
        this.eighths = eighths;
    }

    /** Tells whether a buffer is to be had. It takes no lock, so the answer may be out of date. */
    public boolean hasRoom() {
        return budget.room(eighths) >= bytes && (!budget.exhausted || idle.size() > 0);
    }

    /** Has the loop run {@code waiter} once, when a buffer is to be had. Waiters run in the order in which they came. */
    public void await(Runnable waiter) {
        synchronized (budget) {
            waiters.add(waiter);
            budget.awaited = true;
            if (!hasRoom()) {
                return;
            }
        }
        allocator.wakeSoon();
    }

    @Override
    public @Nullable DirectBuffer poll() {
        synchronized (budget) {
            DirectBuffer buffer = !hasRoom() ? null : idle.size() > 0 ? idle.pop() : grow();
            if (buffer == null) {
                return null;
            }
            budget.usedBytes += bytes;
            taken++;
            return reuse(buffer);
        }
    }

    @Override
    public DirectBuffer take() {
        DirectBuffer buffer = poll();
        if (buffer == null) {
            throw SHORT;
        }
        return buffer;
    }

    @Override
    public int bufferBytes() {
        return bytes;
    }

    /** Half of the share, since a backend may keep a part of the capacity ready, and that counts as used. */
    @Override
    public int capacity() {
        return (int) Math.min(Arguments.MAX_CAPACITY, budget.limitBytes / 16 * eighths / bytes);
    }

    @Override
    public int taken() {
        return taken;
    }

    @Override
    protected void put(DirectBuffer buffer) {
        synchronized (budget) {
            idle.push(buffer);
            budget.usedBytes -= bytes;
            taken--;
            if (!budget.awaited) {
                return;
            }
        }
        allocator.wakeSoon();
    }

    void removeWaiter(Runnable waiter) {
        waiters.remove(waiter);
    }

    /** Moves as many waiters to {@code due} as there are buffers for, and tells whether any are left. */
    boolean takeWaiters(List<Runnable> due) {
        Iterator<Runnable> first = waiters.iterator();
        for (long count = hasRoom() ? budget.room(eighths) / bytes : 0; count > 0 && first.hasNext(); count--) {
            due.add(first.next());
            first.remove();
        }
        return !waiters.isEmpty();
    }

    void trim(boolean all) {
        budget.heldBytes -= (long) bytes * idle.trim(all);
    }

    private @Nullable DirectBuffer grow() {
        DirectBuffer buffer = idle.recover();
        try {
            buffer = buffer != null ? buffer : newBuffer(alignment);
        } catch (ReactorException noDirectMemory) {
            allocator.noteExhausted(noDirectMemory);
            return null;
        }
        allocator.hold(bytes);
        return buffer;
    }
}
