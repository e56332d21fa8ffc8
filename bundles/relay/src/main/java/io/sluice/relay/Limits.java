package io.sluice.relay;

import io.sluice.config.Config;
import java.time.Duration;

/**
 * What a relay allows its clients.
 *
 * @param idle for how long a connection may move no byte; zero is no limit
 * @param stall for how long the last bytes of a peer that has gone may wait for the other side to take any
 */
record Limits(int maxClients, Duration idle, Duration stall) {
    static final int DEFAULT_MAX_PROGRAMS = 256;
    static final int MIN_IDLE_MILLIS = 100;

    private static final Duration STALL = Duration.ofSeconds(15);

    /** Returns the defaults. */
    static Limits of(Target target) {
        return new Limits(
                target instanceof ExecEndpoint ? DEFAULT_MAX_PROGRAMS : Integer.MAX_VALUE, Duration.ZERO, STALL);
    }

    /** Reads the {@code maxClients} and {@code idleMillis} keys. */
    static Limits read(Config config, Target target) {
        int maxClients =
                config.integer("maxClients", 1, Integer.MAX_VALUE, of(target).maxClients());
        return new Limits(maxClients, Duration.ofMillis(idleMillis(config)), STALL);
    }

    private static int idleMillis(Config config) {
        if (!config.has("idleMillis")) {
            return 0;
        }
        String allowed = "0 for no limit, or a whole number from " + MIN_IDLE_MILLIS + " to " + Integer.MAX_VALUE;
        int millis = config.value("idleMillis", allowed, Integer::parseInt);
        if (millis != 0 && millis < MIN_IDLE_MILLIS) {
            throw config.refuse("idleMillis", allowed);
        }
        return millis;
    }
}
