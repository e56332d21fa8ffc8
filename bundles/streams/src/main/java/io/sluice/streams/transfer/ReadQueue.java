package io.sluice.streams.transfer;

import io.sluice.api.BufferPool;
import io.sluice.api.Event;
import io.sluice.api.IoBuffer;
import io.sluice.api.ReactorException;
import io.sluice.loop.memory.BudgetedPool;
import io.sluice.loop.memory.BufferAllocator;
import io.sluice.streams.Callback;
import io.sluice.streams.IoCallback;
import io.sluice.streams.queue.Call;
import io.sluice.streams.queue.CallFuture;
import io.sluice.streams.queue.CallQueue;
import io.sluice.streams.queue.Failures;
import io.sluice.streams.queue.KeptResult;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import org.jspecify.annotations.Nullable;

/** A read side. A step takes what was kept before it asks the channel. The forms are safe from any thread. */
public class ReadQueue extends CallQueue {
    private @Nullable IOException failureAtEnd;
    private boolean ended;

    /** Creates an idle queue. */
    public ReadQueue(TransferChannel channel) {
        super(channel);
    }

    /** The callback form, for an {@link IoBuffer} or an array of them. */
    public final void read(Object buffers, boolean whole, long deadline, IoCallback callback) {
        BufferRead call = reusable() instanceof BufferRead used ? used : new BufferRead();
        submit(call.prepare(buffers, whole, deadline, callback));
    }

    /** The callback form for a pool, or with null for the loop's memory. */
    public final void read(@Nullable BufferPool pool, long deadline, Callback<IoBuffer> callback) {
        PooledRead call = reusable() instanceof PooledRead used ? used : new PooledRead();
        submit(call.prepare(pool, deadline, callback));
    }

    /** The future form, or the call behind a blocking one. It takes over the array. */
    public final CallFuture<Integer> read(ByteBuffer[] destinations, boolean whole, long deadline, boolean blocking) {
        CallFuture<Integer> future = new CallFuture<>(channel.loop(), blocking);
        return future.submit(this, new FutureRead(destinations, whole, deadline, future));
    }

    /** Counts the bytes that a read would find, for a blocking view. */
    public final CallFuture<Integer> available() {
        CallFuture<Integer> future = new CallFuture<>(channel.loop(), true);
        return future.submit(this, new Available(future));
    }

    /** Gives back bytes that a blocking view has read and cannot return. */
    public final void unread(ByteBuffer bytes) {
        try {
            submit(new Unread(bytes));
        } catch (ReactorException loopClosed) {
            // No further read will be served.
        }
    }

    /** Returns how many bytes have come from the channel and wait for a read. */
    public final int keptBytes() {
        KeptResult kept = kept();
        return kept == null ? 0 : kept.size();
    }

    /** Tells whether a read would end without asking the channel. */
    public final boolean hasKept() {
        KeptResult kept = kept();
        return kept != null && (kept.size() > 0 || kept.end() != null);
    }

    /** Tells whether the handle has reported its end, or an error, so that no more input can come. */
    public final boolean hasEnded() {
        return ended;
    }

    /** Forgets the end of an earlier handle. */
    public final void markOpen() {
        ended = false;
        failureAtEnd = null;
    }

    /** Has each read that meets the end of this handle's input fail instead. */
    public final void failAtEnd(IOException failure) {
        failureAtEnd = failure;
    }

    /** Ends a step whose operation read into the call's {@link ReadCall#target}. */
    public final void received(Event event, long bytes, @Nullable Throwable failure) {
        if (bytes > 0 || channel.isCurrent(event)) {
            received(bytes > 0 ? event.buffer() : null, bytes, failure);
        } else {
            // The end or failure of an earlier handle says nothing of this one, and the call has been cancelled.
            stepEnded(null);
        }
    }

    /** Like {@link #received(Event, long, Throwable)}; {@code filled} is the pool's buffer if the target was a pool. */
    public final void received(@Nullable IoBuffer filled, long bytes, @Nullable Throwable failure) {
        ReadCall call = (ReadCall) current();
        if (filled != null) {
            call.received(this, (int) bytes, filled);
        } else if (bytes == Event.END_OF_STREAM && failureAtEnd != null) {
            received((IoBuffer) null, 0, failureAtEnd);
            return;
        } else if (bytes == Event.END_OF_STREAM) {
            ended = true;
            call.reachedEnd();
        } else if (Failures.isShortOfMemory(failure)) {
            stepEndedShort(leanestPool());
            return;
        } else if (failure instanceof IOException) {
            ended = true;
        }
        stepEnded(failure);
    }

    /** Ends a step with as many of these bytes as the call takes, or parks it if it has no memory for them. */
    public final void supply(ByteBuffer bytes) {
        try {
            ((ReadCall) current()).take(this, bytes);
            stepEndedSoon(null);
        } catch (ReactorException refusal) {
            if (Failures.isShortOfMemory(refusal)) {
                parkForMemory(leanestPool());
            } else {
                stepEndedSoon(refusal);
            }
        }
    }

    /** Ends a step with the end of the stream. */
    public final void supplyEnd() {
        ((ReadCall) current()).reachedEnd();
        stepEndedSoon(null);
    }

    /** Returns the pool that serves this side for longest as memory gets short. */
    public final BudgetedPool leanestPool() {
        return source().framing() == Framing.BYTES ? allocator().smallReads : allocator().reads;
    }

    /** Returns the pool for a read whose size follows the traffic, after one that brought so many bytes. */
    final BudgetedPool poolAfter(int bytes) {
        BufferAllocator allocator = allocator();
        if (bytes >= allocator.copies.bufferBytes() && allocator.bulk.hasRoom()) {
            return allocator.bulk;
        }
        return source().framing() != Framing.MESSAGES && allocator.copies.hasRoom() ? allocator.copies : leanestPool();
    }

    @Override
    protected void ending(Call call, @Nullable Throwable failure, boolean last) {
        source().callEnding(this);
    }

    final void markEnded() {
        ended = true;
    }

    final TransferChannel source() {
        return (TransferChannel) channel;
    }

    /** Begins a step of a call that has room. */
    final void step(ReadCall call) throws IOException {
        KeptResult kept = kept();
        if (kept != null && stepFromKept(kept)) {
            return;
        }
        if (channel.isLive()) {
            source().read(this, call);
        } else {
            source().readAfterClose(this);
        }
    }

    /** Keeps how an unwanted read ended, if the channel would not say it again. An EOFException stands for the end. */
    final void keepEnd(Call call, boolean atEnd, @Nullable Throwable failure) {
        boolean lost = failure instanceof IOException && !(failure instanceof ClosedChannelException);
        if ((lost || atEnd) && source().reportsItsEndOnce()) {
            keepFor(call).setEnd(lost ? failure : new EOFException());
        }
    }

    private boolean stepFromKept(KeptResult kept) {
        ByteBuffer bytes = kept.bytes();
        Throwable end = kept.end();
        if (bytes != null) {
            supply(bytes);
            // Drops the buffer if it is empty now.
            var unused = kept.bytes();
        } else if (end != null) {
            kept.setEnd(null);
            if (end.getClass() == EOFException.class) {
                supplyEnd();
            } else {
                stepEndedSoon(end);
            }
        }
        return bytes != null || end != null;
    }
}
