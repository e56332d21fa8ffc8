package io.sluice.streams;

import io.sluice.api.BufferPool;
import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.IoBuffer;
import io.sluice.api.ReactorException;
import io.sluice.internal.Arguments;
import io.sluice.loop.EventLoop;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Implements {@code transferTo}: a pooled read, then a whole write, until the source ends. While bytes come in bulk it
 * reads into one of a few large buffers, which it gives back when the source pauses.
 */
final class Pump extends IoFuture<Long> implements Callback<IoBuffer>, IoCallback {
    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private final IoCallback largeRead = this::largeReadEnded;
    private final Input input;
    private final WriteStream sink;
    private final long deadlineNanos;
    private @Nullable BufferPool pool;
    private @Nullable IoBuffer reading;
    private @Nullable IoBuffer writing;

    Pump(Input input, WriteStream sink, Duration timeout) {
        super(input);
        this.input = input;
        this.sink = Arguments.present(sink, "sink");
        this.deadlineNanos = Lane.deadline(timeout);
    }

    /** The callback form. Any thread. */
    void launch(IoCallback callback) {
        if (input.isFree()) {
            // Posted, so that the loop reports what the callback throws; a future would swallow it.
            var unused = whenComplete((count, failure) -> input.owner.loop().post(() -> callback.done(moved, failure)));
            unused = launch();
        } else {
            input.contend(() -> launch(callback), failure -> callback.done(0, failure));
        }
    }

    @Override
    void begin() {
        if (pool == null) {
            checkSink();
            pool = LoopBuffers.usual();
        }
        input.start(pool, deadlineNanos, this);
    }

    @Override
    void interrupt() {
        if (writing != null) {
            sink.cancelWrite();
        }
    }

    /** Takes the end of a read. */
    @Override
    public void done(@Nullable IoBuffer buffer, @Nullable Throwable failure) {
        if (buffer == null) {
            if (!decide()) {
                input.keepEnd(Event.END_OF_STREAM, failure);
            }
            finish(moved, failure);
            return;
        }
        writing = buffer;
        try {
            if (input.isCancelled() || isAbandoned()) {
                written(0, Lane.CANCELLED);
            } else {
                sink.writeAll(buffer, timeLeft(), this);
            }
        } catch (ReactorException e) {
            written(0, e);
        }
    }

    /** Takes the end of a write, on the sink's loop. */
    @Override
    public void done(long bytes, @Nullable Throwable failure) {
        EventLoop home = input.owner.loop();
        if (home.inLoop()) {
            written(bytes, failure);
        } else if (!home.post(() -> written(bytes, failure))) {
            moved += bytes;
            finish(null, Lane.CANCELLED);
        }
    }

    private void checkSink() {
        if (sink instanceof AbstractIoObject file && file.needsAlignment()) {
            throw Arguments.invalid("a direct file takes only whole blocks, and transferTo writes whatever has arrived;"
                    + " open the file without DIRECT, or use readFully and writeAll");
        }
    }

    private void written(long bytes, @Nullable Throwable failure) {
        IoBuffer buffer = Objects.requireNonNull(writing);
        writing = null;
        moved += bytes;
        if (LoopBuffers.isBack(buffer)) {
            input.keep(buffer);
            buffer.release();
        }
        if (failure != null) {
            finish(null, failure);
        } else if (deadlineNanos != Lane.NO_DEADLINE && timeLeft().isZero()) {
            finish(null, new ReactorException(ErrorCode.TIMEOUT, "the source had not ended at the deadline"));
        } else if (bytes < LoopBuffers.USUAL_BYTES || !beginLarge()) {
            begin();
        }
    }

    private boolean beginLarge() {
        // Only a pooled read goes through memory that suits direct I/O.
        if (input.owner.needsAlignment()) {
            return false;
        }
        long pause = System.nanoTime() + PAUSE_NANOS;
        if (deadlineNanos != Lane.NO_DEADLINE && deadlineNanos - pause < 0) {
            return false;
        }
        reading = LoopBuffers.pollLarge();
        if (reading == null) {
            return false;
        }
        input.start(reading, false, pause, largeRead);
        return true;
    }

    private void largeReadEnded(long bytes, @Nullable Throwable failure) {
        IoBuffer buffer = Objects.requireNonNull(reading);
        reading = null;
        if (bytes > 0) {
            done(buffer, null);
            return;
        }
        LoopBuffers.give(buffer);
        if (failure instanceof ReactorException e && e.code() == ErrorCode.TIMEOUT) {
            begin();
        } else {
            done(null, failure);
        }
    }

    private Duration timeLeft() {
        return deadlineNanos == Lane.NO_DEADLINE
                ? IoObject.FOREVER
                : Duration.ofNanos(Math.max(0, deadlineNanos - System.nanoTime()));
    }
}
