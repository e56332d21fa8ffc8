package io.sluice.api;

import io.sluice.internal.Arguments;
import io.sluice.internal.BackendNames;
import io.sluice.spi.DirectMemory;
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
 * @param bufferMiB the limit of each shared loop's memory for buffers, 1 to 1,048,576
 */
public record ReactorSettings(
        List<String> backends, int capacity, int loops, Duration swapGrace, Duration busyPoll, int bufferMiB) {
    private static final int MAX_DEFAULT_MIB = 256;

    /** Checks the values and makes the backend names canonical. */
    public ReactorSettings {
        backends = BackendNames.canonical(backends);
        Arguments.capacity(capacity);
        Arguments.range(loops, 1, Arguments.MAX_THREADS, "loops");
        Arguments.nanos(swapGrace, "swapGrace");
        Arguments.nanos(busyPoll, "busyPoll");
        Arguments.range(bufferMiB, 1, Arguments.MAX_CAPACITY, "bufferMiB");
    }

    /**
     * Creates settings whose memory suits this JVM: the loops share half of its direct memory, and each gets at most a
     * sixteenth of the largest heap, and 256 MiB.
     */
    public ReactorSettings(List<String> backends, int capacity, int loops, Duration swapGrace, Duration busyPoll) {
        this(backends, capacity, loops, swapGrace, busyPoll, suitableMiB(loops));
    }

    /** Returns the settings in force where nothing is configured. */
    public static ReactorSettings defaults() {
        int loops = Math.min(4, Runtime.getRuntime().availableProcessors());
        return new ReactorSettings(
                List.of("epoll", "kqueue", "iocp"), 16_384, loops, Duration.ofSeconds(30), Duration.ZERO);
    }

    private static int suitableMiB(int loops) {
        long share = DirectMemory.limitBytes() / 2 / Math.max(1, loops);
        long bytes = Math.min(share, Runtime.getRuntime().maxMemory() / 16);
        return (int) Math.max(1, Math.min(bytes >> 20, MAX_DEFAULT_MIB));
    }
}
