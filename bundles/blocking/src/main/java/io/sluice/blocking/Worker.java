package io.sluice.blocking;

import io.sluice.internal.Log;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/** One thread of a pool. It ends only when the queue is closed and empty. */
final class Worker extends Thread {
    static final Log LOG = new Log("io.sluice.blocking");

    private static final int STEPS = 16;

    /** Written under the lock of {@link IdleWorkers}. */
    volatile boolean asleep;

    private final TaskQueue queue;
    private final IdleWorkers idle;

    /** One counter, padded to a cache line of its own. It goes up as a task starts and as it ends. */
    private final AtomicLongArray progress = new AtomicLongArray(2 * STEPS);

    Worker(String name, TaskQueue queue, IdleWorkers idle, boolean shared) {
        super(null, null, name, 0, !shared);
        this.queue = queue;
        this.idle = idle;
        setDaemon(shared);
        if (shared) {
            // It outlives whoever happened to start it, and must not keep their classes alive.
            setContextClassLoader(Worker.class.getClassLoader());
        }
    }

    @Override
    public void run() {
        while (runNext()) {
            // An interrupt meant for one task must not reach the next.
            Thread.interrupted();
        }
    }

    /** A method of its own, so that no frame refers to the last task while the worker sleeps. */
    private boolean runNext() {
        Runnable task = next();
        if (task == null) {
            return false;
        }
        if (!(task instanceof Job<?> job) || job.claim()) {
            step();
            try {
                task.run();
            } catch (Throwable failure) {
                report(failure);
            }
            step();
        }
        return true;
    }

    private void report(Throwable failure) {
        try {
            LOG.error("a task failed on " + getName(), failure);
        } catch (VirtualMachineError | LinkageError noRoomForTheMessage) {
            // The worker matters more than the line.
        }
    }

    private @Nullable Runnable next() {
        Runnable task = queue.poll();
        if (task == null) {
            task = idle.awaitTask(this);
            Thread.interrupted();
        }
        return task;
    }

    private void step() {
        progress.setRelease(STEPS, progress.getPlain(STEPS) + 1);
    }

    boolean isBusy() {
        return (progress.get(STEPS) & 1) != 0;
    }

    long completed() {
        return progress.get(STEPS) >>> 1;
    }
}
