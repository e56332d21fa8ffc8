package io.sluice.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.ErrorCode;
import io.sluice.api.Interest;
import io.sluice.api.IoBuffer;
import io.sluice.api.Registration;
import io.sluice.core.FakeKernel.Call;
import io.sluice.internal.FailedLoops;
import io.sluice.loop.EventLoop;
import io.sluice.loop.EventLoopGroup;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** After an error a reactor or a loop either carries on unharmed, or ends and says why. */
class OutOfMemoryTest extends EngineScenario {
    private final OutOfMemoryError error = new OutOfMemoryError(FakeKernel.INJECTED);

    @Test
    void anErrorInAPollClosesTheReactorAndReturnsItsBuffers() {
        Registration registration = register(Interest.NONE);
        IoBuffer buffer = IoBuffer.allocate(8);
        reactor.read(registration, buffer, null);
        kernel.failNext(Call.AWAIT, error);
        assertThatThrownBy(this::next).isSameAs(error);
        assertThat(reactor.failure()).isSameAs(error);
        assertThat(buffer.isLent()).isFalse();
        assertThat(handle(registration).closes).isOne();
        assertThat(refused(ErrorCode.INVALID, this::next)).hasMessageContaining("OutOfMemoryError");
    }

    @Test
    void aBufferThatTheKernelMayHaveIsQuarantined() {
        Registration registration = register(Interest.NONE);
        IoBuffer buffer = IoBuffer.allocate(8);
        kernel.failNext(Call.SUBMIT, error);
        assertThatThrownBy(() -> reactor.read(registration, buffer, null)).isSameAs(error);
        assertThat(buffer.isLent()).isTrue();
        assertThat(reactor.counters().quarantined()).isOne();
    }

    @Test
    void aDriverWithNoMemoryToOpenLeavesTheOldOneServing() {
        Registration registration = register(Interest.NONE);
        read(registration);
        kernel.failNext(Call.OPEN, error);
        rig.prefer(rig.ring);
        handle(registration).available = 3;
        assertThat(outcomes()).containsExactly("READ 3");
    }

    @Test
    void aLoopWhoseReactorFailsTellsItsWaitersItsOwnerAndTheHealthCheck() throws Exception {
        try (EventLoopGroup group = EventLoopGroup.create(engine.scope("a test"))) {
            EventLoop loop = group.next();
            CompletableFuture<Throwable> uncaught = new CompletableFuture<>();
            CompletableFuture<?> sleep = loop.call(() -> {
                Thread.currentThread().setUncaughtExceptionHandler((thread, thrown) -> uncaught.complete(thrown));
                kernel.failNext(Call.AWAIT, error);
                return loop.sleep(Duration.ofDays(1));
            });

            assertThat(join(uncaught)).isSameAs(error);
            assertThatThrownBy(() -> join(sleep)).hasMessageContainingAll("has failed", "OutOfMemoryError");
            assertThatThrownBy(() -> loop.execute(() -> {})).hasMessageContaining("OutOfMemoryError");
            assertThat(FailedLoops.standing()).singleElement().asString().contains("OutOfMemoryError");
            assertThat(group.next().call(() -> "replaced")).isEqualTo("replaced");
        }
        assertThat(FailedLoops.standing()).isEmpty();
    }

    @Test
    void aLoopCarriesOnAfterACallbackThatAskedForTooMuch() {
        try (EventLoop loop = EventLoop.open(reactor)) {
            loop.execute(() -> {
                throw error;
            });
            loop.pollOnce(Duration.ZERO);
            assertThat(loop.isOpen()).isTrue();
            assertThat(rig.log).singleElement().asString().contains("carries on");
        }
    }
}
