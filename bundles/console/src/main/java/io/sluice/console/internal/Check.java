package io.sluice.console.internal;

import static java.util.stream.Collectors.joining;

import io.sluice.api.BackendStatus;
import io.sluice.config.Refusals;
import io.sluice.console.jmx.LoopInfo;
import io.sluice.console.jmx.ReactorInfo;
import io.sluice.internal.BackendNames;
import io.sluice.internal.FailedLoops;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The health checks. The shell, JMX and Felix Health Checks all show these. */
enum Check {
    BACKEND("a configured backend is active, and every reactor has one"),
    POOL("the shared pool takes work"),
    CAPACITY("no table or queue is near its limit"),
    LOOPS("no loop is stalled or has failed"),
    MEMORY("no loop is short of memory for buffers"),
    QUARANTINE("no memory is quarantined"),
    CONFIGURATION("no configuration stands refused");

    private static final int NEAR_PERCENT = 90;

    private final String allWell;

    Check(String allWell) {
        this.allWell = allWell;
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Returns the problems, or one finding that there is none. */
    List<Finding> run(StatusReader reader) {
        try {
            List<Finding> problems = switch (this) {
                case BACKEND -> backend(reader);
                case POOL -> pool(reader);
                case CAPACITY -> capacity(reader);
                case LOOPS -> loops(reader);
                case MEMORY -> memory(reader);
                case QUARANTINE -> quarantine(reader);
                case CONFIGURATION -> configuration();
            };
            return problems.isEmpty() ? List.of(Finding.ok(allWell)) : problems;
        } catch (IllegalStateException noCore) {
            return List.of(Finding.critical(String.valueOf(noCore.getMessage())));
        }
    }

    private static List<Finding> backend(StatusReader reader) {
        List<ReactorInfo> reactors = reader.reactors();
        List<Finding> problems = new ArrayList<>();
        for (ReactorInfo reactor : reactors) {
            if (reactor.backend().equals(StatusReader.NO_BACKEND)) {
                problems.add(Finding.critical(name(reactor) + " has no backend; its I/O waits for one, then fails"));
            }
        }
        List<String> names = reader.configuredBackends();
        List<BackendStatus> configured = reader.backends().stream()
                .filter(backend -> names.contains(backend.name()))
                .toList();
        if (configured.stream().noneMatch(BackendStatus::active)) {
            String message = "none of the configured backends " + names + " is active"
                    + configured.stream()
                            .map(backend -> "; " + backend.name() + ": " + backend.reason())
                            .collect(joining());
            // Reactors that named a backend, or stayed on their old one, may be all that this program needs.
            boolean served = !reactors.isEmpty() && problems.isEmpty();
            problems.add(0, served ? Finding.warn(message) : Finding.critical(message));
        }
        return problems;
    }

    /** The pool is optional, so only one that is installed can be missed. Its backend's status tells which it is. */
    private static List<Finding> pool(StatusReader reader) {
        if (reader.pool().isPresent()) {
            return List.of();
        }
        return reader.backends().stream()
                .filter(backend -> backend.name().equals("blocking"))
                .map(backend -> backend.reason().equals(BackendNames.NOT_INSTALLED)
                        ? Finding.ok("io.sluice.blocking is not installed, so nothing can use the pool")
                        : Finding.critical(
                                "there is no shared pool; its work waits for one, then fails: " + backend.reason()))
                .toList();
    }

    private static List<Finding> capacity(StatusReader reader) {
        List<Finding> problems = new ArrayList<>();
        for (ReactorInfo reactor : reader.reactors()) {
            gauge(problems, name(reactor), reactor.counters().registrations(), reactor.capacity(), "registrations");
            gauge(problems, name(reactor), reactor.counters().timers(), reactor.capacity(), "timers");
        }
        for (LoopInfo loop : reader.loops()) {
            gauge(problems, loop.thread(), loop.queued(), loop.queueCapacity(), "queued tasks");
        }
        reader.pool()
                .ifPresent(pool -> gauge(problems, "the shared pool", pool.queued(), pool.capacity(), "queued tasks"));
        return problems;
    }

    private static void gauge(List<Finding> problems, String holder, int used, int limit, String what) {
        if (StatusReader.percent(used, limit) >= NEAR_PERCENT) {
            problems.add(Finding.warn(holder + " has " + used + " of " + limit + " " + what
                    + "; at the limit, more are refused with reactor.limit"));
        }
    }

    private static List<Finding> loops(StatusReader reader) {
        Stream<Finding> failed =
                FailedLoops.standing().stream().map(Table::printable).map(Finding::critical);
        Stream<Finding> stalled = reader.loops().stream()
                .filter(loop -> loop.stalledMillis() > 0)
                .map(loop -> Finding.critical(Table.printable(loop.thread() + " has been blocked for "
                                + loop.stalledMillis() + " ms by a callback of " + loop.owner())
                        + "\n" + loop.stack()));
        return Stream.concat(failed, stalled).toList();
    }

    private static List<Finding> memory(StatusReader reader) {
        return reader.loops().stream()
                .filter(LoopInfo::underPressure)
                .map(loop -> Finding.warn(loop.thread() + " is short of memory for buffers, with "
                        + (loop.bufferBytesUsed() >> 10) + " of " + (loop.bufferBytesLimit() >> 10)
                        + " KiB in use, so its streams are slower; look for peers that do not read, or raise bufferMiB"
                        + " and -XX:MaxDirectMemorySize"))
                .toList();
    }

    private static List<Finding> quarantine(StatusReader reader) {
        long operations = reader.quarantined();
        return operations == 0
                ? List.of()
                : List.of(Finding.warn("operations that the kernel never gave back: " + operations
                        + "; their memory is held until the JVM ends, and the log names the backend"));
    }

    private static List<Finding> configuration() {
        return Refusals.standing().values().stream().map(Finding::warn).toList();
    }

    private static String name(ReactorInfo reactor) {
        return "reactor " + reactor.id() + " of " + reactor.opener();
    }
}
