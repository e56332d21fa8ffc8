package io.sluice.api;

import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketAddress;
import java.net.SocketOption;
import java.net.StandardProtocolFamily;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The socket calls that never block. An address is a resolved {@link java.net.InetSocketAddress} or a {@link
 * java.net.UnixDomainSocketAddress}. Call from the thread that owns the socket, or that owns its reactor.
 */
@ProviderType
public interface Sockets {
    /**
     * How many bytes may wait unsent in a TCP socket before a write has to wait. It bounds the kernel memory that a stalled
     * peer holds, and unlike {@code SO_SNDBUF} not the bytes in flight. Only Linux has it; 0 is the system's default.
     */
    SocketOption<Integer> TCP_NOTSENT_LOWAT = new NamedOption<>("TCP_NOTSENT_LOWAT", Integer.class);

    /** Opens an unbound stream socket. An IPv6 socket serves IPv4 too. */
    OwnedHandle stream(StandardProtocolFamily family) throws IOException;

    /** Opens an unbound datagram socket. An IPv6 socket serves IPv4 too. */
    OwnedHandle datagram(StandardProtocolFamily family) throws IOException;

    /** Gives a socket its local address. */
    void bind(OwnedHandle socket, SocketAddress address) throws IOException;

    /**
     * Binds a stream socket and lets it queue connections. The port can be one that a closed listener just used, but
     * not one that is being listened on. The system may shorten the backlog.
     */
    void listen(OwnedHandle socket, SocketAddress address, int backlog) throws IOException;

    /** Gives a datagram socket its one peer, which takes no time. A stream socket needs {@link Reactor#connect}. */
    void connect(OwnedHandle socket, SocketAddress address) throws IOException;

    /** Has a datagram socket join a multicast group on one interface, or leave it. */
    void setMembership(OwnedHandle socket, InetAddress group, NetworkInterface device, boolean member)
            throws IOException;

    /** Sends the end of the stream after what was written, and leaves reading open. */
    void shutdownOutput(OwnedHandle socket) throws IOException;

    /** Returns how many bytes written to a TCP socket the peer's system has yet to acknowledge. Windows does not tell. */
    OptionalInt unsent(OwnedHandle socket) throws IOException;

    /** Returns the local address. */
    SocketAddress localAddress(OwnedHandle socket) throws IOException;

    /** Returns the peer's address, or null if the socket is not connected. */
    @Nullable
    SocketAddress remoteAddress(OwnedHandle socket) throws IOException;

    /**
     * Sets one of the {@link java.net.StandardSocketOptions}, {@link #TCP_NOTSENT_LOWAT}, or {@code TCP_KEEPIDLE}, {@code TCP_KEEPINTERVAL} or {@code
     * TCP_KEEPCOUNT} of {@code jdk.net.ExtendedSocketOptions}. {@code SO_LINGER} of 0 makes closing reset the connection.
     * A longer time never makes closing wait; the system goes on sending in the background.
     */
    <T> void setOption(OwnedHandle socket, SocketOption<T> option, T value) throws IOException;

    /** Reads one of the options that {@link #setOption} takes. */
    <T> T getOption(OwnedHandle socket, SocketOption<T> option) throws IOException;
}
