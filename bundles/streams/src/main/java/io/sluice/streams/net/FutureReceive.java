package io.sluice.streams.net;

import io.sluice.api.Event;
import io.sluice.api.Interest;
import io.sluice.api.IoBuffer;
import io.sluice.api.OperationKind;
import io.sluice.api.Registration;
import io.sluice.internal.Arguments;
import io.sluice.loop.memory.BufferAllocator;
import io.sluice.streams.Datagram;
import io.sluice.streams.queue.CallFuture;
import io.sluice.streams.queue.CallQueue;
import io.sluice.streams.queue.KeptResult;
import io.sluice.streams.transfer.IoBuffers;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import org.jspecify.annotations.Nullable;

/** The future form of a receive. It has room for the longest datagram, so that an unwanted one is whole for the next. */
final class FutureReceive extends Receive {
    private final ByteBuffer destination;
    private final CallFuture<Datagram> future;
    private @Nullable IoBuffer stage;
    private @Nullable ByteBuffer bytes;
    private boolean readable;

    FutureReceive(ByteBuffer destination, long deadline, CallFuture<Datagram> future) {
        this.destination = destination;
        this.future = future;
        reset(deadline);
    }

    @Override
    void checkRoom() {
        if (!destination.hasRemaining()) {
            throw Arguments.invalid("the destination has no room to receive into; clear it first");
        }
    }

    @Override
    void take(Kept datagram) {
        bytes = datagram.bytes();
    }

    /** Waiting with a buffer saves a poll for each datagram, but only while there is memory to spare. */
    @Override
    void ask(CallQueue queue, Registration socket) {
        BufferAllocator allocator = queue.allocator();
        if (stage == null && !readable && !allocator.bulk.hasRoom()) {
            queue.track(queue.reactor().await(socket, Interest.READ, queue));
            return;
        }
        stage = stage != null ? stage : allocator.reads.poll();
        if (stage == null) {
            queue.parkForMemory(allocator.reads);
        } else {
            queue.track(queue.reactor().receive(socket, stage, queue));
        }
    }

    @Override
    protected void completed(CallQueue queue, Event event) {
        if (event.operation() == OperationKind.WAIT) {
            readable = event.failure() == null;
            queue.stepEnded(event.failure());
            return;
        }
        if (event.failure() == null) {
            bytes = event.buffer().readable();
        }
        super.completed(queue, event);
    }

    @Override
    protected boolean isLimited() {
        return !future.isBlocking();
    }

    @Override
    protected void report(CallQueue queue, @Nullable Throwable failure) {
        Datagram datagram = null;
        if (!future.decide()) {
            keep(queue.keepFor(this), failure);
        } else if (bytes != null && sender != null) {
            int count = Math.min(bytes.remaining(), destination.remaining());
            destination.put(bytes.slice(bytes.position(), count));
            datagram = new Datagram(count, sender, truncated || count < bytes.remaining());
        }
        if (stage != null) {
            IoBuffers.release(stage);
        }
        stage = null;
        bytes = null;
        future.finish(datagram, failure, datagram == null ? 0 : datagram.length());
    }

    private void keep(KeptResult kept, @Nullable Throwable failure) {
        if (bytes != null && sender != null) {
            kept.setValue(
                    new Kept(ByteBuffer.allocate(bytes.remaining()).put(bytes).flip(), sender));
        } else if (failure instanceof IOException && !(failure instanceof ClosedChannelException)) {
            // The kernel reports a closed port only once.
            kept.setEnd(failure);
        }
    }
}
