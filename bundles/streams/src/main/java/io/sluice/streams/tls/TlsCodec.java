package io.sluice.streams.tls;

import static javax.net.ssl.SSLEngineResult.HandshakeStatus.FINISHED;
import static javax.net.ssl.SSLEngineResult.HandshakeStatus.NEED_TASK;
import static javax.net.ssl.SSLEngineResult.HandshakeStatus.NEED_UNWRAP;
import static javax.net.ssl.SSLEngineResult.HandshakeStatus.NEED_WRAP;

import io.sluice.api.ReactorException;
import io.sluice.loop.EventLoop;
import io.sluice.streams.TlsTruncatedException;
import io.sluice.streams.queue.PoolTask;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/**
 * Drives an engine between a {@link TlsTransport} and plain bytes, on the loop's thread. The engine's tasks run on the
 * blocking pool. They hold the engine's lock, so nothing touches it meanwhile.
 */
final class TlsCodec {
    private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

    /** A peer that asks for new keys and never reads would make the engine queue answers without end. */
    private static final int MAX_UNANSWERED = 256;

    /** A renegotiation can cost this side a signature, and passes whatever limit there is on new connections. */
    private static final int MAX_RENEGOTIATIONS = 10;

    private static final long MINUTE_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final EventLoop loop;
    private final SSLEngine engine;
    private final TlsTransport transport;
    private final TlsBuffers buffers;
    private final Runnable progress;

    private @Nullable ByteBuffer plain;
    private @Nullable PoolTask<?> task;
    private @Nullable Throwable failure;
    private @Nullable SSLException truncation;
    private boolean established;
    private boolean inputEnded;
    private boolean endWanted;
    private boolean outputEnded;
    private int unanswered;

    /** The handshakes but the first that have finished since {@link #minuteStartNanos}. */
    private int renewals;

    private long minuteStartNanos;

    TlsCodec(EventLoop loop, SSLEngine engine, TlsTransport transport, Runnable progress) {
        this.loop = loop;
        this.engine = engine;
        this.transport = transport;
        this.buffers = transport.buffers;
        this.progress = progress;
    }

    /** Does all that can be done now. It decrypts one record at most, so that a close is seen only after the data. */
    void advance(boolean wantsInput) {
        boolean more = true;
        while (more && task == null) {
            try {
                more = step(wantsInput || !established);
            } catch (SSLException | RuntimeException e) {
                // One more round sends the alert.
                more = failure == null;
                fail(e);
            }
        }
        transport.send();
    }

    /** Drops the data that has arrived, as far as the peer's {@code close_notify}. */
    void discardInput() {
        while (plain != null) {
            buffers.give(plain);
            plain = null;
            advance(true);
        }
    }

    /** Tells whether {@link #encrypt} could take a byte now. */
    boolean canEncrypt() {
        return task == null && transport.hasRoom(engine.getSession().getPacketBufferSize());
    }

    /** Encrypts and sends as much as one write carries. */
    void encrypt(ByteBuffer source) {
        try {
            boolean more = true;
            while (more) {
                more = wrap(source) && source.hasRemaining();
            }
        } catch (SSLException | RuntimeException e) {
            fail(e);
        }
        transport.send();
    }

    /** Has the next {@link #advance} send {@code close_notify}. */
    void endOutput() {
        endWanted = true;
    }

    /** Returns decrypted bytes, if any. Follow with {@link #consumed}. */
    @Nullable
    ByteBuffer plain() {
        return plain;
    }

    void consumed() {
        plain = buffers.unlessEmpty(Objects.requireNonNull(plain));
    }

    boolean isEstablished() {
        return established;
    }

    /** Tells whether the peer has sent {@code close_notify}. */
    boolean hasInputEnded() {
        return inputEnded;
    }

    /** Tells whether a write has to wait for the peer's part of a new handshake. */
    boolean awaitsPeer() {
        return task == null && engine.getHandshakeStatus() == NEED_UNWRAP;
    }

    /** Tells whether the engine has nothing more to send, and the transport has written the rest. */
    boolean isFlushed() {
        return task == null && transport.isFlushed() && engine.getHandshakeStatus() != NEED_WRAP;
    }

    /** Tells whether there is a {@code close_notify} or an alert that the peer could be sent. */
    boolean canSendClose() {
        return task == null && (established || failure instanceof SSLException);
    }

    /** Returns why no more can be read, if that is not the peer's orderly close. */
    @Nullable
    Throwable readFailure() {
        return failure != null ? failure : truncation != null ? truncation : transport.readFailure();
    }

    /** Returns why what is queued cannot be written. */
    @Nullable
    Throwable flushFailure() {
        return failure != null ? failure : transport.writeFailure();
    }

    /** Returns why no more can be encrypted. */
    @Nullable
    Throwable writeFailure() {
        Throwable earlier = flushFailure();
        if (earlier != null) {
            return earlier;
        }
        if (endWanted) {
            return new SSLException("the output has been shut down");
        }
        if (task == null && engine.isOutboundDone()) {
            return new SSLException("the peer has closed the connection; before TLS 1.3 that ends both directions");
        }
        return null;
    }

    /** Tells whether {@code close_notify}, or the alert, is with the transport's stream. */
    boolean hasSentClose() {
        return outputEnded && task == null && engine.getHandshakeStatus() != NEED_WRAP && !transport.holdsRecords();
    }

    /** Under pressure, moves the bytes that wait for a read out of the allocator's buffers. */
    void economize() {
        if (plain != null && buffers.isUnderPressure()) {
            plain = buffers.shrink(plain);
        }
        transport.economize();
    }

    /** Gives up the engine's task and the bytes that were not read. */
    void close() {
        if (plain != null) {
            buffers.give(plain);
            plain = null;
        }
        if (task != null) {
            task.abandon();
        }
    }

    private boolean step(boolean wantsInput) throws SSLException {
        if (endWanted && !outputEnded) {
            outputEnded = true;
            engine.closeOutbound();
        }
        SSLEngineResult.HandshakeStatus status = engine.getHandshakeStatus();
        if (status == NEED_TASK && failure == null) {
            // Key updates count as renewals too, but need no task and so are never refused.
            if (recentRenewals() >= MAX_RENEGOTIATIONS) {
                throw new SSLException("the peer renegotiates more than " + MAX_RENEGOTIATIONS + " times a minute");
            }
            task = PoolTask.start(loop, this::runTasks, unwanted -> {}, this::tasksEnded);
            return false;
        }
        // What a task threw comes out of the next wrap.
        boolean mustWrap = status == NEED_WRAP || (!established && status != NEED_UNWRAP);
        return (mustWrap && wrap(NOTHING)) || (wantsInput && unwrap());
    }

    private boolean wrap(ByteBuffer source) throws SSLException {
        if (!transport.hasRoom(engine.getSession().getPacketBufferSize())) {
            return false;
        }
        SSLEngineResult result = note(engine.wrap(source, transport.room()));
        unanswered = 0;
        return result.bytesProduced() > 0 || (result.getHandshakeStatus() == FINISHED);
    }

    private boolean unwrap() throws SSLException {
        if (plain != null || inputEnded || failure != null) {
            return false;
        }
        ByteBuffer received = transport.received();
        if (received == null) {
            return askForInput();
        }
        ByteBuffer room = buffers.take();
        SSLEngineResult result;
        try {
            result = note(engine.unwrap(received, room));
        } catch (SSLException | RuntimeException e) {
            buffers.give(room);
            throw e;
        }
        plain = buffers.unlessEmpty(room.flip());
        transport.consumed();
        if (result.getStatus() == SSLEngineResult.Status.BUFFER_UNDERFLOW) {
            return askForInput();
        }
        inputEnded = result.getStatus() == SSLEngineResult.Status.CLOSED && engine.isInboundDone();
        if (inputEnded && !established) {
            throw new SSLHandshakeException("the peer closed the connection during the TLS handshake");
        }
        if (plain == null && result.getHandshakeStatus() == NEED_WRAP && ++unanswered > MAX_UNANSWERED) {
            throw new SSLException("the peer keeps asking for answers that it does not read");
        }
        return result.bytesConsumed() > 0 || result.getHandshakeStatus() == NEED_TASK;
    }

    private boolean askForInput() {
        if (!transport.hasEnded()) {
            transport.receive();
        } else if (truncation == null) {
            truncation = established
                    ? new TlsTruncatedException()
                    : new SSLHandshakeException("the connection ended during the TLS handshake");
        }
        return false;
    }

    private SSLEngineResult note(SSLEngineResult result) throws SSLException {
        if (result.getStatus() == SSLEngineResult.Status.BUFFER_OVERFLOW) {
            throw new SSLException("the engine asks for more room than a TLS record can need");
        }
        if (result.getHandshakeStatus() == FINISHED) {
            renewals = established ? recentRenewals() + 1 : 0;
            if (renewals == 1) {
                minuteStartNanos = System.nanoTime();
            }
            established = true;
        }
        return result;
    }

    private int recentRenewals() {
        return System.nanoTime() - minuteStartNanos < MINUTE_NANOS ? renewals : 0;
    }

    private boolean runTasks() {
        for (Runnable next = engine.getDelegatedTask(); next != null; next = engine.getDelegatedTask()) {
            next.run();
        }
        return true;
    }

    private void tasksEnded(@Nullable Boolean ran, @Nullable Throwable thrown) {
        task = null;
        if (thrown != null) {
            fail(thrown);
        }
        progress.run();
    }

    private void fail(Throwable cause) {
        if (failure == null) {
            boolean usual = cause instanceof SSLException || cause instanceof ReactorException;
            failure = usual ? cause : new SSLException(cause);
        }
    }
}
