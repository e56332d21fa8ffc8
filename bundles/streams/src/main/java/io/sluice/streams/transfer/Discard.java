package io.sluice.streams.transfer;

import io.sluice.api.BufferPool;
import io.sluice.api.Event;
import io.sluice.api.ReactorException;
import io.sluice.loop.memory.BufferAllocator;
import io.sluice.streams.queue.Call;
import io.sluice.streams.queue.CallQueue;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads and drops a closing stream's input, until that ends. */
final class Discard extends Call {
    private final HandleStreamChannel stream;

    Discard(HandleStreamChannel stream) {
        this.stream = stream;
    }

    @Override
    protected void step(CallQueue queue) throws IOException {
        // From the writes' share, since a close must not wait for memory that reads hold.
        BufferAllocator allocator = queue.allocator();
        BufferPool pool = allocator.isUnderPressure() ? allocator.smallWrites : allocator.writes;
        queue.track(queue.reactor().read(stream.outputRegistration(), pool, queue));
    }

    @Override
    protected void completed(CallQueue queue, Event event) {
        if (event.result() > 0) {
            event.buffer().release();
            stream.discarded(event.result());
        } else if (event.result() == Event.END_OF_STREAM) {
            complete();
        }
        queue.stepEnded(event.failure());
    }

    /** After a refusal, the close starts another at its next look. */
    @Override
    protected void report(CallQueue queue, @Nullable Throwable failure) {
        if (stream.isClosing() && !(failure instanceof ReactorException)) {
            stream.reads.markEnded();
            if (failure instanceof IOException broken) {
                stream.discardFailed(broken);
            }
        }
    }
}
