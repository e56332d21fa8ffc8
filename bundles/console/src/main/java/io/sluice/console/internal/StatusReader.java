package io.sluice.console.internal;

import static java.util.stream.Collectors.joining;

import io.sluice.api.BackendStatus;
import io.sluice.api.Counters;
import io.sluice.api.PoolStatus;
import io.sluice.api.ReactorException;
import io.sluice.api.ReactorStatus;
import io.sluice.api.Reactors;
import io.sluice.api.RegistrationStatus;
import io.sluice.console.jmx.LoopInfo;
import io.sluice.console.jmx.ReactorInfo;
import io.sluice.console.jmx.RegistrationInfo;
import io.sluice.console.jmx.RelayInfo;
import io.sluice.internal.Providers;
import io.sluice.loop.EventLoop;
import io.sluice.loop.LoopStatus;
import io.sluice.spi.PoolProvider;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Reads Sluice's state without waiting for any reactor. It binds no service, because it is needed most when the services
 * are missing. What is missing is thrown as a plain JDK exception, which a remote client can read.
 */
public final class StatusReader {
    static final String NO_BACKEND = "none";

    private static final int MAX_HOLDERS = 5;

    private final Supplier<List<RelayInfo>> relays;

    /** Creates a reader. Relays exist only in a container, so the caller finds them. */
    public StatusReader(Supplier<List<RelayInfo>> relays) {
        this.relays = relays;
    }

    List<String> configuredBackends() {
        return core().settings().backends();
    }

    List<BackendStatus> backends() {
        return core().backends();
    }

    List<ReactorInfo> reactors() {
        return core().reactors().stream().map(StatusReader::describe).toList();
    }

    ReactorInfo reactor(long id) {
        return reactors().stream()
                .filter(reactor -> reactor.id() == id)
                .findAny()
                .orElseThrow(() -> notOpen(id));
    }

    List<RegistrationInfo> registrations(long reactorId) {
        try {
            return core().registrations(reactorId).stream()
                    .map(StatusReader::describe)
                    .toList();
        } catch (ReactorException e) {
            throw notOpen(reactorId);
        }
    }

    /** A reactor knows its owner by name, and threads can share a name; so there can be several. */
    List<String> ownerStacks(ReactorInfo reactor) {
        return Thread.getAllStackTraces().entrySet().stream()
                .filter(entry -> entry.getKey().getName().equals(reactor.thread()))
                .map(entry -> text(entry.getValue()))
                .toList();
    }

    List<LoopInfo> loops() {
        return EventLoop.statuses().stream()
                .sorted(Comparator.comparingLong(LoopStatus::reactorId))
                .map(StatusReader::describe)
                .toList();
    }

    Optional<PoolStatus> pool() {
        try {
            return Optional.of(Providers.require(PoolProvider.class, "io.sluice.blocking")
                    .shared()
                    .status());
        } catch (ReactorException absent) {
            return Optional.empty();
        }
    }

    List<RelayInfo> relays() {
        return relays.get();
    }

    long quarantined() {
        return core().quarantined();
    }

    static int percent(int used, int capacity) {
        return (int) (100L * used / capacity);
    }

    private static Reactors core() {
        try {
            return Reactors.shared();
        } catch (ReactorException absent) {
            throw new IllegalStateException(absent.reason());
        }
    }

    private static IllegalArgumentException notOpen(long id) {
        return new IllegalArgumentException("no open reactor has the id " + id);
    }

    private static ReactorInfo describe(ReactorStatus reactor) {
        Counters counters = reactor.counters();
        return new ReactorInfo(
                reactor.id(),
                reactor.opener(),
                reactor.thread(),
                reactor.backend().orElse(NO_BACKEND),
                reactor.capacity(),
                percent(Math.max(counters.registrations(), counters.timers()), reactor.capacity()),
                counters);
    }

    private static RegistrationInfo describe(RegistrationStatus registration) {
        return new RegistrationInfo(
                registration.id(),
                registration.handle(),
                registration.type().name(),
                registration.interest().toString(),
                registration.pending().stream().sorted().map(Enum::name).toList(),
                registration.results(),
                registration.closing(),
                registration.name().orElse(""));
    }

    private static LoopInfo describe(LoopStatus loop) {
        return new LoopInfo(
                loop.reactorId(),
                loop.thread().getName(),
                loop.owner().orElse(""),
                loop.callbacks(),
                loop.queued(),
                loop.queueCapacity(),
                largest(loop.holders()),
                loop.retired(),
                loop.stalled().toMillis(),
                loop.stalled().isZero() ? "" : text(loop.thread().getStackTrace()),
                loop.memory().usedBytes(),
                loop.memory().heldBytes(),
                loop.memory().limitBytes(),
                loop.memory().isUnderPressure());
    }

    static String largest(Map<String, Integer> holders) {
        String named = holders.entrySet().stream()
                .sorted(Map.Entry.<String, Integer>comparingByValue().reversed().thenComparing(Map.Entry::getKey))
                .limit(MAX_HOLDERS)
                .map(Object::toString)
                .collect(joining(", "));
        return holders.size() > MAX_HOLDERS ? named + " and " + (holders.size() - MAX_HOLDERS) + " more" : named;
    }

    private static String text(StackTraceElement[] stack) {
        return Stream.of(stack).map(frame -> "at " + frame).collect(joining("\n"));
    }
}
