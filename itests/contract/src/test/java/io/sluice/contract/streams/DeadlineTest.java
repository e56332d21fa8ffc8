package io.sluice.contract.streams;

import static io.sluice.contract.streams.Call.End.CANCELLED;
import static io.sluice.contract.streams.Call.End.DONE;
import static io.sluice.contract.streams.Call.End.TIMEOUT;
import static io.sluice.contract.support.Endings.bytes;
import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;
import static io.sluice.streams.IoObject.FOREVER;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.contract.support.Endings;
import io.sluice.contract.support.Loops;
import io.sluice.loop.EventLoop;
import io.sluice.streams.TcpListener;
import io.sluice.streams.TcpStream;
import io.sluice.streams.UdpSocket;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A deadline runs from the call, queued or not, and loses to a result that was ready in time. */
class DeadlineTest extends OnWires {
    @ParameterizedTest
    @MethodSource(Cases.OF + "all")
    void aWaitingReadTimesOutWhileTheOthersGoOn(StreamType type, Form form) throws IOException {
        Wire wire = silent(type);
        Call first = form.readSome(wire.source, 1, FOREVER);
        long start = System.nanoTime();
        Call late = form.readSome(wire.source, 1, SOON);
        Call last = form.readSome(wire.source, 1, BOUND);

        late.assertEnds(TIMEOUT);

        assertThat(since(start)).isGreaterThanOrEqualTo(SOON);
        wire.feed("ab");
        assertThat(first.text() + last.text()).isEqualTo("ab");
    }

    @ParameterizedTest
    @MethodSource(Cases.OF + "all")
    void aWaitingWriteTimesOutAndTakesAlongOnlyThoseBehindIt(StreamType type, Form form) throws IOException {
        Wire wire = wire(type);
        byte[] bytes = wire.overflow();

        List<Call> writes = form.together(
                wire.loop(),
                () -> List.of(
                        form.write(wire.sink, bytes),
                        form.write(wire.sink, "kept"),
                        form.write(wire.sink, utf8("late"), SOON),
                        form.write(wire.sink, "lost")));

        assertThat(writes.get(2).assertEnds(TIMEOUT).count()).isZero();
        assertThat(writes.get(3).assertEnds(CANCELLED).count()).isZero();
        wire.assertCarried(bytes, utf8("kept"));
        writes.subList(0, 2).forEach(write -> write.assertEnds(DONE));
    }

    /** All types and forms share one stall. A machine that is too slow for the timeout tries again with a longer one. */
    @Test
    void bytesThatCameInTimeBeatATimeoutThatAStalledLoopSeesLate() throws IOException {
        EventLoop writer = loops.driven(256).start();
        for (Duration timeout = Duration.ofMillis(300); ; timeout = timeout.multipliedBy(3)) {
            assertThat(timeout).isLessThan(BOUND);
            Map<Wire, Form> wires = new LinkedHashMap<>();
            for (StreamType type : Cases.types().filter(StreamType::spansLoops).toList()) {
                for (Form form : Form.values()) {
                    wires.put(Wire.openForReading(type, loops, loops.loop(), writer), form);
                }
            }
            Map<String, Call> reads = new LinkedHashMap<>();
            long start = System.nanoTime();
            for (Map.Entry<Wire, Form> entry : wires.entrySet()) {
                Wire wire = entry.getKey();
                reads.put(wire.type + " " + entry.getValue(), entry.getValue().readFully(wire.source, 4, timeout));
            }
            Loops.settle(loops.loop());

            CompletableFuture<Void> stall = Loops.stall(loops.loop());
            for (Wire wire : wires.keySet()) {
                wire.feed("here");
            }
            boolean inTime = since(start).multipliedBy(3).compareTo(timeout.multipliedBy(2)) < 0;
            pause(inTime ? timeout : Duration.ZERO);
            stall.complete(null);

            if (inTime) {
                assertThat(reads)
                        .allSatisfy((name, read) -> assertThat(read.text()).isEqualTo("here"));
                return;
            }
            for (Wire wire : wires.keySet()) {
                wire.close();
            }
        }
    }

    @ParameterizedTest
    @MethodSource(Cases.OF + "withPeer")
    void bytesThatWereThereAtTheCallBeatItsTimeout(StreamType type, Form form) throws IOException {
        Wire wire = silent(type);
        wire.feed("ab");
        assertThat(Endings.read(wire.source, 1)).isEqualTo("a");

        Call read = form.together(wire.loop(), () -> {
            Call made = form.readSome(wire.source, 1, SOON);
            pause(SOON.multipliedBy(2));
            return made;
        });

        assertThat(read.text()).isEqualTo("b");
    }

    @Test
    void aClientAndADatagramThatWereThereAtTheCallBeatItsTimeout() throws IOException {
        EventLoop loop = loops.loop();
        TcpListener listener = TcpListener.open(loop, Loops.anyPort());
        UdpSocket socket = UdpSocket.open(loop, Loops.anyPort());
        join(TcpStream.connect(loop, listener.localAddress()));
        join(socket.send(bytes("x"), socket.localAddress()));

        List<CompletableFuture<?>> calls = Form.FUTURE.together(loop, () -> {
            List<CompletableFuture<?>> made =
                    List.of(listener.accept(SOON), socket.receive(ByteBuffer.allocate(1), SOON));
            pause(Duration.ofMillis(50));
            return made;
        });

        assertThat(calls).allSatisfy(call -> assertThat(join(call)).isNotNull());
    }
}
