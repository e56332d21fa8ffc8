package io.sluice.contract.streams;

import static io.sluice.contract.streams.Call.End.CANCELLED;
import static io.sluice.contract.streams.Call.End.DONE;
import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.IoBuffer;
import io.sluice.contract.support.Endings;
import io.sluice.contract.support.Libc;
import io.sluice.contract.support.Loops;
import io.sluice.streams.PosixDescriptor;
import io.sluice.streams.ReadStream;
import io.sluice.streams.WinPipeListener;
import io.sluice.streams.WinStreamHandle;
import io.sluice.streams.WriteStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Writes that wait go out together, except where each may be a message. */
class GatheringTest extends OnWires {
    private static final int WRITES = 200;

    static Stream<Arguments> gathering() {
        return Cases.cross(Cases.types().filter(type -> type != StreamType.DESCRIPTOR), Cases::asyncForms);
    }

    @ParameterizedTest
    @MethodSource("gathering")
    void manySmallWritesTakeFewOperations(StreamType type, Form form) throws IOException {
        Wire wire = wire(type);
        byte[] bytes = Endings.noise(1, 4 * WRITES);
        long before = wire.loop().reactor().counters().events();

        List<Call> writes = form.together(
                wire.loop(),
                () -> IntStream.range(0, WRITES)
                        .mapToObj(i -> form.write(wire.sink, Arrays.copyOfRange(bytes, 4 * i, 4 * i + 4)))
                        .toList());

        assertThat(writes).map(write -> write.assertEnds(DONE).count()).containsOnly(4L);
        assertEndedInOrder(writes);
        assertThat(wire.loop().reactor().counters().events() - before)
                .as("events")
                .isLessThan(WRITES / 4);
        wire.assertCarried(bytes);
    }

    @ParameterizedTest
    @MethodSource(Cases.OF + "typesWithPeer")
    void aCancelInTheMiddleOfAGatherLeavesEachWriteItsExactCount(StreamType type) throws IOException {
        Wire wire = wire(type);
        byte[] bytes = wire.overflow();
        int length = bytes.length / WRITES;
        List<Call> writes = wire.loop()
                .call(() -> IntStream.range(0, WRITES)
                        .mapToObj(i -> (i % 3 == 0 ? Form.CALLBACK : Form.FUTURE)
                                .write(wire.sink, Arrays.copyOfRange(bytes, length * i, length * (i + 1))))
                        .toList());
        int taken = 70_000;
        Wire.assertSame(wire.source.inputStream(BOUND).readNBytes(taken), Arrays.copyOf(bytes, taken));

        wire.sink.cancelWrite();

        List<Long> counts = writes.stream()
                .map(write -> write.assertEnds(DONE, CANCELLED).count())
                .toList();
        assertThat(counts).isSortedAccordingTo(Comparator.reverseOrder());
        assertThat(counts).filteredOn(count -> count > 0 && count < length).hasSizeLessThan(2);
        assertThat(writes)
                .filteredOn(write -> write.end() == DONE)
                .map(Call::count)
                .containsOnly((long) length);
        assertEndedInOrder(writes);
        wire.assertCarried(Arrays.copyOfRange(
                bytes, taken, counts.stream().mapToInt(Long::intValue).sum()));
    }

    @ParameterizedTest
    @MethodSource(Cases.OF + "forms")
    @Tag("linux")
    void aDescriptorsWritesStayWholeMessages(Form form) throws IOException {
        Loops.Pair<PosixDescriptor> pair = sequencedPackets();

        assertMessagesStayWhole(form, pair.near(), pair.far(), 100_000);
    }

    @Test
    @Tag("linux")
    void aReadIntoTheLoopsMemoryTakesAMessageOf64KibWhole() throws IOException {
        Loops.Pair<PosixDescriptor> pair = sequencedPackets();
        CompletableFuture<IoBuffer> read = new CompletableFuture<>();

        pair.far().readSome(BOUND, (buffer, failure) -> read.complete(buffer));
        join(pair.near().writeAll(ByteBuffer.allocate(64 << 10)));

        assertThat(join(read).size()).isEqualTo(64 << 10);
        join(read).release();
    }

    @ParameterizedTest
    @MethodSource(Cases.OF + "forms")
    @Tag("windows")
    void aMessagePipesWritesStayWholeMessages(Form form) throws IOException {
        String name = "sluice-" + UUID.randomUUID();
        WinPipeListener listener = WinPipeListener.open(loops.loop(), name, WinPipeListener.Framing.MESSAGES);
        WinStreamHandle client = join(WinStreamHandle.connect(loops.loop(), name, BOUND));

        assertMessagesStayWhole(form, client, join(listener.accept()), 100_000);
    }

    private Loops.Pair<PosixDescriptor> sequencedPackets() throws IOException {
        int unix = 1;
        int sequencedPackets = 5;
        int[] pair = new int[2];
        Libc.checked(Libc.C.socketpair(unix, sequencedPackets, 0, pair));
        PosixDescriptor sink = new PosixDescriptor(loops.loop());
        PosixDescriptor source = new PosixDescriptor(loops.loop());
        sink.assign(pair[0]);
        source.assign(pair[1]);
        return new Loops.Pair<>(sink, source);
    }

    private static void assertMessagesStayWhole(Form form, WriteStream sink, ReadStream source, int longest) {
        List<byte[]> messages = IntStream.of(1, 2, 3, longest, 4, 5)
                .mapToObj(length -> Endings.noise(length, length))
                .toList();

        form.together(
                sink.loop(),
                () -> messages.stream()
                        .map(message -> form.write(sink, message))
                        .toList());

        for (byte[] message : messages) {
            Wire.assertSame(Form.CALLBACK.readSome(source, 200_000, BOUND).bytes(), message);
        }
    }
}
