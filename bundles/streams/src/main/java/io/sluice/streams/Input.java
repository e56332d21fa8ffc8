package io.sluice.streams;

import io.sluice.api.BufferPool;
import io.sluice.api.Event;
import io.sluice.api.IoBuffer;
import io.sluice.internal.Arguments;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A stream's reading direction, and what has arrived but found no taker. */
final class Input extends Flow implements IoCallback {
    /** Where the call in progress takes its buffer from, if it brought none. */
    @Nullable
    BufferPool pool;

    private @Nullable IoBuffer taken;
    private @Nullable Callback<IoBuffer> taker;
    private @Nullable ByteBuffer kept;
    // The kernel reports a reset, or a terminal's end of input, only once. An EOFException stands for the latter.
    private @Nullable IOException keptEnd;
    private boolean stale;

    Input(AbstractStream stream) {
        super(stream);
    }

    /** The callback form for a pool. Any thread. */
    void request(BufferPool from, long deadline, Callback<IoBuffer> done) {
        Arguments.present(from, "pool");
        Arguments.present(done, "callback");
        if (isFree()) {
            start(from, deadline, done);
        } else {
            contend(() -> request(from, deadline, done), failure -> done.done(null, failure));
        }
    }

    void start(BufferPool from, long deadline, Callback<IoBuffer> done) {
        if (pool != from) {
            pool = from;
        }
        if (taker != done) {
            taker = done;
        }
        start(null, false, deadline, this);
    }

    /** Ends the step in progress with as many of these bytes as fit. Throws {@code reactor.limit} for an empty pool. */
    void supply(ByteBuffer bytes) {
        long count = 0;
        if (buffer == null && buffers == null) {
            taken = Objects.requireNonNull(pool).take();
            count = taken.fillFrom(bytes);
        }
        for (IoBuffer room = current(); room != null && bytes.hasRemaining(); room = current()) {
            count += room.fillFrom(bytes);
        }
        movedLater(count, null);
    }

    /** Names the pool's buffer that the step in progress has filled. */
    void took(IoBuffer filled) {
        taken = filled;
    }

    /** Returns how many bytes have come from the stream and wait for a read. */
    int keptBytes() {
        return kept == null ? 0 : kept.remaining();
    }

    /** Tells whether a read would end without asking the stream. */
    boolean hasKept() {
        return kept != null || keptEnd != null;
    }

    /** Empties {@code unwanted}, and puts its bytes before all that have not been read. */
    @Override
    void keep(IoBuffer unwanted) {
        if (unwanted.size() > 0 && !stale) {
            ByteBuffer later = kept == null ? ByteBuffer.allocate(0) : kept;
            ByteBuffer all = ByteBuffer.allocate(unwanted.size() + later.remaining());
            unwanted.drainTo(all);
            kept = all.put(later).flip();
        }
        unwanted.clear();
    }

    /** Keeps how an unwanted read ended, if the stream would not say it again. */
    @Override
    void keepEnd(long bytes, @Nullable Throwable failure) {
        if (stale || !stream().reportsItsEndOnce() || failure instanceof ClosedChannelException) {
            return;
        }
        if (failure instanceof IOException end) {
            keptEnd = end;
        } else if (failure == null && bytes == Event.END_OF_STREAM) {
            keptEnd = new EOFException();
        }
    }

    /** Drops what came from a handle that has been replaced, and what the call in progress may still bring from it. */
    void forget() {
        kept = null;
        keptEnd = null;
        stale = isTaken();
    }

    @Override
    public void done(long bytes, @Nullable Throwable failure) {
        IoBuffer filled = taken;
        taken = null;
        Objects.requireNonNull(taker).done(filled, failure);
    }

    @Override
    void freed() {
        stale = false;
    }

    @Override
    void abort() {
        stream().abort(this);
    }

    @Override
    int remaining(IoBuffer one) {
        return one.room();
    }

    @Override
    void begin() throws IOException {
        ByteBuffer bytes = kept;
        IOException end = keptEnd;
        if (bytes != null) {
            supply(bytes);
            kept = bytes.hasRemaining() ? bytes : null;
        } else if (end != null) {
            keptEnd = null;
            boolean orderly = end.getClass() == EOFException.class;
            movedLater(orderly ? Event.END_OF_STREAM : 0, orderly ? null : end);
        } else {
            stream().beginRead(this);
        }
    }

    @Override
    void transferred(Event event) {
        if (buffer == null && buffers == null && event.result() > 0) {
            taken = event.buffer();
        }
        stream().stepEnded(this, event);
    }

    private AbstractStream stream() {
        return (AbstractStream) owner;
    }
}
