package io.sluice.streams.transfer;

import io.sluice.streams.IoCallback;
import io.sluice.streams.queue.CallQueue;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Waits for a copy until its sink would take a small write at once. It ends at once where that cannot be known. */
final class WritableWait extends OutputCall {
    private final StreamCopy copy;

    WritableWait(long deadline, StreamCopy copy) {
        this.copy = copy;
        reset(deadline);
    }

    void done() {
        complete();
    }

    @Override
    IoCallback callback() {
        return copy;
    }

    @Override
    boolean decidesOutcome(@Nullable Throwable failure) {
        return failure != null && copy.isInMidFile();
    }

    @Override
    protected void step(CallQueue queue) throws IOException {
        WriteQueue writes = (WriteQueue) queue;
        if (!writes.sink().awaitWritable(writes)) {
            writes.writable();
        }
    }

    @Override
    protected boolean isLimited() {
        return false;
    }

    @Override
    protected void report(CallQueue queue, @Nullable Throwable failure) {
        copy.done(0, failure);
    }
}
