package io.sluice.iouring;

import io.sluice.api.Interest;
import io.sluice.spi.DriverHost;
import io.sluice.spi.Target;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One registration slot: its standing interest, and what its operations have shown about the handle. Interest is
 * level-triggered because each report is followed by a new poll in the next turn.
 */
final class InterestPoll extends PollingRequest {

    /** A first read is tried at once, so that a handle that cannot be read says so instead of never becoming ready. */
    boolean readBefore;

    /**
     * Input is polled for before it is taken. A socket's error can be taken only once and belongs to a pending connect,
     * and an accept that lacks a descriptor fails even while nobody is waiting.
     */
    boolean pollsBeforeInput;

    private final DriverHost host;
    private @Nullable Target target;

    /** Whether the poll in the kernel is for this target and its present interest. */
    private boolean current;

    InterestPoll(RequestScheduler scheduler, DriverHost host) {
        super(scheduler);
        this.host = host;
    }

    /** Serves another registration, or none. */
    void assign(@Nullable Target next) {
        target = next;
        readBefore = false;
        pollsBeforeInput = false;
        interestChanged();
    }

    void interestChanged() {
        current = false;
        if (isInKernel()) {
            cancelEntry();
        } else if (target != null && !target.interest().isEmpty()) {
            schedule();
        }
    }

    @Override
    boolean start(SubmissionEntry entry) {
        if (target == null || target.interest().isEmpty()) {
            return false;
        }
        startPoll(entry, target.handle(), target.interest());
        current = true;
        return true;
    }

    @Override
    void completed(int result, int flags) {
        if (current) {
            polled(Objects.requireNonNull(target).handle(), result);
        } else if (!isInKernel()) {
            interestChanged();
        }
    }

    /** Older readiness may have been used up since, so it is asked for again. In procfs, asking uses priority up. */
    @Override
    void ready(Interest conditions) {
        if (scheduler.isFresh() || conditions.includesAny(Interest.PRIORITY)) {
            report(conditions);
        } else {
            schedule();
        }
    }

    @Override
    void pollFailed(int code) {
        report(Interest.ERROR);
    }

    @Override
    void pollFoundNothing() {
        schedule();
    }

    private void report(Interest conditions) {
        host.ready(Objects.requireNonNull(target), conditions);
        scheduler.postpone(this);
    }
}
