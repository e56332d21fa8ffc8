package io.sluice.streams;

import io.sluice.api.BufferPool;
import io.sluice.api.IoBuffer;
import java.io.EOFException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A source of bytes. No way of ending a read loses one: a callback gets whatever arrived first, and bytes that arrived
 * for a cancelled future or an interrupted thread go to the next read, even after a close or a release.
 */
@ProviderType
public interface ReadStream extends IoObject {
    /** Reads at least one byte into the buffer's room, or meets the end of the stream. No room gives 0. */
    void readSome(IoBuffer buffer, Duration timeout, IoCallback callback);

    /** Reads without a timeout. */
    default void readSome(IoBuffer buffer, IoCallback callback) {
        readSome(buffer, FOREVER, callback);
    }

    /** Reads into up to 1,024 buffers, filling each before the next. */
    void readSome(IoBuffer[] buffers, Duration timeout, IoCallback callback);

    /**
     * Reads into a buffer that is taken from the pool when bytes arrive, so that an idle stream pins none. The callback
     * must release it. At the end of the stream it gets neither a buffer nor a failure.
     */
    void readSome(BufferPool pool, Duration timeout, Callback<IoBuffer> callback);

    /**
     * Like {@link #readSome(BufferPool, Duration, Callback)}, with a buffer from the loop's memory. That is larger while
     * bytes come in bulk and the reads are made on the loop, and the read waits while memory is short.
     */
    void readSome(Duration timeout, Callback<IoBuffer> callback);

    /** Reads up to 64 KiB, filling each buffer before the next, and gives the count or -1 at the end of the stream. */
    IoFuture<Integer> readSome(ByteBuffer[] destinations, Duration timeout);

    /** Reads into one buffer. */
    default IoFuture<Integer> readSome(ByteBuffer destination, Duration timeout) {
        return readSome(new ByteBuffer[] {destination}, timeout);
    }

    /** Reads into one buffer, without a timeout. */
    default IoFuture<Integer> readSome(ByteBuffer destination) {
        return readSome(destination, FOREVER);
    }

    /** Fills the buffer's room. An earlier end of the stream is an {@link EOFException}; what came stays in the buffer. */
    void readFully(IoBuffer buffer, Duration timeout, IoCallback callback);

    /** Fills the buffer. However that ends, its position shows what it got. */
    IoFuture<Integer> readFully(ByteBuffer destination, Duration timeout);

    /** Fills the buffer, without a timeout. */
    default IoFuture<Integer> readFully(ByteBuffer destination) {
        return readFully(destination, FOREVER);
    }

    /**
     * Copies to {@code sink} until this stream ends, and reports how many bytes were written. It reads only as fast as the
     * sink takes, holds no buffer while idle and closes neither side. An I/O failure of the sink is a {@link
     * SinkException}, and any other is this stream's.
     *
     * <p>If it is cancelled or fails, bytes that were read but not written go to this stream's next read. If this stream
     * is closed or released, they stay queued on the sink and count as written. A file that needs aligned writes is no
     * sink: the call then ends with {@code reactor.invalid} before it has read anything.
     */
    void transferTo(WriteStream sink, TransferOptions options, IoCallback callback);

    /** Copies as {@link #transferTo(WriteStream, TransferOptions, IoCallback)} does. */
    IoFuture<Long> transferTo(WriteStream sink, TransferOptions options);

    /** Copies with a timeout for the whole copy. */
    default void transferTo(WriteStream sink, Duration timeout, IoCallback callback) {
        transferTo(sink, TransferOptions.DEFAULT.withTimeout(timeout), callback);
    }

    /** Copies with a timeout for the whole copy. */
    default IoFuture<Long> transferTo(WriteStream sink, Duration timeout) {
        return transferTo(sink, TransferOptions.DEFAULT.withTimeout(timeout));
    }

    /** Copies without a timeout. */
    default IoFuture<Long> transferTo(WriteStream sink) {
        return transferTo(sink, FOREVER);
    }

    /** Like {@link #cancel}, for the reading direction alone. */
    void cancelRead();

    /**
     * Returns a blocking view, for any thread but a loop's. Closing it closes this stream. A read that takes longer than
     * {@code timeout} throws {@link SocketTimeoutException}; one that is cancelled or interrupted throws {@link
     * InterruptedIOException}. The stream stays open after each, and an interrupt stays set. Bytes that {@code
     * readNBytes} or {@code readAllBytes} had by then go to the next read. Threads may share the view.
     */
    InputStream inputStream(Duration timeout);

    /** Returns a blocking view without a timeout. */
    default InputStream inputStream() {
        return inputStream(FOREVER);
    }
}
