package io.sluice.streams;

import io.sluice.api.IoBuffer;
import io.sluice.api.OwnedHandle;
import io.sluice.api.Sockets;
import io.sluice.internal.Arguments;
import io.sluice.loop.EventLoop;
import io.sluice.streams.net.SocketCalls;
import io.sluice.streams.net.UdpChannel;
import io.sluice.streams.queue.Deadlines;
import io.sluice.streams.queue.Promise;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.PortUnreachableException;
import java.net.SocketOption;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A UDP socket. Each send is one datagram and each receive gives one, unless it names a {@link DatagramBatch}. A datagram
 * may be empty. Calls take turns, and each fails alone. A datagram that arrives for a cancelled future or an interrupted
 * thread goes to the next receive. Addresses must be resolved. The methods that throw {@link IOException} wait for the
 * loop as {@link EventLoop#call} does.
 */
public final class UdpSocket extends HandleObject {
    /** Creates a socket that is closed until a UDP socket is {@link #assign}ed to it. */
    public UdpSocket(EventLoop loop) {
        super(new UdpChannel(loop));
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
        udp().receive(
                        Arguments.present(buffer, "buffer"),
                        Deadlines.after(timeout),
                        Arguments.present(callback, "callback"));
    }

    /** Receives one datagram into the buffer's remaining bytes. */
    public IoFuture<Datagram> receive(ByteBuffer destination, Duration timeout) {
        return udp().receive(destination, timeout, false);
    }

    /** Receives without a timeout. */
    public IoFuture<Datagram> receive(ByteBuffer destination) {
        return receive(destination, FOREVER);
    }

    /** Sends the buffer's bytes as one datagram, or leaves them all in it. A null address means the connected peer. */
    public void send(IoBuffer buffer, @Nullable InetSocketAddress to, Duration timeout, IoCallback callback) {
        udp().send(
                        Arguments.present(buffer, "buffer"),
                        to,
                        Deadlines.after(timeout),
                        Arguments.present(callback, "callback"));
    }

    /** Sends the buffer's remaining bytes as one datagram, and gives their number. */
    public IoFuture<Integer> send(ByteBuffer source, @Nullable InetSocketAddress to, Duration timeout) {
        return udp().send(source, to, timeout, false);
    }

    /** Sends without a timeout. */
    public IoFuture<Integer> send(ByteBuffer source, @Nullable InetSocketAddress to) {
        return send(source, to, FOREVER);
    }

    /**
     * Waits for a datagram, and adds it to the batch with those that have arrived behind it, as far as there is room. The
     * callback gets their number. Only Linux gives more than one for each call.
     */
    public void receive(DatagramBatch batch, Duration timeout, IoCallback callback) {
        udp().receive(
                        Arguments.present(batch, "batch").datagrams,
                        Deadlines.after(timeout),
                        Arguments.present(callback, "callback"));
    }

    /**
     * Sends a batch's datagrams in order, and removes them from it. The callback gets their number. After a failure, the
     * datagram that met it is the batch's first.
     */
    public void send(DatagramBatch batch, Duration timeout, IoCallback callback) {
        udp().send(
                        Arguments.present(batch, "batch").datagrams,
                        Deadlines.after(timeout),
                        Arguments.present(callback, "callback"));
    }

    /** Counts the sends that wait, as {@link WriteStream#queuedWrites} does. */
    public int queuedWrites() {
        return udp().sends.queuedCalls();
    }

    /** Counts their bytes, as {@link WriteStream#queuedBytes} does. */
    public long queuedBytes() {
        return udp().sends.queuedBytes();
    }

    /** Waits as {@link WriteStream#awaitRoom(IoCallback)} does. */
    public void awaitRoom(IoCallback callback) {
        udp().sends.awaitRoom(callback);
    }

    /** Waits as {@link WriteStream#awaitRoom()} does. */
    public CompletableFuture<@Nullable Void> awaitRoom() {
        return Promise.of(loop(), this::awaitRoom);
    }

    /** Returns a blocking view whose calls each take no longer than {@code timeout}. */
    public BlockingDatagrams blocking(Duration timeout) {
        return new BlockingDatagrams(udp(), timeout);
    }

    /** Like {@link #cancel}, for the receiving direction alone. */
    public void cancelRead() {
        udp().receives.requestCancel();
    }

    /** Like {@link #cancel}, for the sending direction alone. */
    public void cancelWrite() {
        udp().sends.requestCancel();
    }

    /**
     * Takes new datagrams from one peer only. If nothing listens there, a later call ends with {@link
     * PortUnreachableException}, and the socket stays usable.
     */
    public void connect(InetSocketAddress peer) throws IOException {
        SocketCalls.apply(channel, (sockets, handle) -> sockets.connect(handle, Arguments.present(peer, "peer")));
    }

    /** Joins a multicast group of the socket's own family on one interface. */
    public void join(InetAddress group, NetworkInterface device) throws IOException {
        SocketCalls.apply(channel, (sockets, handle) -> sockets.setMembership(handle, group, device, true));
    }

    /** Leaves a group that was joined. */
    public void leave(InetAddress group, NetworkInterface device) throws IOException {
        SocketCalls.apply(channel, (sockets, handle) -> sockets.setMembership(handle, group, device, false));
    }

    /** Returns the address that is bound, with the port that the system chose. */
    public InetSocketAddress localAddress() throws IOException {
        return SocketCalls.as(InetSocketAddress.class, SocketCalls.localAddress(channel));
    }

    /** Returns the connected peer's address. */
    public InetSocketAddress remoteAddress() throws IOException {
        return SocketCalls.as(InetSocketAddress.class, SocketCalls.remoteAddress(channel));
    }

    /** Reads one of the {@link StandardSocketOptions}. */
    public <T> T getOption(SocketOption<T> option) throws IOException {
        return SocketCalls.getOption(channel, option);
    }

    /** Sets one of the {@link StandardSocketOptions}. */
    public <T> void setOption(SocketOption<T> option, T value) throws IOException {
        SocketCalls.setOption(channel, option, value);
    }

    private UdpChannel udp() {
        return (UdpChannel) channel;
    }
}
