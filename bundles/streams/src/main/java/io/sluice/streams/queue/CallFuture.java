package io.sluice.streams.queue;

import io.sluice.api.ErrorCode;
import io.sluice.api.ReactorException;
import io.sluice.loop.EventLoop;
import io.sluice.loop.LoopFuture;
import io.sluice.streams.IoFuture;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The future of one call. The loop and a thread that cancels it race to decide its result, under the call's monitor,
 * which nobody holds while blocking. A call whose future was abandoned keeps what it gets for the next one.
 *
 * @param <T> the result
 */
public final class CallFuture<T extends @Nullable Object> extends IoFuture<T> {
    private enum Fate {
        OPEN,
        DECIDED,
        ABANDONED
    }

    private static final long UNKNOWN = -1;

    private final EventLoop loop;
    private final boolean blocking;
    private @Nullable CallQueue queue;
    private @Nullable Call call;
    private @Nullable QueuedCall entry;
    private volatile Fate fate = Fate.OPEN;
    private volatile long moved = UNKNOWN;
    private volatile @Nullable Queue<CompletableFuture<Long>> progress;

    /** Creates a future for the user, or with {@code blocking} for a thread that waits in a blocking view. */
    public CallFuture(EventLoop loop, boolean blocking) {
        super(loop);
        this.loop = loop;
        this.blocking = blocking;
    }

    /** Makes the call. A full queue is thrown, so that it cannot be missed; a closed loop fails the future. Any thread. */
    public CallFuture<T> submit(CallQueue target, Call made) {
        queue = target;
        call = made;
        try {
            entry = target.submit(made);
        } catch (ReactorException refusal) {
            if (refusal.code() != ErrorCode.CANCELLED) {
                throw refusal;
            }
            finish(null, refusal, 0);
        }
        return this;
    }

    /** Tells whether a thread waits for this in a blocking view. */
    public boolean isBlocking() {
        return blocking;
    }

    /** Tells whether it was ended from outside. */
    public boolean isAbandoned() {
        return fate == Fate.ABANDONED;
    }

    /** Claims the right to complete. After a true, {@link #finish} must follow with no user code in between. */
    public boolean decide() {
        if (fate == Fate.OPEN) {
            settleAs(Fate.DECIDED);
        }
        return fate == Fate.DECIDED;
    }

    /** Completes, unless it was abandoned, and says how many bytes the call moved. */
    public void finish(@Nullable T value, @Nullable Throwable failure, long bytes) {
        boolean wanted = decide();
        moved = bytes;
        if (wanted && failure != null) {
            super.completeExceptionally(failure);
        } else if (wanted) {
            super.complete(value);
        }
        completeProgress();
    }

    @Override
    public CompletableFuture<Long> progress() {
        CompletableFuture<Long> count = new Progress();
        if (moved == UNKNOWN) {
            progressQueue().add(count);
        }
        // Read again, since the loop may have emptied the queue just before.
        if (moved != UNKNOWN) {
            count.complete(moved);
        }
        return count;
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        return abandon() ? super.cancel(mayInterruptIfRunning) : isCancelled();
    }

    @Override
    public boolean complete(T value) {
        return abandon() && super.complete(value);
    }

    @Override
    public boolean completeExceptionally(Throwable failure) {
        Objects.requireNonNull(failure);
        return abandon() && super.completeExceptionally(failure);
    }

    private Queue<CompletableFuture<Long>> progressQueue() {
        synchronized (Objects.requireNonNull(call)) {
            Queue<CompletableFuture<Long>> counts = progress;
            if (counts == null) {
                counts = new ConcurrentLinkedQueue<>();
                progress = counts;
            }
            return counts;
        }
    }

    private void completeProgress() {
        Queue<CompletableFuture<Long>> counts = progress;
        if (counts != null) {
            for (CompletableFuture<Long> count = counts.poll(); count != null; count = counts.poll()) {
                count.complete(moved);
            }
        }
    }

    private boolean settleAs(Fate next) {
        Call made = Objects.requireNonNull(call);
        synchronized (made) {
            if (fate != Fate.OPEN) {
                return false;
            }
            if (next == Fate.ABANDONED) {
                made.abandoned();
            }
            fate = next;
            return true;
        }
    }

    private boolean abandon() {
        if (!settleAs(Fate.ABANDONED)) {
            // The winner is a few instructions from completing, and a future must be done when cancel returns.
            while (!isDone()) {
                LockSupport.parkNanos(1_000);
            }
            return false;
        }
        CallQueue target = Objects.requireNonNull(queue);
        Call made = Objects.requireNonNull(call);
        QueuedCall place = entry;
        boolean now = loop.inLoop();
        target.channel.command(() -> target.cancel(made, place, now));
        return true;
    }

    /** The future's own dependents run first, and may ask for the count, which is known by then. */
    private final class Progress extends LoopFuture<Long> {
        Progress() {
            super(loop);
        }

        @Override
        protected void checkWait() {
            if (moved != UNKNOWN) {
                complete(moved);
            }
            super.checkWait();
        }
    }
}
