package io.sluice.streams;

import io.sluice.internal.Arguments;
import io.sluice.streams.tls.TlsHandshake;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;

/** Makes the engines for {@link TlsStream#handshake}, one for each connection. It is immutable, so share it. */
public final class TlsSettings {
    /** An IP address, which SNI must not carry, or what the JDK takes for no host name. */
    private static final Pattern UNNAMEABLE = Pattern.compile("[\\d.]+|.*[:_].*");

    private final SSLContext context;
    private final Consumer<SSLParameters> changes;

    private TlsSettings(SSLContext context, Consumer<SSLParameters> changes) {
        this.context = context;
        this.changes = changes;
    }

    /** Uses the keys, the trust and the defaults of an initialized context. */
    public static TlsSettings of(SSLContext context) {
        return new TlsSettings(Arguments.present(context, "context"), parameters -> {});
    }

    /** Uses the JVM's default context, and so its trust store. */
    public static TlsSettings defaults() throws SSLException {
        try {
            return of(SSLContext.getDefault());
        } catch (NoSuchAlgorithmException e) {
            throw new SSLException("the JVM's default TLS context is unusable; check the javax.net.ssl properties", e);
        }
    }

    /** Allows only these versions, such as {@code TLSv1.3}. */
    public TlsSettings withVersions(String... versions) {
        String[] names = Arguments.copyOf(versions, "versions");
        return with(parameters -> parameters.setProtocols(names));
    }

    /** Offers or accepts these protocols through ALPN, the preferred one first. */
    public TlsSettings withApplicationProtocols(String... protocols) {
        String[] names = Arguments.copyOf(protocols, "protocols");
        return with(parameters -> parameters.setApplicationProtocols(names));
    }

    /** Has a server refuse clients that show no trusted certificate. */
    public TlsSettings withClientCertificateRequired() {
        return with(parameters -> parameters.setNeedClientAuth(true));
    }

    /** Makes any other change to each engine's parameters, after the earlier ones. */
    public TlsSettings with(Consumer<SSLParameters> change) {
        return new TlsSettings(context, changes.andThen(Arguments.present(change, "change")));
    }

    /**
     * Makes a client's engine, which names the host through SNI and accepts only a certificate for it.
     *
     * @param host a name or an IP address
     * @param port with the host, finds a session to resume; 0 if the transport has none
     * @throws io.sluice.api.ReactorException {@code reactor.invalid} if the host is no name or a setting is unknown
     */
    public SSLEngine client(String host, int port) {
        // Certificates and SNI have neither the dot of an absolute name nor the brackets of a URL's IPv6 address.
        String name = Arguments.present(host, "host").replaceAll("\\.$|^\\[|]$", "");
        return engine(context.createSSLEngine(name, port), true, parameters -> {
            parameters.setEndpointIdentificationAlgorithm(TlsHandshake.CHECK_HOST);
            if (!UNNAMEABLE.matcher(name).matches()) {
                parameters.setServerNames(List.of(serverName(name)));
            }
        });
    }

    /** Makes a server's engine. Throws {@code reactor.invalid} if a setting is unknown. */
    public SSLEngine server() {
        return engine(context.createSSLEngine(), false, parameters -> {});
    }

    private SSLEngine engine(SSLEngine engine, boolean client, Consumer<SSLParameters> role) {
        engine.setUseClientMode(client);
        try {
            SSLParameters parameters = engine.getSSLParameters();
            role.andThen(changes).accept(parameters);
            engine.setSSLParameters(parameters);
            return engine;
        } catch (IllegalArgumentException e) {
            throw Arguments.invalid("a TLS setting is refused: " + e.getMessage());
        }
    }

    private static SNIHostName serverName(String name) {
        try {
            return new SNIHostName(name);
        } catch (IllegalArgumentException e) {
            throw Arguments.invalid("'" + name + "' is not a host name: " + e.getMessage());
        }
    }
}
