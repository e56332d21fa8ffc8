package io.sluice.posix.handle;

import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An address both as an object and as a {@code struct sockaddr}, so that using it again converts nothing. */
public final class Peer {
    /** Where a datagram socket last sent to, and last heard from. */
    public record Pair(Peer destination, Peer sender) {}

    private final byte[] encoded = new byte[AddressCodec.CURRENT.capacity()];
    private int length;
    private @Nullable SocketAddress address;

    public @Nullable SocketAddress address() {
        return address;
    }

    public int length() {
        return length;
    }

    public boolean isEncodedAs(byte[] bytes, int count) {
        return Arrays.equals(bytes, 0, count, encoded, 0, length);
    }

    public void copyTo(ByteBuffer memory) {
        memory.put(0, encoded, 0, length);
    }

    public void remember(@Nullable SocketAddress decoded, ByteBuffer memory, int encodedLength) {
        address = decoded;
        length = encodedLength;
        memory.get(0, encoded, 0, length);
    }
}
