package io.sluice.spi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class DirectMemoryTest {
    private static final String OPTION = "-XX:MaxDirectMemorySize=";

    @Test
    void theLastOptionGivesTheLimitInAnyUnit() {
        assertThat(DirectMemory.limitIn(List.of(OPTION + "1g", "-Xmx64m", OPTION + "16M")))
                .isEqualTo(16 << 20);
        assertThat(DirectMemory.limitIn(List.of(OPTION + "3G"))).isEqualTo(3L << 30);
        assertThat(DirectMemory.limitIn(List.of(OPTION + "4096"))).isEqualTo(4096);
    }

    @Test
    void withoutAnOptionTheLimitIsTheHeap() {
        assertThat(DirectMemory.limitIn(List.of("-ea")))
                .isEqualTo(Runtime.getRuntime().maxMemory());
    }
}
