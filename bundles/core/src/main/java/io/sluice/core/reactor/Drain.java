package io.sluice.core.reactor;

import io.sluice.core.timer.Timeline;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Waits, on whichever thread holds the lock, until operations that were asked to end have ended. */
final class Drain {
    static final long TIMEOUT_SECONDS = 5;
    private static final long SLICE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final int BUDGET = 1024;

    private final CurrentDriver current;
    private final Operations operations;
    private final PoolOffload offload;
    private final WakeSignal wakeSignal;
    private final Timeline timeline;

    Drain(CurrentDriver current, Operations operations, PoolOffload offload, WakeSignal wakeSignal, Timeline timeline) {
        this.current = current;
        this.operations = operations;
        this.offload = offload;
        this.wakeSignal = wakeSignal;
        this.timeline = timeline;
    }

    /** Cancels a registration's operations, and tells whether all of them ended in time. */
    boolean cancelAndAwait(RegistrationEntry registration) {
        return until(() -> {
            operations.cancelAll(registration);
            return registration.unfinished == 0;
        });
    }

    /** Takes every operation back from the driver, each with its own result, and abandons any that never return. */
    void drainDriver() {
        boolean drained = until(() -> {
            operations.table.forEach(OperationEntry.State.IN_DRIVER, operations::cancelInDriver);
            return operations.inDriver() == 0;
        });
        if (!drained) {
            CoreReactor.LOG.error(
                    "The " + current.capabilities().backend() + " backend still had " + operations.inDriver()
                            + " operations after " + TIMEOUT_SECONDS + " s; their memory is quarantined",
                    null);
            operations.table.forEach(OperationEntry.State.IN_DRIVER, operations::abandon);
        }
    }

    /** Takes results until {@code done} holds. They join the ready queue, so no user code runs and none is lost. */
    boolean until(BooleanSupplier done) {
        if (done.getAsBoolean()) {
            return true;
        }
        long deadline = timeline.now() + TimeUnit.SECONDS.toNanos(TIMEOUT_SECONDS);
        boolean interrupted = false;
        boolean finished = false;
        RuntimeException fault = null;
        for (long now = timeline.now(); !finished && now < deadline; now = timeline.now()) {
            interrupted |= Thread.interrupted();
            try {
                awaitResults(Math.min(deadline, now + SLICE_NANOS));
            } catch (RuntimeException e) {
                fault = e;
            }
            operations.collectPoolResults();
            finished = done.getAsBoolean();
        }
        if (fault != null) {
            CoreReactor.LOG.error("The backend failed while cancelled operations were collected", fault);
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return finished;
    }

    private void awaitResults(long deadline) {
        wakeSignal.announceSleep();
        try {
            if (!offload.hasResults()) {
                current.driver().await(timeline.toDriverDeadline(deadline), BUDGET);
            }
        } finally {
            wakeSignal.announceAwake();
        }
    }
}
