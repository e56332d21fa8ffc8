package io.sluice.win32.sys;

import io.sluice.internal.Arguments;
import io.sluice.internal.Wildcards;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** Writes and reads a {@code sockaddr_in} or {@code sockaddr_in6} at the start of little-endian memory. */
public final class Addresses {
    private static final byte[] MAPPED_PREFIX = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1, -1};

    private Addresses() {}

    /** Returns an address for a socket of this family, or throws {@code reactor.invalid} if it does not suit it. */
    public static byte[] encode(@Nullable SocketAddress address, int family) {
        if (!(Arguments.present(address, "the address") instanceof InetSocketAddress endpoint)) {
            throw Arguments.invalid(address + " is not an IP address, and Sluice has only IP sockets on Windows");
        } else if (endpoint.isUnresolved()) {
            throw Arguments.invalid(address + " is not resolved; look the name up first");
        }
        InetAddress host = endpoint.getAddress();
        byte[] name = wildcard(family);
        ByteBuffer memory = ByteBuffer.wrap(name).order(ByteOrder.LITTLE_ENDIAN);
        memory.putShort(Layout.IP_PORT, Short.reverseBytes((short) endpoint.getPort()));
        if (family == Win.AF_INET && host instanceof Inet4Address) {
            memory.put(Layout.IPV4_HOST, host.getAddress());
        } else if (family != Win.AF_INET6) {
            throw Arguments.invalid(address + " does not suit the socket; open one of the address's family");
        } else if (host instanceof Inet6Address scoped) {
            memory.put(Layout.IPV6_HOST, host.getAddress()).putInt(Layout.IPV6_SCOPE, scoped.getScopeId());
        } else if (!host.isAnyLocalAddress()) {
            memory.position(Layout.IPV6_HOST).put(MAPPED_PREFIX).put(host.getAddress());
        }
        return name;
    }

    /** Like {@link #encode}, for a destination. */
    public static byte[] encodePeer(@Nullable SocketAddress address, int family) {
        return encode(Wildcards.asDestination(Arguments.present(address, "the address")), family);
    }

    /** Returns any address and any port of a family. */
    public static byte[] wildcard(int family) {
        return Block.onHeap(family == Win.AF_INET6 ? Layout.IPV6 : Layout.IPV4)
                .putShort((short) family)
                .array();
    }

    /** Reads an address that Winsock wrote to an array. */
    public static @Nullable InetSocketAddress decode(byte[] name) {
        return decode(ByteBuffer.wrap(name).order(ByteOrder.LITTLE_ENDIAN));
    }

    /** Reads an address, or returns null if it is not an IP address. */
    public static @Nullable InetSocketAddress decode(ByteBuffer memory) {
        int family = memory.getChar(0);
        if (family != Win.AF_INET && family != Win.AF_INET6) {
            return null;
        }
        boolean six = family == Win.AF_INET6;
        byte[] host = new byte[six ? 16 : 4];
        memory.get(six ? Layout.IPV6_HOST : Layout.IPV4_HOST, host);
        int scope = six ? memory.getInt(Layout.IPV6_SCOPE) : 0;
        try {
            InetAddress address =
                    scope != 0 ? Inet6Address.getByAddress(null, host, scope) : InetAddress.getByAddress(host);
            return new InetSocketAddress(address, Character.reverseBytes(memory.getChar(Layout.IP_PORT)));
        } catch (UnknownHostException wrongLength) {
            throw new AssertionError(wrongLength);
        }
    }
}
