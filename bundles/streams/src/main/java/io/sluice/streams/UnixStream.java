package io.sluice.streams;

import io.sluice.loop.EventLoop;
import io.sluice.streams.blocking.Blocking;
import io.sluice.streams.net.Connection;
import io.sluice.streams.net.Resolver;
import io.sluice.streams.net.SocketCalls;
import io.sluice.streams.net.SocketConnector;
import io.sluice.streams.net.SocketFile;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** A connection on a Unix domain socket. On Windows, connecting ends with {@code reactor.unsupported_platform}. */
public final class UnixStream extends SocketStream {
    /** Creates a stream that is closed until a connected socket is {@link #assign}ed to it. */
    public UnixStream(EventLoop loop) {
        this(new Connection(loop, false));
    }

    private UnixStream(Connection connection) {
        super(connection);
    }

    /**
     * Connects, and gives the callback a stream that it must close. While the listener's backlog is full it waits on
     * Linux, and is refused on macOS and FreeBSD. A failure leaves nothing open.
     *
     * @return the attempt; closing it gives up, unless it has ended
     */
    public static IoObject connect(EventLoop loop, Path path, Duration timeout, Callback<UnixStream> callback) {
        return connector(loop, path, timeout).start(UnixStream::new, callback);
    }

    /** Connects. Cancelling the future gives up, and leaves nothing open. */
    public static CompletableFuture<UnixStream> connect(EventLoop loop, Path path, Duration timeout) {
        return connector(loop, path, timeout).start(UnixStream::new, false);
    }

    /** Connects without a timeout. */
    public static CompletableFuture<UnixStream> connect(EventLoop loop, Path path) {
        return connect(loop, path, FOREVER);
    }

    /** Blocks until it has connected, with the exceptions of {@link #inputStream(Duration)}. They leave nothing open. */
    public static UnixStream connectBlocking(EventLoop loop, Path path, Duration timeout) throws IOException {
        return Blocking.open(connector(loop, path, timeout), UnixStream::new);
    }

    @Override
    public UnixDomainSocketAddress localAddress() throws IOException {
        return SocketCalls.as(UnixDomainSocketAddress.class, super.localAddress());
    }

    @Override
    public UnixDomainSocketAddress remoteAddress() throws IOException {
        return SocketCalls.as(UnixDomainSocketAddress.class, super.remoteAddress());
    }

    private static SocketConnector connector(EventLoop loop, Path path, Duration timeout) {
        return new SocketConnector(loop, SocketFile.address(path), SocketSetup.NONE, timeout, Resolver.SYSTEM);
    }
}
