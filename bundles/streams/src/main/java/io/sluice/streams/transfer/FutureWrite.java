package io.sluice.streams.transfer;

import io.sluice.internal.Arguments;
import io.sluice.streams.IoCallback;
import io.sluice.streams.queue.CallFuture;
import io.sluice.streams.queue.CallQueue;
import io.sluice.streams.queue.Failures;
import io.sluice.streams.queue.FastPath;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The future and blocking forms of a write. The caller's positions move only by what has been sent. */
final class FutureWrite extends WriteCall {
    private final ByteBuffer[] sources;
    private final CallFuture<Integer> future;
    private int hiddenPosition;

    FutureWrite(ByteBuffer[] sources, boolean whole, long deadline, CallFuture<Integer> future) {
        for (ByteBuffer source : sources) {
            Arguments.present(source, "the buffer");
        }
        this.sources = sources;
        this.whole = whole;
        this.future = future;
        reset(deadline);
    }

    @Override
    @Nullable
    IoCallback callback() {
        return null;
    }

    @Override
    @Nullable
    Object buffers() {
        return null;
    }

    @Override
    long remaining() {
        long remaining = 0;
        for (ByteBuffer source : sources) {
            remaining += source.remaining();
        }
        return remaining;
    }

    @Override
    boolean isSingle() {
        return sources.length == 1;
    }

    @Override
    void copyTo(ByteBuffer destination) {
        for (ByteBuffer source : sources) {
            int count = Math.min(destination.remaining(), source.remaining());
            destination.put(destination.position(), source, source.position(), count);
            destination.position(destination.position() + count);
        }
    }

    @Override
    void skip(int bytes) {
        int left = bytes;
        for (ByteBuffer source : sources) {
            int count = Math.min(left, source.remaining());
            source.position(source.position() + count);
            left -= count;
        }
    }

    @Override
    void hide(boolean hidden) {
        ByteBuffer source = sources[0];
        if (hidden) {
            hiddenPosition = source.position();
        }
        source.position(hidden ? source.limit() : hiddenPosition);
    }

    @Override
    protected boolean isLimited() {
        return !future.isBlocking();
    }

    /** A thread that is blocked in a view ends at once, and its array is then its own again. */
    @Override
    protected boolean outlivesClose() {
        return !future.isBlocking();
    }

    /** A worker can be stuck in a file's write. The thread that waits for it goes on, so its buffers are left alone. */
    @Override
    protected void closed(CallQueue queue) {
        if (future.isBlocking() && queue.channel.waitsForOutput()) {
            Arrays.setAll(sources, i -> sources[i].duplicate());
            future.completeExceptionally(Failures.CANCELLED);
        }
    }

    @Override
    protected void report(CallQueue queue, @Nullable Throwable failure) {
        WriteQueue writes = (WriteQueue) queue;
        if (future.isBlocking()
                && failure == null
                && moved > 0
                && writes.sink().hasFastPath()
                && !writes.wasCutShort()) {
            FastPath.grant(queue);
        }
        future.finish(moved, failure, moved);
    }
}
