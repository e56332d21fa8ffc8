package io.sluice.streams.net;

import io.sluice.api.Event;
import io.sluice.api.IoBuffer;
import io.sluice.api.Registration;
import io.sluice.streams.queue.Call;
import io.sluice.streams.queue.CallQueue;
import java.io.IOException;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** The send of one datagram, which a close lets finish. It fails alone. */
abstract class Send extends Call {
    int sent;

    @Nullable
    InetSocketAddress to;

    /** Returns the datagram's bytes, or parks the queue and returns null. */
    abstract @Nullable IoBuffer datagram(CallQueue queue) throws IOException;

    @Override
    protected final void step(CallQueue queue) throws IOException {
        Registration socket = queue.channel.outputRegistration();
        IoBuffer datagram = datagram(queue);
        if (datagram != null) {
            queue.track(queue.reactor().send(socket, datagram, to, queue));
        }
    }

    @Override
    protected final void completed(CallQueue queue, Event event) {
        sent = (int) event.result();
        if (event.failure() == null) {
            queue.channel.progressed();
            complete();
        }
        queue.stepEnded(event.failure());
    }

    @Override
    protected boolean outlivesClose() {
        return true;
    }
}
