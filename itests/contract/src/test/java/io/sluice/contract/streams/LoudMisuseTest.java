package io.sluice.contract.streams;

import static io.sluice.contract.streams.Call.End.DONE;
import static io.sluice.contract.support.Endings.assertRefused;
import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;
import static io.sluice.streams.IoObject.FOREVER;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.BlockingPool;
import io.sluice.api.ErrorCode;
import io.sluice.api.IoBuffer;
import io.sluice.api.ReactorException;
import io.sluice.contract.children.Children;
import io.sluice.contract.support.Ending;
import io.sluice.contract.support.Endings;
import io.sluice.contract.support.Loops;
import io.sluice.contract.support.Loops.Pair;
import io.sluice.contract.support.SwappableEngine;
import io.sluice.contract.support.Tls;
import io.sluice.loop.EventLoop;
import io.sluice.streams.ChildProcess;
import io.sluice.streams.IoCallback;
import io.sluice.streams.IoFuture;
import io.sluice.streams.PositionalFile;
import io.sluice.streams.StreamFile;
import io.sluice.streams.TcpListener;
import io.sluice.streams.TcpStream;
import io.sluice.streams.TlsStream;
import io.sluice.streams.UdpSocket;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Mistakes that would hang a loop, vanish, or hand one connection's bytes to another. */
class LoudMisuseTest extends OnWires {
    @ParameterizedTest
    @MethodSource(Cases.OF + "types")
    void aLoopCannotWaitForTheFuturesOfItsStreams(StreamType type) throws IOException {
        Wire wire = wire(type);
        IoFuture<Integer> write = wire.sink.writeAll(ByteBuffer.wrap(wire.overflow()));
        var unused = wire.sink.writeAll(ByteBuffer.allocate(9 << 20));
        Wire quiet = silent(type);
        IoFuture<Integer> read = quiet.source.readSome(ByteBuffer.allocate(1));

        assertRefusedOnLoop(quiet.loop(), read, read.progress(), quiet.source.transferTo(quiet.sink));
        assertRefusedOnLoop(wire.loop(), write, write.progress(), wire.sink.awaitRoom());
        if (type.hasShutdown()) {
            assertRefusedOnLoop(wire.loop(), wire.sink.shutdownOutput());
        }
        assertRefusedOnLoop(wire.loop(), wire.sink.closeAsync());
    }

    @Test
    void aLoopCannotWaitForItsOtherFutures(@TempDir Path folder) throws IOException {
        SwappableEngine engine = new SwappableEngine(loops);
        EventLoop loop = engine.loop();
        TcpListener listener = TcpListener.open(loop, Loops.anyPort());
        UdpSocket socket = UdpSocket.open(loop, Loops.anyPort());
        PositionalFile file = PositionalFile.open(loop, folder.resolve("file"), CREATE, READ, WRITE);
        ChildProcess child = ChildProcess.start(loop, Children.cat());
        Pair<TcpStream> tcp = Loops.tcp(loop, loop);
        engine.suspend();

        assertRefusedOnLoop(
                loop,
                loop.sleep(BOUND),
                listener.accept(),
                TcpStream.connect(loop, listener.localAddress()),
                TlsStream.handshake(tcp.far(), Tls.SERVER.server(), BOUND),
                socket.receive(ByteBuffer.allocate(1)),
                file.readFullyAt(0, ByteBuffer.allocate(1)),
                file.sync(false),
                StreamFile.openAsync(loop, folder.resolve("file"), BOUND),
                child.awaitExit());
        engine.resume();
    }

    @Test
    void aLoopMayWaitForAFinishedFutureAndForAnotherLoops() {
        EventLoop other = loops.driven(4).start();
        CompletableFuture<String> finished = loops.loop().sleep(Duration.ZERO).thenApply(slept -> "own");
        join(finished);

        String both = loops.loop()
                .call(() -> finished.join()
                        + other.sleep(SOON).thenApply(slept -> " other").join());

        assertThat(both).isEqualTo("own other");
    }

    @ParameterizedTest
    @MethodSource(Cases.OF + "types")
    void aCallbackThatThrowsIsLoggedWithTheStreamsNameAndHoldsUpNoOther(StreamType type) throws IOException {
        Wire wire = wire(type);
        IoCallback throwing = (count, failure) -> {
            throw new IllegalStateException("thrown by the test");
        };

        Call next = wire.loop().call(() -> {
            wire.sink.writeAll(IoBuffer.allocate(2).put(utf8("ab")), throwing);
            return Form.CALLBACK.write(wire.sink, "cd");
        });
        next.assertEnds(DONE);
        assertThat(loops.takeErrors()).singleElement().asString().contains(wire.sink.toString(), "thrown by the test");

        wire.source.readFully(IoBuffer.allocate(1), FOREVER, throwing);
        assertThat(Form.CALLBACK.readFully(wire.source, 3, FOREVER).text()).isEqualTo("bcd");
        assertThat(loops.takeErrors())
                .singleElement()
                .asString()
                .contains(wire.source.toString(), "thrown by the test");
    }

    @ParameterizedTest
    @MethodSource(Cases.OF + "types")
    void aBufferIsLentWhileItsCallWaitsItsTurn(StreamType type) throws IOException {
        Wire wire = wire(type);
        byte[] bytes = wire.overflow();
        Form.FUTURE.write(wire.sink, bytes);
        IoBuffer buffer = IoBuffer.allocate(8).put(utf8("queued"));
        Ending write = new Ending();

        wire.sink.writeAll(buffer, write);

        assertThat(buffer.isLent()).isTrue();
        assertRefused(ErrorCode.INVALID, buffer::release);
        assertRefused(ErrorCode.INVALID, () -> buffer.put(new byte[1]));
        Ending borrowed = new Ending();
        wire.source.readSome(buffer, borrowed);
        Endings.assertCode(ErrorCode.INVALID, borrowed.failure());
        wire.assertCarried(bytes, utf8("queued"));
        assertThat(write.count()).isEqualTo(6);
        assertThat(buffer.size()).isZero();
    }

    @Test
    void aStoppedLoopAndAClosedPoolRejectATaskAsAnExecutorDoes() {
        BlockingPool pool = BlockingPool.create(1, 1);
        pool.close();
        loops.loop().close();

        for (Executor executor : List.of(pool, loops.loop())) {
            assertThatThrownBy(() -> executor.execute(() -> {}))
                    .isInstanceOf(RejectedExecutionException.class)
                    .hasCauseInstanceOf(ReactorException.class);
        }
    }

    /** The bounded wait comes first, so that a future which does not refuse fails the test instead of hanging it. */
    private static void assertRefusedOnLoop(EventLoop loop, CompletableFuture<?>... futures) {
        for (CompletableFuture<?> future : futures) {
            List<CompletableFuture<?>> stages = List.of(
                    future,
                    future.copy(),
                    future.thenApply(value -> value).exceptionally(failure -> null),
                    future.thenCompose(CompletableFuture::completedFuture),
                    future.handleAsync((value, failure) -> value, loop::post));
            Form.FUTURE_ON_LOOP.run(
                    loop,
                    () -> stages.forEach(stage -> {
                        assertRefused(ErrorCode.INVALID, () -> stage.get(1, TimeUnit.SECONDS));
                        assertRefused(ErrorCode.INVALID, stage::get);
                        assertRefused(ErrorCode.INVALID, stage::join);
                    }));
        }
    }
}
