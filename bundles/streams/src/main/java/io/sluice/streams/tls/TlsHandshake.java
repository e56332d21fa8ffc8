package io.sluice.streams.tls;

import io.sluice.internal.Arguments;
import io.sluice.streams.queue.PendingOpen;
import java.time.Duration;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/** Opens a {@link TlsChannel}. Unless it succeeds, it closes the transport. */
public final class TlsHandshake extends PendingOpen<TlsChannel> {
    /** The JDK's name for the rules by which a certificate matches a host. */
    public static final String CHECK_HOST = "HTTPS";

    private final Transport streams;
    private final SSLEngine engine;
    private @Nullable TlsChannel channel;

    /** Creates an opening, or throws {@code reactor.invalid} for an engine that could not check its peer. */
    public TlsHandshake(Transport streams, SSLEngine engine, Duration timeout) {
        super(streams.source().loop(), timeout);
        this.streams = streams;
        this.engine = Arguments.present(engine, "engine");
        checkHostByDefault(engine);
    }

    @Override
    protected String kind() {
        return "the TLS handshake over " + streams.source();
    }

    @Override
    protected void begin() throws SSLException {
        engine.beginHandshake();
        channel = new TlsChannel(streams, engine, this);
        channel.begin();
    }

    @Override
    protected void abandon() {
        if (channel != null && (channel.isLive() || channel.isClosing())) {
            channel.close();
        } else {
            var unused = streams.source().closeAsync();
            unused = streams.sink().closeAsync();
        }
    }

    void established(TlsChannel opened) {
        succeed(opened);
    }

    void failed(Throwable failure) {
        fail(failure);
    }

    /** An engine as the JDK makes it accepts a trusted certificate for any host. */
    private static void checkHostByDefault(SSLEngine engine) {
        if (!engine.getUseClientMode()) {
            return;
        }
        SSLParameters parameters = engine.getSSLParameters();
        if (parameters.getEndpointIdentificationAlgorithm() != null) {
            return;
        }
        if (engine.getPeerHost() == null) {
            throw Arguments.invalid("the engine has no host to check the certificate against; use TlsSettings.client");
        }
        parameters.setEndpointIdentificationAlgorithm(CHECK_HOST);
        engine.setSSLParameters(parameters);
    }
}
