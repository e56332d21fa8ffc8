package io.sluice.streams.queue;

import io.sluice.api.Event;
import io.sluice.loop.Completion;
import io.sluice.loop.EventLoop;
import io.sluice.streams.Callback;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Work on the blocking pool that a loop can abandon. A worker cannot be stopped, so one that has been abandoned
 * finishes alone and disposes of what it made.
 *
 * @param <T> the result
 */
public final class PoolTask<T> extends Completion {
    private final EventLoop home;
    private final Consumer<T> dispose;
    private final Callback<T> callback;
    private long operation;

    // Shared with the worker, under this object's monitor.
    private boolean abandoned;
    private @Nullable T result;

    private PoolTask(EventLoop loop, Consumer<T> dispose, Callback<T> callback) {
        super(loop);
        this.home = loop;
        this.dispose = dispose;
        this.callback = callback;
    }

    /** Starts work, on the loop's thread, or throws the reactor's refusal. The callback runs unless it is abandoned. */
    public static <T> PoolTask<T> start(EventLoop loop, Callable<T> work, Consumer<T> dispose, Callback<T> callback) {
        PoolTask<T> task = new PoolTask<>(loop, dispose, callback);
        task.operation = loop.reactor().submit(() -> task.deposit(work.call()), task);
        return task;
    }

    /** Gives up, on the loop's thread. Does nothing after the callback has begun. */
    public void abandon() {
        T unwanted;
        synchronized (this) {
            abandoned = true;
            unwanted = collect();
        }
        if (unwanted != null) {
            dispose.accept(unwanted);
        }
        if (home.reactor().isOpen()) {
            home.reactor().cancel(operation);
        }
    }

    @Override
    protected void completed(Event event) {
        if (!abandoned) {
            callback.done(collect(), event.failure());
        }
    }

    private boolean deposit(T value) {
        synchronized (this) {
            if (!abandoned) {
                result = value;
                return true;
            }
        }
        dispose.accept(value);
        return false;
    }

    private synchronized @Nullable T collect() {
        T value = result;
        result = null;
        return value;
    }
}
