package io.sluice.contract.streams;

import static io.sluice.contract.support.Endings.assertEndsWith;
import static io.sluice.contract.support.Endings.bytes;
import static io.sluice.contract.support.Endings.failureOf;
import static io.sluice.contract.support.Endings.text;
import static io.sluice.contract.support.Patience.join;
import static io.sluice.contract.support.Patience.until;
import static io.sluice.streams.IoObject.FOREVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.sluice.api.BufferPool;
import io.sluice.api.ErrorCode;
import io.sluice.api.IoBuffer;
import io.sluice.contract.support.Ending;
import io.sluice.contract.support.Endings;
import io.sluice.contract.support.Loops;
import io.sluice.contract.support.Patience;
import io.sluice.streams.Callback;
import io.sluice.streams.IoFuture;
import io.sluice.streams.ReadStream;
import io.sluice.streams.WriteStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What every stream promises. A subclass supplies one way of carrying bytes from a sink to a source. */
public abstract class StreamContract {
    /** What is written to the sink can be read from the source. */
    public record Link(ReadStream source, WriteStream sink) {}

    private static final Duration SOON = Duration.ofMillis(5);
    private static final int MORE_THAN_KERNEL_BUFFERS = 16 << 20;

    @RegisterExtension
    public final Loops loops = new Loops();

    private ReadStream source;
    private WriteStream sink;

    /** Opens a link on {@code loops.loop()}. */
    protected abstract Link open() throws Exception;

    /** Tells the source that no more will come. */
    protected CompletableFuture<Void> end(WriteStream output) {
        return output.shutdownOutput();
    }

    @BeforeEach
    final void link() throws Exception {
        Link link = open();
        source = link.source();
        sink = link.sink();
    }

    @Test
    void callbacksMoveWholeBuffers() {
        byte[] sent = Endings.noise(1, 1 << 20);
        IoBuffer received = IoBuffer.allocate(sent.length);
        Ending write = new Ending();
        Ending read = new Ending();

        sink.writeAll(IoBuffer.allocate(sent.length).put(sent), write);
        source.readFully(received, FOREVER, read);

        assertThat(List.of(write.count(), read.count())).containsOnly((long) sent.length);
        assertThat(received.drain()).isEqualTo(sent);
    }

    @Test
    void futuresMoveHeapAndDirectBuffers() {
        ByteBuffer sent = ByteBuffer.wrap(Endings.noise(2, 300_001)).asReadOnlyBuffer();
        ByteBuffer received = ByteBuffer.allocateDirect(sent.capacity());

        IoFuture<Integer> write = sink.writeAll(sent);

        assertThat(join(source.readFully(received))).isEqualTo(join(write)).isEqualTo(300_001);
        assertThat(received.flip()).isEqualTo(sent.flip());
    }

    @Test
    void blockingViewsCarryEveryByteAndThenTheEnd() throws IOException {
        byte[] sent = Endings.noise(3, 300_000);
        Future<?> writer = Patience.start(() -> {
            try (OutputStream out = sink.outputStream()) {
                out.write(0xff);
                out.write(sent);
                return join(end(sink));
            }
        });

        assertThat(source.inputStream().read()).isEqualTo(0xff);
        assertThat(source.inputStream().readAllBytes()).isEqualTo(sent);
        join(writer);
        Loops.assertIdle(loops.loop());
    }

    @Test
    void scatterAndGatherKeepTheOrder() {
        IoBuffer[] parts = {IoBuffer.allocate(2), IoBuffer.allocate(8)};
        Ending read = new Ending();
        join(sink.writeSome(new ByteBuffer[] {bytes("a"), bytes(""), bytes("bcd")}, FOREVER));
        source.readSome(parts, FOREVER, read);
        assertThat(read.count()).isEqualTo(4);

        Ending write = new Ending();
        ByteBuffer[] back = {ByteBuffer.allocate(3), ByteBuffer.allocate(3)};
        sink.writeSome(parts, FOREVER, write);
        assertThat(write.count()).isEqualTo(4);
        assertThat(join(source.readSome(back, FOREVER))).isEqualTo(4);
        assertThat(text(back[0]) + "|" + text(back[1])).isEqualTo("abc|d");
    }

    @Test
    void aPooledReadPinsNoBufferWhileItWaits() {
        BufferPool pool = BufferPool.create(64, 4);
        CompletableFuture<IoBuffer> read = new CompletableFuture<>();
        source.readSome(pool, FOREVER, (buffer, failure) -> read.complete(buffer));
        Loops.settle(loops.loop());
        assertThat(pool.taken()).isZero();

        join(sink.writeAll(bytes("x")));

        assertThat(join(read).drain()).containsExactly('x');
    }

    @Test
    void readsIntoTheLoopsMemoryCarryEveryByteAndThenTheEnd() {
        byte[] sent = Endings.noise(6, 1 << 20);
        ByteBuffer received = ByteBuffer.allocate(sent.length + 1);
        CompletableFuture<Throwable> ended = new CompletableFuture<>();

        source.readSome(FOREVER, new Callback<>() {
            @Override
            public void done(IoBuffer buffer, Throwable failure) {
                if (buffer == null) {
                    ended.complete(failure);
                } else {
                    buffer.drainTo(received);
                    buffer.release();
                    source.readSome(FOREVER, this);
                }
            }
        });
        join(sink.writeAll(ByteBuffer.wrap(sent)).thenCompose(count -> end(sink)));

        assertThat(join(ended)).isNull();
        assertThat(received.flip()).isEqualTo(ByteBuffer.wrap(sent));
    }

    @Test
    void anEmptyBufferMovesNothing() {
        assertThat(join(source.readSome(ByteBuffer.allocate(0)))).isZero();
        assertThat(join(sink.writeAll(ByteBuffer.allocate(0)))).isZero();
    }

    @Test
    void aCallbackNeverRunsInsideItsCall() {
        source.close();
        Ending read = new Ending();

        boolean inside = loops.loop().call(() -> {
            source.readSome(IoBuffer.allocate(1), read);
            return read.isDone();
        });

        assertThat(inside).isFalse();
        assertThat(read.failure()).isInstanceOf(ClosedChannelException.class);
    }

    @Test
    void anEarlyEndLeavesWhatCameInTheBuffer() {
        ByteBuffer buffer = ByteBuffer.allocate(8);
        join(sink.writeAll(bytes("half")));
        join(end(sink));

        assertThat(failureOf(source.readFully(buffer))).isInstanceOf(EOFException.class);
        assertThat(text(buffer)).isEqualTo("half");
    }

    @Test
    void aSecondReadTakesItsTurn() {
        IoFuture<Integer> first = source.readSome(ByteBuffer.allocate(1));
        ByteBuffer later = ByteBuffer.allocate(1);
        IoFuture<Integer> second = source.readSome(later);

        join(sink.writeAll(bytes("xy")));

        assertThat(List.of(join(first), join(second))).containsOnly(1);
        assertThat(text(later)).isEqualTo("y");
    }

    @Test
    void cancelTimeoutAndCloseEachEndAPendingRead() {
        IoFuture<Integer> cancelled = source.readSome(ByteBuffer.allocate(1));
        source.cancel();
        assertEndsWith(ErrorCode.TIMEOUT, source.readSome(ByteBuffer.allocate(1), SOON));
        assertEndsWith(ErrorCode.CANCELLED, cancelled);

        IoFuture<Integer> closed = source.readSome(ByteBuffer.allocate(1));
        source.close();
        assertEndsWith(ErrorCode.CANCELLED, closed);
        assertThat(source.isOpen()).isFalse();
    }

    @Test
    void bytesThatACancelledFutureTookGoToTheNextReadEvenAfterAClose() {
        ByteBuffer unwanted = ByteBuffer.allocate(8);
        long before = loops.loop().reactor().counters().bytesRead();
        join(sink.writeAll(bytes("kept")));
        IoFuture<Integer> read = source.readFully(unwanted);
        until(() -> loops.loop().reactor().counters().bytesRead() > before, () -> "nothing was read");
        assertEndsWith(ErrorCode.TIMEOUT, loops.loop().timeout(read, SOON));

        assertThat(Endings.read(source, 1)).isEqualTo("k");
        source.close();
        assertThat(Endings.read(source, 3)).isEqualTo("ept");
        assertThat(failureOf(source.readSome(unwanted))).isInstanceOf(ClosedChannelException.class);
        assertThat(unwanted.position()).isZero();
    }

    @Test
    void aBlockingReadEndsWithTheJdksExceptions() throws Exception {
        assertThatThrownBy(source.inputStream(SOON)::read).isInstanceOf(SocketTimeoutException.class);
        assertThat(blockedReadEndedBy(Thread::interrupt)).isExactlyInstanceOf(InterruptedIOException.class);
        assertThat(blockedReadEndedBy(reader -> source.cancel())).isExactlyInstanceOf(InterruptedIOException.class);

        join(sink.writeAll(bytes("x")));
        assertThat(source.inputStream().read()).isEqualTo('x');
        assertThat(blockedReadEndedBy(reader -> source.close())).isInstanceOf(ClosedChannelException.class);
    }

    @Test
    void aBlockingViewRefusesALoopsThread() {
        Endings.assertCode(ErrorCode.INVALID, loops.loop().call(() -> catchThrowable(source.inputStream()::read)));
    }

    @Test
    void writesThatAreCutShortReportExactlyWhatThePeerGets() throws IOException {
        ByteBuffer sent = ByteBuffer.wrap(Endings.noise(4, MORE_THAN_KERNEL_BUFFERS));
        IoFuture<Integer> cancelled = sink.writeAll(sent);
        Loops.settle(loops.loop());
        assertThat(cancelled.cancel(false)).isTrue();
        IoFuture<Integer> late = sink.writeAll(sent, SOON);
        assertEndsWith(ErrorCode.TIMEOUT, late);

        long progress = join(cancelled.progress()) + join(late.progress());
        CompletableFuture<Void> shutdown = end(sink);

        assertThat(progress).isPositive().isEqualTo(sent.position());
        assertThat(ByteBuffer.wrap(source.inputStream().readAllBytes())).isEqualTo(sent.flip());
        join(shutdown);
    }

    @Test
    void aTransferThatIsCancelledAgainAndAgainDeliversEveryByteOnce() throws Exception {
        Link onward = open();
        byte[] sent = Endings.noise(5, 4 << 20);
        var unused = sink.writeAll(ByteBuffer.wrap(sent)).thenCompose(count -> end(sink));
        Future<byte[]> received = Patience.start(onward.source().inputStream()::readAllBytes);

        long written = 0;
        IoFuture<Long> transfer;
        int patience = 0;
        do {
            transfer = source.transferTo(onward.sink());
            LockSupport.parkNanos(10_000L * ++patience);
            transfer.cancel(false);
            written += join(transfer.progress());
        } while (transfer.isCancelled());
        join(end(onward.sink()));

        assertThat(written).isEqualTo(sent.length);
        assertThat(ByteBuffer.wrap(join(received))).isEqualTo(ByteBuffer.wrap(sent));
    }

    @Test
    void writingToAPeerThatIsGoneFailsAndTheLoopGoesIdle() {
        source.close();

        Throwable failure = failureOf(sink.writeAll(ByteBuffer.allocate(MORE_THAN_KERNEL_BUFFERS)));

        assertThat(failure).isInstanceOf(IOException.class);
        Loops.assertIdle(loops.loop());
    }

    private Throwable blockedReadEndedBy(Consumer<Thread> ending) {
        CompletableFuture<Thread> reader = new CompletableFuture<>();
        Future<Throwable> outcome = Patience.start(() -> {
            reader.complete(Thread.currentThread());
            return catchThrowable(source.inputStream()::read);
        });
        until(() -> join(reader).getState() == Thread.State.WAITING, () -> "the read did not block");
        ending.accept(join(reader));
        return join(outcome);
    }
}
