package io.sluice.blocking;

import io.sluice.api.ErrorCode;
import io.sluice.api.PoolStatus;
import io.sluice.api.ReactorException;
import io.sluice.internal.Arguments;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** One queue and the workers that serve it, from start to close. */
final class FixedPool extends QueueingPool {
    private static final AtomicInteger STARTED = new AtomicInteger();

    private final PoolSize size;
    private final TaskQueue queue;
    private final IdleWorkers idle;
    private final List<Worker> workers;

    /** Starts the workers, all or none. Those of a shared pool do not keep the JVM alive. */
    FixedPool(PoolSize size, boolean shared) {
        this.size = size;
        queue = new TaskQueue(size.capacity());
        idle = new IdleWorkers(queue);
        String prefix = (shared ? "sluice-blocking-" : "sluice-pool-") + STARTED.incrementAndGet() + "-";
        workers = IntStream.rangeClosed(1, size.workers())
                .mapToObj(number -> new Worker(prefix + number, queue, idle, shared))
                .toList();
        try {
            workers.forEach(Thread::start);
        } catch (OutOfMemoryError noThread) {
            close();
            throw new ReactorException(
                    ErrorCode.LIMIT,
                    "the system would not start " + size.workers() + " workers; use fewer: " + noThread.getMessage());
        }
    }

    @Override
    FixedPool inCharge() {
        return this;
    }

    PoolSize size() {
        return size;
    }

    TaskQueue queue() {
        return queue;
    }

    /** Returns what {@link TaskQueue#offer} does. */
    long offer(Runnable task) {
        long place = queue.offer(task);
        if (place >= 0) {
            idle.signal();
        }
        return place;
    }

    @Override
    public PoolStatus status() {
        int running = (int) workers.stream().filter(Worker::isBusy).count();
        long completed = workers.stream().mapToLong(Worker::completed).sum();
        return new PoolStatus(size.workers(), size.capacity(), queue.size(), running, completed, queue.refused());
    }

    @Override
    public void close() {
        close(ChronoUnit.FOREVER.getDuration());
    }

    @Override
    public List<Thread> close(Duration timeout) {
        long deadlineNanos = System.nanoTime() + Arguments.nanos(timeout, "timeout");
        if (Thread.currentThread() instanceof Worker worker && workers.contains(worker)) {
            throw Arguments.invalid("a worker cannot wait for its own pool to end; close it from another thread");
        }
        drain();
        return join(deadlineNanos);
    }

    /** Refuses new tasks and lets the workers end after the accepted ones. */
    void drain() {
        queue.close();
        idle.signal();
    }

    /** Waits for the draining workers, whatever interrupts it, and returns those that still have work. */
    List<Thread> join(long deadlineNanos) {
        boolean interrupted = false;
        for (Worker worker : workers) {
            while (worker.isAlive()
                    && !worker.equals(Thread.currentThread())
                    && deadlineNanos - System.nanoTime() > 0) {
                try {
                    TimeUnit.NANOSECONDS.timedJoin(worker, deadlineNanos - System.nanoTime());
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        boolean tasksWait = queue.size() > 0;
        return workers.stream()
                .filter(worker -> worker.isAlive() && (tasksWait || worker.isBusy()))
                .map(Thread.class::cast)
                .toList();
    }

    boolean hasEnded() {
        return workers.stream().noneMatch(Thread::isAlive);
    }
}
