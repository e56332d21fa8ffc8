package io.sluice.streams;

import io.sluice.api.Event;
import io.sluice.api.IoBuffer;
import io.sluice.internal.Arguments;
import java.io.EOFException;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A lane that moves bytes: once, or until the buffer is full or empty. */
abstract class Flow extends Lane {
    // The call in progress has one of these, or in an Input perhaps a pool.
    @Nullable
    IoBuffer buffer;

    IoBuffer @Nullable [] buffers;

    private boolean whole;
    private long total;
    private @Nullable IoCallback callback;

    Flow(AbstractIoObject owner) {
        super(owner);
    }

    /** Returns how many more bytes the call could move in one buffer. */
    abstract int remaining(IoBuffer one);

    /** Starts one step, which ends in an event or in {@link #movedLater}. */
    abstract void begin() throws IOException;

    /** Empties a buffer that a read filled for nobody. A stream keeps the bytes for the next read. */
    void keep(IoBuffer unwanted) {
        unwanted.clear();
    }

    /** Sees how a read ended that nobody wanted. */
    void keepEnd(long bytes, @Nullable Throwable failure) {}

    /** The callback form for one buffer. Any thread. */
    final void request(IoBuffer one, boolean all, long deadline, IoCallback done) {
        Arguments.present(one, "buffer");
        Arguments.present(done, "callback");
        if (isFree()) {
            start(one, all, deadline, done);
        } else {
            contend(() -> request(one, all, deadline, done), failure -> done.done(0, failure));
        }
    }

    /** The callback form for several buffers. Any thread. */
    final void request(IoBuffer[] many, long deadline, IoCallback done) {
        for (IoBuffer one : Arguments.present(many, "buffers")) {
            Arguments.present(one, "a buffer");
        }
        Arguments.present(done, "callback");
        if (isFree()) {
            buffers = many;
            start(null, false, deadline, done);
        } else {
            contend(() -> request(many, deadline, done), failure -> done.done(0, failure));
        }
    }

    /** Begins a call on a lane that is free, or that the calling future has. */
    final void start(@Nullable IoBuffer one, boolean all, long deadline, IoCallback done) {
        occupy(deadline);
        buffer = one;
        whole = all;
        total = 0;
        // Storing a reference costs a collector barrier, and a busy stream uses one callback over and over.
        if (callback != done) {
            callback = done;
        }
        step();
    }

    /** Lets go of the callback of a call that has ended, and so of the caller's memory that it refers to. */
    final void dropCallback() {
        callback = null;
    }

    /** Returns the first buffer that can move a byte, or null if none can or the call has no buffer. */
    final @Nullable IoBuffer current() {
        if (buffer != null) {
            return remaining(buffer) > 0 ? buffer : null;
        }
        if (buffers != null) {
            for (IoBuffer one : buffers) {
                if (remaining(one) > 0) {
                    return one;
                }
            }
        }
        return null;
    }

    /** Ends a step that no reactor operation served. Its callback must not run inside the call that began it. */
    final void movedLater(long bytes, @Nullable Throwable failure) {
        owner.loop().post(() -> moved(bytes, failure));
    }

    /** Takes a step again whose operation was {@link #recall}ed. */
    final void beginAgain() {
        try {
            begin();
        } catch (IOException | RuntimeException e) {
            movedLater(0, e);
        }
    }

    @Override
    final void moved(long bytes, @Nullable Throwable failure) {
        if (!whole) {
            finish(bytes, failure);
            return;
        }
        total += Math.max(bytes, 0);
        if (failure != null || current() == null) {
            finish(total, failure);
        } else if (bytes == Event.END_OF_STREAM) {
            finish(total, new EOFException("the stream ended before the buffer was full"));
        } else {
            step();
        }
    }

    private void step() {
        try {
            if (isCancelled()) {
                movedLater(0, CANCELLED);
            } else if ((buffer != null || buffers != null) && current() == null) {
                movedLater(0, null);
            } else {
                begin();
            }
        } catch (IOException | RuntimeException e) {
            movedLater(0, e);
        }
    }

    private void finish(long bytes, @Nullable Throwable failure) {
        IoCallback done = Objects.requireNonNull(callback);
        buffer = null;
        buffers = null;
        vacate();
        try {
            done.done(bytes, failure);
        } finally {
            resume();
        }
    }
}
