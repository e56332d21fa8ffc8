package io.sluice.streams;

import io.sluice.internal.Arguments;
import java.time.Duration;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/** Opens a {@link TlsStream}. Unless it succeeds, it closes the transport. */
final class TlsHandshake extends Attempt<TlsStream> {
    /** The JDK's name for the rules by which a certificate matches a host. */
    static final String CHECK_HOST = "HTTPS";

    private final ReadStream source;
    private final WriteStream sink;
    private final SSLEngine engine;
    private @Nullable TlsStream stream;

    @SuppressWarnings("ReferenceEquality") // A loop has no other equality.
    TlsHandshake(ReadStream source, WriteStream sink, SSLEngine engine, Duration timeout) {
        super(Arguments.present(source, "the transport").loop(), timeout);
        this.source = source;
        this.sink = Arguments.present(sink, "sink");
        this.engine = Arguments.present(engine, "engine");
        if (sink.loop() != source.loop()) {
            throw Arguments.invalid("the source and the sink are on different loops");
        }
        checkHostByDefault(engine);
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

    @Override
    void begin() throws SSLException {
        engine.beginHandshake();
        stream = new TlsStream(source, sink, engine, this);
        stream.begin();
    }

    @Override
    void abandon() {
        if (stream != null && stream.isLive()) {
            stream.close();
        } else {
            var unused = source.closeAsync();
            unused = sink.closeAsync();
        }
    }

    @Override
    String overdue() {
        return "the TLS handshake did not finish in time";
    }
}
