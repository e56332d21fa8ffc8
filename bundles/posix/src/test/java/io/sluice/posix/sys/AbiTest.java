package io.sluice.posix.sys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.ReactorException;
import org.junit.jupiter.api.Test;

class AbiTest {
    private final Abi intel = Abi.find("linux", "x86-64").orElseThrow();
    private final Abi arm = Abi.find("linux", "aarch64").orElseThrow();

    @Test
    void eachProcessorGetsItsOwnColumn() {
        assertThat(intel.value("sizeof(struct epoll_event)")).isEqualTo(12);
        assertThat(arm.value("sizeof(struct epoll_event)")).isEqualTo(16);
        assertThat(arm.value("O_NONBLOCK")).isEqualTo(intel.value("O_NONBLOCK")).isEqualTo(2048);
    }

    @Test
    void aValueWithItsTopBitSetStaysPositiveAsALong() {
        assertThat(intel.longValue("TIOCGPTN")).isEqualTo(0x8004_5430L);
    }

    @Test
    void errorsAreListedWithTheValues() {
        assertThat(intel.values()).containsEntry("EPIPE", 32L);
        assertThat(intel.errorName(32)).isEqualTo("EPIPE");
    }

    @Test
    void anUnknownSystemOrProcessorHasNoTable() {
        assertThat(Abi.find("sunos", "x86-64")).isEmpty();
        assertThat(Abi.find("linux", "arm")).isEmpty();
    }

    @Test
    void whatASystemLacksIsRefusedByName() {
        assertThatThrownBy(() -> arm.value("F_NOCACHE"))
                .isInstanceOf(ReactorException.class)
                .hasMessage("reactor.unsupported_platform: linux on aarch64 has no F_NOCACHE");
    }
}
