package io.sluice.streams;

import io.sluice.api.ErrorCode;
import io.sluice.api.IoBuffer;
import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorException;
import io.sluice.api.Sockets;
import io.sluice.internal.Arguments;
import io.sluice.loop.EventLoop;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.PortUnreachableException;
import java.net.SocketOption;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A UDP socket. Each send is one datagram and each receive gives one, which may be empty. A datagram that arrives for a
 * cancelled future or an interrupted thread goes to the next receive. Addresses must be resolved. The methods that throw
 * {@link IOException} wait for the loop as {@link EventLoop#call} does.
 */
public final class UdpSocket extends HandleObject {
    private final Inbox inbox = new Inbox(this);
    private final Outbox outbox = new Outbox(this);

    /** Creates a socket that is closed until a UDP socket is {@link #assign}ed to it. */
    public UdpSocket(EventLoop loop) {
        super(loop);
    }

    /** Opens a socket with the default options. */
    public static UdpSocket open(EventLoop loop, InetSocketAddress address) throws IOException {
        return open(loop, address, SocketSetup.NONE);
    }

    /**
     * Opens a socket of the address's family and binds it there; port 0 lets the system choose. The caller must close it.
     * A failure leaves nothing open.
     */
    public static UdpSocket open(EventLoop loop, InetSocketAddress address, SocketSetup setup) throws IOException {
        Arguments.present(setup, "setup");
        UdpSocket socket = new UdpSocket(loop);
        Sockets sockets = loop.handles().sockets();
        try (OwnedHandle handle = sockets.datagram(SocketCalls.family(address))) {
            setup.prepare(sockets, handle);
            sockets.bind(handle, address);
            socket.assign(handle);
        }
        return socket;
    }

    /** Receives one datagram into the buffer's room. */
    public void receive(IoBuffer buffer, Duration timeout, DatagramCallback callback) {
        inbox.receive(
                Arguments.present(buffer, "buffer"), Lane.deadline(timeout), Arguments.present(callback, "callback"));
    }

    /** Receives one datagram into the buffer's remaining bytes. */
    public IoFuture<Datagram> receive(ByteBuffer destination, Duration timeout) {
        return inbox.receive(destination, timeout);
    }

    /** Receives without a timeout. */
    public IoFuture<Datagram> receive(ByteBuffer destination) {
        return receive(destination, FOREVER);
    }

    /** Sends the buffer's bytes as one datagram, or leaves them all in it. A null address means the connected peer. */
    public void send(IoBuffer buffer, @Nullable InetSocketAddress to, Duration timeout, IoCallback callback) {
        outbox.send(
                Arguments.present(buffer, "buffer"),
                to,
                Lane.deadline(timeout),
                Arguments.present(callback, "callback"));
    }

    /** Sends the buffer's remaining bytes as one datagram, and gives their number. */
    public IoFuture<Integer> send(ByteBuffer source, @Nullable InetSocketAddress to, Duration timeout) {
        return outbox.send(source, to, timeout);
    }

    /** Sends without a timeout. */
    public IoFuture<Integer> send(ByteBuffer source, @Nullable InetSocketAddress to) {
        return send(source, to, FOREVER);
    }

    /** Returns a blocking view whose calls each take no longer than {@code timeout}. */
    public BlockingDatagrams blocking(Duration timeout) {
        return new BlockingDatagrams(this, timeout);
    }

    /** Like {@link #cancel}, for the receiving direction alone. */
    public void cancelRead() {
        inbox.requestCancel();
    }

    /** Like {@link #cancel}, for the sending direction alone. */
    public void cancelWrite() {
        outbox.requestCancel();
    }

    /**
     * Takes new datagrams from one peer only. If nothing listens there, a later call ends with {@link
     * PortUnreachableException}, and the socket stays usable.
     */
    public void connect(InetSocketAddress peer) throws IOException {
        SocketCalls.apply(this, (sockets, handle) -> sockets.connect(handle, Arguments.present(peer, "peer")));
    }

    /** Joins a multicast group of the socket's own family on one interface. */
    public void join(InetAddress group, NetworkInterface device) throws IOException {
        SocketCalls.apply(this, (sockets, handle) -> sockets.setMembership(handle, group, device, true));
    }

    /** Leaves a group that was joined. */
    public void leave(InetAddress group, NetworkInterface device) throws IOException {
        SocketCalls.apply(this, (sockets, handle) -> sockets.setMembership(handle, group, device, false));
    }

    /** Returns the address that is bound, with the port that the system chose. */
    public InetSocketAddress localAddress() throws IOException {
        return SocketCalls.as(InetSocketAddress.class, SocketCalls.localAddress(this));
    }

    /** Returns the connected peer's address. */
    public InetSocketAddress remoteAddress() throws IOException {
        return SocketCalls.as(InetSocketAddress.class, SocketCalls.remoteAddress(this));
    }

    /** Reads one of the {@link StandardSocketOptions}. */
    public <T> T getOption(SocketOption<T> option) throws IOException {
        return SocketCalls.getOption(this, option);
    }

    /** Sets one of the {@link StandardSocketOptions}. */
    public <T> void setOption(SocketOption<T> option, T value) throws IOException {
        SocketCalls.setOption(this, option, value);
    }

    @Override
    void check(OwnedHandle handle) {
        require(OwnedHandle.Type.DATAGRAM_SOCKET, handle, "a DATAGRAM_SOCKET");
        try {
            if (!(loop().handles().sockets().localAddress(handle) instanceof InetSocketAddress)) {
                throw new ReactorException(
                        ErrorCode.UNSUPPORTED_PLATFORM, handle + " is not an IP socket; use a PosixDescriptor");
            }
        } catch (IOException unbound) {
            // Windows names no address before a bind, and has no other datagram sockets.
        }
    }

    @Override
    void replaced() {
        inbox.forget();
    }
}
