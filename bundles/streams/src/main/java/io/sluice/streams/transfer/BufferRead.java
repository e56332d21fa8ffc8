package io.sluice.streams.transfer;

import io.sluice.api.Event;
import io.sluice.api.IoBuffer;
import io.sluice.streams.IoCallback;
import io.sluice.streams.queue.CallQueue;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The callback form of a read into the caller's buffers. */
final class BufferRead extends ReadCall {
    private @Nullable Object buffers;
    private @Nullable IoCallback callback;
    private int moved;
    private boolean whole;
    private boolean reserved;

    BufferRead prepare(Object destination, boolean all, long deadline, IoCallback done) {
        reset(deadline);
        buffers = destination;
        whole = all;
        moved = 0;
        // Storing a reference costs a collector barrier, and a busy stream uses one callback over and over.
        if (callback != done) {
            callback = done;
        }
        return this;
    }

    @Override
    public Object target(ReadQueue queue) {
        return buffers();
    }

    @Override
    boolean hasRoom() {
        if (!reserved) {
            IoBuffers.reserveOrThrow(buffers());
            reserved = true;
        }
        return IoBuffers.total(buffers(), true) > 0;
    }

    @Override
    void received(ReadQueue queue, int bytes, IoBuffer buffer) {
        add(bytes);
    }

    @Override
    void take(ReadQueue queue, ByteBuffer bytes) {
        int count = 0;
        for (int i = 0; i < IoBuffers.count(buffers()); i++) {
            count += IoBuffers.at(buffers(), i).append(bytes);
        }
        add(count);
    }

    @Override
    void reachedEnd() {
        if (whole) {
            failShort();
        } else {
            moved = (int) Event.END_OF_STREAM;
            complete();
        }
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
    protected boolean isReusable() {
        return true;
    }

    @Override
    protected void report(CallQueue queue, @Nullable Throwable failure) {
        buffers = null;
        Objects.requireNonNull(callback).done(moved, failure);
    }

    private void add(int bytes) {
        moved += bytes;
        if (!whole || IoBuffers.total(buffers(), true) == 0) {
            complete();
        }
    }

    private Object buffers() {
        return Objects.requireNonNull(buffers);
    }
}
