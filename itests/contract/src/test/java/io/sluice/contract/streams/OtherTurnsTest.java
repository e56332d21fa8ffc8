package io.sluice.contract.streams;

import static io.sluice.contract.streams.Call.End.CANCELLED;
import static io.sluice.contract.streams.Call.End.DONE;
import static io.sluice.contract.streams.Call.End.FAILED;
import static io.sluice.contract.streams.Call.End.TIMEOUT;
import static io.sluice.contract.support.Endings.assertEndsWith;
import static io.sluice.contract.support.Endings.assertRefused;
import static io.sluice.contract.support.Endings.bytes;
import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;
import static io.sluice.contract.support.Patience.until;
import static io.sluice.streams.IoObject.FOREVER;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.ErrorCode;
import io.sluice.api.Interest;
import io.sluice.api.OwnedHandle;
import io.sluice.contract.support.Endings;
import io.sluice.contract.support.Loops;
import io.sluice.contract.support.Loops.Pair;
import io.sluice.contract.support.Patience;
import io.sluice.contract.support.SwappableEngine;
import io.sluice.streams.DuplexStream;
import io.sluice.streams.IoFuture;
import io.sluice.streams.IoObject;
import io.sluice.streams.PositionalFile;
import io.sluice.streams.PosixDescriptor;
import io.sluice.streams.UdpSocket;
import io.sluice.streams.WinObjectHandle;
import io.sluice.streams.WinOpeners;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Accepts, datagrams and waits take turns too, but each fails alone. Positional calls do not take turns. */
class OtherTurnsTest extends OnWires {
    @TempDir
    Path folder;

    static Stream<Arguments> listeners() {
        return Cases.cross(Server.types(), Cases::forms);
    }

    @ParameterizedTest
    @MethodSource("listeners")
    void acceptsTakeTurnsAndEachEndsAlone(StreamType type, Form form) throws IOException {
        Server server = Server.open(type, loops.loop(), folder);
        List<CompletableFuture<DuplexStream>> clients = List.of(new CompletableFuture<>(), new CompletableFuture<>());
        List<Call> calls = form.together(
                loops.loop(),
                () -> List.of(
                        server.accept(form, SOON, IoObject::close),
                        server.accept(form, FOREVER, clients.get(0)::complete),
                        server.accept(form, SOON, IoObject::close),
                        server.accept(form, FOREVER, clients.get(1)::complete)));
        calls.get(0).assertEnds(TIMEOUT);
        calls.get(2).assertEnds(TIMEOUT);

        for (int i = 0; i < 2; i++) {
            DuplexStream client = join(server.connect());
            join(client.writeAll(bytes("client " + i)));
            assertThat(Endings.read(join(clients.get(i)), 8)).isEqualTo("client " + i);
            var unused = client.closeAsync();
        }
    }

    @ParameterizedTest
    @MethodSource(Cases.OF + "forms")
    void receivesTakeTurnsAndEachEndsAlone(Form form) throws IOException {
        UdpSocket socket = UdpSocket.open(loops.loop(), Loops.anyPort());
        List<Call> calls = form.together(
                loops.loop(),
                () -> Stream.of(SOON, FOREVER, SOON, FOREVER)
                        .map(timeout -> form.receive(socket, timeout))
                        .toList());
        calls.get(0).assertEnds(TIMEOUT);
        calls.get(2).assertEnds(TIMEOUT);

        join(socket.send(bytes("one"), socket.localAddress()));
        join(socket.send(bytes("two"), socket.localAddress()));

        assertThat(List.of(calls.get(1), calls.get(3))).map(Call::text).containsExactly("one", "two");
    }

    @ParameterizedTest
    @MethodSource(Cases.OF + "forms")
    void sendsTakeTurnsAndOneThatIsTooLongFailsAlone(Form form) throws IOException {
        UdpSocket socket = UdpSocket.open(loops.loop(), Loops.anyPort());
        InetSocketAddress self = socket.localAddress();

        List<Call> sends = form.together(
                loops.loop(),
                () -> Stream.of(utf8("one"), new byte[65_530], utf8("two"))
                        .map(bytes -> form.send(socket, bytes, self))
                        .toList());

        assertThat(sends).map(Call::end).containsExactly(DONE, FAILED, DONE);
        assertEndedInOrder(sends);
        assertThat(form.receive(socket, BOUND).text()).isEqualTo("one");
        assertThat(form.receive(socket, BOUND).text()).isEqualTo("two");
    }

    @Test
    void aDatagramSocketLimitsAndShowsWhatWaits() throws IOException {
        SwappableEngine engine = new SwappableEngine(loops);
        UdpSocket socket = UdpSocket.open(engine.loop(), Loops.anyPort());
        InetSocketAddress self = socket.localAddress();
        engine.suspend();
        Call first = Form.FUTURE.send(socket, utf8("ab"), self);
        Loops.settle(engine.loop());
        for (int i = 0; i < 16_384; i++) {
            var unused = socket.send(bytes("ab"), self);
        }

        Cases.asyncForms().forEach(form -> assertRefused(ErrorCode.LIMIT, () -> form.send(socket, utf8("ab"), self)));
        assertThat(socket.queuedWrites()).isEqualTo(16_384);
        assertThat(socket.queuedBytes()).isEqualTo(2 * 16_384);
        CompletableFuture<Void> room = socket.awaitRoom();
        Loops.settle(engine.loop());
        assertThat(room).isNotDone();

        socket.cancelWrite();
        first.assertEnds(CANCELLED);
        until(() -> socket.queuedWrites() == 0 && room.isDone(), () -> "there is no room");
    }

    @ParameterizedTest
    @MethodSource(Cases.OF + "asyncForms")
    void closingADatagramSocketSendsWhatItHadAccepted(Form form) throws IOException {
        UdpSocket receiver = UdpSocket.open(loops.loop(), Loops.anyPort());
        UdpSocket sender = UdpSocket.open(loops.loop(), Loops.anyPort());
        InetSocketAddress to = receiver.localAddress();

        join(form.together(loops.loop(), () -> {
            form.send(sender, utf8("one"), to);
            form.send(sender, utf8("two"), to);
            return sender.closeAsync();
        }));

        assertThat(form.receive(receiver, BOUND).text()).isEqualTo("one");
        assertThat(form.receive(receiver, BOUND).text()).isEqualTo("two");
    }

    @ParameterizedTest
    @MethodSource(Cases.OF + "asyncForms")
    @Tag("posix")
    void waitsTakeTurnsWithReads(Form form) throws IOException {
        Pair<PosixDescriptor> pipe = loops.pipe();
        Function<Duration, Call> await = timeout -> form.<Interest>value(
                loops.loop(),
                done -> pipe.near().await(Interest.READ, timeout, done),
                () -> pipe.near().await(Interest.READ, timeout),
                null,
                ready -> {});
        Call first = await.apply(FOREVER);
        Call late = await.apply(SOON);
        Call read = form.readSome(pipe.near(), 1, FOREVER);
        Call last = await.apply(FOREVER);
        late.assertEnds(TIMEOUT);

        join(pipe.far().writeAll(bytes("a")));
        assertThat(read.text()).isEqualTo("a");
        Loops.settle(loops.loop());
        assertThat(last.isDone())
                .as("a wait behind the read that took the only byte")
                .isFalse();

        join(pipe.far().writeAll(bytes("b")));
        assertEndedInOrder(List.of(first.assertEnds(DONE), read, last.assertEnds(DONE)));
    }

    @ParameterizedTest
    @MethodSource(Cases.OF + "asyncForms")
    @Tag("windows")
    void waitsForAnObjectTakeTurnsAndOneUnitEach(Form form) throws IOException {
        WinOpeners openers = new WinOpeners(loops.loop().handles());
        OwnedHandle semaphore = openers.semaphore(null, 0, 8);
        WinObjectHandle object = WinObjectHandle.of(loops.loop(), semaphore);
        List<Call> waits = Stream.of(FOREVER, SOON, FOREVER)
                .map(timeout -> form.<WinObjectHandle>value(
                        loops.loop(),
                        done -> object.await(timeout, done),
                        () -> object.await(timeout),
                        null,
                        same -> {}))
                .toList();
        waits.get(1).assertEnds(TIMEOUT);

        openers.releaseSemaphore(semaphore, 1);
        waits.get(0).assertEnds(DONE);
        Loops.settle(loops.loop());
        assertThat(waits.get(2).isDone()).isFalse();

        openers.releaseSemaphore(semaphore, 1);
        waits.get(2).assertEnds(DONE);
    }

    @Test
    void positionalCallsAreAllInProgressAtOnceAndEachEndsAlone() throws IOException {
        SwappableEngine engine = new SwappableEngine(loops);
        Path path = folder.resolve("records");
        PositionalFile file = PositionalFile.open(engine.loop(), path, CREATE, READ, WRITE);
        engine.suspend();
        IoFuture<Integer> late = file.writeAllAt(0, bytes("XX"), SOON);
        IoFuture<Integer> cancelled = file.writeAllAt(0, bytes("YY"));
        List<IoFuture<Integer>> writes = List.of(
                file.writeAllAt(4, bytes("ef")), file.writeAllAt(0, bytes("ab")), file.writeAllAt(2, bytes("cd")));
        cancelled.cancel(false);
        assertEndsWith(ErrorCode.TIMEOUT, late);
        join(cancelled.progress());
        until(() -> engine.loop().reactor().counters().operations() == 3, () -> "the writes are not all in progress");

        CompletableFuture<Void> closed = file.closeAsync();
        engine.resume();

        join(closed);
        assertThat(writes).map(Patience::join).containsOnly(2);
        assertThat(path).hasContent("abcdef");
    }
}
