package io.sluice.contract.support;

import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;

import io.sluice.itests.support.Authority;
import io.sluice.streams.DuplexStream;
import io.sluice.streams.TlsSettings;
import io.sluice.streams.TlsStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLEngine;

/** One authority for all tests, and connections that it vouches for. The client is the near end. */
public final class Tls {
    public static final String HOST = "gateway.test";
    public static final Authority AUTHORITY;
    public static final Authority.Identity IDENTITY;
    public static final TlsSettings CLIENT;
    public static final TlsSettings SERVER;

    static {
        try {
            AUTHORITY = new Authority();
            IDENTITY = AUTHORITY.issue(HOST);
            CLIENT = TlsSettings.of(AUTHORITY.context());
            SERVER = TlsSettings.of(AUTHORITY.context(IDENTITY));
        } catch (IOException | GeneralSecurityException e) {
            throw new AssertionError(e);
        }
    }

    private Tls() {}

    public static Loops.Pair<CompletableFuture<TlsStream>> begin(
            Loops.Pair<? extends DuplexStream> transport, SSLEngine client, SSLEngine server) {
        return new Loops.Pair<>(
                TlsStream.handshake(transport.near(), client, BOUND),
                TlsStream.handshake(transport.far(), server, BOUND));
    }

    public static Loops.Pair<TlsStream> over(
            Loops.Pair<? extends DuplexStream> transport, SSLEngine client, SSLEngine server) {
        Loops.Pair<CompletableFuture<TlsStream>> begun = begin(transport, client, server);
        return new Loops.Pair<>(join(begun.near()), join(begun.far()));
    }

    /** Connects with a session that is resumed after the first time, which is much cheaper. */
    public static Loops.Pair<TlsStream> over(Loops.Pair<? extends DuplexStream> transport, String version) {
        return over(transport, CLIENT.withVersions(version).client(HOST, version.hashCode() & 0xffff), SERVER.server());
    }
}
