package io.sluice.contract.tls;

import static io.sluice.contract.support.Endings.assertEndsWith;
import static io.sluice.contract.support.Endings.assertRefused;
import static io.sluice.contract.support.Endings.bytes;
import static io.sluice.contract.support.Endings.failureOf;
import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;
import static io.sluice.contract.support.Patience.until;
import static io.sluice.contract.support.Tls.AUTHORITY;
import static io.sluice.contract.support.Tls.CLIENT;
import static io.sluice.contract.support.Tls.HOST;
import static io.sluice.contract.support.Tls.SERVER;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.ErrorCode;
import io.sluice.contract.support.Loops;
import io.sluice.contract.support.Loops.Pair;
import io.sluice.contract.support.Tls;
import io.sluice.itests.support.Authority;
import io.sluice.streams.TcpStream;
import io.sluice.streams.TlsSettings;
import io.sluice.streams.TlsStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.cert.CertificateExpiredException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whom a handshake accepts, what it agrees on, and what it leaves behind when it fails. */
@Tag("tls")
class TlsHandshakeTest {
    @RegisterExtension
    final Loops loops = new Loops();

    @ParameterizedTest
    @ValueSource(strings = {"TLSv1.2", "TLSv1.3"})
    void sniPicksTheCertificateAndAlpnTheProtocol(String version) throws Exception {
        TlsSettings server = TlsSettings.of(AUTHORITY.context(Tls.IDENTITY, AUTHORITY.issue("dotless")))
                .withApplicationProtocols("mqtt", "h2");
        TlsSettings client = CLIENT.withVersions(version).withApplicationProtocols("h2", "mqtt");

        Pair<TlsStream> tls = Tls.over(loops.tcp(), client.client("dotless.", 1), server.server());

        assertThat(tls.near().session().getProtocol()).isEqualTo(version);
        assertThat(tls.near().session().getPeerPrincipal()).hasToString("CN=dotless");
        assertThat(tls.far().serverName()).contains("dotless");
        assertThat(tls.near().applicationProtocol())
                .contains("mqtt")
                .isEqualTo(tls.far().applicationProtocol());
    }

    @Test
    void anAddressIsCheckedButNotNamed() throws Exception {
        TlsSettings server = TlsSettings.of(AUTHORITY.context(AUTHORITY.issue("127.0.0.1")));

        Pair<TlsStream> tls = Tls.over(loops.tcp(), CLIENT.client("127.0.0.1", 2), server.server());

        assertThat(tls.far().serverName()).isEmpty();
        assertThat(tls.far().applicationProtocol()).isEmpty();
        assertThat(refusal(CLIENT.client("127.0.0.2", 2), server.server())).hasMessageContaining("127.0.0.2");
    }

    @Test
    void anExpiredOrUntrustedCertificateIsRefused() throws Exception {
        TlsSettings expired = TlsSettings.of(AUTHORITY.context(AUTHORITY.issueExpired(HOST)));
        TlsSettings stranger = TlsSettings.of(AUTHORITY.context(new Authority().issue(HOST)));

        assertThat(refusal(CLIENT.client(HOST, 3), expired.server()))
                .hasRootCauseInstanceOf(CertificateExpiredException.class);
        assertThat(refusal(CLIENT.client(HOST, 3), stranger.server())).hasMessageContaining("PKIX");
    }

    @Test
    void anEngineMadeByHandChecksTheHostToo() throws Exception {
        SSLEngine wrong = AUTHORITY.context().createSSLEngine("other.test", 4);
        wrong.setUseClientMode(true);
        SSLEngine hostless = AUTHORITY.context().createSSLEngine();
        hostless.setUseClientMode(true);
        TcpStream unused = loops.tcp().near();

        assertThat(refusal(wrong, SERVER.server())).hasMessageContaining("other.test");
        assertRefused(ErrorCode.INVALID, () -> join(TlsStream.handshake(unused, hostless, BOUND)));
    }

    @Test
    void theHostCheckCanBeTurnedOffInSoManyWords() throws IOException {
        TlsSettings anyHost = CLIENT.with(parameters -> parameters.setEndpointIdentificationAlgorithm(""));

        assertThat(Tls.over(loops.tcp(), anyHost.client("other.test", 5), SERVER.server())
                        .near()
                        .session()
                        .getPeerPrincipal())
                .hasToString("CN=" + HOST);
    }

    @Test
    void aServerCanDemandACertificate() throws Exception {
        TlsSettings strict = SERVER.withClientCertificateRequired();
        TlsSettings known = TlsSettings.of(AUTHORITY.context(AUTHORITY.issue("meter.test")));

        assertThat(Tls.over(loops.tcp(), known.client(HOST, 6), strict.server())
                        .far()
                        .session()
                        .getPeerPrincipal())
                .hasToString("CN=meter.test");

        // In TLS 1.3 the client has finished before the server judges it.
        Pair<CompletableFuture<TlsStream>> anonymous = Tls.begin(loops.tcp(), CLIENT.client(HOST, 6), strict.server());
        assertThat(failureOf(anonymous.far())).isInstanceOf(SSLHandshakeException.class);
        assertThat(failureOf(join(anonymous.near()).readSome(ByteBuffer.allocate(1))))
                .isInstanceOf(IOException.class);
    }

    @Test
    void bothSidesLearnThatTheyShareNoVersionOrProtocol() throws IOException {
        assertThat(refusal(
                        CLIENT.withVersions("TLSv1.2").client(HOST, 7),
                        SERVER.withVersions("TLSv1.3").server()))
                .hasMessageContaining("protocol_version");
        assertThat(refusal(
                        CLIENT.withApplicationProtocols("a").client(HOST, 7),
                        SERVER.withApplicationProtocols("b").server()))
                .hasMessageContaining("no_application_protocol");
    }

    @Test
    void aBadSettingOrHostIsNamed() {
        assertRefused(ErrorCode.INVALID, () -> CLIENT.withVersions("TLSv9").server());
        assertRefused(ErrorCode.INVALID, () -> CLIENT.client("two words", 0));
        assertRefused(ErrorCode.INVALID, () -> CLIENT.client("", 0));
    }

    @Test
    void aPeerThatSpeaksNoTlsOrLeavesFailsTheHandshake() throws IOException {
        Pair<TcpStream> talker = loops.tcp();
        join(talker.near().writeAll(bytes("GET / HTTP/1.1\r\n\r\n")));
        Pair<TcpStream> leaver = loops.tcp();
        leaver.near().close();

        assertThat(failureOf(TlsStream.handshake(talker.far(), SERVER.server(), BOUND)))
                .isInstanceOf(SSLException.class);
        assertThat(failureOf(TlsStream.handshake(leaver.far(), SERVER.server(), BOUND)))
                .isInstanceOf(SSLHandshakeException.class);
        awaitClosed(talker.far());
        awaitClosed(leaver.far());
    }

    @Test
    void aTimeoutOrACancelClosesTheTransport() throws IOException {
        Pair<TcpStream> silent = loops.tcp();
        Pair<TcpStream> unwanted = loops.tcp();

        assertEndsWith(ErrorCode.TIMEOUT, TlsStream.handshake(silent.far(), SERVER.server(), Duration.ofMillis(5)));
        assertThat(TlsStream.handshake(unwanted.far(), SERVER.server(), BOUND).cancel(false))
                .isTrue();

        assertThat(silent.near().inputStream(BOUND).read()).isEqualTo(-1);
        assertThat(unwanted.near().inputStream(BOUND).read()).isEqualTo(-1);
    }

    /** Returns the client's failure, once the server has failed too and both transports are closed. */
    private Throwable refusal(SSLEngine client, SSLEngine server) throws IOException {
        Pair<TcpStream> tcp = loops.tcp();
        Pair<CompletableFuture<TlsStream>> begun = Tls.begin(tcp, client, server);
        assertThat(failureOf(begun.near())).isInstanceOf(SSLHandshakeException.class);
        assertThat(failureOf(begun.far())).isInstanceOf(IOException.class);
        awaitClosed(tcp.near());
        awaitClosed(tcp.far());
        return failureOf(begun.near());
    }

    private static void awaitClosed(TcpStream transport) {
        until(() -> !transport.isOpen(), () -> "the transport is still open");
    }
}
