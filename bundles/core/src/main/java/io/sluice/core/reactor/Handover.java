package io.sluice.core.reactor;

import io.sluice.api.ErrorCode;
import io.sluice.api.Interest;
import io.sluice.api.ReactorException;
import io.sluice.core.backend.InstalledBackend;
import io.sluice.core.timer.Timeline;
import io.sluice.spi.Driver;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Moves one reactor from driver to driver. Handles, buffers, ids and timers stay where they are. */
final class Handover {
    private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Environment environment;
    private final List<String> named;
    private final ReactorHost host;
    private final CurrentDriver current;
    private final Registrations registrations;
    private final Operations operations;
    private final Drain drain;
    private final ReadyQueue queue;
    private final Timeline timeline;
    private final MutableCounters counters;
    private long seenChanges;
    private long retryAt = Timeline.NEVER;

    Handover(
            Environment environment,
            List<String> named,
            ReactorHost host,
            CurrentDriver current,
            Registrations registrations,
            Operations operations,
            Drain drain,
            ReadyQueue queue,
            Timeline timeline,
            MutableCounters counters) {
        this.environment = environment;
        this.named = named;
        this.host = host;
        this.current = current;
        this.registrations = registrations;
        this.operations = operations;
        this.drain = drain;
        this.queue = queue;
        this.timeline = timeline;
        this.counters = counters;
    }

    /** Opens the first driver, or throws. */
    void open() {
        seenChanges = environment.changes();
        InstalledBackend backend = environment.backends.require(allowed());
        current.serve(backend, host.open(backend, null));
    }

    boolean hasNews() {
        return seenChanges != environment.changes();
    }

    long nextDeadline() {
        return retryAt;
    }

    /**
     * Moves to the first allowed backend that is active and opens. It runs on the owner thread, because a kernel may tie
     * a request to the thread that submitted it.
     */
    void follow(long now) {
        boolean news = hasNews();
        if (!news && now < retryAt) {
            return;
        }
        seenChanges = environment.changes();
        retryAt = Timeline.NEVER;
        operations.reviewBy(Timeline.AT_ONCE);
        for (InstalledBackend candidate : environment.backends.active(allowed())) {
            if (candidate == current.backend()) {
                return;
            }
            try {
                moveTo(candidate);
                return;
            } catch (RuntimeException | LinkageError e) {
                retryAt = now + RETRY_NANOS;
                if (news) {
                    CoreReactor.LOG.warn(
                            "A reactor cannot move to " + candidate.name() + " and will keep trying: " + e);
                }
            }
        }
    }

    /** Takes up a backend that has returned since the last poll, so that a retry need not poll first. */
    void endGap() {
        if (!current.isServing()) {
            follow(timeline.now());
        }
    }

    /** Lets go of a backend that is stopping. On return the reactor holds no reference to it. */
    void leave(InstalledBackend stopping) {
        if (current.backend() != stopping) {
            return;
        }
        Driver keeper = askForKeeper();
        if (keeper != null) {
            current.keep(keeper);
            operations.reviewBy(Timeline.AT_ONCE);
        } else {
            retireDriver();
        }
    }

    /** Drains and closes the current driver, which leaves the reactor in a gap. */
    void retireDriver() {
        drain.drainDriver();
        closeDriver();
    }

    /** Closes the current driver with whatever it still has. */
    void closeDriver() {
        close(current.remove());
        registrations.all().forEach(entry -> entry.attached = false);
    }

    private List<String> allowed() {
        return named.isEmpty() ? environment.settings().backends() : named;
    }

    /** The successor is opened and attached first, so that a failure leaves a working driver in place. */
    private void moveTo(InstalledBackend successor) {
        Driver keeper = current.keeperFor(successor);
        Driver next = open(successor, keeper);
        Map<RegistrationEntry, ReactorException> refused;
        try {
            refused = attachAll(successor, next);
            if (keeper == null) {
                retireDriver();
            }
        } catch (RuntimeException | Error e) {
            // A driver that has taken over from a keeper holds the operations, so it is the one to drain.
            if (keeper != null) {
                current.serve(successor, next);
            } else {
                close(next);
            }
            throw e;
        }
        current.serve(successor, next);
        counters.swaps++;
        queue.addNotice(ReadyQueue.BACKEND_CHANGED);
        for (RegistrationEntry entry : registrations.all()) {
            entry.refusal = refused.get(entry);
            if (entry.refusal == null) {
                entry.attached = true;
            } else {
                registrations.report(entry, Interest.ERROR);
            }
        }
    }

    /** Without a keeper, a driver that fails to open has changed nothing, so short memory is a refusal like another. */
    private Driver open(InstalledBackend successor, @Nullable Driver keeper) {
        try {
            return host.open(successor, keeper);
        } catch (OutOfMemoryError e) {
            if (keeper != null) {
                throw e;
            }
            throw new ReactorException(ErrorCode.LIMIT, "no memory for a driver: " + e.getMessage());
        }
    }

    /** In a gap, one refused handle must not keep the others waiting; in a live switch, it calls the switch off. */
    private Map<RegistrationEntry, ReactorException> attachAll(InstalledBackend successor, Driver next) {
        Map<RegistrationEntry, ReactorException> refused = new HashMap<>();
        for (RegistrationEntry entry : registrations.all()) {
            try {
                Admission.checkHandle(successor.capabilities(), entry.handle(), entry.interest);
                next.attach(entry);
            } catch (RuntimeException | LinkageError e) {
                if (current.isServing() && entry.attached) {
                    throw e;
                }
                // A copy without the stack trace, which would keep the backend's classes loaded.
                ErrorCode code = e instanceof ReactorException refusal ? refusal.code() : ErrorCode.UNAVAILABLE;
                String reason = successor.name() + " did not take over " + entry.handle() + ": " + e.getMessage();
                refused.put(entry, ReactorException.shared(code, reason));
            }
        }
        return refused;
    }

    private @Nullable Driver askForKeeper() {
        try {
            return current.driver().handOver();
        } catch (RuntimeException e) {
            CoreReactor.LOG.error("The backend failed to hand its operations over; they are drained instead", e);
            return null;
        }
    }

    private static void close(Driver driver) {
        try {
            driver.close();
        } catch (RuntimeException | OutOfMemoryError e) {
            CoreReactor.LOG.error("The backend failed to close its driver", e);
        }
    }
}
