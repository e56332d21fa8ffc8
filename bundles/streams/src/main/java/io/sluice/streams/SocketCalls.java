package io.sluice.streams;

import io.sluice.api.OwnedHandle;
import io.sluice.api.Sockets;
import io.sluice.internal.Arguments;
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

/** What the socket types share: their addresses, their options and how they are opened. */
final class SocketCalls {
    private SocketCalls() {}

    /** Gives {@code holder} a new stream socket for this kind of address, or leaves nothing open. */
    static void open(HandleHolder holder, SocketAddress address, SocketSetup setup) throws IOException {
        Sockets sockets = holder.loop().handles().sockets();
        try (OwnedHandle socket = sockets.stream(family(address))) {
            if (address instanceof InetSocketAddress) {
                // Accepted sockets inherit it from their listener.
                sockets.setOption(socket, StandardSocketOptions.TCP_NODELAY, true);
            }
            setup.prepare(sockets, socket);
            holder.assign(socket);
        }
    }

    /** Makes a call that has no result, as {@link AbstractIoObject#withHandle} does. */
    static void apply(AbstractIoObject socket, SocketSetup call) throws IOException {
        socket.onHandle(handle -> call.prepare(sockets(socket), handle));
    }

    static StandardProtocolFamily family(SocketAddress address) throws UnknownHostException {
        if (!(Arguments.present(address, "address") instanceof InetSocketAddress inet)) {
            return StandardProtocolFamily.UNIX;
        }
        if (inet.isUnresolved()) {
            throw new UnknownHostException(inet.getHostString());
        }
        return inet.getAddress() instanceof Inet4Address ? StandardProtocolFamily.INET : StandardProtocolFamily.INET6;
    }

    /** Narrows an address, or says that a socket of another family was assigned. */
    static <A extends SocketAddress> A as(Class<A> kind, SocketAddress address) {
        if (!kind.isInstance(address)) {
            throw Arguments.invalid(
                    "the assigned socket is of another family: its address is no " + kind.getSimpleName());
        }
        return kind.cast(address);
    }

    static SocketAddress localAddress(AbstractIoObject socket) throws IOException {
        return socket.withHandle(sockets(socket)::localAddress);
    }

    static SocketAddress remoteAddress(AbstractIoObject socket) throws IOException {
        return socket.withHandle(handle -> Optional.ofNullable(sockets(socket).remoteAddress(handle))
                .orElseThrow(() -> new SocketException("the socket is not connected")));
    }

    static <T> T getOption(AbstractIoObject socket, SocketOption<T> option) throws IOException {
        return socket.withHandle(handle -> sockets(socket).getOption(handle, option));
    }

    static <T> void setOption(AbstractIoObject socket, SocketOption<T> option, T value) throws IOException {
        apply(socket, (sockets, handle) -> sockets.setOption(handle, option, value));
    }

    private static Sockets sockets(IoObject socket) {
        return socket.loop().handles().sockets();
    }
}
