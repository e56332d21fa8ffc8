package io.sluice.loop;

import io.sluice.internal.Arguments;
import io.sluice.internal.Log;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A started loop's thread, and the ways in which other threads wait for one. */
final class LoopThread extends Thread {
    private volatile @Nullable Thread awaited;

    private LoopThread(Runnable body, long reactorId) {
        super(null, body, "sluice-loop-" + reactorId, 0, false);
    }

    static Thread create(Runnable body, long reactorId) {
        return detached(() -> new LoopThread(body, reactorId), false);
    }

    static Thread createDaemon(Runnable body, String name) {
        return detached(() -> new Thread(null, body, name, 0, false), true);
    }

    /** Creates a thread that inherits nothing that could keep the calling bundle's classes alive. */
    @SuppressWarnings("removal") // On Java 17 a thread keeps the protection domains of the stack that created it.
    private static Thread detached(PrivilegedAction<Thread> constructor, boolean daemon) {
        Thread thread = AccessController.doPrivileged(constructor);
        thread.setDaemon(daemon);
        thread.setContextClassLoader(LoopThread.class.getClassLoader());
        return thread;
    }

    /** Runs something that waits for {@code target}, unless that thread is itself waiting for this one. */
    static <T> T waitingFor(Thread target, Supplier<T> wait) {
        if (!(currentThread() instanceof LoopThread self)) {
            return wait.get();
        }
        self.awaited = target;
        try {
            Thread link = target;
            for (int hops = 0; link instanceof LoopThread other && hops < Arguments.MAX_THREADS; hops++) {
                if (other == self) {
                    throw Arguments.invalid(self.getName() + " and " + target.getName()
                            + " would wait for each other; make the call in a task on the loop that it concerns");
                }
                link = other.awaited;
            }
            return wait.get();
        } finally {
            self.awaited = null;
        }
    }

    /** Waits for part of a stop until a deadline, through interrupts, and reports a loop that misses it. */
    static void awaitStop(Dispatcher dispatcher, CompletableFuture<?> done, long deadlineNanos) {
        if (dispatcher.inLoop() || !dispatcher.isStarted()) {
            return;
        }
        Thread thread = dispatcher.thread();
        boolean interrupted = false;
        while (System.nanoTime() - deadlineNanos < 0) {
            try {
                done.get(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
                if (dispatcher.ended().isDone()) {
                    TimeUnit.NANOSECONDS.timedJoin(thread, deadlineNanos - System.nanoTime());
                }
                break;
            } catch (InterruptedException e) {
                interrupted = true;
            } catch (ExecutionException | TimeoutException e) {
                break;
            }
        }
        if (!done.isDone()) {
            String message = thread.getName() + " is busy; it will finish closing when its callback returns";
            Dispatcher.LOG.error(Log.withStack(message, thread), null);
        }
        if (interrupted) {
            currentThread().interrupt();
        }
    }
}
