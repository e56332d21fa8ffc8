package io.sluice.streams.net;

import io.sluice.api.Event;
import io.sluice.api.Registration;
import io.sluice.streams.queue.Call;
import io.sluice.streams.queue.CallQueue;
import io.sluice.streams.queue.KeptResult;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The receive of one datagram: the one that was kept, or else the next from the socket. */
abstract class Receive extends Call {
    /** A whole datagram that no call has taken yet. */
    record Kept(ByteBuffer bytes, InetSocketAddress sender) {}

    int length;
    boolean truncated;

    @Nullable
    InetSocketAddress sender;

    /** Throws {@code reactor.invalid} unless the caller's buffer can take a byte. */
    abstract void checkRoom();

    /** Takes the datagram that was kept. */
    abstract void take(Kept datagram);

    /** Begins the step that asks the socket. */
    abstract void ask(CallQueue queue, Registration socket);

    @Override
    protected final void step(CallQueue queue) throws IOException {
        checkRoom();
        KeptResult kept = queue.kept();
        if (kept != null && kept.takeValue() instanceof Kept datagram) {
            sender = datagram.sender();
            take(datagram);
            complete();
            queue.stepEndedSoon(null);
        } else if (kept != null && kept.end() != null) {
            Throwable once = kept.end();
            kept.setEnd(null);
            queue.stepEndedSoon(once);
        } else {
            ask(queue, queue.channel.registration());
        }
    }

    @Override
    protected void completed(CallQueue queue, Event event) {
        if (event.failure() == null) {
            length = (int) event.result();
            sender = (InetSocketAddress) event.sender();
            truncated = event.truncated();
            complete();
        }
        queue.stepEnded(event.failure());
    }
}
