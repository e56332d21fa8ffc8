package io.sluice.streams;

import io.sluice.api.Event;
import io.sluice.api.IoBuffer;
import io.sluice.internal.Arguments;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A future form that moves the caller's {@link ByteBuffer}s through the callback form, a staging buffer at a time. */
abstract class CopyFuture extends IoFuture<Integer> implements IoCallback {
    final ByteBuffer[] buffers;
    final boolean whole;
    private final Flow flow;
    private final long deadlineNanos;
    private @Nullable IoBuffer staging;
    private boolean aligned;

    CopyFuture(Flow flow, ByteBuffer[] buffers, boolean whole, Duration timeout) {
        super(flow);
        this.flow = flow;
        this.buffers = Arguments.present(buffers, "buffers").clone();
        this.whole = whole;
        this.deadlineNanos = Lane.deadline(timeout);
        for (ByteBuffer buffer : this.buffers) {
            Arguments.present(buffer, "the buffer");
        }
    }

    /** Makes an empty staging buffer ready to move exactly {@code bytes}. */
    abstract void prepare(IoBuffer stage, int bytes);

    /** Accounts for a step, and returns whether another must follow. */
    abstract boolean collect(IoBuffer stage, long bytes, @Nullable Throwable failure);

    @Override
    final void begin() {
        int bytes = Staging.stepBytes(buffers);
        long all = Staging.remaining(buffers);
        // A message is not cut into steps. Filling a buffer goes past the ends of messages anyway.
        if (all > bytes
                && !(whole && flow instanceof Input)
                && flow.owner instanceof AbstractStream stream
                && stream.carriesMessages()) {
            bytes = (int) Math.min(all, Integer.MAX_VALUE);
        }
        aligned = flow.owner.needsAlignment();
        IoBuffer stage = Staging.take(bytes, aligned);
        staging = stage;
        prepare(stage, bytes);
        flow.start(stage, whole, deadlineNanos, this);
    }

    @Override
    public final void done(long bytes, @Nullable Throwable failure) {
        IoBuffer stage = Objects.requireNonNull(staging);
        staging = null;
        flow.dropCallback();
        Throwable outcome = failure;
        try {
            boolean more = collect(stage, bytes, failure);
            Staging.give(stage, aligned);
            if (more) {
                begin();
                return;
            }
        } catch (RuntimeException e) {
            // A quarantined buffer throws when it is touched, and the failure says why it is one.
            outcome = failure != null ? failure : e;
        }
        finish((int) (bytes == Event.END_OF_STREAM ? bytes : moved), outcome);
    }
}
