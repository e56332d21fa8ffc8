package io.sluice.streams;

import io.sluice.api.IoBuffer;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A sink for bytes. Writes go out in the order made, and never interleave. A write takes what it sent out of its buffers,
 * also when it is cancelled, times out or fails; it then takes along those that wait behind it, so that the peer gets no
 * hole.
 */
@ProviderType
public interface WriteStream extends IoObject {
    /** Writes at least one of the buffer's bytes. An empty buffer gives 0. */
    void writeSome(IoBuffer buffer, Duration timeout, IoCallback callback);

    /** Writes without a timeout. */
    default void writeSome(IoBuffer buffer, IoCallback callback) {
        writeSome(buffer, FOREVER, callback);
    }

    /** Writes from up to 1,024 buffers, emptying each before the next. */
    void writeSome(IoBuffer[] buffers, Duration timeout, IoCallback callback);

    /** Writes up to 64 KiB, emptying each buffer before the next, and gives the count. */
    IoFuture<Integer> writeSome(ByteBuffer[] sources, Duration timeout);

    /** Writes from one buffer. */
    default IoFuture<Integer> writeSome(ByteBuffer source, Duration timeout) {
        return writeSome(new ByteBuffer[] {source}, timeout);
    }

    /** Writes from one buffer, without a timeout. */
    default IoFuture<Integer> writeSome(ByteBuffer source) {
        return writeSome(source, FOREVER);
    }

    /** Writes all of the buffer's bytes. */
    void writeAll(IoBuffer buffer, Duration timeout, IoCallback callback);

    /** Writes all of the buffer's bytes, without a timeout. */
    default void writeAll(IoBuffer buffer, IoCallback callback) {
        writeAll(buffer, FOREVER, callback);
    }

    /** Writes all of the buffer's remaining bytes. */
    IoFuture<Integer> writeAll(ByteBuffer source, Duration timeout);

    /** Writes all of the buffer's remaining bytes, without a timeout. */
    default IoFuture<Integer> writeAll(ByteBuffer source) {
        return writeAll(source, FOREVER);
    }

    /**
     * Tells the peer that no more bytes will come, after the writes so far. It is never refused for lack of room.
     * A socket can still be read afterwards and a pipe is closed; a device has no such signal, and gives {@code
     * reactor.unsupported_platform}.
     */
    void shutdownOutput(IoCallback callback);

    /** Ends the output as {@link #shutdownOutput(IoCallback)} does. */
    CompletableFuture<@Nullable Void> shutdownOutput();

    /** Returns how many calls wait behind the one in progress. At 16,384 the next is refused. */
    int queuedWrites();

    /** Returns how many bytes those calls have. At 16 MiB the next is refused. */
    long queuedBytes();

    /**
     * Reports when at most half of each limit waits, or ends with {@link java.nio.channels.ClosedChannelException} when
     * the stream is closed.
     */
    void awaitRoom(IoCallback callback);

    /** Waits as {@link #awaitRoom(IoCallback)} does. */
    CompletableFuture<@Nullable Void> awaitRoom();

    /** Like {@link #cancel}, for the writing direction alone. */
    void cancelWrite();

    /**
     * Returns an unbuffered blocking view, which behaves like {@link ReadStream#inputStream(Duration)}. An {@link
     * InterruptedIOException} from it says how many bytes were sent.
     */
    OutputStream outputStream(Duration timeout);

    /** Returns a blocking view without a timeout. */
    default OutputStream outputStream() {
        return outputStream(FOREVER);
    }
}
