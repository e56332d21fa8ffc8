package io.sluice.blocking;

import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A task with a future. Whoever takes the callable first, a worker or a cancel, decides its fate. */
final class Job<T> implements Runnable {
    private static final long MEMORY_PAUSE_NANOS = 100_000_000;

    private final AtomicReference<@Nullable Callable<T>> unclaimed;
    private final Result result = new Result();
    private @Nullable Callable<T> claimed;

    // Set before the future is handed out, and read only through it.
    private @Nullable TaskQueue queue;
    private long place;

    Job(Callable<T> task) {
        unclaimed = new AtomicReference<>(task);
    }

    void queuedAt(TaskQueue queue, long place) {
        this.place = place;
        this.queue = queue;
    }

    CompletableFuture<T> result() {
        return result;
    }

    /** Tells whether the calling worker is to run the job, which can then no longer be cancelled. */
    boolean claim() {
        claimed = unclaimed.getAndSet(null);
        return claimed != null;
    }

    @Override
    public void run() {
        Callable<T> task = claimed;
        claimed = null;
        if (task != null) {
            try {
                result.complete(task.call());
            } catch (Throwable failure) {
                fail(failure);
            }
        }
    }

    /** Failing a future takes a little memory. Whoever waits for it would wait for ever, so this waits for that memory. */
    private void fail(Throwable failure) {
        while (!result.isDone()) {
            try {
                result.completeExceptionally(failure);
            } catch (OutOfMemoryError e) {
                LockSupport.parkNanos(MEMORY_PAUSE_NANOS);
            }
        }
    }

    private final class Result extends CompletableFuture<T> {
        @Override
        public boolean cancel(boolean mayInterruptIfRunning) {
            if (queue == null || isDone() || unclaimed.getAndSet(null) == null) {
                return isCancelled();
            }
            queue.remove(Job.this, place);
            return super.cancel(false);
        }
    }
}
