package io.sluice.core.osgi;

import io.sluice.api.ReactorSettings;
import io.sluice.config.Config;
import io.sluice.internal.Arguments;
import io.sluice.internal.BackendNames;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.osgi.service.metatype.annotations.AttributeDefinition;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;

/** Describes and reads the {@code io.sluice.reactor} configuration. */
final class ReactorKeys {
    static final String PID = "io.sluice.reactor";

    private static final int MAX_BUSY_POLL_MICROS = 1_000_000;
    private static final List<String> KEYS =
            List.of("backends", "capacity", "loops", "swapGraceMillis", "busyPollMicros", "bufferMiB");

    @ObjectClassDefinition(name = "Sluice reactors", description = "A change applies with connections open.")
    @interface Description {
        @AttributeDefinition(description = "Best first. Reactors that named no backend move to the first active one.")
        String[] backends() default {"epoll", "kqueue", "iocp"};

        @AttributeDefinition(
                description = "Registrations that each shared loop can hold.",
                min = "1",
                max = "" + Arguments.MAX_CAPACITY)
        int capacity() default 16_384;

        @AttributeDefinition(
                description = "Shared loops. Unset, there is one per core and at most 4.",
                required = false,
                min = "1",
                max = "" + Arguments.MAX_THREADS)
        int loops();

        @AttributeDefinition(description = "How long I/O waits for a stopped backend to come back.", min = "0")
        int swapGraceMillis() default 30_000;

        @AttributeDefinition(
                description = "How long a poll spins before it sleeps.",
                min = "0",
                max = "" + MAX_BUSY_POLL_MICROS)
        int busyPollMicros() default 0;

        @AttributeDefinition(
                description =
                        "Memory for the streams' buffers on each shared loop. Unset, it follows the JVM's limits.",
                required = false,
                min = "1",
                max = "" + Arguments.MAX_CAPACITY)
        int bufferMiB();
    }

    private ReactorKeys() {}

    /** Returns the settings, or nothing if they are refused. A backend must be shipped or among {@code installed}. */
    static Optional<ReactorSettings> accept(Map<String, ?> properties, Collection<String> installed) {
        List<String> known = Stream.concat(BackendNames.SHIPPED.stream(), installed.stream())
                .distinct()
                .toList();
        return Config.accept(PID, properties, KEYS, config -> read(config, known));
    }

    /** Lists every key with its value. */
    static String describe(ReactorSettings settings) {
        return "backends=" + settings.backends() + ", capacity=" + settings.capacity() + ", loops=" + settings.loops()
                + ", swapGraceMillis=" + settings.swapGrace().toMillis()
                + ", busyPollMicros=" + settings.busyPoll().toNanos() / 1000
                + ", bufferMiB=" + settings.bufferMiB();
    }

    private static ReactorSettings read(Config config, List<String> known) {
        ReactorSettings defaults = ReactorSettings.defaults();
        int graceMillis = (int) defaults.swapGrace().toMillis();
        int busyPollMicros = (int) (defaults.busyPoll().toNanos() / 1000);
        ReactorSettings sized = new ReactorSettings(
                backends(config, defaults.backends(), known),
                config.integer("capacity", 1, Arguments.MAX_CAPACITY, defaults.capacity()),
                config.integer("loops", 1, Arguments.MAX_THREADS, defaults.loops()),
                Duration.ofMillis(config.integer("swapGraceMillis", 0, Integer.MAX_VALUE, graceMillis)),
                Duration.of(
                        config.integer("busyPollMicros", 0, MAX_BUSY_POLL_MICROS, busyPollMicros), ChronoUnit.MICROS));
        // The default depends on the number of loops.
        return new ReactorSettings(
                sized.backends(),
                sized.capacity(),
                sized.loops(),
                sized.swapGrace(),
                sized.busyPoll(),
                config.integer("bufferMiB", 1, Arguments.MAX_CAPACITY, sized.bufferMiB()));
    }

    private static List<String> backends(Config config, List<String> fallback, List<String> known) {
        // No name holds a comma, so "epoll, poll" is two names even inside quotes or in one field of a form.
        List<String> names = config.list("backends", fallback).stream()
                .flatMap(item -> Stream.of(item.split(",", -1)))
                .map(BackendNames::canonical)
                .toList();
        if (names.isEmpty() || !known.containsAll(names)) {
            throw config.refuse("backends", "one or more of " + String.join(", ", known) + ", with commas between");
        }
        return names;
    }
}
