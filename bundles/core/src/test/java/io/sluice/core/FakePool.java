package io.sluice.core;

import io.sluice.api.BlockingPool;
import io.sluice.api.PoolStatus;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;

/** A pool without threads: a task runs, whole, when the test says so. */
final class FakePool implements BlockingPool {
    private final Deque<Runnable> queue = new ArrayDeque<>();
    private final FakeKernel kernel;

    FakePool(FakeKernel kernel) {
        this.kernel = kernel;
    }

    /** Runs the oldest task, and tells whether there was one. */
    boolean runOne() {
        Runnable task = queue.poll();
        if (task != null) {
            task.run();
        }
        return task != null;
    }

    @Override
    public void execute(Runnable task) {
        queue.add(task);
    }

    @Override
    public <T> CompletableFuture<T> submit(Callable<T> task) {
        if (kernel.fault()) {
            throw new OutOfMemoryError(FakeKernel.INJECTED + " in the pool");
        }
        CompletableFuture<T> future = new CompletableFuture<>();
        execute(() -> {
            try {
                if (!future.isCancelled()) {
                    future.complete(task.call());
                }
            } catch (Exception e) {
                future.completeExceptionally(e);
            }
        });
        return future;
    }

    @Override
    public PoolStatus status() {
        throw new AssertionError("the engine has no use for the pool's status");
    }

    @Override
    public void close() {
        throw new AssertionError("the engine closed a pool that is not its own");
    }

    @Override
    public List<Thread> close(Duration timeout) {
        close();
        return List.of();
    }
}
