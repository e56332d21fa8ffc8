package io.sluice.contract.streams;

import static io.sluice.contract.streams.Call.End.CANCELLED;
import static io.sluice.contract.support.Endings.assertRefused;
import static io.sluice.contract.support.Endings.bytes;
import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;
import static io.sluice.contract.support.Patience.until;
import static io.sluice.streams.IoObject.FOREVER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.sluice.api.ErrorCode;
import io.sluice.contract.support.Loops;
import io.sluice.contract.support.Loops.Pair;
import io.sluice.contract.support.Patience;
import io.sluice.contract.support.SwappableEngine;
import io.sluice.contract.support.Tls;
import io.sluice.streams.DuplexStream;
import io.sluice.streams.IoObject;
import io.sluice.streams.PositionalFile;
import io.sluice.streams.TcpStream;
import io.sluice.streams.TlsStream;
import io.sluice.streams.UdpSocket;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Blocking views and calls behave as the JDK's do. */
class BlockingViewTest extends OnWires {
    @TempDir
    Path folder;

    @ParameterizedTest
    @MethodSource(Cases.OF + "types")
    void threadsShareAnInputStreamAndEachByteGoesToOne(StreamType type) throws IOException {
        Wire wire = silent(type);
        InputStream shared = wire.source.inputStream(BOUND);
        String letters = "abcdefghijklmnopqrstuvwxyz012345";
        List<Future<String>> readers = Stream.generate(() -> Patience.start(() -> {
                    StringBuilder got = new StringBuilder();
                    while (got.length() < letters.length() / 4) {
                        got.append((char) shared.read());
                    }
                    return got.toString();
                }))
                .limit(4)
                .toList();

        wire.feed(letters);

        assertThat(readers.stream()
                        .map(Patience::join)
                        .collect(Collectors.joining())
                        .toCharArray())
                .containsExactlyInAnyOrder(letters.toCharArray());
    }

    @ParameterizedTest
    @MethodSource(Cases.OF + "typesWithPeer")
    void noBulkMethodLosesBytesToATimeoutOrAnInterrupt(StreamType type) throws IOException {
        Wire wire = silent(type);
        InputStream brief = wire.source.inputStream(SOON);
        wire.feed("12345");
        awaitAvailable(brief, 5);

        assertThatThrownBy(() -> brief.readNBytes(10)).isInstanceOf(SocketTimeoutException.class);
        assertThatThrownBy(() -> brief.readNBytes(new byte[10], 0, 10)).isInstanceOf(SocketTimeoutException.class);
        assertThatThrownBy(brief::readAllBytes).isInstanceOf(SocketTimeoutException.class);
        Call interrupted = Form.VIEW.readFully(wire.source, 10, FOREVER);
        Loops.settle(wire.loop());
        interrupted.abandon();
        interrupted.assertEnds(CANCELLED);

        assertThat(brief.available()).isEqualTo(5);
        assertThat(Form.CALLBACK.readFully(wire.source, 2, BOUND).text()).isEqualTo("12");
        ByteArrayOutputStream copied = new ByteArrayOutputStream();
        assertThatThrownBy(() -> brief.transferTo(copied)).isInstanceOf(SocketTimeoutException.class);
        wire.feed("6");
        copied.write(wire.source.inputStream(BOUND).readNBytes(4 - copied.size()));
        assertThat(copied.toString(UTF_8)).isEqualTo("3456");
    }

    @ParameterizedTest
    @MethodSource(Cases.OF + "types")
    void anExceptionHasTheCallersStack(StreamType type) throws IOException {
        Wire wire = silent(type);
        InputStream input = wire.source.inputStream(SOON);
        assertThrownHere(SocketTimeoutException.class, input::read);
        assertThrownHere(InterruptedIOException.class, () -> interrupted(wire.source.inputStream()::read));
        input.close();
        assertThrownHere(ClosedChannelException.class, input::read);

        if (type.hasPeer()) {
            Wire broken = wire(type);
            broken.dropPeer();
            assertThrownHere(
                    IOException.class, () -> broken.sink.outputStream(BOUND).write(broken.overflow()));
        }
    }

    @ParameterizedTest
    @MethodSource("io.sluice.contract.streams.Server#types")
    void acceptAndConnectHaveBlockingForms(StreamType type) throws IOException {
        Server server = Server.open(type, loops.loop(), folder);
        assertThrownHere(SocketTimeoutException.class, () -> server.acceptBlocking(SOON));
        assertThrownHere(InterruptedIOException.class, () -> interrupted(() -> server.acceptBlocking(FOREVER)));
        Call blocked = server.accept(Form.VIEW, FOREVER, IoObject::close);
        blocked.abandon();
        blocked.assertEnds(CANCELLED);
        Form.FUTURE_ON_LOOP.run(loops.loop(), () -> {
            assertRefused(ErrorCode.INVALID, () -> server.acceptBlocking(SOON));
            assertRefused(ErrorCode.INVALID, () -> server.connectBlocking(SOON));
        });

        try (DuplexStream client = server.connectBlocking(BOUND);
                DuplexStream served = server.acceptBlocking(BOUND)) {
            client.outputStream().write('x');
            assertThat(served.inputStream(BOUND).read()).isEqualTo('x');
        }
        join(server.listener.closeAsync());
        assertThrownHere(ClosedChannelException.class, () -> server.acceptBlocking(BOUND));
        assertThrownHere(IOException.class, () -> server.connectBlocking(BOUND));
    }

    /** No connect can end while its loop has no backend. */
    @Test
    void aBlockingConnectThatIsGivenUpLeavesNothingOpen() throws IOException {
        SwappableEngine engine = new SwappableEngine(loops);
        Server server = Server.open(StreamType.TCP, engine.loop(), folder);
        engine.suspend();

        assertThrownHere(SocketTimeoutException.class, () -> server.connectBlocking(SOON));
        Call blocked = Form.VIEW.value(engine.loop(), null, null, () -> server.connectBlocking(FOREVER), none -> {});
        blocked.abandon();

        blocked.assertEnds(CANCELLED);
        engine.resume();
        until(() -> engine.loop().reactor().counters().registrations() == 1, () -> "a socket is still registered");
    }

    @Test
    @Tag("tls")
    void aHandshakeHasABlockingForm() throws IOException {
        Pair<TcpStream> tcp = loops.tcp();
        Future<TlsStream> server =
                Patience.start(() -> TlsStream.handshakeBlocking(tcp.far(), Tls.SERVER.server(), BOUND));
        TlsStream client = TlsStream.handshakeBlocking(tcp.near(), Tls.CLIENT.client(Tls.HOST, 443), BOUND);
        client.outputStream().write('x');
        assertThat(join(server).inputStream(BOUND).read()).isEqualTo('x');

        TcpStream late = loops.tcp().far();
        assertThrownHere(
                SocketTimeoutException.class, () -> TlsStream.handshakeBlocking(late, Tls.SERVER.server(), SOON));
        TcpStream unwanted = loops.tcp().far();
        Call blocked = Form.VIEW.value(
                loops.loop(),
                null,
                null,
                () -> TlsStream.handshakeBlocking(unwanted, Tls.SERVER.server(), FOREVER),
                none -> {});
        blocked.abandon();
        blocked.assertEnds(CANCELLED);
        until(() -> !late.isOpen() && !unwanted.isOpen(), () -> "a transport is still open");
    }

    @Test
    void theViewsOfDatagramsAndPositionalFilesHaveTheCallersStackToo() throws IOException {
        UdpSocket socket = UdpSocket.open(loops.loop(), Loops.anyPort());
        PositionalFile readOnly = PositionalFile.open(loops.loop(), Files.createFile(folder.resolve("file")));

        assertThrownHere(
                SocketTimeoutException.class, () -> socket.blocking(SOON).receive(ByteBuffer.allocate(1)));
        assertThrownHere(IOException.class, () -> readOnly.channel().write(bytes("x")));
    }

    /** Calls with the interrupt set, which must still be set afterwards. */
    private static void interrupted(ThrowingCallable call) throws Throwable {
        Thread.currentThread().interrupt();
        try {
            call.call();
        } finally {
            assertThat(Thread.interrupted()).as("the interrupt").isTrue();
        }
    }

    private static void assertThrownHere(Class<? extends IOException> type, ThrowingCallable call) {
        Throwable thrown = catchThrowable(call);
        assertThat(thrown).isInstanceOf(type);
        assertThat(List.of(thrown.getStackTrace()))
                .map(StackTraceElement::getMethodName)
                .contains("assertThrownHere");
    }
}
