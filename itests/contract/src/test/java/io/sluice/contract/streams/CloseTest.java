package io.sluice.contract.streams;

import static io.sluice.contract.streams.Call.End.CANCELLED;
import static io.sluice.contract.streams.Call.End.CLOSED;
import static io.sluice.contract.streams.Call.End.DONE;
import static io.sluice.contract.streams.Call.End.FAILED;
import static io.sluice.contract.streams.Call.End.TIMEOUT;
import static io.sluice.contract.support.Endings.bytes;
import static io.sluice.contract.support.Endings.failureOf;
import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;
import static io.sluice.streams.IoObject.FOREVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.ErrorCode;
import io.sluice.api.OwnedHandle;
import io.sluice.contract.streams.Call.End;
import io.sluice.contract.support.Endings;
import io.sluice.contract.support.Loops;
import io.sluice.streams.HandleHolder;
import io.sluice.streams.PositionalFile;
import io.sluice.streams.StreamFile;
import io.sluice.streams.TcpStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousCloseException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A close delivers the writes that were accepted, and says so if it cannot. {@link SlowPeerTest} has its time limits. */
class CloseTest extends OnWires {
    @ParameterizedTest
    @MethodSource(Cases.OF + "async")
    void acceptedWritesGoOutAfterACloseThatDidNotWait(StreamType type, Form form) throws IOException {
        Wire wire = wire(type);
        byte[] bytes = wire.overflow();
        List<Call> writes = List.of(form.write(wire.sink, bytes), form.write(wire.sink, "last"));

        if (type.hasPeer() || form.isOnLoop()) {
            form.run(wire.loop(), wire.sink::close);
        }
        CompletableFuture<Void> closed = wire.sink.closeAsync();

        form.write(wire.sink, "late").assertEnds(CLOSED);
        assertThat(wire.sink.isOpen()).isFalse();
        assertThat(closed).isNotDone();
        wire.assertCarriedToTheEnd(() -> join(closed), bytes, utf8("last"));
        writes.forEach(write -> write.assertEnds(DONE));
        assertEndedInOrder(writes);
        wire.source.close();
        join(closed);
    }

    @Test
    @Tag("linux") // It tells how much is unsent.
    void aCancelEndsACloseThatWaitsForThePeerAndLeavesTheBytesToTheSystem() throws IOException {
        try (ServerSocket server = new ServerSocket()) {
            server.setReceiveBufferSize(4096);
            server.bind(Loops.anyPort());
            TcpStream stream =
                    join(TcpStream.connect(loops.loop(), (InetSocketAddress) server.getLocalSocketAddress()));
            Socket peer = loops.keep(server.accept());
            join(stream.writeAll(ByteBuffer.allocate(20_000)));
            CompletableFuture<Void> closed = stream.closeAsync();

            stream.cancel();

            Endings.assertEndsWith(ErrorCode.CANCELLED, closed);
            assertThat(peer.getInputStream().readAllBytes()).hasSize(20_000);
        }
    }

    @ParameterizedTest
    @MethodSource(Cases.OF + "all")
    void everyReadEndsAtOnce(StreamType type, Form form) throws IOException {
        Wire wire = silent(type);
        List<Call> reads = List.of(form.readSome(wire.source, 1, FOREVER), form.readFully(wire.source, 2, FOREVER));

        form.run(wire.loop(), wire.source::close);

        reads.forEach(read -> read.assertEnds(form.endByClose()));
        assertEndedInOrder(reads);
        if (form == Form.VIEW) {
            assertThat(reads).map(Call::failure).hasOnlyElementsOfType(AsynchronousCloseException.class);
        }
        form.readSome(wire.source, 1, FOREVER).assertEnds(CLOSED);
    }

    @ParameterizedTest
    @MethodSource(Cases.OF + "duplex")
    void aReadDoesNotWaitForTheDelivery(StreamType type, Form form) throws IOException {
        Wire wire = wire(type);
        byte[] bytes = wire.overflow();
        Call write = Form.FUTURE.write(wire.sink, bytes);
        Call read = form.readSome(wire.sinkInput(), 1, FOREVER);

        form.run(wire.loop(), wire.sink::close);

        read.assertEnds(form.endByClose());
        wire.assertCarriedToTheEnd(write::end, bytes);
    }

    @ParameterizedTest
    @MethodSource(Cases.OF + "types")
    void threadsThatAreBlockedInAWriteEndAtOnce(StreamType type) throws IOException {
        Wire wire = wire(type);
        List<Call> writes = List.of(Form.VIEW.write(wire.sink, wire.overflow()), Form.VIEW.write(wire.sink, "behind"));

        var unused = wire.sink.closeAsync();

        assertThat(writes).map(Call::failure).hasOnlyElementsOfType(AsynchronousCloseException.class);
        Form.VIEW.write(wire.sink, "late").assertEnds(CLOSED);
    }

    /** Whichever is through first closes, and may fail the other. Two that waited for each other would both fail. */
    @ParameterizedTest
    @MethodSource(Cases.OF + "duplexAsync")
    void twoClosingPeersDoNotWaitForEachOther(StreamType type, Form form) throws IOException {
        Wire wire = wire(type);
        List<Call> writes =
                List.of(form.write(wire.sink, wire.overflow()), form.write(wire.sourceOutput(), wire.overflow()));

        List<CompletableFuture<Void>> closes =
                form.call(wire.loop(), () -> List.of(wire.sink.closeAsync(), wire.source.closeAsync()));

        assertThat(writes).map(Call::end).contains(DONE).isSubsetOf(DONE, FAILED);
        closes.forEach(close -> join(close.exceptionally(undelivered -> null)));
    }

    @ParameterizedTest
    @MethodSource(Cases.OF + "duplex")
    void unreadInputDestroysNothing(StreamType type, Form form) throws IOException {
        Wire wire = wire(type);
        byte[] bytes = wire.overflow();
        join(wire.sourceOutput().writeAll(bytes("never read")));
        Call write = form.write(wire.sink, bytes);
        InputStream input = wire.source.inputStream(BOUND);

        // The close comes when the write has ended, and its tail is still on the way.
        ByteArrayOutputStream received = new ByteArrayOutputStream();
        while (!write.isDone() && received.size() < bytes.length) {
            received.write(input.readNBytes(Math.min(20_000, bytes.length - received.size())));
        }
        write.assertEnds(DONE);
        form.run(wire.loop(), wire.sink::close);

        received.write(input.readNBytes(bytes.length - received.size()));
        Wire.assertSame(received.toByteArray(), bytes);
    }

    static Stream<Arguments> asyncWithPeer() {
        return Cases.cross(Cases.typesWithPeer(), Cases::asyncForms);
    }

    @ParameterizedTest
    @MethodSource("asyncWithPeer")
    void writesThatCannotGoOutFailAndSoDoesTheClose(StreamType type, Form form) throws IOException {
        Wire wire = wire(type);
        List<Call> writes = List.of(form.write(wire.sink, wire.overflow()), form.write(wire.sink, "behind"));
        CompletableFuture<Void> closed = form.call(wire.loop(), wire.sink::closeAsync);

        wire.dropPeer();

        writes.forEach(write -> write.assertEnds(FAILED));
        assertThat(failureOf(closed)).isInstanceOf(IOException.class);
        wire.sink.close();
    }

    @ParameterizedTest
    @MethodSource(Cases.OF + "typesWithPeer")
    void aCloseAfterAFailedWriteFails(StreamType type) throws IOException {
        Wire wire = wire(type);
        Call write = Form.FUTURE.write(wire.sink, wire.overflow());
        wire.dropPeer();
        write.assertEnds(FAILED);

        assertThat(failureOf(wire.sink.closeAsync())).isInstanceOf(IOException.class);
    }

    static Stream<Arguments> showingACut() {
        return Cases.cross(Cases.types().filter(StreamType::showsACut), Cases::forms);
    }

    @ParameterizedTest
    @MethodSource("showingACut")
    void aPeerGetsNoCleanEndAfterAWriteThatWasCutShort(StreamType type, Form form) throws IOException {
        Wire wire = wire(type);
        byte[] bytes = wire.overflow();
        form.write(wire.sink, bytes, SOON).assertEnds(TIMEOUT);

        CompletableFuture<Void> closed = form.call(wire.loop(), wire.sink::closeAsync);

        assertCut(wire, bytes);
        wire.source.close();
        join(closed);
    }

    @ParameterizedTest
    @MethodSource("showingACut")
    void aWholeWriteAfterACutOneRestoresTheCleanEnd(StreamType type, Form form) throws IOException {
        Wire wire = wire(type);
        byte[] bytes = wire.overflow();
        Call cut = form.write(wire.sink, bytes, SOON).assertEnds(TIMEOUT);
        Call last = Form.FUTURE.write(wire.sink, "last");

        form.run(wire.loop(), wire.sink::close);

        wire.assertCarriedToTheEnd(last::end, Wire.sentBy(cut, bytes), utf8("last"));
    }

    /** The ways to close without delivering. */
    enum Abort {
        CANCEL_AND_CLOSE,
        LINGER_ZERO,
        RELEASE,
        ASSIGN,
        CLOSE_THE_CHILD;

        boolean appliesTo(StreamType type) {
            return switch (this) {
                case CANCEL_AND_CLOSE -> true;
                case LINGER_ZERO -> type == StreamType.TCP;
                case RELEASE -> !type.isTls() && type != StreamType.CHILD && type != StreamType.PIPE;
                case ASSIGN -> RELEASE.appliesTo(type) && type != StreamType.SERIAL;
                case CLOSE_THE_CHILD -> type == StreamType.CHILD;
            };
        }
    }

    static Stream<Arguments> aborts() {
        return Stream.of(Abort.values())
                .flatMap(abort -> Cases.cross(Cases.types().filter(abort::appliesTo), Cases::forms)
                        .map(pair -> Arguments.of(abort, pair.get()[0], pair.get()[1])));
    }

    @ParameterizedTest
    @MethodSource("aborts")
    void anAbortDeliversNothing(Abort abort, StreamType type, Form form) throws IOException {
        OwnedHandle successor = abort == Abort.ASSIGN ? ((HandleHolder) wire(type).sink).release() : null;
        Wire wire = wire(type);
        if (abort == Abort.LINGER_ZERO) {
            ((TcpStream) wire.sink).setOption(StandardSocketOptions.SO_LINGER, 0);
        }
        byte[] bytes = wire.overflow();
        List<Call> writes = List.of(form.write(wire.sink, bytes), form.write(wire.sink, "behind"));
        Loops.settle(wire.loop());

        form.run(wire.loop(), () -> {
            switch (abort) {
                case CANCEL_AND_CLOSE -> {
                    wire.sink.cancel();
                    wire.sink.close();
                }
                case LINGER_ZERO -> wire.sink.close();
                case RELEASE -> ((HandleHolder) wire.sink).release().close();
                case ASSIGN -> ((HandleHolder) wire.sink).assign(successor);
                case CLOSE_THE_CHILD -> wire.child.close();
            }
        });
        Loops.settle(wire.loop());
        wire.resume();

        ByteArrayOutputStream received = new ByteArrayOutputStream();
        IOException failure = wire.drain(received);
        assertThat(received.size()).isLessThan(bytes.length);
        Wire.assertSame(received.toByteArray(), Arrays.copyOf(bytes, received.size()));
        // A write can meet the end of the killed child before it meets the cancel.
        End other = abort == Abort.CLOSE_THE_CHILD ? FAILED : CANCELLED;
        writes.forEach(write -> write.assertEnds(CANCELLED, form.endByClose(), other));
        if (type.showsACut() && (abort == Abort.CANCEL_AND_CLOSE || abort == Abort.LINGER_ZERO)) {
            assertThat(failure).as("the peer's failure").isNotNull();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"CALLBACK", "FUTURE"})
    void offTheLoopAFilesCloseReturnsOnceTheBytesAreWritten(Form form) throws IOException {
        Wire wire = wire(StreamType.FILE);
        byte[] bytes = wire.overflow();
        form.write(wire.sink, bytes);
        Call close = Form.VIEW.value(wire.loop(), null, null, Executors.callable(wire.sink::close), none -> {});
        Loops.settle(wire.loop());
        assertThat(close.isDone()).isFalse();

        wire.resume();

        close.assertEnds(DONE);
        Wire.assertSame(Files.readAllBytes(Path.of(wire.name)), bytes);
    }

    @Test
    void aFilesCloseReportsAWriteThatFailed(@TempDir Path folder) throws IOException {
        Path path = Files.createFile(folder.resolve("read-only"));
        StreamFile stream = StreamFile.open(loops.loop(), path);
        StreamFile viewed = StreamFile.open(loops.loop(), path);
        PositionalFile positional = PositionalFile.open(loops.loop(), path);
        var unused =
                List.of(stream.writeAll(bytes("x")), viewed.writeAll(bytes("x")), positional.writeAllAt(0, bytes("x")));

        assertThatThrownBy(stream::close).isInstanceOf(UncheckedIOException.class);
        assertThatThrownBy(viewed.outputStream()::close).isInstanceOf(IOException.class);
        assertThatThrownBy(positional::close).isInstanceOf(UncheckedIOException.class);
        stream.close();
        positional.close();
    }

    /** Asserts that the peer gets a part of the bytes, and then a failure where it can tell one from an end. */
    static void assertCut(Wire wire, byte[] bytes) {
        ByteArrayOutputStream received = new ByteArrayOutputStream();
        IOException failure = wire.drain(received);
        assertThat(received.size()).isLessThan(bytes.length);
        Wire.assertSame(received.toByteArray(), Arrays.copyOf(bytes, received.size()));
        if (wire.type.showsACut()) {
            assertThat(failure).as("the peer's failure").isNotNull();
        }
    }
}
