package io.sluice.spi;

import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** A row of buffers, of which those from {@link #start} to {@link #end} each hold a datagram. The others are empty. */
public final class Datagrams {
    /** The bytes. */
    public final DirectBuffer[] buffers;

    /** Where each datagram goes or came from. */
    public final @Nullable InetSocketAddress[] addresses;

    /** Which datagrams lost their tail as they were received. */
    public final boolean[] truncated;

    private int start;
    private int end;

    /** Allocates the buffers, or throws {@code reactor.limit}. */
    public Datagrams(int count, int maxBytes) {
        buffers = new DirectBuffer[count];
        addresses = new InetSocketAddress[count];
        truncated = new boolean[count];
        for (int i = 0; i < count; i++) {
            buffers[i] = DirectBuffer.allocate(maxBytes, 1);
        }
    }

    /** Returns the index of the first datagram. */
    public int start() {
        return start;
    }

    /** Returns the index after the last. */
    public int end() {
        return end;
    }

    /** Returns the bytes in so many datagrams from an index on. */
    public int bytes(int from, int count) {
        int bytes = 0;
        for (int i = from; i < from + count; i++) {
            bytes += buffers[i].end() - buffers[i].start();
        }
        return bytes;
    }

    /** Makes the buffer at {@link #end} a datagram. */
    public void append(@Nullable InetSocketAddress address, boolean cut) {
        addresses[end] = address;
        truncated[end++] = cut;
    }

    /** Empties the first datagrams. Once none is left, the row begins at 0 again. */
    public void drop(int count) {
        for (int i = 0; i < count; i++) {
            buffers[start++].skip(Integer.MAX_VALUE);
        }
        if (start == end) {
            start = 0;
            end = 0;
        }
    }
}
