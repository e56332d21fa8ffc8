package io.sluice.internal;

import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the wildcard address means, which systems disagree on. Nothing here looks a name up. */
public final class Wildcards {
    private Wildcards() {}

    /** Returns loopback in place of a wildcard destination. Windows refuses one, and so does FreeBSD from 15 on. */
    public static SocketAddress asDestination(SocketAddress address) {
        return address instanceof InetSocketAddress peer
                        && !peer.isUnresolved()
                        && peer.getAddress().isAnyLocalAddress()
                ? inFamilyOf(peer, "127.0.0.1", "::1")
                : address;
    }

    /** Returns the wildcard whose traffic a socket would take, if this is one host address with a chosen port. */
    public static Optional<InetSocketAddress> covering(@Nullable SocketAddress address) {
        return address instanceof InetSocketAddress local
                        && !local.isUnresolved()
                        && !local.getAddress().isAnyLocalAddress()
                        && local.getPort() != 0
                ? Optional.of(inFamilyOf(local, "0.0.0.0", "::"))
                : Optional.empty();
    }

    private static InetSocketAddress inFamilyOf(InetSocketAddress address, String ipv4, String ipv6) {
        return new InetSocketAddress(address.getAddress() instanceof Inet4Address ? ipv4 : ipv6, address.getPort());
    }
}
