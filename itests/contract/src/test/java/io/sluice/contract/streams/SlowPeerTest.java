package io.sluice.contract.streams;

import static io.sluice.contract.streams.Call.End.DONE;
import static io.sluice.contract.support.Endings.assertEndsWith;
import static io.sluice.contract.support.Endings.failureOf;
import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;
import static io.sluice.contract.support.Patience.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.ErrorCode;
import io.sluice.contract.support.Endings;
import io.sluice.contract.support.Patience;
import io.sluice.loop.EventLoop;
import io.sluice.loop.LoopMemory;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** The limits that take seconds to show. The cases of each test wait side by side. */
class SlowPeerTest extends OnWires {
    private static final Duration STOP_LIMIT = Duration.ofSeconds(3);
    private static final Duration STALL_LIMIT = Duration.ofSeconds(5);
    private static final Duration CLOSE_LIMIT = Duration.ofSeconds(30);

    /** What a loaded machine may add to a limit. It is too little to take one limit for the next. */
    private static final Duration SLACK = Duration.ofSeconds(15);

    private static final Duration SIP_PAUSE = Duration.ofMillis(200);
    private static final int SIP_BYTES = 64 << 10;

    private final Map<String, Executable> cases = new LinkedHashMap<>();

    @Test
    void aCloseGivesUpOnAStalledPeerButNotOnASlowOneAndAStopOnBoth() throws IOException {
        EventLoop stopped = loops.driven(256).start();
        List<Wire> stalledAtStop = new ArrayList<>();
        List<Wire> readAtStop = new ArrayList<>();
        for (StreamType type : Cases.typesWithPeer().toList()) {
            for (Form form : type == StreamType.CHILD
                    ? List.of(Form.FUTURE)
                    : Cases.asyncForms().toList()) {
                Wire stalled = wire(type);
                cases.put("stalled " + type + " " + form, () -> assertGivenUp(stalled, form));
            }
            Wire slow = wire(type);
            cases.put("slow " + type, () -> assertDeliveredSlowly(slow));
            if (type.spansLoops()) {
                stalledAtStop.add(Wire.open(type, loops, loops.loop(), stopped));
                readAtStop.add(Wire.open(type, loops, loops.loop(), stopped));
            }
        }
        Wire file = wire(StreamType.FILE);
        cases.put("file", () -> assertAFileOutlastsTheStallLimit(file));
        cases.put("stop", () -> assertStopDelivers(stopped, stalledAtStop, readAtStop));
        EventLoop idle = loops.driven(16).start();
        Wire burst = Wire.open(StreamType.TCP, loops, idle, idle);
        cases.put("idle memory", () -> assertIdleMemoryIsGivenBack(burst));

        sideBySide(cases);
    }

    @Test
    @Tag("once")
    @Tag("posix")
    void noCloseDeliversForLongerThanThirtySeconds() throws IOException {
        for (StreamType type : Cases.types().toList()) {
            Wire wire = wire(type);
            cases.put(type.name(), () -> assertCutOffAtTheCloseLimit(wire));
        }

        sideBySide(cases);
    }

    private static void assertGivenUp(Wire wire, Form form) {
        byte[] bytes = wire.overflow();
        List<Call> writes = List.of(form.write(wire.sink, bytes), form.write(wire.sink, "behind"));
        long start = System.nanoTime();

        Throwable failure = failureOf(form.call(wire.loop(), wire.sink::closeAsync));

        assertThat(since(start)).isBetween(STALL_LIMIT, STALL_LIMIT.plus(SLACK));
        Endings.assertCode(ErrorCode.TIMEOUT, failure);
        assertThat(writes).map(Call::failure).doesNotContainNull();
        CloseTest.assertCut(wire, bytes);
    }

    private static void assertDeliveredSlowly(Wire wire) throws IOException {
        byte[] bytes = Endings.noise(1, 3 << 20);
        Call write = Form.FUTURE.write(wire.sink, bytes);
        CompletableFuture<Void> closed = wire.sink.closeAsync();
        long start = System.nanoTime();

        ByteArrayOutputStream received = new ByteArrayOutputStream();
        while (since(start).compareTo(STALL_LIMIT.plusMillis(400)) < 0) {
            received.write(wire.source.inputStream(BOUND).readNBytes(SIP_BYTES));
            pause(SIP_PAUSE);
        }

        assertThat(wire.drain(received)).isNull();
        Wire.assertSame(received.toByteArray(), bytes);
        write.assertEnds(DONE);
        wire.source.close();
        join(closed);
    }

    private static void assertAFileOutlastsTheStallLimit(Wire wire) throws IOException {
        byte[] bytes = wire.overflow();
        Form.FUTURE.write(wire.sink, bytes);
        CompletableFuture<Void> closed = wire.sink.closeAsync();

        pause(STALL_LIMIT.plusMillis(400));

        wire.assertCarriedToTheEnd(() -> join(closed), bytes);
    }

    /** A stop that gave each stalled peer its own three seconds would take several times as long. */
    private static void assertStopDelivers(EventLoop loop, List<Wire> stalled, List<Wire> read) {
        List<Call> undelivered = stalled.stream()
                .map(wire -> Form.CALLBACK.write(wire.sink, wire.overflow()))
                .toList();
        read.forEach(wire -> Form.FUTURE.write(wire.sink, wire.overflow()));
        long start = System.nanoTime();
        Future<?> stop = Patience.start(Executors.callable(loop::close));
        until(() -> !loop.isOpen(), () -> "the loop did not begin to stop");

        Map<String, Executable> readers = new LinkedHashMap<>();
        read.forEach(wire -> readers.put(wire.type.name(), () -> {
            wire.assertCarriedToTheEnd(() -> {}, wire.overflow());
            wire.source.close();
        }));
        sideBySide(readers);
        join(stop);

        assertThat(undelivered).map(Call::failure).doesNotContainNull();
        assertThat(since(start)).isBetween(STOP_LIMIT.minusSeconds(1), STOP_LIMIT.multipliedBy(3));
        stalled.forEach(wire -> CloseTest.assertCut(wire, wire.overflow()));
    }

    private static void assertIdleMemoryIsGivenBack(Wire wire) throws IOException {
        LoopMemory memory = wire.loop().memory();
        byte[] bytes = wire.overflow();
        Form.FUTURE.write(wire.sink, bytes);
        until(() -> memory.heldBytes() > 0, () -> "a write from the heap took no memory");
        wire.assertCarried(bytes);

        until(() -> memory.heldBytes() == 0, () -> memory.heldBytes() + " bytes are still held");
    }

    private static void assertCutOffAtTheCloseLimit(Wire wire) throws IOException {
        wire.suspend();
        Call write = Form.FUTURE.write(wire.sink, new byte[15 << 20]);
        long start = System.nanoTime();
        CompletableFuture<Void> closed = wire.sink.closeAsync();

        while (!closed.isDone() && since(start).compareTo(CLOSE_LIMIT.plus(SLACK)) < 0) {
            if (wire.type.hasPeer()) {
                Form.FUTURE.readFully(wire.source, SIP_BYTES, BOUND).end();
            }
            pause(SIP_PAUSE);
        }

        assertThat(since(start)).isBetween(CLOSE_LIMIT, CLOSE_LIMIT.plus(SLACK));
        assertEndsWith(ErrorCode.TIMEOUT, closed);
        assertThat(write.failure()).isNotNull();
    }
}
