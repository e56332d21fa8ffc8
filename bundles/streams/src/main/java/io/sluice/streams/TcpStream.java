package io.sluice.streams;

import io.sluice.loop.EventLoop;
import io.sluice.streams.blocking.Blocking;
import io.sluice.streams.net.Connection;
import io.sluice.streams.net.Resolver;
import io.sluice.streams.net.SocketCalls;
import io.sluice.streams.net.SocketConnector;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;

/** A TCP connection. Those that Sluice connects or accepts start with {@code TCP_NODELAY} on. */
public final class TcpStream extends SocketStream {
    /** Creates a stream that is closed until a connected socket is {@link #assign}ed to it. */
    public TcpStream(EventLoop loop) {
        this(new Connection(loop, true));
    }

    private TcpStream(Connection connection) {
        super(connection);
    }

    /**
     * Connects, and gives the callback a stream that it must close. An unresolved address is looked up on the blocking
     * pool, and each address found is tried in turn, on a socket of its own. The timeout bounds all of that. A failure
     * leaves nothing open.
     *
     * @return the attempt; closing it gives up, unless it has ended
     */
    public static IoObject connect(
            EventLoop loop,
            InetSocketAddress address,
            SocketSetup setup,
            Duration timeout,
            Callback<TcpStream> callback) {
        return connector(loop, address, setup, timeout).start(TcpStream::new, callback);
    }

    /** Connects with the default options. */
    public static IoObject connect(
            EventLoop loop, InetSocketAddress address, Duration timeout, Callback<TcpStream> callback) {
        return connect(loop, address, SocketSetup.NONE, timeout, callback);
    }

    /** Connects. Cancelling the future gives up, and leaves nothing open. */
    public static CompletableFuture<TcpStream> connect(
            EventLoop loop, InetSocketAddress address, SocketSetup setup, Duration timeout) {
        return connector(loop, address, setup, timeout).start(TcpStream::new, false);
    }

    /** Connects with the default options. */
    public static CompletableFuture<TcpStream> connect(EventLoop loop, InetSocketAddress address, Duration timeout) {
        return connect(loop, address, SocketSetup.NONE, timeout);
    }

    /** Connects, for as long as the system keeps trying. */
    public static CompletableFuture<TcpStream> connect(EventLoop loop, InetSocketAddress address) {
        return connect(loop, address, FOREVER);
    }

    /** Blocks until it has connected, with the exceptions of {@link #inputStream(Duration)}. They leave nothing open. */
    public static TcpStream connectBlocking(EventLoop loop, InetSocketAddress address, Duration timeout)
            throws IOException {
        return Blocking.open(connector(loop, address, SocketSetup.NONE, timeout), TcpStream::new);
    }

    /**
     * Returns how many written bytes the peer's system has yet to acknowledge. Closing with a reset drops them. Windows
     * does not tell.
     */
    public OptionalInt unsent() throws IOException {
        return channel.withHandle(handle -> loop().handles().sockets().unsent(handle));
    }

    @Override
    public InetSocketAddress localAddress() throws IOException {
        return SocketCalls.as(InetSocketAddress.class, super.localAddress());
    }

    @Override
    public InetSocketAddress remoteAddress() throws IOException {
        return SocketCalls.as(InetSocketAddress.class, super.remoteAddress());
    }

    private static SocketConnector connector(
            EventLoop loop, InetSocketAddress address, SocketSetup setup, Duration timeout) {
        return new SocketConnector(loop, address, setup, timeout, Resolver.SYSTEM);
    }
}
