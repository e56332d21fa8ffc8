package io.sluice.itests.osgi;

import static org.junit.Assert.assertEquals;

import io.sluice.api.BlockingPool;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.osgi.util.tracker.ServiceTracker;

/** Keeps whichever shared pool is published busy, and on close checks that each accepted task ran exactly once. */
final class TaskLoad implements AutoCloseable {
    private final ServiceTracker<BlockingPool, BlockingPool> pools =
            new ServiceTracker<>(InContainer.context(), BlockingPool.class, null);
    private final AtomicInteger finished = new AtomicInteger();
    private final CompletableFuture<List<AtomicInteger>> accepted;
    private volatile boolean closing;

    TaskLoad() {
        pools.open();
        accepted = CompletableFuture.supplyAsync(this::submitUntilClosed, task -> new Thread(task).start());
    }

    private List<AtomicInteger> submitUntilClosed() {
        List<AtomicInteger> tasks = new ArrayList<>();
        while (!closing) {
            AtomicInteger runs = new AtomicInteger();
            if (tasks.size() - finished.get() < 64 && offer(runs)) {
                tasks.add(runs);
            } else {
                LockSupport.parkNanos(200_000);
            }
        }
        return tasks;
    }

    private boolean offer(AtomicInteger runs) {
        BlockingPool pool = pools.getService();
        try {
            if (pool != null) {
                pool.execute(() -> {
                    LockSupport.parkNanos(500_000);
                    runs.incrementAndGet();
                    finished.incrementAndGet();
                });
            }
            return pool != null;
        } catch (RejectedExecutionException fullOrStopped) {
            return false;
        }
    }

    void awaitProgress() throws Exception {
        int goal = finished.get() + 30;
        InContainer.await("more tasks have run", () -> finished.get() >= goal);
    }

    @Override
    public void close() {
        closing = true;
        List<AtomicInteger> tasks = accepted.join();
        pools.close();
        InContainer.await("every accepted task has run", () -> finished.get() >= tasks.size());
        tasks.forEach(runs -> assertEquals(1, runs.get()));
        assertEquals(tasks.size(), finished.get());
    }
}
