package io.sluice.streams.transfer;

import io.sluice.streams.IoCallback;
import io.sluice.streams.queue.CallQueue;
import io.sluice.streams.queue.Failures;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Ends a stream's output, after the writes before it. */
final class Shutdown extends OutputCall {
    private final IoCallback callback;

    Shutdown(IoCallback callback) {
        this.callback = callback;
    }

    void done() {
        complete();
    }

    @Override
    IoCallback callback() {
        return callback;
    }

    /** A shutdown that the system refuses has cut no write short. */
    @Override
    boolean decidesOutcome(@Nullable Throwable failure) {
        return failure == null || Failures.isInterruption(failure);
    }

    @Override
    protected void step(CallQueue queue) throws IOException {
        ((StreamChannel) queue.channel).shutdown((WriteQueue) queue);
    }

    @Override
    protected boolean isLimited() {
        return false;
    }

    @Override
    protected void report(CallQueue queue, @Nullable Throwable failure) {
        callback.done(0, failure);
    }
}
