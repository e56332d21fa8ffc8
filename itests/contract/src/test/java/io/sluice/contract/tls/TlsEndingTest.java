package io.sluice.contract.tls;

import static io.sluice.contract.support.Endings.bytes;
import static io.sluice.contract.support.Endings.failureOf;
import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.BufferPool;
import io.sluice.api.ErrorCode;
import io.sluice.api.IoBuffer;
import io.sluice.contract.support.Allocations;
import io.sluice.contract.support.BackendUnderTest;
import io.sluice.contract.support.Endings;
import io.sluice.contract.support.GatedPool;
import io.sluice.contract.support.Loops;
import io.sluice.contract.support.Loops.Pair;
import io.sluice.contract.support.Patience;
import io.sluice.contract.support.Tls;
import io.sluice.loop.EventLoop;
import io.sluice.loop.memory.BufferAllocator;
import io.sluice.streams.Pipe;
import io.sluice.streams.TcpListener;
import io.sluice.streams.TcpStream;
import io.sluice.streams.TlsStream;
import io.sluice.streams.TlsTruncatedException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What happens to a TLS connection after its handshake, and above all how it ends. */
@Tag("tls")
class TlsEndingTest {
    private static final String LATEST = "TLSv1.3";

    @RegisterExtension
    final Loops loops = new Loops();

    @ParameterizedTest
    @ValueSource(strings = {"TLSv1.2", LATEST})
    void aCloseIsOrderlyAndACutIsNot(String version) throws IOException {
        Pair<TlsStream> closed = Tls.over(loops.tcp(), version);
        Pair<TcpStream> tcp = loops.tcp();
        Pair<TlsStream> cut = Tls.over(tcp, version);
        join(closed.far().writeAll(bytes("all")));
        join(cut.far().writeAll(bytes("some")));

        CompletableFuture<Void> closing = closed.far().closeAsync();
        join(tcp.far().shutdownOutput());

        assertThat(closed.near().inputStream().readAllBytes()).asString().isEqualTo("all");
        assertThat(Endings.read(cut.near(), 4)).isEqualTo("some");
        for (int again = 0; again < 2; again++) {
            assertThatThrownBy(cut.near().inputStream()::read).isInstanceOf(TlsTruncatedException.class);
        }
        closed.near().close();
        join(closing);
    }

    @Test
    void aCloseAfterACancelledWriteDoesNotPassForTheEnd() throws IOException {
        Pair<TlsStream> tls = Tls.over(loops.tcp(), LATEST);
        var unused = tls.far().writeAll(ByteBuffer.allocate(32 << 20));
        Loops.settle(loops.loop());

        tls.far().cancel();
        join(tls.far().closeAsync());

        assertThatThrownBy(tls.near().inputStream()::readAllBytes).isInstanceOf(IOException.class);
    }

    /** The server's session ticket is unread, and a socket that is closed in that state drops what it has not sent. */
    @Test
    void aClientThatWritesAndClosesLosesNothing() throws IOException {
        Pair<TcpStream> tcp = loops.tcp();
        tcp.far().setOption(StandardSocketOptions.SO_RCVBUF, 128 << 10);
        Pair<TlsStream> tls = Tls.over(tcp, LATEST);
        byte[] sent = Endings.noise(1, 2 << 20);
        var unused = tls.near().writeAll(ByteBuffer.wrap(sent)).thenRun(tls.near()::close);
        Loops.settle(loops.loop());

        assertThat(ByteBuffer.wrap(tls.far().inputStream().readAllBytes())).isEqualTo(ByteBuffer.wrap(sent));
    }

    @Test
    @Tag("linux") // The answer must fit the sender's buffer and not the receiver's.
    void aRecordThatArrivesAfterACloseDiscardsNothingUnsent() throws IOException {
        Pair<TcpStream> tcp = loops.tcp();
        tcp.far().setOption(StandardSocketOptions.SO_SNDBUF, 200_000);
        Pair<TlsStream> tls = Tls.over(tcp, LATEST);
        byte[] answer = Endings.noise(3, 250_000);
        join(tls.far().writeAll(ByteBuffer.wrap(answer)));
        tls.far().close();

        join(tls.near().shutdownOutput());
        Loops.settle(loops.loop());

        assertThat(ByteBuffer.wrap(tls.near().inputStream().readAllBytes())).isEqualTo(ByteBuffer.wrap(answer));
    }

    @Test
    @Tag("linux") // As above.
    void dataThatArrivesAfterACloseDiscardsNothingUnsent() throws IOException {
        Pair<TcpStream> tcp = loops.tcp();
        tcp.far().setOption(StandardSocketOptions.SO_SNDBUF, 200_000);
        Pair<TlsStream> tls = Tls.over(tcp, LATEST);
        byte[] answer = Endings.noise(4, 250_000);
        join(tls.far().writeAll(ByteBuffer.wrap(answer)));
        CompletableFuture<Void> closing = tls.far().closeAsync();

        for (int i = 0; i < 3; i++) {
            join(tls.near().writeAll(bytes("heartbeat")));
            Loops.settle(loops.loop());
        }

        assertThat(ByteBuffer.wrap(tls.near().inputStream().readAllBytes())).isEqualTo(ByteBuffer.wrap(answer));
        tls.near().close();
        join(closing);
    }

    @Test
    void aPeerThatStopsInsideARecordCostsLittleMemory() throws IOException {
        EventLoop loop = loops.driven(256).start();
        List<TcpStream> peers = new ArrayList<>();
        for (int i = 0; i < 32; i++) {
            Pair<TcpStream> tcp = Loops.tcp(loops.loop(), loop);
            var unused = TlsStream.handshake(tcp.far(), Tls.SERVER.server(), BOUND);
            peers.add(tcp.near());
        }
        Loops.settle(loop);
        long before = Allocations.soFar(loop);

        peers.forEach(peer -> join(peer.writeAll(ByteBuffer.wrap(new byte[] {22}))));

        Patience.until(() -> loop.reactor().counters().bytesRead() == peers.size(), () -> "the bytes were not read");
        Loops.settle(loop);
        assertThat(Allocations.soFar(loop) - before).isLessThan(peers.size() * (32L << 10));
    }

    @Test
    void onlyTheLatestVersionAnswersAfterAHalfClose() throws IOException {
        Pair<TlsStream> latest = Tls.over(loops.tcp(), LATEST);
        Pair<TlsStream> older = Tls.over(loops.tcp(), "TLSv1.2");
        join(latest.near().shutdownOutput());
        join(older.near().shutdownOutput());
        assertThat(latest.far().inputStream().read()).isEqualTo(-1);
        assertThat(older.far().inputStream().read()).isEqualTo(-1);

        join(latest.far().writeAll(bytes("answer")));

        assertThat(Endings.read(latest.near(), 6)).isEqualTo("answer");
        assertThat(failureOf(latest.near().writeAll(bytes("more")))).hasMessageContaining("shut down");
        assertThat(failureOf(older.far().writeAll(bytes("answer")))).hasMessageContaining("before TLS 1.3");
    }

    @Test
    void aForgedRecordEndsBothDirections() throws IOException {
        Pair<TcpStream> tcp = loops.tcp();
        Pair<TlsStream> tls = Tls.over(tcp, LATEST);
        join(tls.near().writeAll(bytes("true")));
        join(tcp.near().writeAll(ByteBuffer.allocate(5 + 32).put(0, new byte[] {23, 3, 3, 0, 32})));

        assertThat(Endings.read(tls.far(), 4)).isEqualTo("true");
        assertThat(failureOf(tls.far().readSome(ByteBuffer.allocate(1)))).isInstanceOf(SSLException.class);
        assertThat(failureOf(tls.far().writeAll(bytes("x")))).isInstanceOf(SSLException.class);
        assertThat(failureOf(tls.near().readSome(ByteBuffer.allocate(1)))).hasMessageContaining("bad_record_mac");
    }

    @Test
    void aLoopThatStopsEndsCallsHandshakesAndLingeringCloses() throws IOException {
        EventLoop loop = loops.driven(16).start();
        Pair<TlsStream> open = Tls.over(Loops.tcp(loop, loops.loop()), LATEST);
        TlsStream lingering = Tls.over(Loops.tcp(loop, loops.loop()), LATEST).near();
        join(lingering.writeAll(bytes("unanswered")));
        CompletableFuture<Void> closing = lingering.closeAsync();
        CompletableFuture<?> read = open.near().readSome(ByteBuffer.allocate(1), BOUND);
        CompletableFuture<?> handshake =
                TlsStream.handshake(Loops.tcp(loop, loops.loop()).near(), Tls.SERVER.server(), BOUND);
        Loops.settle(loop);

        loop.stop();

        assertThat(closing).isCompleted();
        Endings.assertEndsWith(ErrorCode.CANCELLED, read);
        Endings.assertEndsWith(ErrorCode.CANCELLED, handshake);
        assertThat(open.far().inputStream().read()).isEqualTo(-1);
    }

    @Test
    void tlsRunsOverTls() throws IOException {
        Pair<TlsStream> inner = Tls.over(Tls.over(loops.tcp(), LATEST), LATEST);
        byte[] sent = Endings.noise(2, 100_000);
        var unused = inner.near().writeAll(ByteBuffer.wrap(sent)).thenRun(inner.near()::close);

        assertThat(inner.far().inputStream().readAllBytes()).isEqualTo(sent);
    }

    /** A second handshake is a renegotiation in TLS 1.2 and a key update in 1.3, which has no limit. */
    @ParameterizedTest
    @ValueSource(strings = {"TLSv1.2", LATEST})
    void aJdkSocketIsEchoedAcrossNewKeys(String version) throws Exception {
        TcpListener listener = TcpListener.open(loops.loop(), Loops.anyPort());
        CompletableFuture<Long> echoed = echoOne(listener);
        int rounds = version.equals(LATEST) ? 12 : 3;

        Future<Long> client = Patience.start(() -> {
            try (SSLSocket socket = jdkClient(listener, version)) {
                shakeAndEcho(socket, rounds);
                socket.shutdownOutput();
                return join(echoed);
            }
        });

        assertThat(join(client)).isEqualTo(rounds * 20_000L);
    }

    @Test
    void aPeerThatKeepsRenegotiatingIsCutOff() throws Exception {
        TcpListener listener = TcpListener.open(loops.loop(), Loops.anyPort());
        CompletableFuture<Long> echoed = echoOne(listener);

        join(Patience.start(() -> {
            try (SSLSocket socket = jdkClient(listener, "TLSv1.2")) {
                return assertThatThrownBy(() -> shakeAndEcho(socket, 30));
            }
        }));

        assertThat(failureOf(echoed)).hasMessageContaining("renegotiates more than 10");
    }

    /** Under pressure a write ends as soon as it is encrypted, so its record can still be waiting at the close. */
    @Test
    void aCloseDuringARenegotiationDeliversTheLastRecord() throws IOException {
        GatedPool pool = new GatedPool(loops);
        EventLoop loop = pool.loop(BackendUnderTest.provider());
        Pipe up = Pipe.open(loop, loops.loop());
        Pipe down = Pipe.open(loops.loop(), loop);
        SSLEngine engine = Tls.CLIENT.withVersions("TLSv1.2").client(Tls.HOST, 1);
        CompletableFuture<TlsStream> opening =
                TlsStream.handshake(up.source(), down.sink(), Tls.SERVER.server(), BOUND);
        TlsStream client = join(TlsStream.handshake(down.source(), up.sink(), engine, BOUND));
        TlsStream server = join(opening);
        int stuffing = 1 << 20;
        var unusedStuffing = down.sink().writeAll(ByteBuffer.allocate(stuffing));
        loop.memory().setLimitBytes(1 << 20);
        BufferPool large = BufferAllocator.of(loop).writes;
        List<IoBuffer> held = Stream.generate(large::take).limit(8).toList();
        join(server.writeAll(bytes("last")));
        pool.shut();
        engine.beginHandshake();
        var unusedCalls = List.of(server.readSome(ByteBuffer.allocate(1)), client.writeAll(bytes("x")));
        pool.awaitWorker();

        CompletableFuture<Void> closed = server.closeAsync();
        Loops.settle(loop);
        pool.open();
        held.forEach(IoBuffer::release);

        assertThat(down.source().inputStream(BOUND).readAllBytes().length).isGreaterThan(stuffing);
        join(closed);
    }

    private static CompletableFuture<Long> echoOne(TcpListener listener) {
        return listener.accept()
                .thenCompose(tcp -> TlsStream.handshake(tcp, Tls.SERVER.server(), BOUND))
                .thenCompose(tls -> tls.transferTo(tls).whenComplete((count, failure) -> tls.close()));
    }

    private static SSLSocket jdkClient(TcpListener listener, String version) throws Exception {
        InetSocketAddress address = listener.localAddress();
        SSLSocket socket = (SSLSocket)
                Tls.AUTHORITY.context().getSocketFactory().createSocket(address.getAddress(), address.getPort());
        socket.setTcpNoDelay(true);
        socket.setEnabledProtocols(new String[] {version});
        return socket;
    }

    private static void shakeAndEcho(SSLSocket socket, int rounds) throws IOException {
        for (int round = 0; round < rounds; round++) {
            byte[] sent = Endings.noise(round, 20_000);
            socket.startHandshake();
            socket.getOutputStream().write(sent);
            assertThat(socket.getInputStream().readNBytes(sent.length)).isEqualTo(sent);
        }
    }
}
