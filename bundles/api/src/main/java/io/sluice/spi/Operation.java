package io.sluice.spi;

import io.sluice.api.Interest;
import io.sluice.api.OperationKind;
import io.sluice.api.OsError;
import io.sluice.api.ReactorException;
import java.net.SocketAddress;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A validated request, as a driver sees it. The driver ends it with exactly one of the reporting methods, and only when
 * the kernel no longer refers to its memory. The object is reused afterwards.
 */
@ProviderType
public interface Operation {

    /** Returns the id: positive, with 2 in its two lowest bits. It stays the same when the operation is submitted again. */
    long id();

    /** Returns a small index, unique among live operations, for the driver's tables. */
    int slot();

    /** Returns what to do; never {@link OperationKind#TASK} or {@link OperationKind#COPY}. */
    OperationKind kind();

    /** Returns the registration to do it on. */
    Target target();

    /** Returns the number of buffers: 0 for a read from a {@link #pool}, more than 1 for scatter and gather. */
    int bufferCount();

    /** Returns a lent buffer. Drivers use its memory only; the reactor moves its indexes. */
    DirectBuffer buffer(int index);

    /** Returns where the transfer starts in a buffer's memory. */
    int offset(int index);

    /** Returns how many bytes of a buffer take part. The sum over all is 0 only for an empty datagram. */
    int length(int index);

    /** Returns the pool that a read takes its buffer from, if it names one. */
    @Nullable
    DirectBufferPool pool();

    /** Returns the most bytes that a read may put into a buffer of its {@link #pool}. */
    default int pooledLength() {
        int room = Objects.requireNonNull(pool()).bufferBytes();
        return position() == 0 ? room : (int) Math.min(room, position());
    }

    /**
     * Returns a positional transfer's place in the file. For a sync it is 1 if metadata is wanted, else 0; for a read from
     * a pool, its limit or 0.
     */
    long position();

    /** Returns what a wait is for. */
    Interest interest();

    /** Returns the destination of a connect or a send. */
    @Nullable
    SocketAddress address();

    /** Tells whether {@link Driver#cancel} was called for this submission, so that it must not be retried. */
    boolean isCancelling();

    /**
     * Says that a backend of the completion model serves this submission with a plain call that does not block, so that
     * its event names readiness as the source.
     */
    void markNonBlockingCall();

    /** Reports success: the bytes moved, {@link io.sluice.api.Event#END_OF_STREAM}, or 0 where nothing moves. */
    void complete(long result);

    /** Reports that a read put bytes at the start of an empty buffer, which the driver took from the {@link #pool}. */
    void completePooled(DirectBuffer buffer, int bytes);

    /** Reports what ended a wait. */
    void completeWait(Interest ready);

    /** Reports an accepted socket, and gives up owning it. */
    void completeAccept(NativeHandle socket);

    /** Reports a datagram, with the number of bytes stored. */
    void completeReceive(int bytes, @Nullable SocketAddress sender, boolean truncated);

    /** Reports an I/O failure, and the bytes that moved before it. */
    void fail(OsError error, long progress);

    /** Reports that the request cannot be served, for an empty pool or an address that does not fit, say. */
    void refuse(ReactorException refusal);

    /**
     * Reports that the request was cancelled with nothing done. If its user did not cancel it, the reactor submits
     * it again, so this also covers requests that died with the thread that submitted them.
     */
    void completeCancelled();
}
