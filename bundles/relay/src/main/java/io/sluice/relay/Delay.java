package io.sluice.relay;

import io.sluice.api.ReactorException;
import io.sluice.loop.EventLoop;
import io.sluice.loop.Timer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs a step later on its loop, even if that has no timer left. */
final class Delay {
    /** The pause before a step is tried again, so that a lasting failure never spins. */
    static final Duration RETRY = Duration.ofMillis(250);

    private Delay() {}

    /**
     * Returns the timer, if there is one to cancel. If the loop closes meanwhile the step still runs, perhaps early or on
     * another thread. If it is closed already, the step is dropped.
     */
    static @Nullable Timer after(EventLoop loop, Duration delay, Runnable step) {
        try {
            return loop.registerTimer(System.nanoTime() + delay.toNanos(), step::run);
        } catch (ReactorException | OutOfMemoryError fullOrClosed) {
            if (loop.isOpen()) {
                CompletableFuture.delayedExecutor(delay.toNanos(), TimeUnit.NANOSECONDS, Runnable::run)
                        .execute(() -> {
                            if (!loop.post(step)) {
                                step.run();
                            }
                        });
            }
            return null;
        }
    }
}
