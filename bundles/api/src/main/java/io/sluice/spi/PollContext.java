package io.sluice.spi;

import io.sluice.api.OperationContext;
import io.sluice.internal.Log;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The one kind of {@link OperationContext}, with the calls through which a reactor hears of a cancel. */
public final class PollContext implements OperationContext {
    private static final Log LOG = new Log("io.sluice.api");

    private final boolean hasDeadline;
    private final long deadlineNanos;
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private volatile boolean cancelled;

    /** Creates a context that is not cancelled. */
    public PollContext(boolean hasDeadline, long deadlineNanos) {
        this.hasDeadline = hasDeadline;
        this.deadlineNanos = deadlineNanos;
    }

    /** Has each later {@link #cancel} run {@code listener}, on the cancelling thread. What it throws is logged. */
    public void addCancelListener(Runnable listener) {
        listeners.add(listener);
    }

    /** Undoes {@link #addCancelListener}. */
    public void removeCancelListener(Runnable listener) {
        listeners.remove(listener);
    }

    @Override
    public void cancel() {
        cancelled = true;
        for (Runnable listener : listeners) {
            try {
                listener.run();
            } catch (RuntimeException e) {
                LOG.error("a cancel listener threw; the others still run", e);
            }
        }
    }

    @Override
    public boolean isCancelled() {
        return cancelled;
    }

    @Override
    public boolean hasDeadline() {
        return hasDeadline;
    }

    @Override
    public long deadlineNanos() {
        return deadlineNanos;
    }
}
