package io.sluice.streams;

import io.sluice.loop.EventLoop;
import io.sluice.streams.net.Connection;
import io.sluice.streams.net.SocketCalls;
import java.io.IOException;
import java.net.SocketAddress;
import java.net.SocketOption;
import java.net.StandardSocketOptions;

/** A connected stream socket. Its own methods wait for the loop as {@link EventLoop#call} does. */
public abstract class SocketStream extends HandleStream {
    SocketStream(Connection connection) {
        super(connection);
    }

    /** Returns this end's address. */
    public SocketAddress localAddress() throws IOException {
        return SocketCalls.localAddress(channel);
    }

    /** Returns the peer's address. It stays known after the peer has gone, and after the close. */
    public SocketAddress remoteAddress() throws IOException {
        return ((Connection) channel).remoteAddress();
    }

    /**
     * Tells whether the system still has the connection: it is open, not reset, and not ended by both sides. A Unix socket
     * also knows that its peer has closed, which TCP cannot tell from the end of the peer's output.
     */
    public boolean isConnected() {
        return ((Connection) channel).isConnected();
    }

    /** Reads one of the options that {@link #setOption} takes. */
    public <T> T getOption(SocketOption<T> option) throws IOException {
        return SocketCalls.getOption(channel, option);
    }

    /** Sets one of the {@link StandardSocketOptions}, or a keep-alive option of {@code jdk.net.ExtendedSocketOptions}. */
    public <T> void setOption(SocketOption<T> option, T value) throws IOException {
        SocketCalls.setOption(channel, option, value);
    }
}
