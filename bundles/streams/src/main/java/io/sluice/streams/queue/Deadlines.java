package io.sluice.streams.queue;

import io.sluice.internal.Arguments;
import io.sluice.streams.IoObject;
import java.time.Duration;

/** Arithmetic on values of {@link System#nanoTime()}, one of which stands for no deadline. Any thread. */
public final class Deadlines {
    /** The deadline of a call that has none. */
    public static final long NONE = Long.MAX_VALUE;

    private Deadlines() {}

    /** Turns a timeout that starts now into a deadline. */
    @SuppressWarnings("ReferenceEquality") // Spares the clock; an equal duration gives a deadline that never comes.
    public static long after(Duration timeout) {
        return timeout == IoObject.FOREVER ? NONE : System.nanoTime() + Arguments.nanos(timeout, "timeout");
    }

    /** Tells whether there is a deadline, and it has come. */
    public static boolean hasPassed(long deadline) {
        return deadline != NONE && System.nanoTime() - deadline >= 0;
    }

    /** Returns the one that comes first. */
    public static long earlier(long one, long other) {
        return one == NONE || (other != NONE && other - one < 0) ? other : one;
    }

    /** Turns a deadline into a timeout that starts now. */
    public static Duration left(long deadline) {
        return deadline == NONE ? IoObject.FOREVER : Duration.ofNanos(Math.max(0, deadline - System.nanoTime()));
    }
}
