package io.sluice.streams.transfer;

import io.sluice.api.Event;
import io.sluice.api.OperationKind;
import io.sluice.streams.IoCallback;
import io.sluice.streams.queue.Call;
import io.sluice.streams.queue.CallQueue;
import org.jspecify.annotations.Nullable;

/** A call of a {@link WriteQueue}, which a close lets finish. */
abstract class OutputCall extends Call {
    /** Returns the callback, if it has one. */
    abstract @Nullable IoCallback callback();

    /** Tells whether this end of the call says if the output so far is whole or has been cut short. */
    boolean decidesOutcome(@Nullable Throwable failure) {
        return true;
    }

    @Override
    protected void completed(CallQueue queue, Event event) {
        WriteQueue writes = (WriteQueue) queue;
        if (event.operation() != OperationKind.WAIT) {
            writes.sink().writeEnded(writes, event);
            return;
        }
        if (event.failure() == null) {
            writes.sawRoom();
        }
        queue.stepEnded(event.failure());
    }

    @Override
    protected final void interrupt(CallQueue queue) {
        ((WriteQueue) queue).sink().interrupt(queue);
    }

    @Override
    protected boolean outlivesClose() {
        return true;
    }
}
