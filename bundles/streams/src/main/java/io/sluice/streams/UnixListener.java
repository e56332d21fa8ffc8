package io.sluice.streams;

import io.sluice.api.ReactorException;
import io.sluice.loop.EventLoop;
import io.sluice.streams.net.SocketCalls;
import io.sluice.streams.net.UnixListenerChannel;
import java.io.IOException;
import java.net.BindException;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Path;

/**
 * A listening Unix domain socket. The file that {@link #open} makes is removed when a listener closes that socket, also
 * after a {@link #release} and an {@link #assign}. The file of any other socket is left alone.
 */
public final class UnixListener extends Listener<UnixStream> {
    /** Creates a listener that is closed until a listening socket is {@link #assign}ed to it. */
    public UnixListener(EventLoop loop) {
        super(new UnixListenerChannel(loop));
    }

    /** Listens with the longest backlog that the system allows. */
    public static UnixListener open(EventLoop loop, Path path) throws IOException {
        return open(loop, path, LONGEST_BACKLOG);
    }

    /**
     * Listens at a path, and replaces a socket file there that nobody is bound to. Any other file gives a {@link
     * BindException}. The caller must close the listener. A failure leaves nothing open.
     *
     * @throws ReactorException {@code reactor.invalid} if the path is empty or too long for a socket; {@code
     *     reactor.unsupported_platform} on Windows
     */
    public static UnixListener open(EventLoop loop, Path path, int backlog) throws IOException {
        UnixListener listener = new UnixListener(loop);
        ((UnixListenerChannel) listener.channel).listen(path, backlog);
        return listener;
    }

    @Override
    public UnixStream newStream(EventLoop loop) {
        return new UnixStream(loop);
    }

    @Override
    public UnixDomainSocketAddress localAddress() throws IOException {
        return SocketCalls.as(UnixDomainSocketAddress.class, super.localAddress());
    }
}
