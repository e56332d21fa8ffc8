package io.sluice.contract.loop;

import static io.sluice.contract.support.Patience.join;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.contract.support.Endings;
import io.sluice.contract.support.Loops;
import io.sluice.contract.support.Loops.Pair;
import io.sluice.contract.support.Tls;
import io.sluice.loop.EventLoop;
import io.sluice.streams.DuplexStream;
import io.sluice.streams.TcpStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Streams whose reactor is closed before their loop has seen that. */
class ClosedReactorTest {
    @RegisterExtension
    final Loops loops = new Loops();

    @ParameterizedTest
    @CsvSource({"false,1", "true,1", "false,16000000", "true,16000000"})
    void aCloseThrowsNothingAndEndsEveryCall(boolean secure, int bytes) throws IOException {
        EventLoop loop = loops.driven(16).start();
        Pair<TcpStream> tcp = Loops.tcp(loop, loops.loop());
        DuplexStream stream = secure ? Tls.over(tcp, "TLSv1.3").near() : tcp.near();
        CompletableFuture<?> read = stream.readSome(ByteBuffer.allocate(1));
        CompletableFuture<?> write = stream.writeAll(ByteBuffer.allocate(bytes));
        Loops.settle(loop);

        CompletableFuture<?> closed = loop.call(() -> {
            loop.reactor().close();
            return stream.closeAsync();
        });

        assertThat(Endings.failureOf(read)).isNotNull();
        join(CompletableFuture.allOf(write, closed).exceptionally(failure -> null));
        assertThat(closed.isCompletedExceptionally()).isEqualTo(write.isCompletedExceptionally());
    }
}
