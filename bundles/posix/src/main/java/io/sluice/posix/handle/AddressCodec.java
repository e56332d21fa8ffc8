package io.sluice.posix.handle;

import io.sluice.internal.Arguments;
import io.sluice.internal.Wildcards;
import io.sluice.posix.sys.Abi;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.file.InvalidPathException;
import org.jspecify.annotations.Nullable;

/**
 * Writes and reads {@code struct sockaddr} at the start of a buffer that is in the processor's byte order and has
 * {@link #capacity} bytes. Safe from any thread.
 */
public final class AddressCodec {

    /** The codec of this process. */
    public static final AddressCodec CURRENT = new AddressCodec(Abi.current());

    private static final int IPV4_BYTES = 4;
    private static final int IPV6_BYTES = 16;

    private final Layout inet;
    private final Layout inet6;
    private final Layout unix;
    private final int scopeOffset;
    private final int familyOffset;
    private final boolean hasLengthByte;
    private final int capacity;

    private record Layout(int family, int size, int port, int address) {
        static Layout of(Abi abi, String family, String struct, @Nullable String port, String address) {
            return new Layout(
                    abi.value(family),
                    abi.value("sizeof(struct " + struct + ")"),
                    port == null ? 0 : abi.value("offsetof(struct " + struct + ", " + port + ")"),
                    abi.value("offsetof(struct " + struct + ", " + address + ")"));
        }
    }

    /** Creates the codec for a system's layouts. */
    AddressCodec(Abi abi) {
        inet = Layout.of(abi, "AF_INET", "sockaddr_in", "sin_port", "sin_addr");
        inet6 = Layout.of(abi, "AF_INET6", "sockaddr_in6", "sin6_port", "sin6_addr");
        unix = Layout.of(abi, "AF_UNIX", "sockaddr_un", null, "sun_path");
        scopeOffset = abi.value("offsetof(struct sockaddr_in6, sin6_scope_id)");
        familyOffset = abi.value("offsetof(struct sockaddr, sa_family)");
        hasLengthByte = abi.value("sizeof(sa_family_t)") == 1;
        capacity = abi.value("sizeof(struct sockaddr_storage)");
    }

    /** Returns the room that any address needs. */
    public int capacity() {
        return capacity;
    }

    /**
     * Writes an address for a socket of this family and returns its length, or throws {@code reactor.invalid} if it
     * does not suit the socket. An IPv6 socket gets an IPv4 address in its mapped form.
     */
    public int encode(SocketAddress address, int family, ByteBuffer memory) {
        Arguments.present(address, "the address");
        if (address instanceof UnixDomainSocketAddress named && family == unix.family) {
            return encodePath(named, memory);
        }
        if (address instanceof InetSocketAddress endpoint) {
            if (endpoint.isUnresolved()) {
                throw Arguments.invalid(address + " is not resolved; look the name up first");
            }
            if (family == inet6.family) {
                return encodeIpv6(endpoint, memory);
            }
            if (family == inet.family && endpoint.getAddress() instanceof Inet4Address host) {
                startEndpoint(inet, endpoint.getPort(), memory).put(inet.address, host.getAddress());
                return inet.size;
            }
        }
        throw Arguments.invalid(address + " does not suit " + describe(family) + "; open one of the address's family");
    }

    /** Like {@link #encode}, for a destination. */
    public int encodePeer(SocketAddress address, int family, ByteBuffer memory) {
        return encode(Wildcards.asDestination(address), family, memory);
    }

    /**
     * Reads an address. A Unix socket that has no path gets the empty one, as in the JDK. Returns null if the length is
     * 0 or the JDK has no class for the family.
     */
    public @Nullable SocketAddress decode(ByteBuffer memory, int length) {
        if (length == 0) {
            return null;
        }
        int family = family(memory);
        if (family == inet.family) {
            return decodeEndpoint(inet, IPV4_BYTES, 0, memory);
        } else if (family == inet6.family) {
            return decodeEndpoint(inet6, IPV6_BYTES, memory.getInt(scopeOffset), memory);
        }
        return family == unix.family ? decodePath(memory, Math.min(length, unix.size)) : null;
    }

    /** Reads the family alone. */
    int family(ByteBuffer memory) {
        return hasLengthByte ? Byte.toUnsignedInt(memory.get(familyOffset)) : memory.getChar(familyOffset);
    }

    private int encodeIpv6(InetSocketAddress endpoint, ByteBuffer memory) {
        InetAddress host = endpoint.getAddress();
        startEndpoint(inet6, endpoint.getPort(), memory);
        if (host instanceof Inet6Address scoped) {
            memory.put(inet6.address, host.getAddress()).putInt(scopeOffset, scoped.getScopeId());
        } else if (!host.isAnyLocalAddress()) {
            // The JDK's wildcard is 0.0.0.0, which must stay all zeros to cover both protocols.
            int tail = inet6.address + IPV6_BYTES - IPV4_BYTES;
            memory.putShort(tail - Short.BYTES, (short) -1).put(tail, host.getAddress());
        }
        return inet6.size;
    }

    private int encodePath(UnixDomainSocketAddress address, ByteBuffer memory) {
        byte[] path = NativePaths.encode(address.getPath());
        int room = unix.size - unix.address;
        if (path.length == 1 || path.length > room) {
            throw Arguments.invalid(
                    "the socket path \"" + address + "\" has " + (path.length - 1) + " bytes; use 1 to " + (room - 1));
        }
        int length = unix.address + path.length;
        start(unix, length, memory).put(unix.address, path);
        return length;
    }

    private ByteBuffer startEndpoint(Layout layout, int port, ByteBuffer memory) {
        return start(layout, layout.size, memory)
                .put(layout.port, (byte) (port >> Byte.SIZE))
                .put(layout.port + 1, (byte) port);
    }

    private ByteBuffer start(Layout layout, int length, ByteBuffer memory) {
        for (int i = 0; i < length; i++) {
            memory.put(i, (byte) 0);
        }
        return hasLengthByte
                ? memory.put(0, (byte) length).put(familyOffset, (byte) layout.family)
                : memory.putShort(familyOffset, (short) layout.family);
    }

    private static InetSocketAddress decodeEndpoint(Layout layout, int hostBytes, int scope, ByteBuffer memory) {
        int port = Byte.toUnsignedInt(memory.get(layout.port)) << Byte.SIZE
                | Byte.toUnsignedInt(memory.get(layout.port + 1));
        byte[] host = new byte[hostBytes];
        memory.get(layout.address, host);
        try {
            return new InetSocketAddress(
                    scope == 0 ? InetAddress.getByAddress(host) : Inet6Address.getByAddress(null, host, scope), port);
        } catch (UnknownHostException e) {
            throw new AssertionError("thrown only for a wrong length", e);
        }
    }

    private UnixDomainSocketAddress decodePath(ByteBuffer memory, int length) {
        int end = unix.address;
        while (end < length && memory.get(end) != 0) {
            end++;
        }
        byte[] path = new byte[end - unix.address];
        memory.get(unix.address, path);
        try {
            return UnixDomainSocketAddress.of(new String(path, NativePaths.ENCODING));
        } catch (InvalidPathException e) {
            // The peer chose a name that this JVM's locale cannot spell, which must not cost its datagram.
            return UnixDomainSocketAddress.of("");
        }
    }

    private String describe(int family) {
        if (family == unix.family) {
            return "a Unix socket";
        } else if (family == inet.family) {
            return "an IPv4 socket";
        }
        return family == inet6.family ? "an IPv6 socket" : "a socket of family " + family;
    }
}
