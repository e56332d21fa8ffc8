package io.sluice.streams.queue;

import io.sluice.api.Event;
import io.sluice.streams.Callback;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One call of a {@link SingleOperation}, which has a callback or a future. */
final class ValueCall<R, T> extends Call {
    private @Nullable SingleOperation<R, T> kind;
    private @Nullable Callback<T> callback;
    private @Nullable CallFuture<T> future;
    private @Nullable R result;

    ValueCall<R, T> prepare(
            SingleOperation<R, T> operation,
            long deadline,
            @Nullable Callback<T> done,
            @Nullable CallFuture<T> promise) {
        reset(deadline);
        if (!operation.isRepeatable()) {
            forgoGrace();
        }
        kind = operation;
        callback = done;
        future = promise;
        return this;
    }

    @Override
    protected void step(CallQueue queue) throws IOException {
        result = kind().ready(queue);
        if (result != null) {
            complete();
            queue.stepEndedSoon(null);
            return;
        }
        long operation = kind().submit(queue);
        if (operation != 0) {
            queue.track(operation);
        }
    }

    @Override
    protected void completed(CallQueue queue, Event event) throws IOException {
        Throwable failure = event.failure();
        if (failure == null) {
            result = kind().result(event);
            complete();
            queue.stepEnded(null);
        } else if (Failures.isShortOfMemory(failure)) {
            queue.stepEndedShort(queue.allocator().reads);
        } else {
            queue.stepEnded(kind().failure(event, failure));
        }
    }

    @Override
    protected void report(CallQueue queue, @Nullable Throwable failure) {
        R found = result;
        result = null;
        T value = null;
        Throwable outcome = failure;
        if (found != null && future != null && !future.decide()) {
            keep(queue, found);
        } else if (found != null) {
            try {
                value = kind().value(found);
            } catch (IOException | RuntimeException e) {
                outcome = e;
            }
        }
        if (future != null) {
            future.finish(value, outcome, 0);
        } else {
            Objects.requireNonNull(callback).done(value, outcome);
        }
    }

    @Override
    protected boolean isLimited() {
        return future == null || !future.isBlocking();
    }

    @Override
    protected boolean outlivesClose() {
        return kind().outlivesClose();
    }

    @Override
    protected boolean isReusable() {
        return future == null;
    }

    private void keep(CallQueue queue, R unwanted) {
        KeptResult kept = queue.keepFor(this);
        kind().keep(kept, unwanted);
        if (kept != queue.kept() || !queue.channel.isLive()) {
            kept.closeValue();
        }
    }

    private SingleOperation<R, T> kind() {
        return Objects.requireNonNull(kind);
    }
}
