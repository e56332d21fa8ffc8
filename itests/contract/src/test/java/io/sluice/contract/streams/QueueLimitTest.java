package io.sluice.contract.streams;

import static io.sluice.contract.streams.Call.End.CANCELLED;
import static io.sluice.contract.streams.Call.End.DONE;
import static io.sluice.contract.support.Endings.assertEndsWith;
import static io.sluice.contract.support.Endings.assertRefused;
import static io.sluice.contract.support.Endings.failureOf;
import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;
import static io.sluice.streams.IoObject.FOREVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.ErrorCode;
import io.sluice.api.IoBuffer;
import io.sluice.contract.support.Ending;
import io.sluice.contract.support.Loops;
import io.sluice.loop.EventLoop;
import io.sluice.streams.IoFuture;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** How much may wait behind the call in progress, and how a producer keeps within that. */
class QueueLimitTest extends OnWires {
    private static final int CALLS = 16_384;
    private static final int MIB = 1 << 20;

    @ParameterizedTest
    @MethodSource(Cases.OF + "types")
    void pastTheLimitOfCallsAWriteIsRefusedAndAViewWaits(StreamType type) throws IOException {
        Wire wire = wire(type);
        byte[] first = wire.overflow();
        Call stuck = Form.FUTURE.write(wire.sink, first);
        Loops.settle(wire.loop());
        assertThat(wire.sink.queuedWrites()).isZero();

        // All but a few are empty, so that the types that cannot gather are quick too.
        ByteArrayOutputStream queued = new ByteArrayOutputStream();
        List<Call> writes = new ArrayList<>();
        Cases.asyncForms()
                .forEach(form -> form.run(wire.loop(), () -> {
                    for (int i = 0; i < CALLS / 4; i++) {
                        byte[] bytes = i % 64 == 0 ? new byte[] {(byte) queued.size()} : new byte[0];
                        queued.writeBytes(bytes);
                        writes.add(form.write(wire.sink, bytes));
                    }
                }));

        assertThat(wire.sink.queuedWrites()).isEqualTo(CALLS);
        assertThat(wire.sink.queuedBytes()).isEqualTo(queued.size());
        assertFull(wire);
        CompletableFuture<Void> room = wire.sink.awaitRoom();
        Call view = Form.VIEW.write(wire.sink, "view");
        Loops.settle(wire.loop());
        assertThat(room).isNotDone();
        assertThat(view.isDone()).isFalse();

        wire.resume();
        if (!type.hasPeer()) {
            view.end();
        }
        byte[] expected = Wire.concat(first, queued.toByteArray(), utf8("view"));
        Wire.assertSame(wire.source.inputStream(BOUND).readNBytes(expected.length), expected);
        join(room);
        writes.addAll(List.of(stuck, view));
        writes.forEach(write -> write.assertEnds(DONE));
        assertThat(wire.sink.queuedWrites()).isZero();
        assertThat(wire.sink.queuedBytes()).isZero();
    }

    @ParameterizedTest
    @MethodSource(Cases.OF + "types")
    void pastTheLimitOfBytesAWriteIsRefusedButNoShutdown(StreamType type) throws IOException {
        Wire wire = wire(type);
        Form.FUTURE.write(wire.sink, wire.overflow());
        Loops.settle(wire.loop());
        byte[] mebibyte = new byte[MIB];
        for (int i = 0; i < 15; i++) {
            Form.FUTURE.write(wire.sink, mebibyte);
        }
        Form.FUTURE_ON_LOOP.write(wire.sink, new byte[MIB - 1]);

        Call overshoot = Form.CALLBACK.write(wire.sink, "over");

        assertThat(wire.sink.queuedBytes()).isEqualTo(16L * MIB + 3);
        assertFull(wire);
        List<Call> unrefused = new ArrayList<>(List.of(overshoot, Form.VIEW.write(wire.sink, "view")));
        if (type.hasShutdown()) {
            Cases.asyncForms().forEach(form -> unrefused.add(form.shutdown(wire.sink)));
        }
        Ending room = new Ending();
        wire.sink.awaitRoom(room);
        Loops.settle(wire.loop());
        assertThat(unrefused).noneMatch(Call::isDone);
        assertThat(room).isNotDone();

        wire.sink.cancelWrite();
        unrefused.forEach(call -> call.assertEnds(CANCELLED));
        join(room);
        assertThat(wire.sink.queuedBytes()).isZero();
    }

    @ParameterizedTest
    @MethodSource(Cases.OF + "types")
    void roomIsReportedOnceHalfOfTheLimitWaits(StreamType type) throws IOException {
        Wire wire = wire(type);
        join(wire.sink.awaitRoom());
        Form.FUTURE.write(wire.sink, wire.overflow());
        Loops.settle(wire.loop());
        byte[] half = new byte[8 * MIB];
        Form.FUTURE.write(wire.sink, half);
        Call overHalf = Form.FUTURE.write(wire.sink, "x");
        Call more = Form.FUTURE.write(wire.sink, half);
        Ending room = new Ending();
        wire.sink.awaitRoom(room);

        more.abandon();
        Loops.settle(wire.loop());
        assertThat(room).isNotDone();

        overHalf.abandon();
        assertThat(room.failure()).isNull();
        assertThat(wire.sink.queuedBytes()).isEqualTo(half.length);
    }

    @ParameterizedTest
    @MethodSource(Cases.OF + "types")
    void aProducerThatWaitsForRoomLearnsOfTheClose(StreamType type) throws IOException {
        Wire wire = wire(type);
        Form.FUTURE.write(wire.sink, wire.overflow());
        Form.FUTURE.write(wire.sink, new byte[9 * MIB]);
        CompletableFuture<Void> room = wire.sink.awaitRoom();

        wire.loop().call(() -> {
            var unused = wire.sink.closeAsync();
            wire.sink.cancel();
            return null;
        });

        assertThat(failureOf(room)).isInstanceOf(ClosedChannelException.class);
        assertThat(failureOf(wire.sink.awaitRoom())).isInstanceOf(ClosedChannelException.class);
    }

    @ParameterizedTest
    @MethodSource(Cases.OF + "types")
    void pastTheLimitOfCallsAReadIsRefusedAndAViewWaits(StreamType type) throws IOException {
        Wire wire = silent(type);
        List<IoFuture<Integer>> reads = new ArrayList<>(List.of(wire.source.readSome(ByteBuffer.allocate(1))));
        Loops.settle(wire.loop());
        for (int i = 0; i < CALLS; i++) {
            reads.add(wire.source.readSome(ByteBuffer.allocate(1)));
        }

        Cases.asyncForms()
                .forEach(form -> assertRefused(ErrorCode.LIMIT, () -> form.readSome(wire.source, 1, FOREVER)));
        Call view = Form.VIEW.readSome(wire.source, 1, FOREVER);
        Loops.settle(wire.loop());
        assertThat(view.isDone()).isFalse();

        wire.source.cancelRead();
        view.assertEnds(CANCELLED);
        assertEndsWith(ErrorCode.CANCELLED, reads.get(CALLS));
        Call next = Form.CALLBACK.readSome(wire.source, 1, FOREVER);
        wire.feed("x");
        assertThat(next.text()).isEqualTo("x");
    }

    @ParameterizedTest
    @MethodSource(Cases.OF + "types")
    void aFullTaskQueueRefusesNoStreamCall(StreamType type) throws IOException {
        Wire wire = wire(type);

        List<Call> writes = Form.FUTURE.together(wire.loop(), () -> {
            fillTheTaskQueue(wire.loop());
            return Stream.of(Form.CALLBACK, Form.FUTURE, Form.VIEW)
                    .map(form -> form.write(wire.sink, "x"))
                    .toList();
        });

        writes.forEach(write -> write.assertEnds(DONE));
        wire.assertCarried(utf8("xxx"));
    }

    @ParameterizedTest
    @MethodSource(Cases.OF + "types")
    void aFullTaskQueueLosesNoCancel(StreamType type) throws IOException {
        Wire wire = silent(type);

        List<Call> reads = Form.FUTURE.together(wire.loop(), () -> {
            fillTheTaskQueue(wire.loop());
            return Stream.<Runnable>of(
                            wire.source::cancelRead, wire.source::cancelRead, wire.source::cancel, wire.source::cancel)
                    .map(cancel -> {
                        Call read = Form.CALLBACK.readSome(wire.source, 1, FOREVER);
                        cancel.run();
                        return read;
                    })
                    .toList();
        });

        reads.forEach(read -> read.assertEnds(CANCELLED));
    }

    private static void fillTheTaskQueue(EventLoop loop) {
        assertThatThrownBy(() -> IntStream.range(0, MIB).forEach(i -> loop.execute(() -> {})))
                .isInstanceOf(RejectedExecutionException.class);
    }

    /** A refused call changes nothing, and its buffer stays the caller's. */
    private static void assertFull(Wire wire) {
        int before = wire.sink.queuedWrites();
        Cases.asyncForms().forEach(form -> assertRefused(ErrorCode.LIMIT, () -> form.write(wire.sink, "refused")));
        IoBuffer buffer = IoBuffer.allocate(1).put(new byte[1]);
        assertRefused(ErrorCode.LIMIT, () -> wire.sink.writeSome(buffer, new Ending()));
        assertThat(buffer.size()).isOne();
        assertThat(wire.sink.queuedWrites()).isEqualTo(before);
    }
}
