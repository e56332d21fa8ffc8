package io.sluice.contract.streams;

import static io.sluice.contract.streams.Call.End.CANCELLED;
import static io.sluice.contract.streams.Call.End.DONE;
import static io.sluice.contract.streams.Call.End.TIMEOUT;
import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.ErrorCode;
import io.sluice.contract.support.Endings;
import io.sluice.contract.support.Loops;
import io.sluice.contract.support.SwappableEngine;
import io.sluice.streams.ReadStream;
import io.sluice.streams.SinkException;
import io.sluice.streams.TlsTruncatedException;
import io.sluice.streams.TransferOptions;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code transferTo} passes the end on, gives up when idle, and says which side failed. */
class TransferOptionsTest extends OnWires {
    private static final TransferOptions IMPATIENT = TransferOptions.DEFAULT.withIdleTimeout(Duration.ofMillis(10));

    /** A copy is the same on the loop and off it once it has begun. */
    private static Stream<Form> twoForms() {
        return Stream.of(Form.CALLBACK_ON_LOOP, Form.FUTURE);
    }

    static Stream<Arguments> sinks() {
        return Cases.cross(Cases.types(), TransferOptionsTest::twoForms);
    }

    static Stream<Arguments> peers() {
        return Cases.cross(Cases.typesWithPeer(), TransferOptionsTest::twoForms);
    }

    static Stream<Arguments> sinksWithAShutdown() {
        return Cases.cross(Cases.types().filter(StreamType::hasShutdown), TransferOptionsTest::twoForms);
    }

    @ParameterizedTest
    @MethodSource("sinksWithAShutdown")
    void theEndIsPassedOnOnlyIfAskedFor(StreamType type, Form form) throws IOException {
        Wire to = wire(type);

        Call open = form.transfer(ended(utf8("first ")), to.sink, TransferOptions.DEFAULT)
                .assertEnds(DONE);
        Call shut = form.transfer(ended(utf8("last")), to.sink, TransferOptions.DEFAULT.withShutdown());

        to.assertCarriedToTheEnd(shut::end, utf8("first last"));
        assertThat(List.of(open, shut.assertEnds(DONE))).map(Call::count).containsExactly(6L, 4L);
    }

    @ParameterizedTest
    @MethodSource("peers")
    void aSinkThatFailsIsASinkException(StreamType type, Form form) throws IOException {
        Wire to = wire(type);
        Call copy = form.transfer(ended(to.overflow()), to.sink, TransferOptions.DEFAULT);

        to.dropPeer();

        assertThat(copy.failure()).isInstanceOf(SinkException.class).cause().isInstanceOf(IOException.class);
    }

    @ParameterizedTest
    @MethodSource("sinks")
    void aClosedSinkIsASinkExceptionAndLosesNoByte(StreamType type, Form form) throws IOException {
        Wire to = wire(type);
        ReadStream source = ended(utf8("kept"));
        var unused = to.sink.closeAsync();

        Call copy = form.transfer(source, to.sink, TransferOptions.DEFAULT);

        assertThat(copy.failure()).isInstanceOf(SinkException.class).hasCauseInstanceOf(ClosedChannelException.class);
        assertThat(source.inputStream(BOUND).readAllBytes()).asString().isEqualTo("kept");
    }

    @ParameterizedTest
    @MethodSource("twoForms")
    @Tag("tls")
    void aSourceThatFailsGivesWhatAReadWouldAndPassesNoEndOn(Form form) throws IOException {
        Wire from = wire(StreamType.TLS_OVER_PIPES);
        Wire to = wire(StreamType.TCP);
        Call copy = form.transfer(from.sinkInput(), to.sink, TransferOptions.DEFAULT.withShutdown());

        from.dropPeer();

        assertThat(copy.failure()).isInstanceOf(TlsTruncatedException.class);
        to.assertCarried();
    }

    @ParameterizedTest
    @MethodSource("peers")
    void aSilentSourceTimesOutAndStaysUsable(StreamType type, Form form) throws IOException {
        Wire from = silent(type);
        Wire to = wire(StreamType.PIPE);

        form.transfer(from.source, to.sink, IMPATIENT.withShutdown()).assertEnds(TIMEOUT);
        form.transfer(from.source, to.sink, TransferOptions.DEFAULT.withTimeout(SOON))
                .assertEnds(TIMEOUT);

        from.feed("x");
        assertThat(Endings.read(from.source, 1)).isEqualTo("x");
        to.assertCarried();
    }

    /** The source is a file, which is never silent. On a loaded machine it can be slow, and then the copy is made again. */
    @ParameterizedTest
    @MethodSource("peers")
    void aSinkThatTakesNothingIsASinkExceptionAndLosesNoByte(StreamType type, Form form) throws IOException {
        Wire to = wire(type);
        byte[] bytes = to.overflow();
        ReadStream source = ended(bytes);
        long copied = 0;
        Call copy;
        do {
            copy = form.transfer(source, to.sink, IMPATIENT);
            copied += copy.count();
        } while (copy.end() == TIMEOUT);

        assertThat(copy.failure()).isInstanceOf(SinkException.class);
        Endings.assertCode(ErrorCode.TIMEOUT, copy.failure().getCause());
        assertSplitAt(copied, bytes, to, source);
    }

    @ParameterizedTest
    @MethodSource("sinks")
    void aCancelledCopyKeepsWhatItHadNotSent(StreamType type, Form form) throws IOException {
        Wire to = wire(type);
        byte[] bytes = to.overflow();
        ReadStream source = ended(bytes);
        Call copy = form.transfer(source, to.sink, TransferOptions.DEFAULT);
        Loops.settle(loops.loop());

        source.cancelRead();

        assertSplitAt(copy.assertEnds(CANCELLED).count(), bytes, to, source);
    }

    @ParameterizedTest
    @MethodSource("twoForms")
    void closingTheSourceEndsTheCopyAndLeavesWhatItHadReadOnTheSink(Form form) throws IOException {
        Wire from = wire(StreamType.PIPE);
        Wire to = wire(StreamType.PIPE);
        byte[] ahead = to.overflow();
        Form.FUTURE.write(to.sink, ahead);
        from.feed("taken");
        Call copy = form.transfer(from.source, to.sink, TransferOptions.DEFAULT);
        until(() -> to.sink.queuedBytes() == 5, () -> "the copy queued no write");

        from.source.close();

        copy.assertEnds(CANCELLED);
        to.assertCarried(ahead, utf8("taken"));
    }

    /** A machine that is too slow for the idle timeout tries again with a longer one. */
    @Test
    void neitherTrafficNorAGapIsIdleTime() throws IOException {
        SwappableEngine engine = new SwappableEngine(loops);
        for (Duration idle = Duration.ofMillis(100); ; idle = idle.multipliedBy(3)) {
            assertThat(idle).isLessThan(Duration.ofSeconds(3));
            Wire from = Wire.open(StreamType.PIPE, loops, engine.loop(), loops.loop());
            Wire to = Wire.open(StreamType.PIPE, loops, loops.loop(), engine.loop());
            Call copy = Form.FUTURE.transfer(from.source, to.sink, TransferOptions.DEFAULT.withIdleTimeout(idle));
            for (int i = 0; i < 6; i++) {
                from.feed("x");
                pause(idle.dividedBy(4));
            }
            from.feed("x");
            engine.suspend();
            pause(idle.multipliedBy(2));
            engine.resume();
            from.feed("x");
            from.sink.close();
            if (copy.assertEnds(DONE, TIMEOUT).end() == DONE) {
                assertThat(copy.count()).isEqualTo(8);
                return;
            }
        }
    }

    /** Returns a source that holds these bytes and then ends. */
    private ReadStream ended(byte[] bytes) throws IOException {
        Wire file = Wire.open(StreamType.FILE, loops, loops.loop(), loops.loop());
        Files.write(Path.of(file.name), bytes);
        return file.source;
    }

    private static void assertSplitAt(long copied, byte[] bytes, Wire to, ReadStream source) throws IOException {
        to.assertCarried(Arrays.copyOf(bytes, (int) copied));
        Wire.assertSame(
                source.inputStream(BOUND).readAllBytes(), Arrays.copyOfRange(bytes, (int) copied, bytes.length));
    }
}
