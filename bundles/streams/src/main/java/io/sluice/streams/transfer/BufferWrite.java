package io.sluice.streams.transfer;

import io.sluice.spi.DirectBuffer;
import io.sluice.streams.IoCallback;
import io.sluice.streams.queue.CallQueue;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The callback form of a write. */
final class BufferWrite extends WriteCall {
    private @Nullable Object buffers;
    private @Nullable IoCallback callback;
    private boolean reserved;

    BufferWrite prepare(Object source, boolean all, long deadline, IoCallback done) {
        reset(deadline);
        buffers = source;
        whole = all;
        moved = 0;
        // Storing a reference costs a collector barrier, and a busy stream uses one callback over and over.
        if (callback != done) {
            callback = done;
        }
        return this;
    }

    @Override
    @Nullable
    IoCallback callback() {
        return callback;
    }

    @Override
    Object buffers() {
        return Objects.requireNonNull(buffers);
    }

    @Override
    long remaining() {
        return IoBuffers.total(buffers(), false);
    }

    @Override
    boolean isSingle() {
        return reserved && buffers instanceof DirectBuffer;
    }

    @Override
    void copyTo(ByteBuffer destination) {
        for (int i = 0; i < IoBuffers.count(buffers()); i++) {
            DirectBuffer buffer = IoBuffers.at(buffers(), i);
            int count = Math.min(destination.remaining(), buffer.end() - buffer.start());
            destination.put(destination.position(), buffer.memory(), buffer.start(), count);
            destination.position(destination.position() + count);
        }
    }

    @Override
    void skip(int bytes) {
        int left = bytes;
        for (int i = 0; i < IoBuffers.count(buffers()); i++) {
            DirectBuffer buffer = IoBuffers.at(buffers(), i);
            int count = Math.min(left, buffer.end() - buffer.start());
            buffer.skip(count);
            left -= count;
        }
    }

    @Override
    protected void step(CallQueue queue) throws IOException {
        if (!reserved) {
            IoBuffers.reserveOrThrow(buffers());
            reserved = true;
        }
        super.step(queue);
    }

    @Override
    protected void reserve() {
        reserved = IoBuffers.reserve(buffers());
    }

    @Override
    protected void unreserve() {
        if (reserved) {
            IoBuffers.unreserve(buffers());
        }
    }

    @Override
    protected boolean isLimited() {
        return !(callback instanceof StreamCopy);
    }

    /** What others write to a copy's sink does not continue the copy's bytes. */
    @Override
    protected boolean takesAlong() {
        return !(callback instanceof StreamCopy);
    }

    @Override
    protected boolean isReusable() {
        return true;
    }

    @Override
    protected void report(CallQueue queue, @Nullable Throwable failure) {
        buffers = null;
        Objects.requireNonNull(callback).done(moved, failure);
    }
}
