package io.sluice.streams;

import io.sluice.internal.Arguments;
import java.time.Duration;
import java.util.function.LongConsumer;

/** How {@link ReadStream#transferTo(WriteStream, TransferOptions)} copies. Immutable: each change returns a copy. */
public final class TransferOptions {
    /** No timeout, and the sink's output stays open. */
    public static final TransferOptions DEFAULT =
            new TransferOptions(IoObject.FOREVER, IoObject.FOREVER, false, false, bytes -> {});

    private final Duration timeout;
    private final Duration idleTimeout;
    private final boolean shutsDown;
    private final boolean zeroCopy;
    private final LongConsumer progress;

    private TransferOptions(
            Duration timeout, Duration idleTimeout, boolean shutsDown, boolean zeroCopy, LongConsumer progress) {
        Arguments.nanos(timeout, "timeout");
        Arguments.nanos(idleTimeout, "the idle timeout");
        this.timeout = timeout;
        this.idleTimeout = idleTimeout;
        this.shutsDown = shutsDown;
        this.zeroCopy = zeroCopy;
        this.progress = Arguments.present(progress, "the listener");
    }

    /** Bounds the whole copy, which then ends with {@code reactor.timeout}. */
    public TransferOptions withTimeout(Duration whole) {
        return new TransferOptions(whole, idleTimeout, shutsDown, zeroCopy, progress);
    }

    /**
     * Bounds the time in which no byte moves. A silent source ends the copy with {@code reactor.timeout}, and a sink that
     * takes nothing with a {@link SinkException} that has that as its cause. Time without a backend does not count.
     */
    public TransferOptions withIdleTimeout(Duration idle) {
        return new TransferOptions(timeout, idle, shutsDown, zeroCopy, progress);
    }

    /** Passes the source's end on with {@link WriteStream#shutdownOutput}, before the copy ends. */
    public TransferOptions withShutdown() {
        return new TransferOptions(timeout, idleTimeout, true, zeroCopy, progress);
    }

    /**
     * Lets Linux send a {@link StreamFile}'s own pages to a socket on the same loop, which saves both copies. The peer
     * can then see a change to the file that is made before it has read the bytes, even after the copy has ended. Any
     * other pair of streams is copied as usual.
     */
    public TransferOptions withZeroCopy() {
        return new TransferOptions(timeout, idleTimeout, shutsDown, true, progress);
    }

    /**
     * Has {@code listener} told, on the source's loop, how many bytes each of the copy's writes has moved. What it throws
     * is logged, and the copy goes on.
     */
    public TransferOptions withProgress(LongConsumer listener) {
        return new TransferOptions(timeout, idleTimeout, shutsDown, zeroCopy, listener);
    }

    /** Returns the bound on the whole copy. */
    public Duration timeout() {
        return timeout;
    }

    /** Returns the bound on the time in which no byte moves. */
    public Duration idleTimeout() {
        return idleTimeout;
    }

    /** Tells whether the source's end is passed on. */
    public boolean shutsDown() {
        return shutsDown;
    }

    /** Tells whether a file's own pages may be sent. */
    public boolean isZeroCopy() {
        return zeroCopy;
    }

    /** Returns what is told of each write. */
    public LongConsumer progress() {
        return progress;
    }
}
