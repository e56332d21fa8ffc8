package io.sluice.contract.support;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Waits on conditions and on other threads, with one bound that a loaded or emulated machine can meet. */
public final class Patience {
    /** How long anything that must happen may take. */
    public static final Duration BOUND = Duration.ofSeconds(Long.getLong("sluice.patienceSeconds", 30));

    private Patience() {}

    /** Returns when {@code condition} holds, or fails with the message. */
    public static void until(BooleanSupplier condition, Supplier<String> failure) {
        long deadline = System.nanoTime() + BOUND.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                throw new AssertionError(failure.get());
            }
            LockSupport.parkNanos(200_000);
        }
    }

    /** Lets a moment pass that is shorter than any sleep, to move a call within a race. */
    public static void spin(long nanos) {
        long end = System.nanoTime() + nanos;
        while (System.nanoTime() - end < 0) {
            Thread.onSpinWait();
        }
    }

    /** Starts work on a thread of its own. */
    public static <T> Future<T> start(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        launch(task);
        return task;
    }

    /** Returns the result, or fails with what the work threw as the cause. */
    public static <T> T join(Future<T> work) {
        try {
            return work.get(BOUND.toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException e) {
            throw new AssertionError("the other thread failed: " + e.getCause(), e.getCause());
        } catch (InterruptedException | TimeoutException e) {
            throw new AssertionError("the other thread did not finish", e);
        }
    }

    /** Does work on a new thread, and returns once that thread has ended. */
    public static <T> T elsewhere(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        Thread thread = launch(task);
        T result = join(task);
        until(() -> !thread.isAlive(), () -> "the other thread did not end");
        return result;
    }

    private static Thread launch(Runnable task) {
        Thread thread = new Thread(task, "contract-other");
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
}
