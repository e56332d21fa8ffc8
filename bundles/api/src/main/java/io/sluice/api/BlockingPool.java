package io.sluice.api;

import io.sluice.internal.Providers;
import io.sluice.spi.PoolProvider;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A fixed number of workers and a bounded queue, for finite work that has to block. Every accepted task runs exactly
 * once unless it is cancelled before it starts. Safe from any thread.
 *
 * <p>The {@code io.sluice.blocking} bundle publishes one shared pool as a service. That one is closed by its bundle
 * alone, and its close methods throw {@code reactor.invalid}.
 */
@ProviderType
public interface BlockingPool extends Executor, AutoCloseable {

    /**
     * Starts a pool that the caller must close.
     *
     * @throws ReactorException {@code reactor.limit} unless there are 1 to 1,024 workers and the capacity is 1 to
     *     1,048,576; {@code reactor.invalid} on a pool's worker, since workers do not nest
     */
    static BlockingPool create(int workers, int capacity) {
        return Providers.require(PoolProvider.class, "io.sluice.blocking").create(workers, capacity);
    }

    /**
     * Queues a task. What it throws is logged, and the worker carries on.
     *
     * @throws RejectedExecutionException whose cause is {@code reactor.limit} if the queue is full, and {@code
     *     reactor.invalid} after close
     */
    @Override
    void execute(Runnable task);

    /**
     * Queues a task, or throws the {@link ReactorException} that {@link #execute} gives as a cause. Cancelling the future
     * succeeds only while the task has not started,
     * and frees its place in the queue; a running task is never interrupted.
     */
    <T> CompletableFuture<T> submit(Callable<T> task);

    /** Returns the sizes and totals. */
    PoolStatus status();

    /**
     * Refuses new tasks, runs the accepted ones and joins every worker. On one of this pool's workers it throws {@code
     * reactor.invalid}.
     */
    @Override
    void close();

    /** Like {@link #close()}, but waits no longer than {@code timeout}, and returns the workers that are still busy. */
    List<Thread> close(Duration timeout);
}
