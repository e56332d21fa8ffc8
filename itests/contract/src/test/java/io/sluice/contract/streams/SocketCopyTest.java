package io.sluice.contract.streams;

import static io.sluice.contract.streams.Wire.assertSame;
import static io.sluice.contract.support.Endings.failureOf;
import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;
import static io.sluice.contract.support.Patience.until;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.sluice.api.Counters;
import io.sluice.api.ErrorCode;
import io.sluice.api.OwnedHandle;
import io.sluice.contract.support.DescriptorLimit;
import io.sluice.contract.support.Endings;
import io.sluice.contract.support.LeakCheck;
import io.sluice.contract.support.Libc;
import io.sluice.contract.support.Loops;
import io.sluice.contract.support.Loops.Pair;
import io.sluice.contract.support.Patience;
import io.sluice.contract.support.SwappableEngine;
import io.sluice.loop.EventLoop;
import io.sluice.streams.IoFuture;
import io.sluice.streams.SinkException;
import io.sluice.streams.TcpStream;
import io.sluice.streams.TransferOptions;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code transferTo} between two TCP streams of one loop, which Linux splices while the bytes come in bulk. */
@Tag("linux")
class SocketCopyTest {
    private static final byte[] CONTENT = Endings.noise(1, (3 << 20) + 17);

    /** The size of a copy's first read. One that is full makes the next step a splice. */
    private static final int BULK_BYTES = 32 << 10;

    private static final int F_SETFL = 4;
    private static final int IPPROTO_TCP = 6;
    private static final int TCP_CONGESTION = 13;

    /** A copy goes from the source to the sink. Their peers are on another loop. */
    private record Proxy(TcpStream sender, TcpStream source, TcpStream sink, TcpStream receiver) {
        void send(byte[] bytes) {
            var unused = sender.writeAll(ByteBuffer.wrap(bytes)).thenCompose(count -> sender.shutdownOutput());
        }

        Future<byte[]> receive() {
            return Patience.start(receiver.inputStream(BOUND)::readAllBytes);
        }

        /** Returns once so many bytes have reached the source's socket. */
        void preload(int count) {
            join(sender.writeAll(ByteBuffer.wrap(CONTENT, 0, count)));
            until(() -> Patience.elsewhere(sender::unsent).orElseThrow() == 0, () -> "the bytes did not arrive");
        }

        /** Starts a copy, and returns once it waits to splice. */
        IoFuture<Long> copyInBulk(TransferOptions options) throws IOException {
            preload(BULK_BYTES);
            IoFuture<Long> copy = source.transferTo(sink, options);
            receiver.inputStream(BOUND).readNBytes(BULK_BYTES);
            Loops.settle(source.loop());
            return copy;
        }
    }

    @RegisterExtension
    final Loops loops = new Loops();

    @ParameterizedTest
    @ValueSource(ints = {16 << 10, 1 << 20})
    void everyByteIsDeliveredAndCountedOnceWhateverRoomTheSinkHas(int room) throws IOException {
        Proxy proxy = proxy();
        proxy.sink.setOption(StandardSocketOptions.SO_SNDBUF, room);
        AtomicLong told = new AtomicLong();
        Future<byte[]> received = proxy.receive();
        proxy.send(CONTENT);

        long copied = join(proxy.source.transferTo(
                proxy.sink, TransferOptions.DEFAULT.withShutdown().withProgress(told::addAndGet)));

        assertSame(join(received), CONTENT);
        Counters counters = proxy.source.loop().reactor().counters();
        assertThat(new long[] {copied, told.get(), counters.bytesRead(), counters.bytesWritten()})
                .containsOnly(CONTENT.length);
    }

    @Test
    void copiesShareOnePipeThatClosesWithTheLast() throws IOException {
        EventLoop loop = loops.driven(16).start();
        Proxy one = proxy(loop);
        Proxy other = proxy(loop);
        long before = pipeEnds();
        IoFuture<Long> first = one.copyInBulk(TransferOptions.DEFAULT.withShutdown());
        IoFuture<Long> second = other.copyInBulk(TransferOptions.DEFAULT.withShutdown());

        assertCarries(one, 1_000);
        assertCarries(other, 1_000);
        assertThat(pipeEnds()).isEqualTo(before + 2);
        join(one.sender.shutdownOutput());
        join(first);
        assertThat(pipeEnds()).isEqualTo(before + 2);
        second.cancel(false);
        join(second.progress());
        assertThat(pipeEnds()).isEqualTo(before);
    }

    @Test
    void aSinkUnderBbrIsNotSpliced() throws IOException {
        Proxy proxy = proxy();
        assumeTrue(setCongestionControl(proxy.sink, "bbr"), "this kernel offers no BBR");

        assertCopiesWithoutAPipe(proxy);
    }

    @Test
    void withNoDescriptorForAPipeTheBytesAreCopied() throws Exception {
        DescriptorLimit.loadClassesFromFolders();
        Proxy proxy = proxy();
        var unused = proxy.copyInBulk(TransferOptions.DEFAULT);
        // The poll backend needs a limit of no less than its number of sockets, and these fill the gaps below it.
        int limit = 8;
        for (int i = 0; i < limit; i++) {
            loops.keep(Files.newInputStream(Path.of("/dev/null")));
        }
        long before = pipeEnds();

        byte[] received = DescriptorLimit.below(limit, () -> {
            IoFuture<Integer> write = proxy.sender.writeAll(ByteBuffer.wrap(CONTENT));
            byte[] all = proxy.receiver.inputStream(BOUND).readNBytes(CONTENT.length);
            join(write);
            return all;
        });

        assertSame(received, CONTENT);
        assertThat(pipeEnds()).isEqualTo(before);
    }

    @Test
    void aSpliceDoesNotCutIntoAWriteOnTheSink() throws IOException {
        Proxy proxy = proxy();
        proxy.sink.setOption(StandardSocketOptions.SO_SNDBUF, 64 << 10);
        var unused = proxy.copyInBulk(TransferOptions.DEFAULT);
        InputStream input = proxy.receiver.inputStream(BOUND);
        byte[] own = Endings.noise(2, 1 << 20);
        IoFuture<Integer> write = proxy.sink.writeAll(ByteBuffer.wrap(own));
        Loops.settle(proxy.sink.loop());

        CompletableFuture<Void> gate = Loops.stall(proxy.sink.loop());
        proxy.preload(1_000);
        gate.complete(null);

        assertSame(input.readNBytes(own.length), own);
        assertSame(input.readNBytes(1_000), Arrays.copyOf(CONTENT, 1_000));
        join(write);
    }

    @Test
    void aCopyGoesOnAcrossSwaps() throws IOException {
        SwappableEngine engine = new SwappableEngine(loops);
        Proxy proxy = proxy(engine.loop());
        IoFuture<Long> copy = proxy.copyInBulk(TransferOptions.DEFAULT.withShutdown());
        InputStream input = proxy.receiver.inputStream(BOUND);
        int step = 256 << 10;
        proxy.send(CONTENT);

        for (int at = 0; at < CONTENT.length; at += step) {
            engine.swap();
            assertSame(input.readNBytes(step), Arrays.copyOfRange(CONTENT, at, Math.min(CONTENT.length, at + step)));
        }

        assertThat(join(copy)).isEqualTo(BULK_BYTES + CONTENT.length);
    }

    @Test
    void aSourceThatFallsSilentAfterBulkIsIdle() throws IOException {
        Proxy proxy = proxy();

        IoFuture<Long> copy = proxy.copyInBulk(TransferOptions.DEFAULT.withIdleTimeout(Duration.ofMillis(500)));

        Endings.assertEndsWith(ErrorCode.TIMEOUT, copy);
        assertThat(join(copy.progress())).isEqualTo(BULK_BYTES);
    }

    /** The timeout must outlast the start of the copy, also on a slow machine. */
    @Test
    void anEndThatCameInTimeBeatsADeadlineThatIsSeenLate() throws IOException {
        Proxy proxy = proxy();
        Duration timeout = BOUND.dividedBy(10);
        IoFuture<Long> copy = proxy.copyInBulk(TransferOptions.DEFAULT.withTimeout(timeout));

        CompletableFuture<Void> gate = Loops.stall(proxy.source.loop());
        join(proxy.sender.shutdownOutput());
        join(loops.loop().sleep(timeout));
        gate.complete(null);

        assertThat(join(copy)).isEqualTo(BULK_BYTES);
    }

    @Test
    void theListenerHearsOfEveryByteThatACancelledCopyCounts() throws IOException {
        Proxy proxy = proxy();
        proxy.receiver.setOption(StandardSocketOptions.SO_RCVBUF, 16 << 10);
        AtomicLong told = new AtomicLong();
        IoFuture<Long> copy = proxy.copyInBulk(TransferOptions.DEFAULT.withProgress(told::addAndGet));
        proxy.sink.setOption(StandardSocketOptions.SO_SNDBUF, 4 << 10);

        CompletableFuture<Void> gate = Loops.stall(proxy.source.loop());
        proxy.preload(46_000);
        // The loop takes this before it polls, and the cancel in it reaches the queue only after the splice.
        proxy.source.loop().execute(() -> cancelBehindThePoll(proxy.source.loop(), copy));
        gate.complete(null);

        assertThat(join(copy.progress())).isEqualTo(told.get());
        proxy.sink.setOption(StandardSocketOptions.SO_LINGER, 0);
    }

    @Test
    void aSinkThatWasMadeToBlockIsNotSpliced() throws IOException {
        Proxy proxy = proxy();
        OwnedHandle socket = proxy.sink.release();
        Libc.checked(Libc.C.fcntl((int) socket.value(), F_SETFL, 0));
        proxy.sink.assign(socket);

        assertCopiesWithoutAPipe(proxy);
    }

    @Test
    void aResetOfTheSourceIsItsFailure() throws IOException {
        Proxy proxy = proxy();
        IoFuture<Long> copy = proxy.copyInBulk(TransferOptions.DEFAULT.withShutdown());

        proxy.sender.setOption(StandardSocketOptions.SO_LINGER, 0);
        proxy.sender.close();

        assertThat(failureOf(copy)).isInstanceOf(SocketException.class);
    }

    /** A peer that closed in good order answers the next bytes with a reset, which cuts none of its own. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSinkThatIsGoneEndsItsInputAsItsPeerDid(boolean reset) throws IOException {
        Proxy proxy = proxy();
        IoFuture<Long> copy = proxy.copyInBulk(TransferOptions.DEFAULT);
        if (reset) {
            proxy.receiver.setOption(StandardSocketOptions.SO_LINGER, 0);
        }
        join(proxy.receiver.closeAsync());

        CompletableFuture<Void> gate = Loops.stall(proxy.sink.loop());
        // Bytes that lie apart in the kernel take a splice several sends, and so the reset comes in the middle of it.
        TcpStream between = loops.tcp().near();
        for (int piece = 0; piece < 20; piece++) {
            join(proxy.sender.writeAll(ByteBuffer.allocate(2_300)));
            join(between.writeAll(ByteBuffer.allocate(100)));
        }
        proxy.preload(1);
        gate.complete(null);
        proxy.send(CONTENT);

        assertThat(failureOf(copy)).isInstanceOf(SinkException.class);
        proxy.sender.setOption(StandardSocketOptions.SO_LINGER, 0);
        IoFuture<Integer> read = proxy.sink.readSome(ByteBuffer.allocate(1));
        if (reset) {
            assertThat(failureOf(read)).isInstanceOf(SocketException.class);
        } else {
            assertThat(join(read)).isEqualTo(-1);
        }
    }

    /** The kernel drops the report of a reset that comes after a splice has sent some bytes. */
    @Test
    void aResetInTheMiddleOfASpliceIsNoCleanEndForAReader() throws IOException {
        for (int round = 0; round < Loops.scaled(20); round++) {
            Proxy proxy = proxy(loops.driven(16).start());
            proxy.receiver.setOption(StandardSocketOptions.SO_LINGER, 0);
            IoFuture<Long> copy = proxy.source.transferTo(proxy.sink);
            var unused = proxy.sender.writeAll(ByteBuffer.allocate(32 << 20));

            proxy.receiver.inputStream(BOUND).readNBytes(1 << 20);
            proxy.receiver.close();
            failureOf(copy);

            assertThat(failureOf(proxy.sink.readSome(ByteBuffer.allocate(1)))).isInstanceOf(SocketException.class);
            proxy.sender.cancel();
            proxy.source.loop().stop();
        }
    }

    private Proxy proxy() throws IOException {
        return proxy(loops.driven(16).start());
    }

    private Proxy proxy(EventLoop loop) throws IOException {
        Pair<TcpStream> in = Loops.tcp(loop, loops.loop());
        Pair<TcpStream> out = Loops.tcp(loop, loops.loop());
        assertThat(setCongestionControl(out.near(), "reno")).isTrue();
        return new Proxy(in.far(), in.near(), out.near(), out.far());
    }

    private boolean setCongestionControl(TcpStream stream, String name) {
        OwnedHandle socket = stream.release();
        try {
            loops.openers().setOption(socket, IPPROTO_TCP, TCP_CONGESTION, name.getBytes(US_ASCII));
            return true;
        } catch (IOException unknown) {
            return false;
        } finally {
            stream.assign(socket);
        }
    }

    private static void assertCopiesWithoutAPipe(Proxy proxy) throws IOException {
        long before = pipeEnds();
        var unused = proxy.copyInBulk(TransferOptions.DEFAULT);
        assertCarries(proxy, 1_000);
        assertThat(pipeEnds()).isEqualTo(before);
    }

    /** Commands get a slice of time, and the loop polls once one has used that up. */
    private static void cancelBehindThePoll(EventLoop loop, IoFuture<Long> copy) {
        loop.execute(() -> Patience.spin(1_000_000));
        for (int i = 0; i < 200; i++) {
            loop.execute(() -> {});
        }
        Patience.elsewhere(() -> copy.cancel(false));
    }

    private static void assertCarries(Proxy proxy, int count) throws IOException {
        join(proxy.sender.writeAll(ByteBuffer.wrap(CONTENT, 0, count)));
        assertSame(proxy.receiver.inputStream(BOUND).readNBytes(count), Arrays.copyOf(CONTENT, count));
    }

    private static long pipeEnds() {
        return LeakCheck.descriptors().stream()
                .filter(each -> each.contains("pipe:"))
                .count();
    }
}
