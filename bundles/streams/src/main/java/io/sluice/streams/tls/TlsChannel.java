package io.sluice.streams.tls;

import io.sluice.api.Reactor;
import io.sluice.api.Registration;
import io.sluice.loop.memory.BufferAllocator;
import io.sluice.streams.queue.CallQueue;
import io.sluice.streams.queue.Failures;
import io.sluice.streams.transfer.ReadCall;
import io.sluice.streams.transfer.ReadQueue;
import io.sluice.streams.transfer.StreamChannel;
import io.sluice.streams.transfer.WriteQueue;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.util.Objects;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/**
 * A TLS connection. No operation serves its steps: each waits here until {@link #drive} finds what it needs. Its close
 * sends {@code close_notify} behind the last write and then closes the transport, which delivers that.
 */
public final class TlsChannel extends StreamChannel {
    /** What the write side's step waits for. */
    private enum Awaited {
        NOTHING,
        ENCRYPTION,
        FLUSH,
        ROOM,
        SHUTDOWN
    }

    /** Three whole records, which fit one step of the transport. */
    private static final int STEP_BYTES = 48 << 10;

    /** With a record's overhead, this fits the transport's small buffer. */
    private static final int SMALL_STEP_BYTES = BufferAllocator.SMALL_BYTES - 256;

    private final SSLEngine engine;
    private final TlsTransport transport;
    private final TlsCodec codec;
    private @Nullable TlsHandshake handshake;
    private volatile @Nullable String applicationProtocol;
    private Awaited awaited = Awaited.NOTHING;
    private boolean reading;
    private boolean closed;

    /** Whether the transport has yet to write some of the user's bytes. */
    private boolean unflushed;

    /** How many bytes the write side's step has encrypted. */
    private int encrypted;

    TlsChannel(Transport streams, SSLEngine engine, TlsHandshake handshake) {
        super(streams.source().loop());
        this.engine = engine;
        this.handshake = handshake;
        transport = new TlsTransport(streams, this::transportReported);
        codec = new TlsCodec(loop(), engine, transport, this::transportReported);
    }

    /** Returns the engine's session. Any thread. */
    public SSLSession session() {
        return engine.getSession();
    }

    /** Returns what ALPN chose, which is empty if it chose nothing. Any thread. */
    public String applicationProtocol() {
        return Objects.requireNonNullElse(applicationProtocol, "");
    }

    @Override
    public boolean deliversNothing() {
        StreamChannel sink = transport.streams.sinkChannel();
        return sink != null && sink.deliversNothing();
    }

    @Override
    public boolean lingers() {
        return (codec.canSendClose() || unflushed) && !codec.hasSentClose() && transport.writeFailure() == null;
    }

    @Override
    public void beginLinger() {
        codec.endOutput();
        transport.retry();
    }

    @Override
    public boolean isUndelivered() {
        return unflushed;
    }

    @Override
    public long unsent() {
        StreamChannel sink = transport.streams.sinkChannel();
        return sink == null ? 0 : sink.unsent();
    }

    @Override
    public void discardInput() {
        drive();
    }

    /** A {@code close_notify} behind half a message would tell the peer that it has all of it, so a cut sends none. */
    @Override
    public void closeHandle(Reactor reactor, @Nullable Registration none, boolean cut) {
        closed = true;
        Throwable failure = transport.writeFailure();
        if (unflushed && failure != null) {
            closing().fail(failure);
        }
        // A peer that has closed first may refuse the close_notify, which loses nothing.
        boolean counts = !cut && (unflushed || (writes.hasWritten() && !codec.hasInputEnded()));
        boolean abort = cut || (unflushed && !codec.hasSentClose());
        codec.close();
        transport.close();
        transport.streams.close(this, abort, counts);
        failHandshake(Failures.CANCELLED);
    }

    @Override
    protected String kind() {
        return "TLS over " + transport.streams.source();
    }

    @Override
    protected void read(ReadQueue queue, ReadCall call) {
        reading = true;
        retry();
    }

    @Override
    protected void write(WriteQueue queue) throws ClosedChannelException {
        await(Awaited.ENCRYPTION);
    }

    @Override
    protected boolean awaitWritable(WriteQueue queue) throws ClosedChannelException {
        await(Awaited.ROOM);
        return true;
    }

    @Override
    protected void shutdown(WriteQueue queue) throws ClosedChannelException {
        codec.endOutput();
        await(Awaited.SHUTDOWN);
    }

    @Override
    protected void interrupt(CallQueue queue) {
        if (queue == reads) {
            reading = false;
            reads.stepEndedSoon(null);
        } else {
            endWrite(null);
        }
    }

    @Override
    protected int available() throws IOException {
        if (!isLive()) {
            throw new ClosedChannelException();
        }
        ByteBuffer plain = codec.plain();
        return plain != null ? plain.remaining() : transport.mayHaveInput() ? -1 : 0;
    }

    /** Starts the handshake. */
    void begin() {
        enlist();
        markOpen();
        transport.streams.claim();
        drive();
    }

    private void await(Awaited what) throws ClosedChannelException {
        if (closed) {
            throw new ClosedChannelException();
        }
        awaited = what;
        encrypted = 0;
        retry();
    }

    private void retry() {
        transport.retry();
        drive();
    }

    private void transportReported() {
        drive();
        settle();
    }

    /** Runs whenever a step begins, or the transport or a task reports. */
    private void drive() {
        if (closed) {
            return;
        }
        encrypt();
        codec.advance(reading || isClosing() || (awaited == Awaited.ENCRYPTION && codec.awaitsPeer()));
        unflushed &= !transport.isFlushed();
        if (reading) {
            serveRead();
        }
        if (isClosing()) {
            codec.discardInput();
        }
        if (awaited != Awaited.NOTHING) {
            serveWrite();
        }
        codec.economize();
        if (handshake != null) {
            serveHandshake(handshake);
        }
    }

    private void serveHandshake(TlsHandshake opening) {
        Throwable failure = codec.readFailure() != null ? codec.readFailure() : codec.flushFailure();
        if (codec.isEstablished()) {
            handshake = null;
            applicationProtocol = engine.getApplicationProtocol();
            opening.established(this);
        } else if (failure != null) {
            failHandshake(failure);
        }
    }

    private void failHandshake(Throwable failure) {
        TlsHandshake opening = handshake;
        handshake = null;
        if (opening != null) {
            opening.failed(failure);
        }
    }

    private void serveRead() {
        ByteBuffer plain = codec.plain();
        Throwable failure = codec.readFailure();
        reading = false;
        if (plain != null) {
            reads.supply(plain);
            codec.consumed();
        } else if (codec.hasInputEnded()) {
            reads.supplyEnd();
        } else if (failure != null) {
            reads.stepEndedSoon(failure);
        } else {
            reading = true;
        }
    }

    private void serveWrite() {
        // The records that were just read may have let a new handshake finish.
        encrypt();
        Throwable failure = awaited == Awaited.ENCRYPTION ? encryptionFailure() : codec.flushFailure();
        if (failure != null) {
            endWrite(failure);
        } else if (awaited == Awaited.FLUSH) {
            // Under pressure a copy must have its buffer back before the peer has room. The next step waits instead.
            if (codec.isFlushed() || transport.buffers.isUnderPressure()) {
                endWrite(null);
            }
        } else if (awaited != Awaited.ENCRYPTION && codec.isFlushed()) {
            boolean shutdown = awaited == Awaited.SHUTDOWN;
            awaited = Awaited.NOTHING;
            if (shutdown) {
                writes.shutDown();
            } else {
                writes.writable();
            }
        }
    }

    private @Nullable Throwable encryptionFailure() {
        Throwable failure = codec.writeFailure();
        return failure == null && codec.awaitsPeer() ? codec.readFailure() : failure;
    }

    private void encrypt() {
        if (awaited != Awaited.ENCRYPTION || codec.writeFailure() != null || !codec.canEncrypt()) {
            return;
        }
        int limit = transport.buffers.isUnderPressure() ? SMALL_STEP_BYTES : STEP_BYTES;
        ByteBuffer plain = transport.buffers.take().limit(limit);
        try {
            writes.copyTo(plain);
            codec.encrypt(plain.flip());
            encrypted = plain.position();
        } finally {
            transport.buffers.give(plain);
        }
        if (encrypted > 0) {
            awaited = Awaited.FLUSH;
            unflushed = true;
        }
    }

    private void endWrite(@Nullable Throwable failure) {
        awaited = Awaited.NOTHING;
        writes.sentSoon(encrypted, failure);
    }
}
