package io.sluice.loop;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/**
 * A snapshot of one loop thread.
 *
 * @param reactorId the {@link io.sluice.api.ReactorStatus#id} of its reactor
 * @param thread the thread that runs it, whose stack shows where it is
 * @param owner on whose behalf a callback is running: a bundle or {@code application}, or a {@link
 *     EventLoopGroup#scope} such as {@code com.example.gateway/modbus}; empty while it polls
 * @param callbacks how many callbacks, wakers and tasks it has begun
 * @param stalled how long the running callback has taken, once that is more than the system property {@code
 *     sluice.stallMillis} allows (2,000); otherwise zero
 * @param queued tasks that wait
 * @param queueCapacity the most tasks that can wait
 * @param holders how many streams, watched descriptors and timers each owner has on it
 * @param retired whether it takes no new work from its group, and ends with its last registration
 * @param memory the budget for its buffers, which stays live and is no snapshot
 */
public record LoopStatus(
        long reactorId,
        Thread thread,
        Optional<String> owner,
        long callbacks,
        Duration stalled,
        int queued,
        int queueCapacity,
        Map<String, Integer> holders,
        boolean retired,
        LoopMemory memory) {

    /** Copies the map. */
    public LoopStatus {
        holders = Map.copyOf(holders);
    }
}
