package io.sluice.streams.net;

import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorException;
import io.sluice.api.Sockets;
import io.sluice.internal.Arguments;
import io.sluice.spi.NativeHandle;
import io.sluice.streams.SocketSetup;
import io.sluice.streams.queue.IoChannel;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketOption;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.net.UnknownHostException;
import java.util.Optional;

/** What the socket types share: their addresses, their options and how they are opened. Any thread. */
public final class SocketCalls {
    private SocketCalls() {}

    /** Gives {@code holder} a new stream socket for this kind of address, or leaves nothing open. */
    public static void open(IoChannel holder, SocketAddress address, SocketSetup setup) throws IOException {
        Sockets sockets = sockets(holder);
        try (OwnedHandle socket = sockets.stream(family(address))) {
            if (address instanceof InetSocketAddress) {
                // Accepted sockets inherit it from their listener.
                sockets.setOption(socket, StandardSocketOptions.TCP_NODELAY, true);
            }
            setup.prepare(sockets, socket);
            holder.assign(socket);
        }
    }

    /** Makes a call that has no result, as {@link IoChannel#withHandle} does. */
    public static void apply(IoChannel socket, SocketSetup call) throws IOException {
        socket.onHandle(handle -> call.prepare(sockets(socket), handle));
    }

    /** Returns the family of a resolved address. */
    public static StandardProtocolFamily family(SocketAddress address) throws UnknownHostException {
        if (!(Arguments.present(address, "address") instanceof InetSocketAddress inet)) {
            return StandardProtocolFamily.UNIX;
        }
        if (inet.isUnresolved()) {
            throw new UnknownHostException(inet.getHostString());
        }
        return inet.getAddress() instanceof Inet4Address ? StandardProtocolFamily.INET : StandardProtocolFamily.INET6;
    }

    /** Narrows an address, or says that a socket of another family was assigned. */
    public static <A extends SocketAddress> A as(Class<A> kind, SocketAddress address) {
        if (!kind.isInstance(address)) {
            throw Arguments.invalid(
                    "the assigned socket is of another family: its address is no " + kind.getSimpleName());
        }
        return kind.cast(address);
    }

    /** Asks the system for the local address. */
    public static SocketAddress localAddress(IoChannel socket) throws IOException {
        return socket.withHandle(sockets(socket)::localAddress);
    }

    /** Asks the system for the peer's address. */
    public static SocketAddress remoteAddress(IoChannel socket) throws IOException {
        return socket.withHandle(handle -> Optional.ofNullable(sockets(socket).remoteAddress(handle))
                .orElseThrow(() -> new SocketException(socket + " is not connected")));
    }

    /** Reads an option. */
    public static <T> T getOption(IoChannel socket, SocketOption<T> option) throws IOException {
        return socket.withHandle(handle -> sockets(socket).getOption(handle, option));
    }

    /** Sets an option. */
    public static <T> void setOption(IoChannel socket, SocketOption<T> option, T value) throws IOException {
        apply(socket, (sockets, handle) -> sockets.setOption(handle, option, value));
    }

    /** Names a listener or a datagram socket after its own address, if it has one. */
    static void nameByLocalAddress(IoChannel socket, OwnedHandle handle) {
        try {
            ((NativeHandle) handle).name(sockets(socket).localAddress(handle));
        } catch (IOException | ReactorException unboundOrOfAnotherFamily) {
            // It goes by its number.
        }
    }

    static Sockets sockets(IoChannel socket) {
        return socket.loop().handles().sockets();
    }
}
