package io.sluice.contract.tls;

import static io.sluice.contract.support.Endings.bytes;
import static io.sluice.contract.support.Endings.failureOf;
import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;
import static io.sluice.contract.support.Tls.AUTHORITY;
import static io.sluice.contract.support.Tls.HOST;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.contract.support.Endings;
import io.sluice.contract.support.Loops;
import io.sluice.contract.support.Tls;
import io.sluice.itests.support.Authority;
import io.sluice.itests.support.ChildProcess;
import io.sluice.streams.TcpListener;
import io.sluice.streams.TcpStream;
import io.sluice.streams.TlsSettings;
import io.sluice.streams.TlsStream;
import io.sluice.streams.TlsTruncatedException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.cert.CertificateExpiredException;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** TLS against {@code openssl s_client} and {@code s_server}. They are no part of a JDK, so .ci/platforms/peers runs it. */
@ParameterizedClass
@CsvSource({"TLSv1.2, -tls1_2", "TLSv1.3, -tls1_3"})
class OpensslCheck {
    /** Spans several records, as text that no peer takes for a command. */
    private static final String LONG_LINE =
            "=" + HexFormat.of().formatHex(Endings.noise(1, 20_000)).replaceAll("[a-f]", "-");

    @RegisterExtension
    final Loops loops = new Loops();

    @TempDir
    Path folder;

    private final String version;
    private final String versionFlag;
    private ChildProcess peer;

    OpensslCheck(String version, String versionFlag) {
        this.version = version;
        this.versionFlag = versionFlag;
    }

    @Test
    void itsClientIsEchoedAndClosesInOrder() throws Exception {
        TlsStream tls = join(serve(Tls.IDENTITY, HOST));
        CompletableFuture<Long> echoed = tls.transferTo(tls);
        peer.type(LONG_LINE);
        peer.awaitLine(LONG_LINE);
        peer.endInput();

        assertThat(join(echoed)).isEqualTo(LONG_LINE.length() + 1);
        assertThat(tls.session().getProtocol()).isEqualTo(version);
        assertThat(tls.serverName()).contains(HOST);
        assertThat(tls.applicationProtocol()).contains("echo");
        tls.close();
        assertThat(peer.awaitExit()).isZero();
    }

    @Test
    void itsClientTakesOurCloseAsOrderly() throws Exception {
        join(serve(Tls.IDENTITY, HOST)).close();

        assertThat(peer.awaitExit()).isZero();
        assertThat(peer.output()).noneMatch(line -> line.contains("unexpected eof"));
    }

    @Test
    void itsClientRefusesOurExpiredCertificate() throws Exception {
        assertThat(failureOf(serve(AUTHORITY.issueExpired(HOST), HOST))).isInstanceOf(SSLHandshakeException.class);
        peer.awaitLine("certificate has expired");
    }

    @Test
    void itsClientRefusesOurCertificateForAnotherHost() throws Exception {
        assertThat(failureOf(serve(Tls.IDENTITY, "other.test"))).isInstanceOf(SSLHandshakeException.class);
        peer.awaitLine("hostname mismatch");
    }

    @Test
    void itsServerTalksBothWaysAndSeesAnOrderlyClose() throws Exception {
        TlsStream tls = join(connect(Tls.IDENTITY));
        join(tls.writeAll(bytes(LONG_LINE + "\n")));
        peer.awaitLine(LONG_LINE);
        peer.type("=answer");

        assertThat(Endings.read(tls, 8)).isEqualTo("=answer\n");
        assertThat(tls.session().getProtocol()).isEqualTo(version);
        assertThat(tls.applicationProtocol()).contains("echo");
        join(tls.closeAsync());
        peer.awaitLine("DONE");
    }

    @Test
    void itsServerThatIsKilledTruncatesTheStream() throws Exception {
        TlsStream tls = join(connect(Tls.IDENTITY));
        join(tls.writeAll(bytes("=heard\n")));
        peer.awaitLine("=heard");

        peer.close();

        assertThat(failureOf(tls.readSome(ByteBuffer.allocate(1)))).isInstanceOf(TlsTruncatedException.class);
    }

    @Test
    void itsServersExpiredCertificateIsRefused() throws Exception {
        assertThat(failureOf(connect(AUTHORITY.issueExpired(HOST))))
                .isInstanceOf(SSLHandshakeException.class)
                .hasRootCauseInstanceOf(CertificateExpiredException.class);
        peer.awaitLine("alert");
    }

    @Test
    void itsServersCertificateForAnotherHostIsRefused() throws Exception {
        assertThat(failureOf(connect(AUTHORITY.issue("other.test"))))
                .isInstanceOf(SSLHandshakeException.class)
                .hasMessageContaining(HOST);
        peer.awaitLine("alert");
    }

    private CompletableFuture<TlsStream> serve(Authority.Identity identity, String expectedHost) throws Exception {
        TcpListener listener =
                TcpListener.open(loops.loop(), new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        TlsSettings settings = TlsSettings.of(AUTHORITY.context(identity)).withApplicationProtocols("echo");
        start(
                "s_client",
                "-brief",
                "-connect",
                "127.0.0.1:" + listener.localAddress().getPort(),
                "-servername",
                HOST,
                "-CAfile",
                AUTHORITY.write(folder.resolve("root.pem")).toString(),
                "-verify_return_error",
                "-verify_hostname",
                expectedHost);
        return TlsStream.handshake(join(listener.accept()), settings.server(), BOUND);
    }

    private CompletableFuture<TlsStream> connect(Authority.Identity identity) throws Exception {
        start(
                "s_server",
                "-accept",
                "127.0.0.1:0",
                "-naccept",
                "1",
                "-cert",
                identity.write(folder.resolve("key.pem")).toString());
        String accepting = peer.awaitLine("ACCEPT");
        int port = Integer.parseInt(accepting.substring(accepting.lastIndexOf(':') + 1));
        TcpStream tcp =
                join(TcpStream.connect(loops.loop(), new InetSocketAddress(InetAddress.getLoopbackAddress(), port)));
        return TlsStream.handshake(
                tcp, Tls.CLIENT.withApplicationProtocols("echo").client(HOST, port), BOUND);
    }

    private void start(String... arguments) throws Exception {
        ProcessBuilder builder = new ProcessBuilder("openssl");
        builder.command().addAll(List.of(arguments));
        builder.command().addAll(List.of(versionFlag, "-alpn", "echo"));
        peer = loops.keep(new ChildProcess(builder));
    }
}
