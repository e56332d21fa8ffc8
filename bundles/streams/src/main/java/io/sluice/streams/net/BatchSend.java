package io.sluice.streams.net;

import io.sluice.api.Event;
import io.sluice.api.Registration;
import io.sluice.spi.DatagramTransfers;
import io.sluice.spi.Datagrams;
import io.sluice.streams.IoCallback;
import io.sluice.streams.queue.Call;
import io.sluice.streams.queue.CallQueue;
import io.sluice.streams.transfer.IoBuffers;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The send of a batch. A step gives the system as many datagrams as it takes at once, or else sends the first alone. */
final class BatchSend extends Call {
    private final BatchCall batch = new BatchCall();

    BatchSend prepare(Datagrams datagrams, long deadline, IoCallback done) {
        reset(deadline);
        batch.prepare(datagrams, done);
        return this;
    }

    @Override
    protected void step(CallQueue queue) throws IOException {
        Registration socket = queue.channel.outputRegistration();
        Datagrams datagrams = batch.take();
        DatagramTransfers transfers = ((UdpChannel) queue.channel).transfers();
        int sent = transfers == null ? 0 : transfers.send(datagrams);
        int first = datagrams.start();
        if (sent == 0 && first < datagrams.end()) {
            queue.track(queue.reactor().send(socket, datagrams.buffers[first], datagrams.addresses[first], queue));
        } else {
            queue.reactor().countBytes(0, datagrams.bytes(first, sent));
            count(queue, sent);
            queue.stepEndedSoon(null);
        }
    }

    @Override
    protected void completed(CallQueue queue, Event event) {
        if (event.failure() == null) {
            count(queue, 1);
        }
        queue.stepEnded(event.failure());
    }

    @Override
    protected long bytes() {
        return IoBuffers.total(batch.datagrams().buffers, false);
    }

    @Override
    protected boolean outlivesClose() {
        return true;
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

    private void count(CallQueue queue, int sent) {
        batch.moved += sent;
        batch.datagrams().drop(sent);
        queue.channel.progressed();
        if (batch.datagrams().end() == 0) {
            complete();
        }
    }
}
