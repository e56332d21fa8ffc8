package io.sluice.api;

import io.sluice.internal.Arguments;
import io.sluice.spi.PollContext;
import java.time.Duration;

/**
 * The cancellation and the deadline that bound a poll. Safe from any thread; one context can serve any number of polls
 * on any number of reactors.
 */
public sealed interface OperationContext permits PollContext {

    /** Creates a context without a deadline. */
    static OperationContext create() {
        return new PollContext(false, 0);
    }

    /** Creates a context that expires at a value of {@link System#nanoTime()}. */
    static OperationContext withDeadline(long deadlineNanos) {
        return new PollContext(true, deadlineNanos);
    }

    /** Creates a context that expires after {@code timeout}, counted from now. */
    static OperationContext withTimeout(Duration timeout) {
        return withDeadline(System.nanoTime() + Arguments.nanos(timeout, "timeout"));
    }

    /** Cancels the context for good, and wakes every poll that waits under it. */
    void cancel();

    /** Tells whether {@link #cancel} was called. */
    boolean isCancelled();

    /** Tells whether the context can expire. */
    boolean hasDeadline();

    /** Returns the deadline, which has a meaning only if {@link #hasDeadline}. */
    long deadlineNanos();
}
