package io.sluice.api;

import io.sluice.internal.Arguments;
import io.sluice.internal.BackendNames;
import java.time.Duration;
import java.util.List;

/**
 * The settings of the {@code io.sluice.reactor} configuration.
 *
 * @param backends in order of preference, for reactors that name none
 * @param capacity the capacity of each shared event loop
 * @param loops how many shared event loops take new work, 1 to 1,024
 * @param swapGrace how long I/O waits for a backend to come back before it ends with {@code reactor.unavailable}
 * @param busyPoll how long a poll spins before it sleeps
 */
public record ReactorSettings(List<String> backends, int capacity, int loops, Duration swapGrace, Duration busyPoll) {

    /** Checks the values and makes the backend names canonical. */
    public ReactorSettings {
        backends = BackendNames.canonical(backends);
        Arguments.capacity(capacity);
        Arguments.range(loops, 1, Arguments.MAX_THREADS, "loops");
        Arguments.nanos(swapGrace, "swapGrace");
        Arguments.nanos(busyPoll, "busyPoll");
    }

    /** Returns the settings in force where nothing is configured. */
    public static ReactorSettings defaults() {
        int loops = Math.min(4, Runtime.getRuntime().availableProcessors());
        return new ReactorSettings(
                List.of("epoll", "kqueue", "iocp"), 16_384, loops, Duration.ofSeconds(30), Duration.ZERO);
    }
}
