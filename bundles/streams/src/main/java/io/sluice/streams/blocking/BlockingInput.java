package io.sluice.streams.blocking;

import io.sluice.internal.Arguments;
import io.sluice.streams.ParityException;
import io.sluice.streams.queue.Deadlines;
import io.sluice.streams.transfer.StreamChannel;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.Arrays;

/**
 * The {@link InputStream} view. The JDK's adapter for a channel would hold a monitor while it blocks, and the inherited
 * bulk methods would drop what they had read when a later read times out.
 */
public final class BlockingInput extends InputStream {
    private static final int FIRST_BYTES = 8 << 10;

    /** The longest array that every JVM allocates. */
    private static final int MAX_BYTES = Integer.MAX_VALUE - 8;

    private final StreamChannel stream;
    private final Duration timeout;
    private final FastReads fast;

    /** Creates a view whose reads each take no longer than {@code timeout}. */
    public BlockingInput(StreamChannel stream, Duration timeout) {
        Arguments.nanos(timeout, "timeout");
        this.stream = stream;
        this.timeout = timeout;
        this.fast = new FastReads(stream);
    }

    @Override
    public int read() throws IOException {
        ByteBuffer one = ByteBuffer.allocate(1);
        return read(one) < 0 ? -1 : Byte.toUnsignedInt(one.get(0));
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        return read(ByteBuffer.wrap(bytes, offset, length));
    }

    @Override
    public int readNBytes(byte[] bytes, int offset, int length) throws IOException {
        ByteBuffer room = ByteBuffer.wrap(bytes, offset, length).slice();
        fill(room);
        return room.position();
    }

    @Override
    public byte[] readNBytes(int length) throws IOException {
        if (length < 0) {
            throw new IllegalArgumentException("the length is " + length + "; it must not be negative");
        }
        ByteBuffer all = ByteBuffer.allocate(Math.min(length, FIRST_BYTES));
        while (fill(all) && all.capacity() < length) {
            if (all.capacity() == MAX_BYTES) {
                throw new OutOfMemoryError(stream + " has more bytes than an array holds");
            }
            all = ByteBuffer.allocate((int) Math.min(2L * all.capacity(), Math.min(length, MAX_BYTES)))
                    .put(all.flip());
        }
        return all.hasRemaining() ? Arrays.copyOf(all.array(), all.position()) : all.array();
    }

    @Override
    public byte[] readAllBytes() throws IOException {
        return readNBytes(Integer.MAX_VALUE);
    }

    /** One read, so that a timeout has skipped nothing. */
    @Override
    public long skip(long count) throws IOException {
        return count <= 0 ? 0 : Math.max(0, read(ByteBuffer.allocate((int) Math.min(count, FIRST_BYTES))));
    }

    /** Too much may have been skipped to give it back, so a timeout says how much that was. */
    @Override
    public void skipNBytes(long count) throws IOException {
        long skipped = 0;
        try {
            while (skipped < count) {
                long more = skip(count - skipped);
                if (more == 0) {
                    throw new EOFException(stream + " ended after " + skipped + " of " + count + " bytes");
                }
                skipped += more;
            }
        } catch (InterruptedIOException e) {
            e.bytesTransferred = (int) Math.min(skipped, Integer.MAX_VALUE);
            throw e;
        }
    }

    /** An interrupt stays set and fails the next read; as in the JDK, it does not fail this. */
    @Override
    public int available() throws IOException {
        if (Thread.currentThread().isInterrupted()) {
            return 0;
        }
        Blocking.check(stream.loop());
        int count = fast.available();
        return count >= 0 ? count : Blocking.await(stream, stream.reads.available());
    }

    @Override
    public void close() throws IOException {
        Blocking.close(stream);
    }

    int read(ByteBuffer destination) throws IOException {
        Blocking.check(stream.loop());
        return fast.read(Arguments.present(destination, "the buffer"), Deadlines.after(timeout));
    }

    /** Returns false at an early end. If it is cut short, all that the buffer holds goes back to the stream. */
    private boolean fill(ByteBuffer all) throws IOException {
        try {
            while (all.hasRemaining()) {
                if (read(all) < 0) {
                    return false;
                }
            }
            return true;
        } catch (InterruptedIOException | ClosedChannelException | ParityException e) {
            if (all.position() > 0) {
                stream.reads.unread(
                        ByteBuffer.allocate(all.position()).put(all.flip()).flip());
            }
            throw e;
        }
    }
}
