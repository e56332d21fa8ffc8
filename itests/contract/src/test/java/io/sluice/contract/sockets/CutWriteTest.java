package io.sluice.contract.sockets;

import static io.sluice.contract.support.Endings.assertEndsWith;
import static io.sluice.contract.support.Endings.bytes;
import static io.sluice.contract.support.Patience.join;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.ErrorCode;
import io.sluice.api.OwnedHandle;
import io.sluice.contract.support.Endings;
import io.sluice.contract.support.Loops;
import io.sluice.contract.support.Loops.Pair;
import io.sluice.contract.support.Patience;
import io.sluice.loop.EventLoop;
import io.sluice.streams.IoFuture;
import io.sluice.streams.TcpStream;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;

/** After half a write, the peer gets neither later bytes nor a clean end. */
class CutWriteTest {
    private static final int MORE_THAN_KERNEL_BUFFERS = 15 << 20;

    private static final String NO_RESET = "Wine 8 turns a reset behind unread bytes into a clean end";

    @RegisterExtension
    final Loops loops = new Loops();

    private TcpStream stream;
    private TcpStream peer;
    private IoFuture<Integer> stalled;

    @BeforeEach
    void stallAWrite() throws IOException {
        Pair<TcpStream> tcp = loops.tcp();
        stream = tcp.near();
        peer = tcp.far();
        stalled = stream.writeAll(ByteBuffer.allocate(MORE_THAN_KERNEL_BUFFERS));
        Loops.settle(loops.loop());
    }

    @Test
    @DisabledIfSystemProperty(named = "sluice.wine", matches = "true", disabledReason = NO_RESET)
    void aCloseFromAWriteThatWasTakenAlongResets() throws IOException {
        // Once the peer has ended, a close does not linger.
        join(peer.shutdownOutput());
        assertThat(stream.inputStream().read()).isEqualTo(-1);
        CompletableFuture<?> closed = stream.writeAll(bytes("second")).handle((count, failure) -> {
            stream.close();
            return null;
        });
        IoFuture<Integer> third = stream.writeAll(bytes("third"));

        stream.cancelWrite();

        join(closed);
        assertEndsWith(ErrorCode.CANCELLED, third);
        assertPeerIsReset();
    }

    @Test
    @DisabledIfSystemProperty(named = "sluice.wine", matches = "true", disabledReason = NO_RESET)
    void anAssignAfterACancelledWriteResets() throws IOException {
        stream.cancelWrite();
        assertEndsWith(ErrorCode.CANCELLED, stalled);

        stream.assign(loops.tcp().near().release());

        assertPeerIsReset();
    }

    @Test
    @DisabledIfSystemProperty(named = "sluice.wine", matches = "true", disabledReason = NO_RESET)
    void aReactorThatIsClosedUnderAWriteResetsThatConnectionAlone() throws IOException {
        EventLoop loop = loops.driven(16).start();
        Pair<TcpStream> busy = Loops.tcp(loop, loops.loop());
        Pair<TcpStream> done = Loops.tcp(loop, loops.loop());
        join(done.near().writeAll(bytes("whole")));

        CompletableFuture<?> second = loop.call(() -> {
            var unused = busy.near().writeAll(bytes("first"));
            CompletableFuture<?> queued = busy.near().writeAll(bytes("second"));
            loop.reactor().close();
            return queued;
        });

        assertEndsWith(ErrorCode.CANCELLED, second);
        assertThatThrownBy(busy.far().inputStream()::readAllBytes).isInstanceOf(IOException.class);
        assertThat(done.far().inputStream().readAllBytes()).asString().isEqualTo("whole");
        stream.cancelWrite();
    }

    @Test
    @DisabledIfSystemProperty(named = "sluice.wine", matches = "true", disabledReason = NO_RESET)
    void aReactorThatIsClosedBetweenTheWritesOfACopyResets() throws IOException {
        EventLoop loop = loops.driven(16).start();
        Pair<TcpStream> echo = Loops.tcp(loop, loops.loop());
        var unusedCopy = echo.near().transferTo(echo.near());
        join(echo.far().writeAll(bytes("part")));
        assertThat(Endings.read(echo.far(), 4)).isEqualTo("part");
        Loops.settle(loop);

        loop.execute(() -> loop.reactor().close());

        assertThatThrownBy(echo.far().inputStream()::readAllBytes).isInstanceOf(IOException.class);
        stream.cancelWrite();
    }

    @Test
    void theResetOfAnEarlierHandleDoesNotCountAgainstTheNext() throws IOException {
        Pair<TcpStream> first = loops.tcp();
        Pair<TcpStream> next = loops.tcp();
        TcpStream reused = first.near();
        OwnedHandle successor = next.near().release();
        first.far().setOption(StandardSocketOptions.SO_LINGER, 0);
        join(first.far().closeAsync());
        Patience.until(() -> !reused.isConnected(), () -> "the reset has not come");

        CompletableFuture<?> late = reused.loop().call(() -> {
            CompletableFuture<?> write = reused.writeAll(bytes("lost"));
            reused.assign(successor);
            return write;
        });

        assertThat(Endings.failureOf(late)).isNotNull();
        join(next.far().shutdownOutput());
        assertThat(reused.inputStream().read()).isEqualTo(-1);
        stream.cancelWrite();
    }

    @Test
    void cancellingAWriteThatWasTakenAlongSparesNoneBehindIt() {
        IoFuture<Integer> second = stream.writeAll(bytes("second"));
        CompletableFuture<Void> stalling = new CompletableFuture<>();
        CompletableFuture<Void> gate = new CompletableFuture<>();
        loops.loop().execute(() -> {
            stalling.complete(null);
            join(gate);
            stalled.cancel(false);
        });
        join(stalling);

        second.cancel(false);
        IoFuture<Integer> third = stream.writeAll(bytes("third"));
        gate.complete(null);

        join(stalled.progress());
        var unused = peer.readFully(ByteBuffer.allocate(MORE_THAN_KERNEL_BUFFERS));
        assertEndsWith(ErrorCode.CANCELLED, third);
    }

    private void assertPeerIsReset() {
        assertThatThrownBy(peer.inputStream()::readAllBytes).isInstanceOf(IOException.class);
    }
}
