package io.sluice.streams.transfer;

import io.sluice.api.BufferPool;
import io.sluice.api.IoBuffer;
import io.sluice.internal.Arguments;
import io.sluice.loop.memory.BufferAllocator;
import io.sluice.streams.queue.CallFuture;
import io.sluice.streams.queue.CallQueue;
import io.sluice.streams.queue.Failures;
import io.sluice.streams.queue.FastPath;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The future and blocking forms of a read. It holds no buffer while it waits, and touches the caller's only while the
 * future is wanted.
 *
 * <p>Positions move when the future completes, and in a long call a step's worth at a time. Until then the bytes are
 * pending beyond the positions, so that a cancel can still hand them to the next read.
 */
final class FutureRead extends ReadCall {
    private final ByteBuffer[] destinations;
    private final boolean whole;
    private final CallFuture<Integer> future;
    private int moved;
    private int pending;
    private boolean atEnd;
    private @Nullable ByteBuffer unwanted;

    FutureRead(ByteBuffer[] destinations, boolean whole, long deadline, CallFuture<Integer> future) {
        for (ByteBuffer destination : destinations) {
            if (Arguments.present(destination, "the buffer").isReadOnly()) {
                throw Arguments.invalid("the destination is read-only");
            }
        }
        this.destinations = destinations;
        this.whole = whole;
        this.future = future;
        reset(deadline);
    }

    @Override
    public BufferPool target(ReadQueue queue) {
        BufferAllocator allocator = queue.allocator();
        int wanted = maxBytes();
        if (wanted <= BufferAllocator.SMALL_BYTES) {
            return allocator.smallReads;
        }
        if (wanted > BufferAllocator.STEP_BYTES && !whole && queue.source().framing() == Framing.MESSAGES) {
            return allocator.oversized(wanted);
        }
        return allocator.reads.hasRoom() ? allocator.reads : queue.leanestPool();
    }

    /** An abandoned call's buffers may have changed, so the count is kept positive. */
    @Override
    public int maxBytes() {
        return (int) Math.max(1, Math.min(room(), 1 << 30));
    }

    @Override
    boolean hasRoom() {
        if (future.isAbandoned()) {
            throw Failures.CANCELLED;
        }
        return room() > 0;
    }

    @Override
    void received(ReadQueue queue, int bytes, IoBuffer buffer) {
        try {
            ByteBuffer arrived = buffer.readable();
            take(queue, arrived);
            if (arrived.hasRemaining()) {
                queue.keepFor(this).append(arrived);
            }
        } finally {
            buffer.release();
        }
    }

    @Override
    synchronized void take(ReadQueue queue, ByteBuffer bytes) {
        if (future.isAbandoned()) {
            fail(Failures.CANCELLED);
            return;
        }
        for (ByteBuffer destination : destinations) {
            // Only a call with one buffer takes a second step.
            int offset = whole ? pending : 0;
            int count = Math.min(destination.remaining() - offset, bytes.remaining());
            destination.put(destination.position() + offset, bytes, bytes.position(), count);
            bytes.position(bytes.position() + count);
            pending += count;
        }
        if (!whole || room() == 0) {
            complete();
        } else if (pending >= BufferAllocator.STEP_BYTES) {
            commit();
        }
    }

    @Override
    void reachedEnd() {
        atEnd = true;
        if (whole) {
            failShort();
        } else {
            complete();
        }
    }

    @Override
    protected void abandoned() {
        if (pending > 0) {
            ByteBuffer copy = ByteBuffer.allocate(pending);
            for (ByteBuffer destination : destinations) {
                copy.put(
                        destination.slice(destination.position(), Math.min(copy.remaining(), destination.remaining())));
            }
            unwanted = copy.flip();
            pending = 0;
        }
    }

    /** A worker can be stuck in the read, and the thread that waits for it must not be. */
    @Override
    protected void closed(CallQueue queue) {
        if (future.isBlocking()) {
            future.completeExceptionally(Failures.CANCELLED);
        }
    }

    @Override
    protected boolean isLimited() {
        return !future.isBlocking();
    }

    @Override
    protected void report(CallQueue queue, @Nullable Throwable failure) {
        if (!future.decide()) {
            if (unwanted != null) {
                queue.keepFor(this).prepend(unwanted);
            }
            ((ReadQueue) queue).keepEnd(this, atEnd, whole && atEnd ? null : failure);
        } else {
            commit();
            ReadQueue reads = (ReadQueue) queue;
            if (future.isBlocking()
                    && failure == null
                    && moved > 0
                    && reads.source().hasFastPath()
                    && !reads.hasKept()) {
                FastPath.grant(queue);
            }
        }
        future.finish(atEnd && !whole ? -1 : moved, failure, moved);
    }

    private void commit() {
        for (ByteBuffer destination : destinations) {
            int count = Math.min(pending, destination.remaining());
            destination.position(destination.position() + count);
            moved += count;
            pending -= count;
        }
    }

    private long room() {
        long room = -pending;
        for (ByteBuffer destination : destinations) {
            room += destination.remaining();
        }
        return room;
    }
}
