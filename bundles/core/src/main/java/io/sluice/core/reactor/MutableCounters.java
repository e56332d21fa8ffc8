package io.sluice.core.reactor;

import io.sluice.api.Counters;
import io.sluice.api.ErrorCode;
import io.sluice.api.ReactorException;
import java.util.concurrent.atomic.LongAdder;

/** One reactor's running totals. Other threads read them without the lock, for display only. */
final class MutableCounters {
    long polls;
    long nativeWaits;
    long events;
    long wakeups;
    long bytesRead;
    long bytesWritten;
    long refusals;
    long staleResults;
    long swaps;
    long quarantined;

    private final LongAdder readBeside = new LongAdder();
    private final LongAdder writtenBeside = new LongAdder();

    /** Counts bytes that no operation moved. Any thread. */
    void countBeside(long read, long written) {
        if (read > 0) {
            readBeside.add(read);
        }
        if (written > 0) {
            writtenBeside.add(written);
        }
    }

    /** Counts a call that met a full table, and returns the error for it. */
    ReactorException full(int limit, String what) {
        refusals++;
        return new ReactorException(
                ErrorCode.LIMIT,
                "the reactor has its limit of " + limit + " " + what + "; end some, or use a larger capacity");
    }

    Counters snapshot(int registrations, int operations, int timers) {
        return new Counters(
                registrations,
                operations,
                timers,
                polls,
                nativeWaits,
                events,
                wakeups,
                bytesRead + readBeside.sum(),
                bytesWritten + writtenBeside.sum(),
                refusals,
                staleResults,
                swaps,
                quarantined);
    }
}
