package io.sluice.contract.reactor;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.ErrorCode;
import io.sluice.api.ReactorException;
import io.sluice.api.Reactors;
import io.sluice.contract.support.BackendUnderTest;
import io.sluice.core.Engine;
import io.sluice.internal.Providers;
import io.sluice.spi.Backend;
import io.sluice.spi.Platform;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A kernel whose administrator has turned io_uring off. Linux 6.1 has no such switch. */
@Tag("vm")
@Tag("linux-6.12")
class RefusedRingTest extends Contract {
    private static final Path SWITCH = Path.of("/proc/sys/kernel/io_uring_disabled");

    @Test
    void ioUringIsRefusedWithItsReasonAndAListGoesOnToItsNextBackend() throws IOException {
        Engine engine = new Engine();
        engine.usePlatform((Platform) BackendUnderTest.handles());
        Files.writeString(SWITCH, "2");
        try {
            Providers.load(Backend.class).forEach(engine::install);
        } finally {
            Files.writeString(SWITCH, "0");
        }
        Reactors reactors = engine.scope("test");

        ReactorException refusal = refused(ErrorCode.UNSUPPORTED_PLATFORM, () -> reactors.withCapacity(1, "io_uring"));

        assertThat(refusal).hasMessageContaining("kernel.io_uring_disabled is 2");
        assertThat(refusal.retryable()).isFalse();
        assertThat(fixture.keep(reactors.withCapacity(1, "io_uring", "epoll"))
                        .capabilities()
                        .backend())
                .isEqualTo("epoll");
    }
}
