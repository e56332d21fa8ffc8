package io.sluice.streams.stdio;

import io.sluice.internal.Arguments;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One of the process's three standard streams: its worker, and the order of the channels that use it. The worker is not
 * the shared pool's, since a peer can keep it for ever. Safe from any thread.
 */
final class StandardDescriptor {
    private static final long IDLE_SECONDS = 1;

    final int number;
    final String name;

    /** Has one job at a time. */
    final Executor worker;

    private @Nullable StandardChannel holder;
    private CompletableFuture<?> lastTurn = CompletableFuture.completedFuture(true);

    StandardDescriptor(int number, String name) {
        this.number = number;
        this.name = name;
        worker = new ThreadPoolExecutor(
                0, 1, IDLE_SECONDS, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), jobs -> new Worker(jobs, name));
    }

    /** Opens a channel whose turn lasts until {@code end}, and returns the end of the turns before it. */
    synchronized CompletableFuture<?> claim(StandardChannel channel, CompletableFuture<?> end) {
        if (holder != null && holder.isOpen()) {
            throw Arguments.invalid(name + " is open already; share that stream, or close it first");
        }
        channel.attach();
        holder = channel;
        CompletableFuture<?> before = lastTurn;
        lastTurn = CompletableFuture.allOf(before, end);
        return before;
    }

    /** Drops the reference to a closed channel, which would keep its loop. */
    synchronized void forget(StandardChannel channel) {
        if (holder == channel) {
            holder = null;
        }
    }

    private static final class Worker extends Thread {
        Worker(Runnable jobs, String name) {
            super(null, jobs, "sluice-" + name.replace(' ', '-'), 0, false);
            setDaemon(true);
            setContextClassLoader(null);
        }

        /** An interrupt would close the JDK's channel, and the descriptor with it. */
        @Override
        public void interrupt() {}
    }
}
