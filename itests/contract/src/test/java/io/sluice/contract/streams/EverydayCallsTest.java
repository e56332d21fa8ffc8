package io.sluice.contract.streams;

import static io.sluice.contract.support.Endings.assertEndsWith;
import static io.sluice.contract.support.Endings.assertRefused;
import static io.sluice.contract.support.Endings.bytes;
import static io.sluice.contract.support.Endings.failureOf;
import static io.sluice.contract.support.Endings.text;
import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;
import static io.sluice.streams.IoObject.FOREVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.management.ThreadMXBean;
import io.sluice.api.BlockingPool;
import io.sluice.api.BufferPool;
import io.sluice.api.ErrorCode;
import io.sluice.api.IoBuffer;
import io.sluice.contract.support.Allocations;
import io.sluice.contract.support.Ending;
import io.sluice.contract.support.Endings;
import io.sluice.contract.support.Libc;
import io.sluice.contract.support.Loops;
import io.sluice.contract.support.Patience;
import io.sluice.streams.IoFuture;
import io.sluice.streams.PositionalFile;
import io.sluice.streams.StreamFile;
import io.sluice.streams.TcpListener;
import io.sluice.streams.TcpStream;
import io.sluice.streams.WriteStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The obvious way to write something is right, and so are calls that follow a cancel closely. */
class EverydayCallsTest extends OnWires {
    @ParameterizedTest
    @MethodSource(Cases.OF + "types")
    void twoWritesInARowAndAShutdownAllSucceed(StreamType type) throws IOException {
        Wire wire = wire(type);
        List<CompletableFuture<?>> calls = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            calls.add(wire.sink.writeAll(bytes("one ")));
            calls.add(wire.sink.writeAll(bytes("two ")));
        }
        calls.add(type.hasShutdown() ? wire.sink.shutdownOutput() : wire.sink.closeAsync());

        calls.forEach(Patience::join);

        wire.assertCarriedToTheEnd(() -> {}, utf8("one two ".repeat(20)));
    }

    @ParameterizedTest
    @MethodSource(Cases.OF + "types")
    void tryWithResourcesDeliversEveryByte(StreamType type) throws IOException {
        for (int length : new int[] {5, 200_000}) {
            Wire wire = wire(type);
            byte[] bytes = Endings.noise(length, length);

            try (WriteStream sink = wire.sink) {
                var unused = sink.writeAll(ByteBuffer.wrap(bytes));
            }

            wire.assertCarriedToTheEnd(() -> {}, bytes);
        }
    }

    /** The client is the JDK's, and the kernel's buffers have their usual sizes. */
    @Test
    void aSlowClientThatSendsHeartbeatsGetsEveryByte() throws IOException {
        TcpListener listener = TcpListener.open(loops.loop(), Loops.anyPort());
        byte[] bytes = Endings.noise(1, 6_000_000);
        try (Socket client = new Socket()) {
            client.setSoTimeout((int) BOUND.toMillis());
            client.setTcpNoDelay(true);
            client.connect(listener.localAddress());
            TcpStream server = join(listener.accept());
            var unused = server.writeAll(ByteBuffer.wrap(bytes))
                    .thenCompose(count -> server.shutdownOutput())
                    .thenRun(server::close);

            ByteArrayOutputStream received = new ByteArrayOutputStream();
            while (received.size() < bytes.length) {
                byte[] part = client.getInputStream().readNBytes(50_000);
                assertThat(part).as("what follows byte %d", received.size()).isNotEmpty();
                received.write(part);
                // A heartbeat may fail once the server has had everything acknowledged.
                var unusedFailure =
                        catchThrowable(() -> client.getOutputStream().write(0));
                Loops.settle(loops.loop());
            }

            Wire.assertSame(received.toByteArray(), bytes);
        }
    }

    @ParameterizedTest
    @MethodSource(Cases.OF + "duplexTypes")
    void heartbeatsDuringACloseDestroyNothing(StreamType type) throws IOException {
        Wire wire = wire(type);
        byte[] bytes = wire.overflow();
        var unused = wire.sink.writeAll(ByteBuffer.wrap(bytes)).thenRun(wire.sink::close);

        ByteArrayOutputStream received = new ByteArrayOutputStream();
        while (received.size() < bytes.length) {
            byte[] part = wire.source.inputStream(BOUND).readNBytes(Math.min(50_000, bytes.length - received.size()));
            assertThat(part).as("what follows byte %d", received.size()).isNotEmpty();
            received.write(part);
            Form.FUTURE.write(wire.sourceOutput(), "beat").end();
        }

        Wire.assertSame(received.toByteArray(), bytes);
    }

    @ParameterizedTest
    @MethodSource(Cases.OF + "types")
    void threadsThatShareAnOutputStreamTakeTurns(StreamType type) throws IOException {
        Wire wire = wire(type);
        OutputStream shared = wire.sink.outputStream(BOUND);
        int each = 25;

        Stream.of("aaaa;", "bbbb;", "cccc;", "dddd;")
                .map(line -> Patience.start(() -> {
                    for (int i = 0; i < each; i++) {
                        shared.write(utf8(line));
                    }
                    return null;
                }))
                .toList()
                .forEach(Patience::join);

        Map<String, Long> lines = Stream.of(
                        Endings.read(wire.source, 4 * 5 * each).split(";", -1))
                .filter(line -> !line.isEmpty())
                .collect(Collectors.groupingBy(line -> line, Collectors.counting()));
        assertThat(lines).containsOnlyKeys("aaaa", "bbbb", "cccc", "dddd");
        assertThat(lines.values()).containsOnly((long) each);
    }

    @ParameterizedTest
    @MethodSource(Cases.OF + "types")
    void joiningAWriteInALoopsTaskThrows(StreamType type) throws IOException {
        Wire wire = wire(type);

        Throwable thrown = wire.loop().call(() -> {
            IoFuture<Integer> write = wire.sink.writeAll(bytes("x"));
            assertRefused(ErrorCode.INVALID, () -> write.get(1, TimeUnit.SECONDS));
            return catchThrowable(write::join);
        });

        Endings.assertCode(ErrorCode.INVALID, thrown);
        wire.assertCarried(utf8("x"));
    }

    @ParameterizedTest
    @MethodSource(Cases.OF + "types")
    void theProgressIsKnownWhenACallsFutureCompletes(StreamType type) throws IOException {
        Wire wire = wire(type);
        Function<IoFuture<?>, CompletableFuture<Long>> progressAtTheEnd =
                call -> call.handle((value, failure) -> call.progress().getNow(-1L));
        Function<Supplier<IoFuture<?>>, Long> progressOf =
                call -> join(wire.loop().call(() -> progressAtTheEnd.apply(call.get())));

        assertThat(progressOf.apply(() -> wire.sink.writeAll(bytes("abc")))).isEqualTo(3);
        assertThat(progressOf.apply(() -> wire.source.readFully(ByteBuffer.allocate(3))))
                .isEqualTo(3);
        ByteBuffer cut = ByteBuffer.wrap(wire.overflow());
        assertThat(progressOf.apply(() -> wire.sink.writeAll(cut, SOON))).isEqualTo(cut.position());
    }

    @ParameterizedTest
    @MethodSource(Cases.OF + "types")
    void aReadMadeAfterACancelGoesBeforeOneFromTheCancelledCallback(StreamType type) throws IOException {
        Wire wire = silent(type);
        CompletableFuture<IoFuture<Integer>> again = new CompletableFuture<>();
        ByteBuffer second = ByteBuffer.allocate(1);
        ByteBuffer third = ByteBuffer.allocate(1);

        IoFuture<Integer> afterCancel = wire.loop().call(() -> {
            wire.source.readSome(IoBuffer.allocate(1), (count, failure) -> again.complete(wire.source.readSome(third)));
            wire.source.cancelRead();
            return wire.source.readSome(second);
        });
        IoFuture<Integer> fromCallback = join(again);
        wire.feed("bc");

        join(afterCancel);
        join(fromCallback);
        assertThat(text(second) + text(third)).isEqualTo("bc");
    }

    /** The loop is stalled, so that the cancelled reads pile up as they do behind a busy one. */
    @ParameterizedTest
    @MethodSource(Cases.OF + "types")
    void aReadAndItsCancelCostTheSameHoweverManyCameBefore(StreamType type) throws IOException {
        Wire wire = silent(type);
        int rounds = type == StreamType.TCP ? 16_000 : 1_000;
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = Allocations.soFar(wire.loop()) + threads.getCurrentThreadAllocatedBytes();

        IoFuture<Integer> last = Form.FUTURE.together(wire.loop(), () -> {
            IoFuture<Integer> read = null;
            for (int i = 0; i < rounds; i++) {
                read = wire.source.readSome(ByteBuffer.allocate(1));
                wire.source.cancelRead();
            }
            return read;
        });

        assertEndsWith(ErrorCode.CANCELLED, last);
        long bytes = Allocations.soFar(wire.loop()) + threads.getCurrentThreadAllocatedBytes() - before;
        assertThat(bytes / rounds).as("bytes allocated for each round").isLessThan(8_000);
    }

    @ParameterizedTest
    @MethodSource(Cases.OF + "types")
    void aPooledBufferCannotBeReleasedUnderAPendingRead(StreamType type) throws IOException {
        Wire wire = silent(type);
        BufferPool pool = BufferPool.create(64, 1);
        IoBuffer buffer = pool.take();
        Ending read = new Ending();
        wire.source.readFully(buffer, FOREVER, read);
        Loops.settle(wire.loop());

        assertRefused(ErrorCode.INVALID, buffer::release);

        assertRefused(ErrorCode.LIMIT, pool::take);
        wire.feed("x".repeat(64));
        assertThat(read.count()).isEqualTo(64);
        buffer.release();
    }

    @ParameterizedTest
    @MethodSource(Cases.OF + "typesWithPeer")
    void theBytesOfAReadNBytesThatTimedOutGoToTheNextRead(StreamType type) throws IOException {
        Wire wire = silent(type);
        wire.feed("012345");
        assertThat(Endings.read(wire.source, 1)).isEqualTo("0");

        assertThatThrownBy(() -> wire.source.inputStream(SOON).readNBytes(10))
                .isInstanceOf(SocketTimeoutException.class);

        wire.feed("6789");
        byte[] next = new byte[1];
        assertThat(wire.source.inputStream(BOUND).read(next)).isOne();
        assertThat(next).asString().isEqualTo("1");
        assertThat(Endings.read(wire.source, 8)).isEqualTo("23456789");
    }

    @ParameterizedTest
    @MethodSource(Cases.OF + "types")
    void availableCountsTheBytesThatWait(StreamType type) throws IOException {
        Wire wire = Wire.openForReading(type, loops);
        InputStream input = wire.source.inputStream(BOUND);
        assertThat(input.available()).isZero();

        wire.feed("1234567");

        awaitAvailable(input, 7);
        assertThat(input.readNBytes(3)).asString().isEqualTo("123");
        assertThat(input.available()).isEqualTo(4);
        assertThat(input.readNBytes(4)).asString().isEqualTo("4567");
        assertThat(input.available()).isZero();
    }

    @Test
    @Tag("linux") // Other systems may drop a connection that is reset before its accept.
    void aClientThatHasResetStillHasItsAddress() throws IOException {
        TcpListener listener = TcpListener.open(loops.loop(), Loops.anyPort());
        SocketAddress address;
        try (Socket client = new Socket()) {
            client.connect(listener.localAddress());
            client.setSoLinger(true, 0);
            address = client.getLocalSocketAddress();
        }

        assertThat(join(listener.accept()).remoteAddress()).isEqualTo(address);
    }

    @Test
    void aFullLoopAndAFullPoolRejectATaskAsAnExecutorDoes() {
        CompletableFuture<Void> gate = Loops.stall(loops.loop());
        BlockingPool pool = loops.keep(BlockingPool.create(1, 1));
        loops.keep(() -> gate.complete(null));

        for (Executor executor : List.of(pool, loops.loop())) {
            Throwable thrown =
                    catchThrowable(() -> IntStream.range(0, 1 << 20).forEach(i -> executor.execute(() -> join(gate))));

            assertThat(thrown).isInstanceOf(RejectedExecutionException.class);
            Endings.assertCode(ErrorCode.LIMIT, thrown.getCause());
        }
    }

    /** Closing a descriptor behind the library's back makes its own close fail, as that of a file on NFS can. */
    @Test
    @Tag("linux")
    void anErrorOfTheSystemsCloseReachesTheCaller(@TempDir Path folder) throws IOException {
        Path path = Files.createFile(folder.resolve("file"));
        StreamFile stream = new StreamFile(loops.loop());
        PositionalFile positional = new PositionalFile(loops.loop());
        LongConsumer streamed = descriptor -> {
            stream.assign(descriptor);
            join(stream.writeAll(bytes("x")));
        };
        LongConsumer positioned = descriptor -> {
            positional.assign(descriptor);
            join(positional.writeAllAt(0, bytes("x")));
        };

        useAndClose(path, streamed);
        assertThat(failureOf(stream.closeAsync())).isInstanceOf(IOException.class);
        useAndClose(path, streamed);
        assertThatThrownBy(stream::close).isInstanceOf(UncheckedIOException.class);
        useAndClose(path, streamed);
        assertThatThrownBy(stream.outputStream()::close).isInstanceOf(IOException.class);
        useAndClose(path, positioned);
        assertThatThrownBy(positional::close).isInstanceOf(UncheckedIOException.class);
        useAndClose(path, positioned);
        assertThatThrownBy(positional.channel()::close).isInstanceOf(IOException.class);
    }

    /** The descriptor has a high number, so that nothing else in the process is given that after the close. */
    private static void useAndClose(Path path, LongConsumer use) {
        int duplicateAtLeast = 0;
        int low = Libc.checked(Libc.C.open(path.toString(), Libc.O_RDWR));
        int high = Libc.checked(Libc.C.fcntl(low, duplicateAtLeast, 900));
        Libc.checked(Libc.C.close(low));
        use.accept(high);
        Libc.checked(Libc.C.close(high));
    }
}
