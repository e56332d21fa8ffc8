package io.sluice.streams.transfer;

import io.sluice.api.Event;
import io.sluice.api.IoBuffer;
import io.sluice.streams.queue.Call;
import io.sluice.streams.queue.CallQueue;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;

/** A call of a {@link ReadQueue}. Bytes reach it through an operation on its target, or as a copy. */
public abstract class ReadCall extends Call {
    ReadCall() {}

    /** Returns where an operation reads to: an {@link IoBuffer}, an array of them, or a pool. */
    public abstract Object target(ReadQueue queue);

    /** Returns the most that a read from the pool may take from the handle. */
    public int maxBytes() {
        return Integer.MAX_VALUE;
    }

    /** Counts bytes that an operation put into the target. If that is a pool, {@code buffer} is now the call's. */
    abstract void received(ReadQueue queue, int bytes, IoBuffer buffer);

    /** Copies as many of the bytes as it wants. It may throw {@code reactor.limit} for lack of a buffer. */
    abstract void take(ReadQueue queue, ByteBuffer bytes);

    /** Takes the end of the stream. */
    abstract void reachedEnd();

    /** Tells whether a byte can be added. It may throw {@code reactor.invalid} for a buffer that is not the caller's. */
    boolean hasRoom() {
        return true;
    }

    /** Ends a call that must fill its buffer at an early end of the stream. */
    final void failShort() {
        fail(new EOFException("the stream ended before the buffer was full"));
    }

    @Override
    protected void step(CallQueue queue) throws IOException {
        if (hasRoom()) {
            ((ReadQueue) queue).step(this);
        } else {
            complete();
            queue.stepEndedSoon(null);
        }
    }

    @Override
    protected void completed(CallQueue queue, Event event) throws IOException {
        ReadQueue reads = (ReadQueue) queue;
        reads.source().readEnded(reads, event);
    }

    @Override
    protected void interrupt(CallQueue queue) {
        ((ReadQueue) queue).source().interrupt(queue);
    }
}
