package io.sluice.streams.transfer;

import io.sluice.api.BufferPool;
import io.sluice.api.IoBuffer;
import io.sluice.streams.queue.CallFuture;
import io.sluice.streams.queue.CallQueue;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import org.jspecify.annotations.Nullable;

/** Counts the bytes that a read would find. Where only a read can tell, it reads what is there into the kept result. */
final class Available extends ReadCall {
    private final CallFuture<Integer> future;
    private int inChannel;
    private boolean atEnd;

    Available(CallFuture<Integer> future) {
        this.future = future;
        reset(System.nanoTime());
    }

    @Override
    public BufferPool target(ReadQueue queue) {
        return queue.leanestPool();
    }

    @Override
    protected void step(CallQueue queue) throws IOException {
        ReadQueue reads = (ReadQueue) queue;
        inChannel =
                reads.hasKept() && !queue.channel.isLive() ? 0 : reads.source().available();
        if (inChannel < 0 && !reads.hasKept()) {
            reads.step(this);
        } else {
            complete();
            queue.stepEndedSoon(null);
        }
    }

    @Override
    void received(ReadQueue queue, int bytes, IoBuffer buffer) {
        take(queue, buffer.readable());
        buffer.release();
    }

    @Override
    void take(ReadQueue queue, ByteBuffer bytes) {
        queue.keepFor(this).append(bytes);
        complete();
    }

    @Override
    void reachedEnd() {
        atEnd = true;
        complete();
    }

    @Override
    protected boolean isLimited() {
        return false;
    }

    /** Behind another thread's read it times out, and the bytes that come are that thread's. */
    @Override
    protected void report(CallQueue queue, @Nullable Throwable failure) {
        ReadQueue reads = (ReadQueue) queue;
        reads.keepEnd(this, atEnd, failure);
        int count = (int) Math.min(Integer.MAX_VALUE, (long) reads.keptBytes() + Math.max(0, inChannel));
        future.finish(count, failure instanceof ClosedChannelException ? failure : null, 0);
    }
}
