package io.sluice.core.reactor;

import io.sluice.spi.Driver;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Wakes the thread that sleeps in the driver, with at most one system call per sleep and none while it is awake. Safe
 * from any thread.
 *
 * <p>The sleeper announces itself and then looks for news; a waker publishes its news and then looks for a sleeper. Both
 * steps are volatile, so at least one side sees the other.
 */
final class WakeSignal {
    private final AtomicBoolean asleep = new AtomicBoolean();
    private volatile boolean wakeupRequested;

    /** Guarded by this monitor, so that no wake reaches a descriptor that is closed or has been reused. */
    private @Nullable Driver driver;

    /** Directs later wakes to {@code next}. On return, no wake is using the previous driver. */
    synchronized void use(@Nullable Driver next) {
        driver = next;
    }

    /**
     * A call that finds the flag set writes nothing, so nothing else would order the caller's earlier writes before that
     * read. The fences here and in {@link #clearWakeup} do: whoever takes the event then sees them.
     */
    void requestWakeup() {
        VarHandle.fullFence();
        if (!wakeupRequested) {
            wakeupRequested = true;
        }
        nudge();
    }

    boolean isWakeupRequested() {
        return wakeupRequested;
    }

    void clearWakeup() {
        wakeupRequested = false;
        VarHandle.fullFence();
    }

    void announceSleep() {
        asleep.set(true);
    }

    void announceAwake() {
        asleep.set(false);
    }

    /** Makes the sleeper look again. If the driver fails to wake, this throws and the next call tries again. */
    void nudge() {
        if (asleep.get() && asleep.compareAndSet(true, false)) {
            try {
                wakeDriver();
            } catch (RuntimeException | Error e) {
                asleep.set(true);
                throw e;
            }
        }
    }

    /** Like {@link #nudge}, but logs a failure instead of throwing it. */
    void nudgeOrLog() {
        try {
            nudge();
        } catch (RuntimeException | OutOfMemoryError e) {
            CoreReactor.LOG.error("A reactor's backend failed to wake it", e);
        }
    }

    private synchronized void wakeDriver() {
        if (driver != null) {
            driver.wake();
        }
    }
}
