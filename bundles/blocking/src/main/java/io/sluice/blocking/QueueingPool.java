package io.sluice.blocking;

import io.sluice.api.BlockingPool;
import io.sluice.api.ErrorCode;
import io.sluice.api.ReactorException;
import io.sluice.internal.Arguments;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** Takes tasks for whichever fixed pool is in charge, and words the refusals. */
abstract class QueueingPool implements BlockingPool {

    /** Returns the pool that takes new tasks. One that has been replaced is closed only after this stops naming it. */
    abstract FixedPool inCharge();

    @Override
    public final void execute(Runnable task) {
        Arguments.present(task, "task");
        try {
            enqueue(task, null);
        } catch (ReactorException refusal) {
            throw new RejectedExecutionException(refusal.getMessage(), refusal);
        }
    }

    @Override
    public final <T> CompletableFuture<T> submit(Callable<T> task) {
        Job<T> job = new Job<>(Arguments.present(task, "task"));
        enqueue(job, job);
        return job.result();
    }

    private void enqueue(Runnable task, @Nullable Job<?> job) {
        FixedPool pool = inCharge();
        long place = pool.offer(task);
        while (place == TaskQueue.CLOSED) {
            FixedPool successor = inCharge();
            if (successor.equals(pool)) {
                throw Arguments.invalid("the blocking pool is closed");
            }
            pool = successor;
            place = pool.offer(task);
        }
        if (place == TaskQueue.FULL) {
            throw new ReactorException(
                    ErrorCode.LIMIT,
                    "the blocking pool is full: " + pool.size().capacity()
                            + " tasks wait; submit fewer at once, or raise its capacity or workers");
        }
        if (job != null) {
            job.queuedAt(pool.queue(), place);
        }
    }
}
