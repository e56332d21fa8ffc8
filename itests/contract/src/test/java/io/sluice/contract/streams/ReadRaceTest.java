package io.sluice.contract.streams;

import static io.sluice.contract.support.Patience.join;
import static io.sluice.contract.support.Patience.spin;
import static io.sluice.streams.IoObject.FOREVER;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.HandlePair;
import io.sluice.api.IoBuffer;
import io.sluice.api.ReactorException;
import io.sluice.contract.support.AdjustableReactors;
import io.sluice.contract.support.Ending;
import io.sluice.contract.support.Loops;
import io.sluice.loop.EventLoop;
import io.sluice.loop.EventLoopGroup;
import io.sluice.platform.WindowsObjects;
import io.sluice.spi.Platform;
import io.sluice.streams.DuplexStream;
import io.sluice.streams.HandleHolder;
import io.sluice.streams.IoFuture;
import io.sluice.streams.PosixDescriptor;
import io.sluice.streams.WinStreamHandle;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Races arriving bytes against each way of ending a read. The seed fixes the ways, sizes and delays; the reader checks
 * each byte against its position in the stream.
 */
class ReadRaceTest {
    private static final long SEED = Long.getLong("sluice.seed", 20_270_102);
    private static final int RACES = Loops.scaled(100_000);

    private enum Way {
        CANCEL_STREAM,
        CANCEL_FUTURE,
        TIMEOUT,
        CLOSE,
        RELEASE,
        INTERRUPT,
        STOP_SCOPE
    }

    @RegisterExtension
    final Loops loops = new Loops();

    private final SplittableRandom random = new SplittableRandom(SEED);
    private final IoBuffer buffer = IoBuffer.allocate(8);
    private final Map<Way, int[]> outcomes = new EnumMap<>(Way.class);
    private final Thread reader = Thread.currentThread();
    private EventLoopGroup group;
    private EventLoopGroup scope;
    private EventLoop loop;
    private DuplexStream source;
    private FileChannel sink;
    private long descriptor;
    private long sent;
    private long received;

    @Test
    void everyByteIsDeliveredExactlyOnce() throws IOException {
        group = loops.keep(new AdjustableReactors(16, 1).newGroup());
        loop = group.next();
        openPipe();
        scope = group.scope("reader");
        reopen();

        for (int race = 0; race < RACES; race++) {
            Way way = Way.values()[random.nextInt(Way.values().length)];
            long before = received;
            race(way);
            outcomes.computeIfAbsent(way, key -> new int[2])[received > before ? 0 : 1]++;
            while (received < sent) {
                ByteBuffer rest = ByteBuffer.allocate(1 + random.nextInt(16));
                join(source.readSome(rest));
                check(rest.flip());
            }
        }

        sink.close();
        assertThat(join(source.readSome(ByteBuffer.allocate(1)))).isEqualTo(-1);
        source.close();
        outcomes.forEach((way, counts) -> System.out.printf("%s: bytes won %d, lost %d%n", way, counts[0], counts[1]));
    }

    private HandleHolder holder() {
        return (HandleHolder) source;
    }

    private void openPipe() throws IOException {
        if (OS.WINDOWS.isCurrentOs()) {
            String name = "\\\\.\\pipe\\" + UUID.randomUUID();
            descriptor = loops.keep(Platform.facetOf(loop.handles(), WindowsObjects.class)
                            .pipeServer(name, true, false))
                    .value();
            sink = new RandomAccessFile(name, "rw").getChannel();
        } else {
            HandlePair pipe = loops.keep(loops.openers().pipe());
            descriptor = pipe.first().value();
            sink = FileChannel.open(Path.of("/dev/fd/" + pipe.second().value()), StandardOpenOption.WRITE);
            pipe.second().close();
        }
    }

    private void race(Way way) throws IOException {
        switch (way) {
            case CANCEL_STREAM -> raceCallback(FOREVER, source::cancel);
            case CANCEL_FUTURE -> raceFuture();
            case TIMEOUT -> raceCallback(Duration.ofNanos(random.nextInt(20_000)), () -> {});
            case CLOSE -> {
                raceCallback(FOREVER, source::close);
                reopen();
            }
            case RELEASE -> raceCallback(FOREVER, () -> holder().assign(holder().release()));
            case INTERRUPT -> raceInterrupt();
            case STOP_SCOPE -> {
                raceCallback(FOREVER, scope::close);
                scope = group.scope("reader");
                reopen();
            }
        }
    }

    /** The descriptor is borrowed, so that what a closed stream left unread is still there to be checked. */
    private void reopen() {
        source = OS.WINDOWS.isCurrentOs() ? new WinStreamHandle(scope.next()) : new PosixDescriptor(scope.next());
        holder().assign(loop.handles().borrow(descriptor));
    }

    private void raceCallback(Duration timeout, Runnable end) {
        Ending read = new Ending();
        source.readSome(buffer, timeout, read);
        sendAround(end);
        assertThat(join(read)).isEqualTo(buffer.size());
        assertThat(read.failure()).matches(failure -> failure == null || failure instanceof ReactorException);
        check(ByteBuffer.wrap(buffer.drain()));
    }

    private void raceFuture() {
        ByteBuffer destination = ByteBuffer.allocate(1 + random.nextInt(8));
        IoFuture<Integer> read = random.nextBoolean() ? source.readSome(destination) : source.readFully(destination);
        sendAround(() -> read.cancel(false));
        assertThat(read).isDone();
        check(destination.flip());
    }

    private void raceInterrupt() throws IOException {
        ByteBuffer destination = ByteBuffer.allocate(8);
        ByteBuffer message = nextMessage();
        boolean sendFirst = random.nextBoolean();
        long delayNanos = random.nextInt(20_000);
        CompletableFuture<Void> interrupted = new CompletableFuture<>();
        loop.execute(() -> {
            if (sendFirst) {
                send(message);
            }
            loop.registerTimer(System.nanoTime() + delayNanos, () -> {
                reader.interrupt();
                send(message);
                interrupted.complete(null);
            });
        });
        try {
            source.channel().read(destination);
        } catch (InterruptedIOException e) {
            assertThat(destination.position()).isZero();
        }
        interrupted.join();
        assertThat(Thread.interrupted()).isTrue();
        check(destination.flip());
    }

    private void sendAround(Runnable end) {
        ByteBuffer message = nextMessage();
        if (random.nextInt(4) > 0) {
            send(message);
        }
        spin(random.nextInt(20_000));
        end.run();
        send(message);
    }

    private ByteBuffer nextMessage() {
        ByteBuffer message = ByteBuffer.allocate(1 + random.nextInt(12));
        while (message.hasRemaining()) {
            message.put(byteAt(sent++));
        }
        return message.flip();
    }

    private void send(ByteBuffer message) {
        try {
            while (message.hasRemaining()) {
                sink.write(message);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void check(ByteBuffer bytes) {
        while (bytes.hasRemaining()) {
            if (bytes.get() != byteAt(received++)) {
                throw new AssertionError("byte " + (received - 1) + " is wrong with seed " + SEED);
            }
        }
    }

    private static byte byteAt(long position) {
        return (byte) (position % 251);
    }
}
