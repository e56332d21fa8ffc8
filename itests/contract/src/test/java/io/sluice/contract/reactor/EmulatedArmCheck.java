package io.sluice.contract.reactor;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.ErrorCode;
import io.sluice.api.Reactor;
import io.sluice.api.ReactorException;
import io.sluice.api.Reactors;
import io.sluice.contract.support.BackendUnderTest;
import io.sluice.posix.sys.Abi;
import org.junit.jupiter.api.Test;

/** What holds under qemu alone. It is named so that it runs only when asked for, as {@code .ci/platforms/arm64} does. */
class EmulatedArmCheck extends Contract {

    @Test
    void theTableInUseIsThatOfAarch64() {
        assertThat(Abi.current()).hasToString("linux on aarch64");
        assertThat(Abi.constant("sizeof(struct epoll_event)")).isEqualTo(16);
    }

    @Test
    void ioUringIsRefusedWithItsReason() {
        ReactorException refusal = refused(ErrorCode.UNSUPPORTED_PLATFORM, () -> Reactor.withCapacity(1, "io_uring"));

        assertThat(refusal).hasMessageContainingAll("io_uring is missing", "emulator", "ENOSYS");
        assertThat(refusal.retryable()).isFalse();
        assertThat(Reactors.shared().backends())
                .filteredOn(backend -> backend.name().equals("io_uring"))
                .singleElement()
                .matches(backend -> !backend.active() && backend.reason().contains("io_uring is missing"));
    }

    @Test
    void aListThatStartsWithIoUringGoesOnToItsNextBackend() {
        assertThat(fixture.keep(Reactor.withCapacity(1, "io_uring", BackendUnderTest.name()))
                        .capabilities())
                .isEqualTo(reactor.capabilities());
    }
}
