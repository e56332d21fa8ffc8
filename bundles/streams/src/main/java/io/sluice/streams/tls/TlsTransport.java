package io.sluice.streams.tls;

import io.sluice.api.BufferPool;
import io.sluice.api.IoBuffer;
import io.sluice.api.ReactorException;
import io.sluice.loop.memory.BufferAllocator;
import io.sluice.streams.Callback;
import io.sluice.streams.IoObject;
import io.sluice.streams.transfer.StreamChannel;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Carries records to and from the streams under a TLS connection. Its calls have no timeout and are never cancelled, since
 * half a record cannot be taken back. A failure is final unless it is the reactor's refusal, which {@link #retry} clears.
 */
final class TlsTransport implements Callback<IoBuffer>, BiConsumer<@Nullable Integer, @Nullable Throwable> {
    final Transport streams;
    final TlsBuffers buffers;

    private final BufferPool pool;
    private final Runnable progress;
    private @Nullable ByteBuffer received;

    /** Records that are being added to. */
    private @Nullable ByteBuffer filling;

    /** Records that are being written, or whose write was refused. */
    private @Nullable ByteBuffer outgoing;

    private @Nullable Throwable readFailure;
    private @Nullable Throwable writeFailure;
    private boolean receiving;
    private boolean sending;
    private boolean ended;
    private boolean closed;

    TlsTransport(Transport streams, Runnable progress) {
        BufferAllocator allocator = BufferAllocator.of(streams.source().loop());
        this.streams = streams;
        this.buffers = new TlsBuffers(allocator);
        this.pool = allocator.copies;
        this.progress = progress;
    }

    /** Returns the bytes that have arrived, if any. Follow with {@link #consumed}. */
    @Nullable
    ByteBuffer received() {
        return received;
    }

    void consumed() {
        received = buffers.unlessEmpty(Objects.requireNonNull(received));
    }

    /** Tells whether the source has ended. */
    boolean hasEnded() {
        return ended;
    }

    /** Tells whether bytes have arrived that the engine may not have seen. */
    boolean mayHaveInput() throws IOException {
        StreamChannel source = streams.sourceChannel();
        return received != null || (!ended && (source == null || source.mayHaveInput()));
    }

    @Nullable
    Throwable readFailure() {
        return readFailure;
    }

    @Nullable
    Throwable writeFailure() {
        return writeFailure;
    }

    /** Tells whether every record has been written. */
    boolean isFlushed() {
        return filling == null && outgoing == null;
    }

    /** Tells whether there are records that the sink has not been given. */
    boolean holdsRecords() {
        return !isFlushed() && !sending;
    }

    /** Tells whether {@link #room} has so many bytes. */
    boolean hasRoom(int bytes) {
        return outgoing == null && writeFailure == null && (filling == null || filling.remaining() >= bytes);
    }

    /** Returns where the next record goes. Follow with {@link #send}. */
    ByteBuffer room() {
        if (filling == null) {
            filling = buffers.take().limit(BufferAllocator.STEP_BYTES);
        }
        return filling;
    }

    /** Asks for more bytes, unless that is under way or in vain. */
    void receive() {
        if (!receiving && !ended && readFailure == null) {
            if (received != null) {
                received = buffers.shrink(received);
            }
            try {
                streams.source().readSome(pool, IoObject.FOREVER, this);
                receiving = true;
            } catch (ReactorException e) {
                readFailure = e;
            }
        }
    }

    /** Starts to write the records so far. */
    void send() {
        if (filling != null) {
            ByteBuffer records = buffers.unlessEmpty(filling.flip());
            outgoing = records != null && buffers.isUnderPressure() ? buffers.shrink(records) : records;
            filling = null;
        }
        if (sending || outgoing == null || writeFailure != null) {
            return;
        }
        CompletableFuture<Integer> write = streams.sink().writeAll(outgoing);
        if (write.isCompletedExceptionally()) {
            writeFailure = write.handle((count, refusal) -> refusal).join();
        } else {
            sending = true;
            var unused = write.whenComplete(this);
        }
    }

    void retry() {
        if (readFailure instanceof ReactorException) {
            readFailure = null;
        }
        if (writeFailure instanceof ReactorException) {
            writeFailure = null;
        }
    }

    /** Under pressure, moves the bytes that wait for the engine out of the allocator's buffers. */
    void economize() {
        if (received != null && buffers.isUnderPressure()) {
            received = buffers.shrink(received);
        }
    }

    /** Gives the buffers back, but for one that is being written. */
    void close() {
        closed = true;
        ended = true;
        if (received != null) {
            buffers.give(received);
            received = null;
        }
        if (!sending) {
            dropOutgoing();
        }
    }

    /** Takes the end of a read. */
    @Override
    public void done(@Nullable IoBuffer buffer, @Nullable Throwable failure) {
        receiving = false;
        if (buffer == null) {
            ended |= failure == null;
            readFailure = failure;
        } else {
            if (!closed) {
                ByteBuffer all = buffers.reopen(received, buffer.size());
                buffer.drainTo(all);
                received = all.flip();
            }
            buffer.release();
        }
        progress.run();
    }

    /** Takes the end of a write. */
    @Override
    public void accept(@Nullable Integer count, @Nullable Throwable failure) {
        sending = false;
        writeFailure = failure;
        if (failure == null || closed) {
            dropOutgoing();
        }
        progress.run();
    }

    private void dropOutgoing() {
        if (outgoing != null) {
            buffers.give(outgoing);
            outgoing = null;
        }
    }
}
