package io.sluice.posix.handle;

import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The last address, both as an object and as a {@code struct sockaddr}, so that using it again converts nothing. */
public final class Peer {
    /** Where a datagram socket last sent to, and last heard from. */
    public record Pair(Peer destination, Peer sender) {}

    private final byte[] encoded = new byte[AddressCodec.CURRENT.capacity()];
    private int length;
    private @Nullable SocketAddress address;

    /** Does what {@link AddressCodec#encodePeer} does. */
    @SuppressWarnings("ReferenceEquality") // InetAddress.equals ignores the IPv6 scope.
    public int encode(SocketAddress destination, int family, ByteBuffer memory) {
        if (destination == address) {
            memory.put(0, encoded, 0, length);
        } else {
            remember(destination, memory, AddressCodec.CURRENT.encodePeer(destination, family, memory));
        }
        return length;
    }

    /** Reads where a datagram came from, or returns null if its sender has no address. */
    public @Nullable SocketAddress decode(ByteBuffer memory, int count) {
        if (!isEncodedAs(memory, count)) {
            SocketAddress sender = AddressCodec.CURRENT.decode(memory, count);
            boolean unnamed = sender instanceof UnixDomainSocketAddress unix
                    && unix.getPath().toString().isEmpty();
            remember(unnamed ? null : sender, memory, count);
        }
        return address;
    }

    private boolean isEncodedAs(ByteBuffer memory, int count) {
        int difference = count ^ length;
        for (int i = 0; i < count; i++) {
            difference |= memory.get(i) ^ encoded[i];
        }
        return difference == 0;
    }

    private void remember(@Nullable SocketAddress decoded, ByteBuffer memory, int encodedLength) {
        address = decoded;
        length = encodedLength;
        memory.get(0, encoded, 0, length);
    }
}
