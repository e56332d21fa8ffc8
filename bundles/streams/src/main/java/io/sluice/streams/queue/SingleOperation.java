package io.sluice.streams.queue;

import io.sluice.api.Event;
import io.sluice.internal.Arguments;
import io.sluice.streams.Callback;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A kind of call that is one reactor operation and has one value, such as a wait or an accept.
 *
 * @param <R> what the event gives, which is kept for the next call if nobody wants it
 * @param <T> what the caller gets
 */
public abstract class SingleOperation<R, T> {
    /** The callback form. Any thread. */
    @SuppressWarnings("unchecked") // A reusable call holds nothing of the types that it last had.
    public final void start(CallQueue queue, long deadline, Callback<T> callback) {
        Arguments.present(callback, "callback");
        ValueCall<R, T> call =
                queue.reusable() instanceof ValueCall<?, ?> used ? (ValueCall<R, T>) used : new ValueCall<>();
        queue.submit(call.prepare(this, deadline, callback, null));
    }

    /** The future form, or the call behind a blocking one. Any thread. */
    public final CallFuture<T> start(CallQueue queue, long deadline, boolean blocking) {
        CallFuture<T> future = new CallFuture<>(queue.channel.loop(), blocking);
        return future.submit(queue, new ValueCall<R, T>().prepare(this, deadline, null, future));
    }

    /** Starts the operation with {@code queue} as its attachment, and returns its id; or parks the queue and returns 0. */
    protected abstract long submit(CallQueue queue) throws IOException;

    /** Takes the result out of an event that reports success. */
    protected abstract R result(Event event) throws IOException;

    /** Makes the caller's value. It runs no user code, and what it throws ends the call. */
    protected abstract T value(R result) throws IOException;

    /** Sees an event that reports a failure, and returns the failure that the step ends with. */
    protected Throwable failure(Event event, Throwable failure) {
        return failure;
    }

    /** Returns a result that needs no operation. */
    @SuppressWarnings("unchecked") // The kinds of call that keep a result in one queue have one type of result.
    protected @Nullable R ready(CallQueue queue) {
        KeptResult kept = queue.kept();
        return kept == null ? null : (R) kept.takeValue();
    }

    /** Takes a result that came for a future that had been abandoned. */
    protected void keep(KeptResult kept, R result) {
        kept.setValue(Objects.requireNonNull(result));
    }

    /** Tells whether the operation may be started again after it has timed out. */
    protected boolean isRepeatable() {
        return true;
    }

    /** Implements {@link Call#outlivesClose}. */
    protected boolean outlivesClose() {
        return false;
    }
}
