package io.sluice.contract.streams;

import static io.sluice.contract.support.Endings.assertEndsWith;

import io.sluice.api.ErrorCode;
import io.sluice.contract.support.Loops;
import io.sluice.contract.support.Patience;
import io.sluice.streams.IoFuture;
import io.sluice.streams.TcpStream;
import io.sluice.streams.TransferOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A copy on a loop that sees its deadline late. */
class LateCopyTest {
    private static final Duration TIMEOUT = Duration.ofMillis(20);

    @RegisterExtension
    final Loops loops = new Loops();

    @Test
    void aCopyFromASilentSourceStillTimesOut() throws IOException {
        TcpStream source = loops.tcp().near();
        TcpStream sink = loops.tcp().near();
        CompletableFuture<Void> gate = Loops.stall(loops.loop());
        IoFuture<Long> copy = source.transferTo(sink, TransferOptions.DEFAULT.withTimeout(TIMEOUT));

        Patience.spin(3 * TIMEOUT.toNanos());
        gate.complete(null);

        assertEndsWith(ErrorCode.TIMEOUT, copy);
    }
}
