package io.sluice.streams;

import io.sluice.api.IoBuffer;
import io.sluice.internal.Arguments;
import io.sluice.spi.Datagrams;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * Datagrams that a {@link UdpSocket} sends or receives in one call, each with its address. A receive adds to the end and a
 * send takes from the front, so a batch that was received can be sent back as it is. It is for one thread at a time, and
 * its methods throw {@code reactor.invalid} while a call has it.
 */
public final class DatagramBatch {
    private static final int MAX_DATAGRAMS = 1024;
    private static final int MAX_BYTES = 1 << 16;

    final Datagrams datagrams;

    private DatagramBatch(Datagrams datagrams) {
        this.datagrams = datagrams;
    }

    /** Allocates direct memory for 1 to 1,024 datagrams of up to {@code maxBytes} each, which is 1 to 65,536. */
    public static DatagramBatch allocate(int capacity, int maxBytes) {
        return new DatagramBatch(new Datagrams(
                Arguments.range(capacity, 1, MAX_DATAGRAMS, "capacity"),
                Arguments.range(maxBytes, 1, MAX_BYTES, "maxBytes")));
    }

    /** Returns how many datagrams it holds. */
    public int size() {
        return owned().end() - datagrams.start();
    }

    /** Returns how many more can be added. The room of those that were removed comes back once the batch is empty. */
    public int room() {
        return owned().buffers.length - datagrams.end();
    }

    /**
     * Adds an empty datagram and returns its buffer, to be filled. A null address means the connected peer.
     *
     * @throws io.sluice.api.ReactorException {@code reactor.limit} if there is no room
     */
    public IoBuffer add(@Nullable InetSocketAddress to) {
        Arguments.range(owned().end() + 1, 1, datagrams.buffers.length, "the number of datagrams in the batch");
        datagrams.append(to, false);
        return datagrams.buffers[datagrams.end() - 1];
    }

    /** Returns a datagram's bytes. The buffer stays the batch's. */
    public IoBuffer data(int index) {
        return datagrams.buffers[slot(index)];
    }

    /** Returns where a datagram came from, or where it goes. */
    public @Nullable InetSocketAddress address(int index) {
        return datagrams.addresses[slot(index)];
    }

    /** Tells whether a datagram that was received was longer than its buffer, so that its tail is lost. */
    public boolean isTruncated(int index) {
        return datagrams.truncated[slot(index)];
    }

    /** Removes the first datagrams. */
    public DatagramBatch consume(int count) {
        Arguments.range(count, 0, size(), "count");
        for (int i = 0; i < count; i++) {
            datagrams.buffers[datagrams.start() + i].checkOwned();
        }
        datagrams.drop(count);
        return this;
    }

    /** Removes all. */
    public DatagramBatch clear() {
        return consume(size());
    }

    private int slot(int index) {
        return datagrams.start() + Arguments.range(index, 0, size() - 1, "index");
    }

    private Datagrams owned() {
        datagrams.buffers[0].checkOwned();
        return datagrams;
    }
}
