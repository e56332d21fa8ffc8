package io.sluice.streams.net;

import io.sluice.api.Event;
import io.sluice.api.Registration;
import io.sluice.internal.Arguments;
import io.sluice.spi.DatagramTransfers;
import io.sluice.spi.Datagrams;
import io.sluice.spi.DirectBuffer;
import io.sluice.streams.IoCallback;
import io.sluice.streams.queue.CallQueue;
import java.io.IOException;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** The receive of a batch. An operation waits for the first datagram, and one more system call takes those behind it. */
final class BatchReceive extends Receive {
    private final BatchCall batch = new BatchCall();

    BatchReceive prepare(Datagrams datagrams, long deadline, IoCallback done) {
        reset(deadline);
        batch.prepare(datagrams, done);
        return this;
    }

    @Override
    void checkRoom() {
        Datagrams datagrams = batch.take();
        if (datagrams.end() == datagrams.buffers.length) {
            throw Arguments.invalid("the batch has no room to receive into; clear it first");
        }
    }

    @Override
    void take(Kept datagram) {
        next().append(datagram.bytes());
        batch.datagrams().append(datagram.sender(), datagram.bytes().hasRemaining());
        batch.moved = 1;
    }

    @Override
    void ask(CallQueue queue, Registration socket) {
        queue.track(queue.reactor().receive(socket, next(), queue));
    }

    @Override
    protected void completed(CallQueue queue, Event event) {
        if (event.failure() == null) {
            Datagrams datagrams = batch.datagrams();
            int before = datagrams.end();
            datagrams.append((InetSocketAddress) event.sender(), event.truncated());
            if (queue.channel.isLive() && queue.channel.isCurrent(event)) {
                receiveMore(queue, datagrams);
            }
            batch.moved = datagrams.end() - before;
        }
        super.completed(queue, event);
    }

    @Override
    protected void reserve() {
        batch.reserve();
    }

    @Override
    protected void unreserve() {
        batch.unreserve();
    }

    @Override
    protected boolean isReusable() {
        return true;
    }

    @Override
    protected void report(CallQueue queue, @Nullable Throwable failure) {
        batch.report(failure);
    }

    private void receiveMore(CallQueue queue, Datagrams datagrams) {
        DatagramTransfers transfers = ((UdpChannel) queue.channel).transfers();
        try {
            if (transfers != null) {
                int before = datagrams.end();
                transfers.receive(datagrams);
                queue.reactor().countBytes(datagrams.bytes(before, datagrams.end() - before), 0);
            }
        } catch (IOException reportedOnce) {
            queue.keepFor(this).setEnd(reportedOnce);
        }
    }

    private DirectBuffer next() {
        return batch.datagrams().buffers[batch.datagrams().end()];
    }
}
