package io.sluice.contract.streams;

import static io.sluice.contract.support.Endings.assertEndsWith;
import static io.sluice.contract.support.Endings.failureOf;
import static io.sluice.contract.support.Patience.join;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.ErrorCode;
import io.sluice.contract.support.Loops;
import io.sluice.contract.support.Patience;
import io.sluice.streams.IoFuture;
import io.sluice.streams.TcpStream;
import io.sluice.streams.TransferOptions;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code transferTo} between TCP streams, with enough bytes that it takes its large buffers. */
class BulkTransferTest {
    private static final int SIZE = 16 << 20;

    @RegisterExtension
    final Loops loops = new Loops();

    private final byte[] sent = new byte[SIZE];
    private final ByteBuffer received = ByteBuffer.allocate(SIZE);
    private TcpStream producer;
    private TcpStream source;
    private TcpStream sink;
    private TcpStream consumer;

    @BeforeEach
    void startToSend() throws IOException {
        new SplittableRandom(1).nextBytes(sent);
        Loops.Pair<TcpStream> in = loops.tcp();
        Loops.Pair<TcpStream> out = loops.tcp();
        producer = in.near();
        source = in.far();
        sink = out.near();
        consumer = out.far();
        sink.setOption(StandardSocketOptions.SO_SNDBUF, 128 << 10);
        consumer.setOption(StandardSocketOptions.SO_RCVBUF, 128 << 10);
        var unused = producer.writeAll(ByteBuffer.wrap(sent)).thenCompose(all -> producer.shutdownOutput());
    }

    @Test
    void progressIsToldWhileTheCopyRunsAndAddsUpToTheCount() {
        AtomicLong told = new AtomicLong();
        IoFuture<Long> transfer = source.transferTo(sink, TransferOptions.DEFAULT.withProgress(told::addAndGet));

        join(consumer.readFully(received.limit(SIZE / 2)));
        assertThat(told).hasValueBetween(1, SIZE - 1);
        join(consumer.readFully(received.limit(SIZE)));

        assertThat(join(transfer)).isEqualTo(SIZE).isEqualTo(told.get());
    }

    @Test
    void aProgressListenerMayCloseTheSourceAndThrow() {
        IoFuture<Long> transfer = source.transferTo(sink, TransferOptions.DEFAULT.withProgress(bytes -> {
            source.close();
            throw new IllegalStateException("enough");
        }));

        assertEndsWith(ErrorCode.CANCELLED, transfer);
        Loops.settle(loops.loop());
        assertThat(loops.takeErrors()).hasSize(1);
    }

    @Test
    void everyByteArrivesInOrder() {
        IoFuture<Long> transfer = source.transferTo(sink);

        join(consumer.readFully(received));

        assertThat(join(transfer)).isEqualTo(SIZE);
        assertThat(received.array()).isEqualTo(sent);
    }

    @Test
    void aPauseAfterBulkDoesNotEndTheTransfer() throws IOException {
        Loops.Pair<TcpStream> onward = loops.tcp();
        IoFuture<Long> transfer = consumer.transferTo(onward.near());
        for (int burst = 0; burst < 3; burst++) {
            var unused = sink.writeAll(ByteBuffer.wrap(sent, burst << 20, 1 << 20));
            join(onward.far().readFully(received.limit((burst + 1) << 20)));
            Loops.assertIdle(loops.loop());
        }
        join(sink.shutdownOutput());

        assertThat(join(transfer)).isEqualTo(3 << 20);
        assertThat(received.flip()).isEqualTo(ByteBuffer.wrap(sent, 0, 3 << 20));
    }

    @Test
    void cancelsAndTimeoutsLoseNoByte() {
        CompletableFuture<Integer> all = consumer.readFully(received);
        SplittableRandom random = new SplittableRandom(2);
        long moved = 0;
        for (int round = 0; round < 200 && moved < SIZE; round++) {
            IoFuture<Long> transfer = source.transferTo(sink, Duration.ofNanos(random.nextInt(1, 60_000_000)));
            Patience.spin(random.nextInt(400_000));
            transfer.cancel(false);
            moved += join(transfer.progress());
        }

        assertThat(moved + join(source.transferTo(sink))).isEqualTo(SIZE);
        join(all);
        assertThat(received.array()).isEqualTo(sent);
    }

    @Test
    void aStalledTransferTimesOutAndTheSourceHasTheRest() {
        IoFuture<Long> transfer = source.transferTo(sink, Duration.ofMillis(200));

        assertEndsWith(ErrorCode.TIMEOUT, transfer);
        Loops.assertIdle(loops.loop());

        join(consumer.readFully(received.limit(join(transfer.progress()).intValue())));
        join(source.readFully(received.limit(SIZE)));
        assertThat(received.array()).isEqualTo(sent);
    }

    @Test
    void aSinkThatIsResetFailsTheTransferAndTheSourceHasTheRest() throws IOException {
        IoFuture<Long> transfer = source.transferTo(sink);
        join(consumer.readFully(received.limit(1 << 20)));
        consumer.setOption(StandardSocketOptions.SO_LINGER, 0);
        consumer.close();

        assertThat(failureOf(transfer)).isInstanceOf(IOException.class);

        int written = join(transfer.progress()).intValue();
        join(source.readFully(received.limit(SIZE).position(written)));
        assertThat(received.position(written)).isEqualTo(ByteBuffer.wrap(sent).position(written));
    }

    @Test
    @DisabledIfSystemProperty(
            named = "sluice.wine",
            matches = "true",
            disabledReason = "Wine 8 turns a reset behind unread bytes into a clean end")
    void aSourceThatIsResetFailsTheTransfer() throws IOException {
        IoFuture<Long> transfer = source.transferTo(sink);
        join(consumer.readFully(received.limit(1 << 20)));
        producer.setOption(StandardSocketOptions.SO_LINGER, 0);
        producer.close();
        var unused = consumer.readFully(received.limit(SIZE));

        assertThat(failureOf(transfer)).isInstanceOf(IOException.class);
    }
}
