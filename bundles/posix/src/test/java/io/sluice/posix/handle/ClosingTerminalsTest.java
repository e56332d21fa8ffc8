package io.sluice.posix.handle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.sluice.platform.SerialLines.Busy;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The pool here is too busy to begin a close before the test has ended. Any device serves as the port. */
class ClosingTerminalsTest {
    private static final String PORT = "/dev/null";

    private final List<Runnable> pool = new ArrayList<>();
    private PosixHandle port;

    @BeforeEach
    void open() throws IOException {
        port = new OpenRequest(StandardOpenOption.READ).open(Path.of(PORT));
    }

    @AfterEach
    void finish() {
        pool.forEach(Runnable::run);
        port.close();
    }

    @Test
    void anOpenDoesNotWaitOutACloseThatHasNotBegun() throws IOException {
        ClosingTerminals.close(port.fd(), false, pool::add, () -> {}, () -> {});
        long start = System.nanoTime();

        ClosingTerminals.await(PORT, false);

        assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofMillis(2900));
    }

    @Test
    void whoeverGetsTheLockFindsTheClose() {
        List<Throwable> met = new ArrayList<>();
        Runnable unlock = () -> met.add(catchThrowable(() -> ClosingTerminals.await(PORT, false)));

        ClosingTerminals.close(port.fd(), true, pool::add, unlock, () -> {});

        assertThat(met).singleElement().isInstanceOf(Busy.class);
    }
}
