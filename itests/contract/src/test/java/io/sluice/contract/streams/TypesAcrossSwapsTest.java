package io.sluice.contract.streams;

import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;
import static io.sluice.contract.support.Patience.until;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.BufferPool;
import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.HandlePair;
import io.sluice.api.Interest;
import io.sluice.api.OperationContext;
import io.sluice.api.Reactor;
import io.sluice.api.ReactorSettings;
import io.sluice.contract.support.BackendUnderTest;
import io.sluice.contract.support.Endings;
import io.sluice.contract.support.Loops;
import io.sluice.contract.support.Patience;
import io.sluice.contract.support.Tls;
import io.sluice.core.Engine;
import io.sluice.internal.Providers;
import io.sluice.loop.EventLoop;
import io.sluice.loop.EventLoopGroup;
import io.sluice.spi.Backend;
import io.sluice.spi.Platform;
import io.sluice.spi.PoolProvider;
import io.sluice.streams.DuplexStream;
import io.sluice.streams.PositionalFile;
import io.sluice.streams.PosixDescriptor;
import io.sluice.streams.StreamFile;
import io.sluice.streams.TlsStream;
import io.sluice.streams.UdpSocket;
import io.sluice.streams.UnixListener;
import io.sluice.streams.UnixStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Files, datagrams, Unix sockets and TLS keep every byte while their backend is removed and installed again. */
class TypesAcrossSwapsTest {
    private static final int SWAPS = 12;

    /** Moves some bytes, and returns what came back. */
    private interface Round {
        ByteBuffer carry(ByteBuffer sent) throws IOException;
    }

    @TempDir
    static Path folder;

    @RegisterExtension
    final Loops loops = new Loops();

    private final Engine engine = new Engine();
    private Backend backend;
    private EventLoop loop;

    @BeforeEach
    void start() {
        backend = BackendUnderTest.provider();
        engine.usePlatform((Platform) BackendUnderTest.handles());
        engine.usePool(
                Providers.require(PoolProvider.class, "io.sluice.blocking").shared());
        engine.install(backend);
        engine.configure(new ReactorSettings(List.of(BackendUnderTest.name()), 64, 1, BOUND, Duration.ZERO));
        loop = loops.keep(EventLoopGroup.create(engine.scope("test"))).next();
    }

    @Test
    void tls() throws IOException {
        assertEchoes(Tls.over(Loops.tcp(loop, loop), "TLSv1.3"));
    }

    @Test
    @Tag("posix")
    void aCrowdThatSpokeInAGapNeedsNoMoreBuffersThanInANormalTurn() throws IOException {
        int crowd = 48;
        BufferPool pool = BufferPool.create(8, 8);
        try (Reactor reactor = engine.scope("crowd").withCapacity(crowd)) {
            engine.remove(backend);
            for (int i = 0; i < crowd; i++) {
                HandlePair pair = reactor.handles().socketPair();
                reactor.read(reactor.register(pair.first(), Interest.NONE), pool, null);
                var unused = PosixDescriptor.of(loop, pair.second()).writeAll(Endings.bytes("x"));
            }
            engine.install(backend);
            Loops.settle(loop);

            OperationContext patience = OperationContext.withTimeout(BOUND);
            for (int served = 0; served < crowd; ) {
                for (Event event : reactor.poll(patience, pool.capacity() / 2)) {
                    if (event.kind() == Event.Kind.COMPLETED) {
                        assertThat(event.failure()).isNull();
                        event.buffer().release();
                        served++;
                    }
                }
            }
        }
    }

    @Test
    void tlsCarriesOnAfterAGapThatOutlastedTheGracePeriod() throws IOException {
        Loops.Pair<TlsStream> tls = Tls.over(Loops.tcp(loop, loop), "TLSv1.3");
        engine.configure(
                new ReactorSettings(List.of(BackendUnderTest.name()), 64, 1, Duration.ofMillis(20), Duration.ZERO));
        engine.remove(backend);
        ByteBuffer first = Endings.bytes("before ");
        Endings.assertEndsWith(ErrorCode.UNAVAILABLE, tls.near().writeAll(first));
        Endings.assertEndsWith(ErrorCode.UNAVAILABLE, tls.far().readSome(ByteBuffer.allocate(1)));

        engine.install(backend);
        join(tls.near().writeAll(first));
        join(tls.near().writeAll(Endings.bytes("after")));

        assertThat(Endings.read(tls.far(), 12)).isEqualTo("before after");
    }

    @Test
    @Tag("posix")
    void unixSockets() throws IOException {
        Path path = folder.resolve("socket");
        UnixListener listener = UnixListener.open(loop, path);
        assertEchoes(new Loops.Pair<>(join(UnixStream.connect(loop, path)), join(listener.accept())));
    }

    @Test
    void datagrams() throws IOException {
        UdpSocket socket = UdpSocket.open(loop, Loops.anyPort());
        assertSurvives(1_000, sent -> {
            ByteBuffer back = ByteBuffer.allocate(2_000);
            Future<?> receive = socket.receive(back);
            join(socket.send(sent, socket.localAddress()));
            join(receive);
            return back;
        });
    }

    @Test
    void files() throws IOException {
        StreamFile log = StreamFile.open(loop, folder.resolve("log"), CREATE, WRITE);
        PositionalFile reader = PositionalFile.open(loop, folder.resolve("log"), READ);
        assertSurvives(10_000, sent -> {
            long start = reader.size();
            ByteBuffer back = ByteBuffer.allocate(sent.remaining());
            join(log.writeAll(sent));
            join(reader.readFullyAt(start, back));
            return back;
        });
    }

    private void assertEchoes(Loops.Pair<? extends DuplexStream> pair) {
        var unused = pair.far().transferTo(pair.far());
        assertSurvives(100_000, sent -> {
            ByteBuffer back = ByteBuffer.allocate(sent.remaining());
            Future<?> read = pair.near().readFully(back);
            join(pair.near().writeAll(sent));
            join(read);
            return back;
        });
    }

    private void assertSurvives(int bytes, Round round) {
        AtomicInteger rounds = new AtomicInteger();
        AtomicBoolean enough = new AtomicBoolean();
        Future<?> traffic = Patience.start(() -> {
            while (!enough.get()) {
                ByteBuffer sent = ByteBuffer.wrap(Endings.noise(rounds.get(), bytes));
                assertThat(round.carry(sent.duplicate()).flip()).isEqualTo(sent);
                rounds.incrementAndGet();
            }
            return null;
        });
        for (int i = 0; i < SWAPS; i++) {
            engine.remove(backend);
            engine.install(backend);
            int before = rounds.get();
            until(() -> rounds.get() > before + 1 || traffic.isDone(), () -> "the traffic has stopped");
        }
        enough.set(true);
        join(traffic);
        assertThat(loop.reactor().counters().swaps()).isGreaterThanOrEqualTo(SWAPS);
    }
}
