package io.sluice.blocking;

import io.sluice.api.PoolStatus;
import io.sluice.api.ReactorException;
import io.sluice.internal.Arguments;
import io.sluice.internal.Log;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The pool that everyone shares. It changes size by putting a new fixed pool in charge while the old one drains, so no
 * task ever moves between queues.
 */
final class SharedPool extends QueueingPool {
    /** The pool in charge and those that still drain. */
    private final List<FixedPool> pools = new ArrayList<>();

    /** The size in force, with the totals of the pools that have ended. */
    private PoolStatus base;

    private volatile @Nullable FixedPool current;

    /** Starts no worker before the first task or {@link #resize}. */
    SharedPool(PoolSize size) {
        base = new PoolStatus(size.workers(), size.capacity(), 0, 0, 0, 0);
    }

    @Override
    FixedPool inCharge() {
        FixedPool pool = current;
        return pool == null ? startOnce() : pool;
    }

    private synchronized FixedPool startOnce() {
        return resize(new PoolSize(base.workers(), base.capacity()));
    }

    /** Returns the pool now in charge. If its workers cannot start, this throws and nothing changes. */
    synchronized FixedPool resize(PoolSize size) {
        FixedPool old = current;
        if (old != null && (old.size().equals(size) || old.queue().isClosed())) {
            return old;
        }
        FixedPool fresh = new FixedPool(size, true);
        current = fresh;
        if (old != null) {
            old.drain();
        }
        base = new PoolStatus(size.workers(), size.capacity(), 0, 0, base.completed(), base.refused());
        for (FixedPool ended : pools.stream().filter(FixedPool::hasEnded).toList()) {
            base = plus(base, ended.status());
            pools.remove(ended);
        }
        pools.add(fresh);
        return fresh;
    }

    @Override
    public synchronized PoolStatus status() {
        return pools.stream().map(FixedPool::status).reduce(base, SharedPool::plus);
    }

    private static PoolStatus plus(PoolStatus sum, PoolStatus part) {
        return new PoolStatus(
                sum.workers(),
                sum.capacity(),
                sum.queued() + part.queued(),
                sum.running() + part.running(),
                sum.completed() + part.completed(),
                sum.refused() + part.refused());
    }

    /** Closes the pool and reports each worker that is still busy at the timeout. Those go on to run what is left. */
    void stop(Duration timeout) {
        long deadlineNanos = System.nanoTime() + timeout.toNanos();
        for (FixedPool pool : drainAll()) {
            for (Thread stuck : pool.join(deadlineNanos)) {
                String message =
                        stuck.getName() + " is still busy " + timeout.toMillis() + " ms after its pool was stopped; "
                                + pool.queue().size() + " tasks wait, and will run when a worker is free";
                Worker.LOG.error(Log.withStack(message, stuck), null);
            }
        }
    }

    private synchronized List<FixedPool> drainAll() {
        inCharge().drain();
        return List.copyOf(pools);
    }

    @Override
    public void close() {
        throw notYours();
    }

    @Override
    public List<Thread> close(Duration timeout) {
        throw notYours();
    }

    private static ReactorException notYours() {
        return Arguments.invalid("the shared pool cannot be closed; use BlockingPool.create for one of your own");
    }
}
