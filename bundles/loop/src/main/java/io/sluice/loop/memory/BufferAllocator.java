package io.sluice.loop.memory;

import io.sluice.api.ErrorCode;
import io.sluice.api.ReactorException;
import io.sluice.api.ReactorSettings;
import io.sluice.internal.Log;
import io.sluice.loop.EventLoop;
import io.sluice.loop.LoopMemory;
import io.sluice.spi.DirectBufferPool;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.IntSupplier;

/**
 * The buffers that streams take for themselves on one loop's thread. Safe from any thread.
 *
 * <p>Each pool stops lending at its own share of the limit. A stalled peer keeps a copy's or a write's buffer for as long
 * as it likes, so those are large only in the first half. Reads end at seven eighths, which leaves the rest to writes.
 */
public final class BufferAllocator implements LoopMemory {
    /** What a sink that has said that it is writable takes at once. */
    public static final int SMALL_BYTES = 4 << 10;

    /** The most that one step of a future or a blocking view moves, unless it is a message. */
    public static final int STEP_BYTES = 64 << 10;

    /** Holds the longest TLS record that the JDK takes, less a byte, and a read from the transport behind it. */
    public static final int HEAP_BYTES = 68 << 10;

    private static final Log LOG = new Log("io.sluice.loop");
    private static final long QUIET_NANOS = TimeUnit.MINUTES.toNanos(1);
    private static final long MIN_LIMIT_BYTES = 1 << 20;
    private static final int DEFAULT_MIB = ReactorSettings.defaults().bufferMiB();
    private static final int BLOCK_BYTES = 4096;
    private static final long TRIM_NANOS = TimeUnit.SECONDS.toNanos(1);

    final Budget budget = new Budget(MIN_LIMIT_BYTES);

    /** For a copy while bytes come in bulk. */
    public final BudgetedPool bulk = new BudgetedPool(this, 256 << 10, 1, 2);

    /** For a copy. */
    public final BudgetedPool copies = new BudgetedPool(this, 32 << 10, 1, 4);

    /** For a read whose buffer is emptied in the same turn. */
    public final BudgetedPool reads = new BudgetedPool(this, STEP_BYTES, 1, 6);

    /** For a short read, and for any read of a byte stream while the larger pools have no room. */
    public final BudgetedPool smallReads = new BudgetedPool(this, SMALL_BYTES, 1, 7);

    /** For a read from a direct file. */
    public final BudgetedPool alignedReads = new BudgetedPool(this, STEP_BYTES, BLOCK_BYTES, 7);

    /** For a write to a direct file. */
    public final BudgetedPool alignedWrites = new BudgetedPool(this, STEP_BYTES, BLOCK_BYTES, 8);

    /** For a write. */
    public final BudgetedPool writes = new BudgetedPool(this, STEP_BYTES, 1, 8);

    /** For a short write, and for any write to a byte stream under pressure. */
    public final BudgetedPool smallWrites = new BudgetedPool(this, SMALL_BYTES, 1, 8);

    private final List<BudgetedPool> pools =
            List.of(smallWrites, writes, alignedWrites, alignedReads, smallReads, reads, copies, bulk);
    private final IdleBuffers<ByteBuffer> heap = new IdleBuffers<>();
    private final Consumer<Runnable> loop;
    private final Runnable resumeReviews;
    private final Runnable wake = this::wake;
    private IntSupplier setting = () -> DEFAULT_MIB;
    private int appliedMiB;
    private long trimmedAtNanos = System.nanoTime();
    private long warnedAtNanos = trimmedAtNanos - QUIET_NANOS;

    /**
     * Creates an allocator that holds nothing. {@code loop} queues a command that must not be refused, and {@code
     * resumeReviews} runs on any thread that makes it hold more.
     */
    public BufferAllocator(Consumer<Runnable> loop, Runnable resumeReviews) {
        this.loop = loop;
        this.resumeReviews = resumeReviews;
        applySetting();
    }

    /** Returns the allocator of a loop's thread. */
    public static BufferAllocator of(EventLoop loop) {
        return (BufferAllocator) loop.memory();
    }

    /** Has the limit follow a setting in MiB. A change is taken up by the next review or look at the limit. */
    public void follow(IntSupplier mebibytes) {
        synchronized (budget) {
            setting = mebibytes;
            applySetting();
        }
    }

    @Override
    public long limitBytes() {
        synchronized (budget) {
            applySetting();
            return budget.limitBytes;
        }
    }

    @Override
    public void setLimitBytes(long bytes) {
        if (bytes < MIN_LIMIT_BYTES) {
            throw new ReactorException(
                    ErrorCode.LIMIT, "the memory limit is " + bytes + " bytes; use at least " + MIN_LIMIT_BYTES);
        }
        synchronized (budget) {
            budget.setLimit(bytes);
            hold(0);
        }
        wakeSoon();
    }

    @Override
    public long usedBytes() {
        synchronized (budget) {
            return budget.usedBytes;
        }
    }

    @Override
    public long heldBytes() {
        synchronized (budget) {
            return budget.heldBytes;
        }
    }

    /** A buffer that a peer could keep waiting must then be small, and be taken only when the peer has room. */
    @Override
    public boolean isUnderPressure() {
        return budget.room(4) < STEP_BYTES || budget.exhausted;
    }

    /** Returns a cleared buffer of {@link #HEAP_BYTES}. It is never refused, so under pressure give it back at once. */
    public ByteBuffer takeHeap() {
        synchronized (budget) {
            ByteBuffer buffer = heap.size() > 0 ? heap.pop() : growHeap();
            budget.usedBytes += HEAP_BYTES;
            return buffer.clear();
        }
    }

    /** Takes back a buffer from {@link #takeHeap}. */
    public void giveHeap(ByteBuffer buffer) {
        synchronized (budget) {
            heap.push(buffer);
            budget.usedBytes -= HEAP_BYTES;
            if (!budget.awaited) {
                return;
            }
        }
        wakeSoon();
    }

    /** Returns a pool for one message that is longer than a step. Its buffer counts as used until it is released. */
    public DirectBufferPool oversized(int bytes) {
        return new OversizedPool(this, bytes);
    }

    /** Drops a waiter of any pool. */
    public void stopWaiting(Runnable waiter) {
        synchronized (budget) {
            for (int i = 0; i < pools.size(); i++) {
                pools.get(i).removeWaiter(waiter);
            }
        }
    }

    /**
     * Gives up idle buffers, and lets waiters try again whose turn went to one that then took nothing. Call it about twice
     * a second for as long as it returns true.
     */
    public boolean review() {
        boolean busy;
        synchronized (budget) {
            applySetting();
            budget.review();
            long now = System.nanoTime();
            if (now - trimmedAtNanos >= TRIM_NANOS) {
                trimmedAtNanos = now;
                budget.exhausted = false;
                trim(false);
            }
            busy = budget.heldBytes > 0 || budget.awaited || budget.exhausted;
        }
        wakeSoon();
        return busy;
    }

    /** Notes that the JVM has refused direct memory, and says so at most once a minute. */
    void noteExhausted(ReactorException refusal) {
        budget.exhausted = true;
        long now = System.nanoTime();
        if (now - warnedAtNanos >= QUIET_NANOS) {
            warnedAtNanos = now;
            LOG.warn("streams wait for memory: " + refusal.reason());
        }
    }

    /** Counts a new buffer, and keeps idle ones from taking the total past the limit. */
    void hold(int bytes) {
        budget.heldBytes += bytes;
        if (bytes > 0) {
            resumeReviews.run();
        }
        if (budget.heldBytes > budget.limitBytes) {
            trim(true);
        }
    }

    void wakeSoon() {
        synchronized (budget) {
            if (!budget.awaited || budget.room(8) < SMALL_BYTES) {
                return;
            }
            budget.awaited = false;
        }
        loop.accept(wake);
    }

    private void applySetting() {
        int mebibytes = setting.getAsInt();
        if (mebibytes != appliedMiB) {
            appliedMiB = mebibytes;
            budget.setLimit((long) mebibytes << 20);
            hold(0);
        }
    }

    private void wake() {
        List<Runnable> due = new ArrayList<>();
        synchronized (budget) {
            for (BudgetedPool pool : pools) {
                budget.awaited |= pool.takeWaiters(due);
            }
        }
        due.forEach(Runnable::run);
    }

    private ByteBuffer growHeap() {
        ByteBuffer recovered = heap.recover();
        ByteBuffer buffer = recovered != null ? recovered : ByteBuffer.allocate(HEAP_BYTES);
        hold(HEAP_BYTES);
        return buffer;
    }

    private void trim(boolean all) {
        for (int i = 0; i < pools.size(); i++) {
            pools.get(i).trim(all);
        }
        budget.heldBytes -= (long) HEAP_BYTES * heap.trim(all);
    }
}
