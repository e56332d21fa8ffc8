package io.sluice.streams;

import io.sluice.streams.blocking.Blocking;
import io.sluice.streams.tls.TlsChannel;
import io.sluice.streams.tls.TlsHandshake;
import io.sluice.streams.tls.Transport;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLSession;

/**
 * TLS over any other stream, which it owns. A read meets the end of the stream only at the peer's {@code close_notify};
 * any other end is a {@link TlsTruncatedException}. Bytes count as written once they are encrypted, so those of a write
 * that was cut short still go out. Before TLS 1.3, {@link #shutdownOutput} also ends the peer's output.
 *
 * <p>{@link #close} delivers the writes so far, sends {@code close_notify} and closes the transport. If the last write
 * was cut short it sends none, so that the peer cannot take half a message for all of it.
 */
public final class TlsStream extends ChannelStream {
    private TlsStream(TlsChannel channel) {
        super(channel);
    }

    /**
     * Runs a handshake, and gives the callback a stream that it must close. A failure closes the transport; it is mostly
     * an {@link javax.net.ssl.SSLHandshakeException}. The engine's slow steps run on the blocking pool.
     *
     * @param transport has no call pending, and is not the caller's to use any more
     * @param engine unused, as from {@link TlsSettings}. A client's checks the host name, unless its endpoint
     *     identification algorithm has been set to the empty string.
     * @return the attempt; closing it gives up, unless it has ended
     */
    public static IoObject handshake(
            DuplexStream transport, SSLEngine engine, Duration timeout, Callback<TlsStream> callback) {
        return handshake(transport, transport, engine, timeout, callback);
    }

    /** Runs a handshake over two streams of one loop, such as pipes or a child's. */
    public static IoObject handshake(
            ReadStream source, WriteStream sink, SSLEngine engine, Duration timeout, Callback<TlsStream> callback) {
        return opening(source, sink, engine, timeout).start(TlsStream::new, callback);
    }

    /** Runs a handshake. Cancelling the future gives up, and closes the transport. */
    public static CompletableFuture<TlsStream> handshake(DuplexStream transport, SSLEngine engine, Duration timeout) {
        return handshake(transport, transport, engine, timeout);
    }

    /** Runs a handshake over two streams of one loop. */
    public static CompletableFuture<TlsStream> handshake(
            ReadStream source, WriteStream sink, SSLEngine engine, Duration timeout) {
        return opening(source, sink, engine, timeout).start(TlsStream::new, false);
    }

    /** Blocks until the handshake has ended, with the exceptions of {@link #inputStream(Duration)}. */
    public static TlsStream handshakeBlocking(DuplexStream transport, SSLEngine engine, Duration timeout)
            throws IOException {
        return Blocking.open(opening(transport, transport, engine, timeout), TlsStream::new);
    }

    /** Returns the version, the cipher suite and the certificates. */
    public SSLSession session() {
        return ((TlsChannel) channel).session();
    }

    /** Returns the protocol that ALPN chose, if both sides took part. */
    public Optional<String> applicationProtocol() {
        return Optional.of(((TlsChannel) channel).applicationProtocol()).filter(name -> !name.isEmpty());
    }

    /** Returns the host that the client named through SNI. */
    public Optional<String> serverName() {
        if (!(session() instanceof ExtendedSSLSession session)) {
            return Optional.empty();
        }
        return session.getRequestedServerNames().stream()
                .filter(SNIHostName.class::isInstance)
                .map(name -> ((SNIHostName) name).getAsciiName())
                .findFirst();
    }

    private static TlsHandshake opening(ReadStream source, WriteStream sink, SSLEngine engine, Duration timeout) {
        return new TlsHandshake(new Transport(source, sink, channelOf(source), channelOf(sink)), engine, timeout);
    }
}
