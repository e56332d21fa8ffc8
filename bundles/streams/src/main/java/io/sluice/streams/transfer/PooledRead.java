package io.sluice.streams.transfer;

import io.sluice.api.BufferPool;
import io.sluice.api.IoBuffer;
import io.sluice.loop.memory.BudgetedPool;
import io.sluice.streams.Callback;
import io.sluice.streams.queue.CallQueue;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The callback form of a read into a buffer of the caller's pool, or of the loop's memory. */
final class PooledRead extends ReadCall {
    private @Nullable BufferPool pool;
    private @Nullable Callback<IoBuffer> callback;
    private @Nullable IoBuffer filled;

    /** What the call that this object last served brought, in KiB. */
    private short lastKibibytes;

    PooledRead prepare(@Nullable BufferPool from, long deadline, Callback<IoBuffer> done) {
        reset(deadline);
        // Storing a reference costs a collector barrier, and a busy stream uses the same ones over and over.
        if (pool != from) {
            pool = from;
        }
        if (callback != done) {
            callback = done;
        }
        return this;
    }

    /** The library's own readers of a byte stream name one of the allocator's pools, and get the one that has room. */
    @Override
    public BufferPool target(ReadQueue queue) {
        BufferPool named = pool;
        if (named == null) {
            return queue.poolAfter(lastKibibytes << 10);
        }
        return named instanceof BudgetedPool own && !own.hasRoom() ? queue.leanestPool() : named;
    }

    @Override
    void received(ReadQueue queue, int bytes, IoBuffer buffer) {
        filled = buffer;
        lastKibibytes = (short) Math.min(bytes >> 10, Short.MAX_VALUE);
        complete();
    }

    @Override
    void take(ReadQueue queue, ByteBuffer bytes) {
        IoBuffer buffer = target(queue).take();
        received(queue, buffer.fillFrom(bytes), buffer);
    }

    @Override
    void reachedEnd() {
        complete();
    }

    @Override
    protected boolean isReusable() {
        return true;
    }

    @Override
    protected void report(CallQueue queue, @Nullable Throwable failure) {
        IoBuffer buffer = filled;
        filled = null;
        Objects.requireNonNull(callback).done(buffer, failure);
    }
}
