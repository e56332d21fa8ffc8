package io.sluice.blocking;

import io.sluice.internal.Arguments;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Where workers wait for a task, and the rule for waking them.
 *
 * <p>An idle worker is searching or asleep. A producer wakes one only if none is searching. That loses no task, because
 * the producer writes the queue and then reads the counts, while a worker that stops searching, for any reason, writes
 * the counts and then reads the queue: one of them sees the other.
 */
final class IdleWorkers {
    private static final int SEARCHER = 1;
    private static final int SLEEPER = 1 << 16;

    /** Together some tens of microseconds: about what it costs to sleep and be woken. */
    private static final int LOOKS = 16;

    /**
     * Looking more often would only take the slots' cache lines away from the producer. On one core, pausing would keep
     * the producer from running at all.
     */
    private static final int PAUSES_PER_LOOK = Runtime.getRuntime().availableProcessors() > 1 ? 64 : 0;

    private final TaskQueue queue;
    private final AtomicInteger counts = new AtomicInteger();

    /** Never grows, so a worker needs no memory to go to sleep. */
    private final Deque<Worker> sleepers = new ArrayDeque<>(Arguments.MAX_THREADS);

    IdleWorkers(TaskQueue queue) {
        this.queue = queue;
    }

    /** Called after a task is added or the queue is closed. */
    void signal() {
        if (onlySleepers()) {
            LockSupport.unpark(takeSleeper());
        }
    }

    private boolean onlySleepers() {
        int now = counts.get();
        return now != 0 && now % SLEEPER == 0;
    }

    private synchronized @Nullable Worker takeSleeper() {
        if (!onlySleepers()) {
            return null;
        }
        counts.addAndGet(SEARCHER - SLEEPER);
        Worker worker = sleepers.pop();
        worker.asleep = false;
        return worker;
    }

    /** Waits for a task. Returns null once the queue is closed and empty. */
    @Nullable
    Runnable awaitTask(Worker worker) {
        counts.addAndGet(SEARCHER);
        Runnable task = search();
        while (task == null && !(queue.isClosed() && queue.isEmpty())) {
            sleep(worker);
            task = search();
        }
        counts.addAndGet(-SEARCHER);
        passOnSearch();
        return task;
    }

    private @Nullable Runnable search() {
        Runnable task = null;
        for (int look = 0; task == null && look < LOOKS; look++) {
            if (counts.get() % SLEEPER > SEARCHER) {
                // One spinning worker is enough.
                return queue.poll();
            }
            for (int pause = 0; pause < PAUSES_PER_LOOK; pause++) {
                Thread.onSpinWait();
            }
            task = queue.poll();
        }
        return task;
    }

    private void sleep(Worker worker) {
        synchronized (this) {
            worker.asleep = true;
            sleepers.push(worker);
            counts.addAndGet(SLEEPER - SEARCHER);
        }
        passOnSearch();
        while (worker.asleep) {
            // A pending interrupt would make every park return at once.
            Thread.interrupted();
            LockSupport.park(this);
        }
    }

    private void passOnSearch() {
        if (onlySleepers() && (!queue.isEmpty() || queue.isClosed())) {
            signal();
        }
    }
}
