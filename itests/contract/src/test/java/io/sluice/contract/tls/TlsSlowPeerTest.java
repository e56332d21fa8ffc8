package io.sluice.contract.tls;

import static io.sluice.contract.support.Patience.join;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.contract.support.AdjustableReactors;
import io.sluice.contract.support.Loops;
import io.sluice.contract.support.Loops.Pair;
import io.sluice.contract.support.Tls;
import io.sluice.loop.EventLoop;
import io.sluice.loop.EventLoopGroup;
import io.sluice.streams.TcpStream;
import io.sluice.streams.TlsStream;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The end of a TLS connection whose last records are with the system, for a peer that does not read. */
@Tag("tls")
@Tag("linux") // What is written must fit the sender's buffer and not the receiver's.
class TlsSlowPeerTest {
    private static final int TRIES = 3;

    @RegisterExtension
    final Loops loops = new Loops();

    @Test
    @Tag("once")
    void closingItsGroupEndsTheTransportInTime() throws IOException {
        EventLoopGroup scope =
                loops.keep(new AdjustableReactors(16, 1).newGroup()).scope("consumer");
        EventLoop loop = scope.next();
        var unused = withUnsentBytes(loop);

        scope.close();

        assertThat(loop.reactor().counters().registrations()).isZero();
    }

    @Test
    void aCloseAfterAShutdownDoesNotWaitForThePeer() throws IOException {
        long bestNanos = Long.MAX_VALUE;
        for (int i = 0; i < TRIES; i++) {
            Pair<TlsStream> tls = withUnsentBytes(loops.loop());
            join(tls.near().shutdownOutput());
            long start = System.nanoTime();
            tls.near().close();
            bestNanos = Math.min(bestNanos, System.nanoTime() - start);
            tls.far().close();
        }

        // A close that is not released gives up after a second.
        assertThat(Duration.ofNanos(bestNanos)).isLessThan(Duration.ofSeconds(1));
    }

    private Pair<TlsStream> withUnsentBytes(EventLoop loop) throws IOException {
        Pair<TcpStream> tcp = Loops.tcp(loop, loops.loop());
        tcp.near().setOption(StandardSocketOptions.SO_SNDBUF, 200_000);
        Pair<TlsStream> tls = Tls.over(tcp, "TLSv1.3");
        join(tls.near().writeAll(ByteBuffer.allocate(250_000)));
        return tls;
    }
}
