package io.sluice.streams;

import io.sluice.api.Event;
import io.sluice.api.OwnedHandle;
import io.sluice.api.Reactor;
import io.sluice.internal.Arguments;
import io.sluice.loop.EventLoop;
import io.sluice.platform.WindowsObjects;
import io.sluice.spi.Platform;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The server of a local Windows named pipe. It always keeps one end free, so the name stays its own until it is closed.
 * Only processes of this user on this machine can connect. A client that connects for a cancelled future goes to the next
 * accept.
 */
public final class WinPipeListener extends AbstractIoObject {

    /** What a pipe carries. */
    public enum Framing {
        /** A stream of bytes. */
        BYTES,
        /** Messages: each write is one, and a read does not go past the end of one. */
        MESSAGES
    }

    private final WindowsObjects objects;
    private final String name;
    private final boolean messages;
    private final Lane lane;
    private final Accept accept = new Accept();

    private WinPipeListener(EventLoop loop, String name, Framing framing) {
        super(loop);
        this.objects = Platform.facetOf(loop.handles(), WindowsObjects.class);
        this.name = name;
        this.messages = Arguments.present(framing, "framing") == Framing.MESSAGES;
        this.lane = new Lane(this);
    }

    /**
     * Starts serving {@code NAME} or {@code \\.\pipe\NAME}. The caller must close the listener. A failure, such as a
     * {@link java.net.BindException} for a name in use, leaves nothing open. Any thread.
     */
    public static WinPipeListener open(EventLoop loop, String name, Framing framing) throws IOException {
        WinPipeListener listener = new WinPipeListener(loop, name, framing);
        try (OwnedHandle first = listener.objects.pipeServer(name, true, listener.messages)) {
            listener.hold(first);
        }
        return listener;
    }

    /**
     * Accepts one client, as a stream on this loop that the callback must close. If the reactor is full, the client is
     * disconnected and the call ends with {@code reactor.limit}.
     */
    public void accept(Duration timeout, Callback<WinStreamHandle> callback) {
        lane.request(accept, Lane.deadline(timeout), callback);
    }

    /** Accepts as {@link #accept(Duration, Callback)} does. */
    public IoFuture<WinStreamHandle> accept(Duration timeout) {
        return lane.request(accept, Lane.deadline(timeout));
    }

    /** Accepts without a timeout. */
    public IoFuture<WinStreamHandle> accept() {
        return accept(FOREVER);
    }

    @Override
    void closed() {
        WinStreamHandle unclaimed = accept.ready();
        if (unclaimed != null) {
            unclaimed.close();
        }
    }

    private final class Accept implements Verb<WinStreamHandle> {
        private @Nullable WinStreamHandle kept;

        @Override
        public long submit(Reactor reactor, Lane attachment) throws IOException {
            return reactor.awaitSignal(registration(), attachment);
        }

        @Override
        public WinStreamHandle result(Event event) throws IOException {
            try (OwnedHandle next = objects.pipeServer(name, false, messages);
                    OwnedHandle connected = exchange(next)) {
                return WinStreamHandle.of(loop(), connected);
            }
        }

        @Override
        public void keep(WinStreamHandle stream) {
            kept = stream;
        }

        @Override
        public @Nullable WinStreamHandle ready() {
            WinStreamHandle stream = kept;
            kept = null;
            return stream;
        }
    }
}
