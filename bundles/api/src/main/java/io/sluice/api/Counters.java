package io.sluice.api;

/**
 * One reactor's occupancy, and its totals since it opened. Read from another thread, they may lag a little.
 *
 * @param registrations slots in use, including those of handles that wait for a last result before they close
 * @param operations operations whose event has not been returned yet
 * @param timers timers pending
 * @param polls calls of any poll method
 * @param nativeWaits times that the backend was asked for events, blocking or not
 * @param events events returned
 * @param wakeups wakeup events returned, after coalescing
 * @param bytesRead bytes read
 * @param bytesWritten bytes written
 * @param refusals calls refused because a table was full
 * @param staleResults kernel reports dropped because their generation had ended
 * @param swaps times that a backend took over
 * @param quarantined operations that the kernel never gave back, whose memory is held for good
 */
public record Counters(
        int registrations,
        int operations,
        int timers,
        long polls,
        long nativeWaits,
        long events,
        long wakeups,
        long bytesRead,
        long bytesWritten,
        long refusals,
        long staleResults,
        long swaps,
        long quarantined) {}
