package io.sluice.streams.transfer;

import io.sluice.api.IoBuffer;
import io.sluice.streams.queue.CallQueue;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A call that writes some of its bytes, or all. */
abstract class WriteCall extends OutputCall {
    int moved;
    boolean whole;

    /** Returns the caller's {@link IoBuffer} or array of them, if an operation can write straight from that. */
    abstract @Nullable Object buffers();

    /** Returns how many bytes are left. */
    abstract long remaining();

    /** Tells whether the call has one buffer, and may use it. */
    abstract boolean isSingle();

    /** Copies as many of the bytes that are left as fit, and keeps them. */
    abstract void copyTo(ByteBuffer destination);

    /** Removes bytes that have gone out as a copy. */
    abstract void skip(int bytes);

    /** Makes the buffer look empty to other calls that name it, or undoes that. */
    void hide(boolean hidden) {}

    /** Tells whether the bytes may go out with those of the call before. */
    final boolean joins() {
        return isSingle() && !isEnding() && remaining() > 0;
    }

    /** Takes up to so many bytes of a copy that has gone out as its own, and returns their number. */
    final int take(int bytes, boolean broken) {
        int own = (int) Math.min(bytes, remaining());
        skip(own);
        count(own, broken);
        return own;
    }

    /** Counts bytes that have gone out. A step that {@code broken} says has failed completes no call. */
    final void count(int bytes, boolean broken) {
        moved += bytes;
        if (!broken && bytes > 0 && (!whole || remaining() == 0)) {
            complete();
        }
    }

    @Override
    protected void step(CallQueue queue) throws IOException {
        if (remaining() > 0) {
            WriteQueue writes = (WriteQueue) queue;
            writes.sink().write(writes);
        } else {
            complete();
            queue.stepEndedSoon(null);
        }
    }

    @Override
    protected final long bytes() {
        return remaining();
    }

    @Override
    protected boolean takesAlong() {
        return true;
    }
}
