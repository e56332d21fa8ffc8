package io.sluice.core.timer;

import io.sluice.spi.Driver;
import java.util.function.LongSupplier;

/** Nanoseconds since a reactor opened. Unlike values of the clock itself, these can be compared directly. */
public final class Timeline {
    public static final long NEVER = Long.MAX_VALUE;
    public static final long AT_ONCE = 0;

    /** The latest time there is, about 146 years on. */
    static final long HORIZON = (1L << 62) - 1;

    private final LongSupplier clock;
    private final long origin;

    public Timeline(LongSupplier clock) {
        this.clock = clock;
        this.origin = clock.getAsLong();
    }

    public long now() {
        return clock.getAsLong() - origin;
    }

    /** Converts a value of the clock. One that seems centuries old is a huge delay that overflowed when it was added. */
    public long fromClock(long nanos) {
        long time = nanos - origin;
        return time > HORIZON || time < -HORIZON ? HORIZON : time;
    }

    public long toDriverDeadline(long time) {
        return time >= HORIZON ? Driver.NO_DEADLINE : origin + time;
    }
}
