package io.sluice.contract.files;

import static io.sluice.contract.support.Endings.assertEndsWith;
import static io.sluice.contract.support.Endings.failureOf;
import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;
import static io.sluice.contract.support.Patience.until;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.ErrorCode;
import io.sluice.contract.support.Endings;
import io.sluice.contract.support.GatedPool;
import io.sluice.contract.support.Loops;
import io.sluice.contract.support.Loops.Pair;
import io.sluice.contract.support.Patience;
import io.sluice.contract.support.SwappableEngine;
import io.sluice.loop.EventLoop;
import io.sluice.streams.IoFuture;
import io.sluice.streams.SinkException;
import io.sluice.streams.StreamFile;
import io.sluice.streams.TcpStream;
import io.sluice.streams.TransferOptions;
import io.sluice.streams.WriteStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code transferTo} from a file, which Linux does inside the kernel where it may. */
class FileCopyTest {
    private static final TransferOptions ZERO_COPY = TransferOptions.DEFAULT.withZeroCopy();
    private static final int LARGEST_BUFFER = 256 << 10;
    private static final byte[] CONTENT = Endings.noise(1, (9 << 20) + 17);

    /** Static, so that it is deleted only after the loops have closed the files. */
    @TempDir
    static Path folder;

    @RegisterExtension
    final Loops loops = new Loops();

    private Path from;
    private Path to;

    @BeforeEach
    void createFiles() throws IOException {
        from = Files.write(folder.resolve("from"), CONTENT);
        to = Files.write(folder.resolve("to"), new byte[0]);
    }

    @Test
    @Tag("linux")
    void aFileGoesToAFileInStepsThatNoBufferHolds() throws IOException {
        AtomicLong largest = new AtomicLong();
        StreamFile source = open(from);
        StreamFile sink = open(to, WRITE);
        source.position(5);

        long copied = join(source.transferTo(
                sink, TransferOptions.DEFAULT.withProgress(bytes -> largest.accumulateAndGet(bytes, Math::max))));

        assertThat(largest.get()).isGreaterThan(LARGEST_BUFFER);
        assertThat(copied).isEqualTo(CONTENT.length - 5).isEqualTo(sink.position());
        assertThat(source.position()).isEqualTo(CONTENT.length);
        assertSame(Files.readAllBytes(to), Arrays.copyOfRange(CONTENT, 5, CONTENT.length));
        join(sink.closeAsync());
    }

    @Test
    void aSinkThatTheKernelRefusesGetsAnOrdinaryCopy() throws IOException {
        StreamFile sink = open(to, APPEND);

        assertThat(join(open(from).transferTo(sink))).isEqualTo(CONTENT.length);

        join(sink.closeAsync());
        assertSame(Files.readAllBytes(to), CONTENT);
    }

    @Test
    void aSinkOnAnotherLoopGetsAnOrdinaryCopy() throws IOException {
        join(open(from).transferTo(StreamFile.open(loops.driven(16).start(), to, WRITE)));

        assertSame(Files.readAllBytes(to), CONTENT);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCopyThatIsCancelledAgainAndAgainMovesEveryByteOnce(boolean toSocket) throws IOException {
        StreamFile source = open(from);
        Pair<TcpStream> tcp = loops.tcp();
        WriteStream sink = toSocket ? tcp.near() : open(to, WRITE);
        Future<byte[]> received = Patience.start(tcp.far().inputStream(BOUND)::readAllBytes);
        long written = 0;
        IoFuture<Long> copy;
        int patience = 0;

        do {
            copy = source.transferTo(sink, ZERO_COPY);
            LockSupport.parkNanos(50_000L * ++patience);
            copy.cancel(false);
            written += join(copy.progress());
        } while (copy.isCancelled());
        join(tcp.near().shutdownOutput());

        assertThat(written).isEqualTo(CONTENT.length);
        assertSame(toSocket ? join(received) : Files.readAllBytes(to), CONTENT);
    }

    @Test
    void aCopyGoesOnAcrossSwaps() throws IOException {
        SwappableEngine engine = new SwappableEngine(loops);
        Pair<TcpStream> tcp = Loops.tcp(engine.loop(), loops.loop());
        IoFuture<Long> copy = StreamFile.open(engine.loop(), from).transferTo(tcp.near(), ZERO_COPY.withShutdown());
        InputStream input = tcp.far().inputStream(BOUND);

        for (int at = 0; at < CONTENT.length; at += 1 << 20) {
            engine.suspend();
            engine.resume();
            assertSame(
                    input.readNBytes(1 << 20),
                    Arrays.copyOfRange(CONTENT, at, Math.min(CONTENT.length, at + (1 << 20))));
        }

        assertThat(join(copy)).isEqualTo(CONTENT.length);
    }

    /** Only a copy that was allowed to send the file's pages can show the peer a later change. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @Tag("linux")
    void aLaterChangeReachesThePeerOnlyWithZeroCopy(boolean zeroCopy) throws IOException {
        byte[] original = Arrays.copyOf(CONTENT, 48 << 10);
        Files.write(from, original);
        Pair<TcpStream> tcp = loops.tcp();
        tcp.near().setOption(StandardSocketOptions.SO_SNDBUF, 1 << 20);

        join(open(from).transferTo(tcp.near(), zeroCopy ? ZERO_COPY : TransferOptions.DEFAULT));
        Files.write(from, new byte[original.length], WRITE);

        assertThat(Arrays.equals(tcp.far().inputStream(BOUND).readNBytes(original.length), original))
                .isEqualTo(!zeroCopy);
    }

    @Test
    void aPeerThatTakesNothingHoldsNoWorkerAndIsIdle() throws IOException {
        Pair<TcpStream> tcp = stalledSink();

        Throwable failure =
                failureOf(open(from).transferTo(tcp.near(), ZERO_COPY.withIdleTimeout(Duration.ofMillis(300))));

        assertThat(failure).isInstanceOf(SinkException.class);
        Endings.assertCode(ErrorCode.TIMEOUT, failure.getCause());
        Loops.assertIdle(loops.loop());
        tcp.near().setOption(StandardSocketOptions.SO_LINGER, 0);
    }

    @Test
    @Tag("linux")
    void aCloseAfterACopyThatTimedOutIsNoCleanEndForThePeer() throws IOException {
        Pair<TcpStream> tcp = stalledSink();
        failureOf(open(from).transferTo(tcp.near(), ZERO_COPY.withIdleTimeout(Duration.ofMillis(300))));

        tcp.near().close();

        assertThatThrownBy(tcp.far().inputStream(BOUND)::readAllBytes).isInstanceOf(SocketException.class);
    }

    /** The kernel drops the report of a reset that comes after a step has moved some bytes. */
    @Test
    @Tag("linux")
    void aResetInTheMiddleOfAStepIsNoCleanEndForAReader() throws IOException {
        for (int round = 0; round < Loops.scaled(40); round++) {
            Pair<TcpStream> tcp = Loops.tcp(loops.loop(), loops.loop());
            tcp.near().setOption(StandardSocketOptions.SO_SNDBUF, 2 << 20);
            tcp.far().setOption(StandardSocketOptions.SO_RCVBUF, 1 << 20);
            tcp.far().setOption(StandardSocketOptions.SO_LINGER, 0);
            IoFuture<Integer> early = round % 2 == 0 ? tcp.near().readSome(ByteBuffer.allocate(1)) : null;

            IoFuture<Long> copy = open(from).transferTo(tcp.near(), ZERO_COPY);
            tcp.far().inputStream(BOUND).readNBytes(64 << 10);
            tcp.far().close();
            failureOf(copy);

            assertThat(failureOf(early != null ? early : tcp.near().readSome(ByteBuffer.allocate(1))))
                    .isInstanceOf(SocketException.class);
        }
    }

    @Test
    void aPeerThatGoesAwayIsTheSinksFailure() throws IOException {
        Pair<TcpStream> tcp = stalledSink();
        IoFuture<Long> copy = open(from).transferTo(tcp.near(), ZERO_COPY);
        tcp.far().inputStream(BOUND).readNBytes(1 << 20);

        tcp.far().setOption(StandardSocketOptions.SO_LINGER, 0);
        tcp.far().close();

        assertThat(failureOf(copy)).isInstanceOf(SinkException.class).hasCauseInstanceOf(IOException.class);
    }

    @Test
    @Tag("linux")
    void closingTheSourceUnderAStuckWorkerHoldsUpNoLoopAndCountsWhatWasWritten() throws IOException {
        GatedPool pool = new GatedPool(loops);
        EventLoop loop = pool.fileLoop();
        StreamFile source = StreamFile.open(loop, from);
        StreamFile sink = StreamFile.open(loop, to, WRITE);
        IoFuture<Long> copy = source.transferTo(sink, TransferOptions.DEFAULT.withProgress(bytes -> pool.shut()));
        pool.awaitWorker();

        CompletableFuture<Void> closed = source.closeAsync();
        Loops.settle(loop);
        assertThat(copy).isNotDone();
        pool.open();

        assertEndsWith(ErrorCode.CANCELLED, copy);
        join(closed);
        join(sink.closeAsync());
        assertThat(join(copy.progress())).isGreaterThan(LARGEST_BUFFER);
        assertSame(Files.readAllBytes(to), Arrays.copyOf(CONTENT, Math.toIntExact(join(copy.progress()))));
        until(() -> loop.reactor().counters().registrations() == 0, () -> "a file is still open");
    }

    @Test
    void twoFilesThatAreCopiedToEachOtherDoNotWaitForEachOther() throws IOException {
        Files.write(to, CONTENT);
        StreamFile one = open(from, READ, WRITE);
        StreamFile other = open(to, READ, WRITE);

        IoFuture<Long> forth = one.transferTo(other);
        IoFuture<Long> back = other.transferTo(one);

        assertThat(join(forth) + join(back)).isPositive();
    }

    private Pair<TcpStream> stalledSink() throws IOException {
        Pair<TcpStream> tcp = loops.tcp();
        tcp.near().setOption(StandardSocketOptions.SO_SNDBUF, 128 << 10);
        tcp.far().setOption(StandardSocketOptions.SO_RCVBUF, 128 << 10);
        return tcp;
    }

    private StreamFile open(Path path, OpenOption... options) throws IOException {
        return StreamFile.open(loops.loop(), path, options);
    }

    /** Compares without printing megabytes. */
    private static void assertSame(byte[] actual, byte[] expected) {
        assertThat(Arrays.mismatch(actual, expected)).as("the first difference").isEqualTo(-1);
    }
}
