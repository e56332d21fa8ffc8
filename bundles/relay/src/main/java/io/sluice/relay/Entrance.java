package io.sluice.relay;

import io.sluice.loop.EventLoop;
import io.sluice.streams.Listener;
import java.io.IOException;

/** Where a relay listens. Two that are equal name the same place; the text is the configuration's spelling. */
interface Entrance {
    String ALLOWED = "tcp:HOST:PORT or unix:PATH";

    /** Parses the {@code listen} key, or throws {@link IllegalArgumentException}. */
    static Entrance parse(String text) {
        Endpoint endpoint = Endpoint.parse(text);
        return switch (endpoint.scheme()) {
            case "tcp" -> TcpEndpoint.parse(endpoint.rest(), 0);
            case "unix" -> UnixEndpoint.parse(endpoint.rest());
            default -> throw new IllegalArgumentException(text);
        };
    }

    /** Tells whether {@link #resolve} may block. */
    default boolean needsLookUp() {
        return false;
    }

    /** Returns the place that a name stands for now. */
    default Entrance resolve() throws IOException {
        return this;
    }

    /** Starts to listen at a place that is resolved. */
    Listener<?> listen(EventLoop loop) throws IOException;

    /** Tells whether a listener at {@code other} could be why this one cannot listen. */
    boolean mayCollide(Entrance other);

    /** Returns a closed listener of the kind that {@link #listen} opens. */
    Listener<?> newListener(EventLoop loop);

    /** Spells out where an open listener is, with what the system chose. */
    String describe(Listener<?> listener) throws IOException;
}
