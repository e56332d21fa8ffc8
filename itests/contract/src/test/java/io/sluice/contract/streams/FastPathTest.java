package io.sluice.contract.streams;

import static io.sluice.contract.streams.Call.End.CANCELLED;
import static io.sluice.contract.streams.Call.End.CLOSED;
import static io.sluice.contract.support.Endings.bytes;
import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;
import static io.sluice.contract.support.Patience.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.sluice.api.Counters;
import io.sluice.api.OwnedHandle;
import io.sluice.contract.support.Endings;
import io.sluice.contract.support.Loops;
import io.sluice.contract.support.Patience;
import io.sluice.loop.EventLoop;
import io.sluice.loop.LoopMemory;
import io.sluice.streams.IoFuture;
import io.sluice.streams.TcpStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A socket's blocking views make their system calls on the caller's thread, and keep the contract while they do. */
@Tag("linux")
class FastPathTest extends OnWires {
    /** No socket buffer is a multiple of it, so the write that fills one goes out in part. */
    private static final int RECORD_BYTES = 50_021;

    @ParameterizedTest
    @EnumSource(names = {"TCP", "UNIX"})
    void viewsGoOnWhileTheLoopIsBusy(StreamType type) throws IOException {
        Wire wire = warm(wire(type));
        InputStream input = wire.source.inputStream(BOUND);

        CompletableFuture<Void> gate = Loops.stall(wire.loop());
        try {
            byte[] read = Patience.elsewhere(() -> {
                wire.sink.outputStream(BOUND).write(utf8("abc"));
                awaitAvailable(input, 3);
                return input.readNBytes(3);
            });
            assertThat(read).asString(UTF_8).isEqualTo("abc");
            Counters counters = wire.loop().reactor().counters();
            assertThat(List.of(counters.bytesRead(), counters.bytesWritten())).containsOnly(4L);
        } finally {
            gate.complete(null);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"TCP", "UNIX"})
    void aViewDoesNotOvertakeACallThatIsOnItsWay(StreamType type) throws IOException {
        Wire wire = warm(wire(type));
        wire.sink.outputStream(BOUND).write(utf8("12"));
        awaitAvailable(wire.source.inputStream(BOUND), 2);

        List<Call> calls = Form.FUTURE.together(
                wire.loop(),
                () -> List.of(
                        Form.FUTURE.readSome(wire.source, 1, BOUND),
                        Form.VIEW.readSome(wire.source, 1, BOUND),
                        Form.FUTURE.write(wire.sink, "a"),
                        Form.VIEW.write(wire.sink, "b")));

        assertThat(calls.get(0).text() + calls.get(1).text()).isEqualTo("12");
        wire.assertCarried(utf8("ab"));
    }

    @Test
    void bytesThatWereKeptComeFirst() throws IOException {
        Wire wire = warm(wire(StreamType.TCP));
        InputStream brief = wire.source.inputStream(SOON);
        wire.feed("12");
        awaitAvailable(brief, 2);
        assertThatThrownBy(() -> brief.readNBytes(3)).isInstanceOf(SocketTimeoutException.class);
        wire.feed("3");

        InputStream input = wire.source.inputStream(BOUND);
        assertThat(List.of(input.read(), input.read(), input.read())).containsExactly(+'1', +'2', +'3');
    }

    @ParameterizedTest
    @EnumSource(names = {"TCP", "UNIX"})
    void writesThatGoOutInPartNeverInterleave(StreamType type) throws IOException {
        Wire wire = warm(wire(type));
        int each = Loops.scaled(200);
        List<Future<Integer>> writers = IntStream.range(0, 3)
                .mapToObj(writer -> Patience.start(() -> writeRecords(wire, writer, each)))
                .toList();

        InputStream input = wire.source.inputStream(BOUND);
        int[] counts = new int[writers.size()];
        for (int i = 0; i < counts.length * each; i++) {
            byte[] record = input.readNBytes(RECORD_BYTES);
            Wire.assertSame(record, record(record[0]));
            counts[record[0]]++;
        }

        assertThat(counts).containsOnly(each);
        writers.forEach(Patience::join);
    }

    @Test
    void aWriteThatIsCutShortCountsWhatItsOwnThreadSent() throws IOException {
        Wire wire = warm(wire(StreamType.TCP));
        ByteArrayOutputStream sent = new ByteArrayOutputStream();

        Call cut = fillWhileTheLoopIsBusy(wire, sent, Call::abandon).assertEnds(CANCELLED);

        wire.assertCarried(sent.toByteArray(), Wire.sentBy(cut, record(7)));
    }

    @Test
    void aCloseUnderAWriteThatWentOutInPartResets() throws IOException {
        Wire wire = warm(wire(StreamType.TCP));

        fillWhileTheLoopIsBusy(wire, new ByteArrayOutputStream(), write -> {
                    var unused = wire.sink.closeAsync();
                })
                .assertEnds(CLOSED);

        assertThat(wire.drain(new ByteArrayOutputStream())).isInstanceOf(SocketException.class);
    }

    @Test
    void aResetThatAReadMeetsIsNoCleanEnd() throws IOException {
        Wire wire = resetByItsPeer();

        assertThatThrownBy(wire.sinkInput().inputStream(BOUND)::read).isInstanceOf(SocketException.class);
    }

    @Test
    void aResetThatAWriteMeetsIsNoCleanEndEither() throws IOException {
        Wire wire = resetByItsPeer();

        assertThatThrownBy(() -> wire.sink.outputStream(BOUND).write(1)).isInstanceOf(SocketException.class);
        assertThatThrownBy(wire.sinkInput().inputStream(BOUND)::read).isInstanceOf(SocketException.class);
    }

    @Test
    void aReadThatHasJustBegunEndsWithAnInterruptOrAClose() throws IOException {
        for (int round = 0; round < Loops.scaled(20); round++) {
            Wire wire = warm(wire(StreamType.TCP));
            boolean closes = round % 2 == 0;
            CompletableFuture<Thread> reader = new CompletableFuture<>();
            Future<Throwable> outcome = Patience.start(() -> {
                reader.complete(Thread.currentThread());
                return catchThrowable(wire.source.inputStream()::read);
            });
            join(reader);
            Patience.spin(200_000L * round);

            if (closes) {
                wire.source.close();
            } else {
                join(reader).interrupt();
            }

            assertThat(join(outcome))
                    .isInstanceOf(closes ? ClosedChannelException.class : InterruptedIOException.class);
        }
    }

    @Test
    void aCancelEndsAReadThatWaitsOnItsOwnThread() throws IOException {
        Wire wire = warm(wire(StreamType.TCP));
        for (Runnable cancel : List.<Runnable>of(
                wire.source::cancel, wire.source::cancelRead, () -> wire.loop().execute(wire.source::cancelRead))) {
            CompletableFuture<Thread> reader = new CompletableFuture<>();
            Future<Throwable> outcome = Patience.start(() -> {
                reader.complete(Thread.currentThread());
                return catchThrowable(wire.source.inputStream()::read);
            });
            until(() -> waitsForInput(join(reader)), () -> "the read did not begin");

            cancel.run();

            assertThat(join(outcome)).isExactlyInstanceOf(InterruptedIOException.class);
            Loops.settle(wire.loop());
            warm(wire);
        }
    }

    /** The monitor holds the reader between its own wait and the queue. */
    @Test
    void aCancelEndsAReadThatIsOnItsWayToTheLoop() throws IOException {
        Wire wire = warm(wire(StreamType.TCP));
        OwnedHandle socket = ((TcpStream) wire.source).release();
        ((TcpStream) wire.source).assign(socket);
        warm(wire);
        CompletableFuture<Thread> reader = new CompletableFuture<>();
        AtomicBoolean held = new AtomicBoolean();
        Future<Throwable> outcome = Patience.start(() -> {
            reader.complete(Thread.currentThread());
            until(held::get, () -> "the monitor is free");
            return catchThrowable(wire.source.inputStream(BOUND)::read);
        });

        synchronized (socket) {
            held.set(true);
            until(() -> join(reader).getState() == Thread.State.BLOCKED, () -> "the read did not begin");
            wire.source.cancelRead();
        }

        assertThat(join(outcome)).isExactlyInstanceOf(InterruptedIOException.class);
    }

    /** The pause lets the watchdog, which trims idle buffers, fall asleep. */
    @Test
    @Tag("once")
    void buffersThatOnlyAViewHasUsedAreGivenBack() throws IOException {
        Wire wire = warm(wire(StreamType.TCP));
        LoopMemory memory = wire.loop().memory();
        until(() -> memory.heldBytes() == 0, () -> "the first buffers are still held");
        pause(Duration.ofSeconds(2));

        wire.sink.outputStream(BOUND).write(1);

        assertThat(memory.heldBytes()).isPositive();
        until(() -> memory.heldBytes() == 0, () -> "the view's buffer is still held");
    }

    @Test
    void aViewLeavesAReleasedSocketAlone() throws IOException {
        Wire wire = warm(wire(StreamType.TCP));
        OwnedHandle socket = ((TcpStream) wire.source).release();
        TcpStream next = loops.keep(new TcpStream(wire.loop()));
        next.assign(socket);
        wire.feed("x");

        assertThatThrownBy(wire.source.inputStream(BOUND)::read).isInstanceOf(ClosedChannelException.class);
        assertThat(Endings.read(next, 1)).isEqualTo("x");
    }

    @Test
    void aViewFollowsAnAssignment() throws IOException {
        Wire first = warm(wire(StreamType.TCP));
        Wire second = wire(StreamType.TCP);
        ((TcpStream) first.sink).assign(((TcpStream) second.sink).release());

        OutputStream output = first.sink.outputStream(BOUND);
        output.write('a');
        output.write('b');

        assertThat(Endings.read(second.source, 2)).isEqualTo("ab");
    }

    /** The sockets that open after the close get the same descriptors. */
    @Test
    void aViewLeavesTheDescriptorsOfAClosedReactorAlone() throws IOException {
        EventLoop doomed = loops.driven(16).start();
        OutputStream output = Loops.tcp(doomed, doomed).near().outputStream(BOUND);
        output.write(1);
        CompletableFuture<Void> gate = Loops.stall(doomed);
        doomed.reactor().close();
        Wire next = wire(StreamType.TCP);

        Call late = Form.VIEW.value(doomed, null, null, () -> catchThrowable(() -> output.write(2)), thrown -> {
            assertThat(thrown).isInstanceOf(IOException.class);
        });
        gate.complete(null);

        late.assertEnds(Call.End.DONE);
        next.assertCarried();
    }

    /** One blocking call that succeeds on the loop opens a direction's fast path. */
    private static Wire warm(Wire wire) throws IOException {
        wire.sink.outputStream(BOUND).write(0);
        assertThat(wire.source.inputStream(BOUND).read()).isZero();
        return wire;
    }

    private Wire resetByItsPeer() throws IOException {
        Wire wire = warm(wire(StreamType.TCP));
        join(wire.sourceOutput().writeAll(bytes("x")));
        assertThat(wire.sinkInput().inputStream(BOUND).read()).isEqualTo('x');
        wire.dropPeer();
        until(() -> !((TcpStream) wire.sink).isConnected(), () -> "no reset came");
        return wire;
    }

    /** Writes until a write has to wait, does something to that one before the loop has seen it, and returns it. */
    private static Call fillWhileTheLoopIsBusy(Wire wire, ByteArrayOutputStream sent, Consumer<Call> action) {
        return Form.FUTURE.together(wire.loop(), () -> {
            Call write = Form.VIEW.write(wire.sink, record(7));
            for (; write.isDone(); write = Form.VIEW.write(wire.sink, record(7))) {
                write.assertEnds(Call.End.DONE);
                sent.writeBytes(record(7));
            }
            assertThat(sent.size()).as("bytes sent without the loop").isPositive();
            action.accept(write);
            return write;
        });
    }

    /** The first writer uses futures. */
    private static int writeRecords(Wire wire, int writer, int count) throws IOException {
        for (int i = 0; i < count; i++) {
            if (writer == 0) {
                IoFuture<Integer> write = wire.sink.writeAll(ByteBuffer.wrap(record(writer)));
                join(write);
            } else {
                wire.sink.outputStream(BOUND).write(record(writer));
            }
            pause(SOON.dividedBy(4 + writer));
        }
        return count;
    }

    private static byte[] record(int mark) {
        byte[] record = new byte[RECORD_BYTES];
        Arrays.fill(record, (byte) mark);
        return record;
    }

    private static boolean waitsForInput(Thread thread) {
        return thread.getState() == Thread.State.WAITING
                || Arrays.stream(thread.getStackTrace())
                        .anyMatch(frame -> frame.getMethodName().equals("pollMillis"));
    }
}
