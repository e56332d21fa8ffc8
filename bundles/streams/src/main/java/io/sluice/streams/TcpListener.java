package io.sluice.streams;

import io.sluice.internal.Arguments;
import io.sluice.loop.EventLoop;
import io.sluice.streams.net.ListenerChannel;
import io.sluice.streams.net.SocketCalls;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;

/** A listening TCP socket. */
public final class TcpListener extends Listener<TcpStream> {
    /** Creates a listener that is closed until a listening socket is {@link #assign}ed to it. */
    public TcpListener(EventLoop loop) {
        super(new ListenerChannel(loop));
    }

    /** Listens with the longest backlog that the system allows. */
    public static TcpListener open(EventLoop loop, InetSocketAddress address) throws IOException {
        return open(loop, address, LONGEST_BACKLOG);
    }

    /** Listens with the default options. */
    public static TcpListener open(EventLoop loop, InetSocketAddress address, int backlog) throws IOException {
        return open(loop, address, backlog, SocketSetup.NONE);
    }

    /**
     * Listens on a resolved address; port 0 lets the system choose. The caller must close the listener. A failure, such
     * as a {@link BindException} or a refusal of {@link #assign}, leaves nothing open.
     */
    public static TcpListener open(EventLoop loop, InetSocketAddress address, int backlog, SocketSetup setup)
            throws IOException {
        Arguments.present(setup, "setup");
        TcpListener listener = new TcpListener(loop);
        SocketCalls.open(listener.channel, address, (sockets, socket) -> {
            setup.prepare(sockets, socket);
            sockets.listen(socket, address, backlog);
        });
        return listener;
    }

    @Override
    public TcpStream newStream(EventLoop loop) {
        return new TcpStream(loop);
    }

    @Override
    public InetSocketAddress localAddress() throws IOException {
        return SocketCalls.as(InetSocketAddress.class, super.localAddress());
    }
}
