package io.sluice.contract.streams;

import static io.sluice.contract.streams.Call.End.CANCELLED;
import static io.sluice.contract.streams.Call.End.DONE;
import static io.sluice.contract.streams.Call.End.FAILED;
import static io.sluice.contract.streams.Call.End.TIMEOUT;
import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;
import static io.sluice.streams.IoObject.FOREVER;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.IoBuffer;
import io.sluice.contract.support.Loops;
import io.sluice.contract.support.Patience;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Calls take turns, and a write that ends early takes along those that wait behind it. */
class TurnsTest extends OnWires {
    @ParameterizedTest
    @MethodSource(Cases.OF + "all")
    void writesGoOutInOrderAndTheShutdownAfterThem(StreamType type, Form form) throws IOException {
        Wire wire = wire(type);
        byte[] first = wire.overflow();
        List<Call> calls = new ArrayList<>(
                List.of(form.write(wire.sink, first), form.write(wire.sink, "second"), form.write(wire.sink, "third")));

        if (type.hasShutdown()) {
            Call shutdown = form.shutdown(wire.sink);
            calls.add(shutdown);
            wire.assertCarriedToTheEnd(shutdown::end, first, utf8("secondthird"));
        } else {
            wire.assertCarried(first, utf8("secondthird"));
        }

        calls.forEach(call -> call.assertEnds(DONE));
        assertThat(calls).map(Call::count).startsWith((long) first.length, 6L, 5L);
        assertEndedInOrder(calls);
    }

    @ParameterizedTest
    @MethodSource(Cases.OF + "all")
    void readsAreServedInOrder(StreamType type, Form form) throws IOException {
        Wire wire = silent(type);
        List<Call> reads = List.of(
                form.readSome(wire.source, 1, FOREVER),
                form.readFully(wire.source, 3, FOREVER),
                form.readFully(wire.source, 2, FOREVER),
                form.readSome(wire.source, 1, FOREVER));

        wire.feed("abcdefg");

        assertThat(reads).map(Call::text).containsExactly("a", "bcd", "ef", "g");
        assertEndedInOrder(reads);
    }

    /** Each thread has a form of its own, and fills its writes with that form's number. */
    @ParameterizedTest
    @MethodSource(Cases.OF + "types")
    void writesOfSeveralThreadsNeverInterleave(StreamType type) throws IOException {
        Wire wire = wire(type);
        int length = 70_000;
        int each = 3;
        wire.suspend();
        List<Call> writes = Cases.forms()
                .map(form -> Patience.start(() -> {
                    byte[] bytes = new byte[length];
                    Arrays.fill(bytes, (byte) List.of(Form.values()).indexOf(form));
                    return Stream.generate(() -> form.write(wire.sink, bytes))
                            .limit(each)
                            .toList();
                }))
                .toList()
                .stream()
                .flatMap(thread -> join(thread).stream())
                .toList();
        wire.resume();
        if (!type.hasPeer()) {
            writes.forEach(Call::end);
        }

        int[] seen = new int[Form.values().length];
        for (int i = 0; i < writes.size(); i++) {
            byte[] got = wire.source.inputStream(BOUND).readNBytes(length);
            byte[] whole = new byte[length];
            Arrays.fill(whole, got[0]);
            Wire.assertSame(got, whole);
            seen[got[0]]++;
        }
        assertThat(seen).containsOnly(each);
        writes.forEach(write -> write.assertEnds(DONE));
    }

    @ParameterizedTest
    @MethodSource(Cases.OF + "all")
    void aCancelEndsEveryWriteAndTheNextTakesItsTurn(StreamType type, Form form) throws IOException {
        Wire wire = wire(type);
        byte[] bytes = wire.overflow();
        Call first = form.write(wire.sink, bytes);
        Call behind = form.write(wire.sink, "lost");
        Loops.settle(wire.loop());

        Call next = form.together(wire.loop(), () -> {
            wire.sink.cancelWrite();
            return form.write(wire.sink, "next");
        });

        first.assertEnds(CANCELLED);
        assertThat(behind.assertEnds(CANCELLED).count()).isZero();
        wire.assertCarried(Wire.sentBy(first, bytes), utf8("next"));
        assertEndedInOrder(List.of(first, behind, next.assertEnds(DONE)));
    }

    @ParameterizedTest
    @MethodSource(Cases.OF + "all")
    void aWriteThatTimesOutTakesAlongThoseBehindIt(StreamType type, Form form) throws IOException {
        Wire wire = wire(type);
        byte[] bytes = wire.overflow();

        List<Call> writes = form.together(
                wire.loop(),
                () -> List.of(
                        form.write(wire.sink, bytes, SOON),
                        form.write(wire.sink, "lost"),
                        form.write(wire.sink, "too")));

        writes.get(0).assertEnds(TIMEOUT);
        writes.subList(1, 3)
                .forEach(behind ->
                        assertThat(behind.assertEnds(CANCELLED).count()).isZero());
        assertEndedInOrder(writes);
        wire.assertCarried(Wire.sentBy(writes.get(0), bytes));
    }

    static Stream<Arguments> abandonable() {
        return Cases.cross(Cases.types(), () -> Cases.forms().filter(form -> !form.isCallback()));
    }

    @ParameterizedTest
    @MethodSource("abandonable")
    void aCancelledFutureOrAnInterruptTakesAlongOnlyTheWritesBehindIt(StreamType type, Form form) throws IOException {
        Wire wire = wire(type);
        byte[] bytes = wire.overflow();
        Call first = form.write(wire.sink, bytes);
        Call second = form.write(wire.sink, "lost");
        Call waiting = form.write(wire.sink, "lost");
        Call last = Form.CALLBACK.write(wire.sink, "lost");
        Loops.settle(wire.loop());

        waiting.abandon();
        assertThat(List.of(waiting, last))
                .allSatisfy(
                        call -> assertThat(call.assertEnds(CANCELLED).count()).isZero());
        assertThat(List.of(first, second)).noneMatch(Call::isDone);

        first.abandon();
        assertThat(second.assertEnds(CANCELLED).count()).isZero();
        wire.assertCarried(Wire.sentBy(first.assertEnds(CANCELLED), bytes));
    }

    @ParameterizedTest
    @MethodSource(Cases.OF + "withPeer")
    void aWriteThatFailsTakesAlongThoseBehindIt(StreamType type, Form form) throws IOException {
        Wire wire = wire(type);
        List<Call> writes = List.of(
                form.write(wire.sink, wire.overflow()), form.write(wire.sink, "lost"), form.write(wire.sink, "too"));
        Loops.settle(wire.loop());

        wire.dropPeer();

        writes.get(0).assertEnds(FAILED);
        writes.subList(1, 3)
                .forEach(behind -> assertThat(behind.assertEnds(FAILED).count()).isZero());
        assertEndedInOrder(writes);
    }

    @ParameterizedTest
    @MethodSource(Cases.OF + "types")
    void aWriteMadeInTheCallbackOfAFailedOneTakesItsTurn(StreamType type) throws IOException {
        Wire wire = wire(type);
        byte[] bytes = wire.overflow();
        CompletableFuture<Call> next = new CompletableFuture<>();
        CompletableFuture<Long> sent = new CompletableFuture<>();

        Call behind = wire.loop().call(() -> {
            wire.sink.writeAll(IoBuffer.allocate(bytes.length).put(bytes), SOON, (count, failure) -> {
                sent.complete(count);
                next.complete(Form.CALLBACK.write(wire.sink, "next"));
            });
            return Form.CALLBACK.write(wire.sink, "lost");
        });

        behind.assertEnds(CANCELLED);
        wire.assertCarried(Arrays.copyOf(bytes, join(sent).intValue()), utf8("next"));
        join(next).assertEnds(DONE);
    }

    @ParameterizedTest
    @MethodSource(Cases.OF + "async")
    void aShortWriteIsASuccessAndTakesNothingAlong(StreamType type, Form form) throws IOException {
        Wire wire = wire(type);
        byte[] bytes = wire.overflow();

        List<Call> writes = form.together(
                wire.loop(), () -> List.of(form.writeSome(wire.sink, bytes, FOREVER), form.write(wire.sink, "next")));
        wire.resume();

        assertThat(writes.get(0).assertEnds(DONE).count()).isPositive();
        wire.assertCarried(Wire.sentBy(writes.get(0), bytes), utf8("next"));
        writes.get(1).assertEnds(DONE);
    }

    @ParameterizedTest
    @MethodSource("abandonable")
    void aReadThatIsGivenUpLeavesTheOthersTheirTurns(StreamType type, Form form) throws IOException {
        Wire wire = silent(type);
        List<Call> reads = Stream.generate(() -> form.readSome(wire.source, 1, FOREVER))
                .limit(4)
                .toList();

        for (int given : new int[] {2, 0}) {
            reads.get(given).abandon();
            reads.get(given).assertEnds(CANCELLED);
        }
        wire.feed("ab");

        assertThat(reads.get(1).text() + reads.get(3).text()).isEqualTo("ab");
    }
}
