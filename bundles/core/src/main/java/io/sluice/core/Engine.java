package io.sluice.core;

import io.sluice.api.BackendStatus;
import io.sluice.api.BlockingPool;
import io.sluice.api.Capabilities;
import io.sluice.api.ReactorSettings;
import io.sluice.core.backend.BackendTable;
import io.sluice.core.backend.InstalledBackend;
import io.sluice.core.reactor.CoreReactor;
import io.sluice.core.reactor.Environment;
import io.sluice.internal.Log;
import io.sluice.spi.Backend;
import io.sluice.spi.Platform;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the open reactors of one process, and tells them of each change to their {@link Environment}. A container's
 * components or {@link StandaloneReactors} make those changes. Safe from any thread.
 */
public final class Engine {
    private static final Log LOG = new Log("io.sluice.core");

    final Environment environment;
    final BackendTable backends = new BackendTable();

    /** The open reactors, each with the scope that opened it. */
    private final Map<CoreReactor, ReactorScope> reactors = new ConcurrentHashMap<>();

    private final AtomicLong lastReactorId = new AtomicLong();
    private final AtomicLong quarantinedByClosed = new AtomicLong();

    /** Creates an engine with nothing installed. */
    public Engine() {
        this(System::nanoTime);
    }

    Engine(LongSupplier clock) {
        this.environment = new Environment(clock, backends);
    }

    /** Adds a backend and probes it. Returns what it serves, or nothing if it cannot run; the reason is then on record. */
    public Optional<Capabilities> install(Backend backend) {
        InstalledBackend entry = backends.add(backend);
        boolean active = entry.isActive();
        announceChange();
        return active ? Optional.of(entry.capabilities()) : Optional.empty();
    }

    /** Takes a backend out of every reactor. On return its drivers are closed and nothing here refers to it. */
    public void remove(Backend backend) {
        backends.remove(backend).ifPresent(entry -> {
            announceChange();
            reactors.keySet().forEach(reactor -> reactor.leave(entry));
        });
    }

    /** Sets the source of handles. */
    public void usePlatform(@Nullable Platform current) {
        environment.usePlatform(current);
    }

    /** Sets the shared pool. While there is none, pool work waits as I/O does in a gap. */
    public void usePool(@Nullable BlockingPool shared) {
        environment.usePool(shared);
        announceChange();
    }

    /** Says that the pool is installed and may start at any moment, so that pool work waits for it as in a gap. */
    public void expectPool() {
        environment.expectPool();
    }

    /** Puts settings in force. Each reactor follows them in its next poll. */
    public void configure(ReactorSettings next) {
        if (next.equals(environment.settings())) {
            return;
        }
        environment.configure(next);
        announceChange();
        if (!reactors.isEmpty() && backends.active(next.backends()).isEmpty()) {
            LOG.warn("Open reactors stay where they are, because " + backends.explain(next.backends()));
        }
    }

    /** Sets who can say why a backend is missing, such as a container that knows of unresolved bundles. */
    public void explainAbsent(Supplier<List<BackendStatus>> explanation) {
        backends.explainAbsent(explanation);
    }

    /** Returns a view for one user, whose reactors close with it. */
    public ReactorScope scope(String opener) {
        return new ReactorScope(this, opener);
    }

    /** Closes every reactor, whoever opened it. */
    public void closeReactors() {
        reactors.keySet().forEach(CoreReactor::close);
    }

    /** The reactor is listed before it picks a backend, so that a backend that stops meanwhile cannot miss it. */
    CoreReactor open(ReactorScope scope, int capacity, List<String> names) {
        long id = lastReactorId.incrementAndGet();
        CoreReactor reactor = new CoreReactor(id, capacity, names, environment, scope.opener(), this::forget);
        reactors.put(reactor, scope);
        try {
            reactor.open();
        } catch (RuntimeException | Error e) {
            reactor.close();
            throw e;
        }
        return reactor;
    }

    void closeReactorsOf(ReactorScope scope) {
        reactors().filter(reactor -> scope.equals(reactors.get(reactor))).forEach(CoreReactor::close);
    }

    private void forget(CoreReactor reactor) {
        if (reactors.remove(reactor) != null) {
            quarantinedByClosed.addAndGet(reactor.counters().quarantined());
        }
    }

    long quarantined() {
        return quarantinedByClosed.get()
                + reactors.keySet().stream()
                        .mapToLong(open -> open.counters().quarantined())
                        .sum();
    }

    Stream<CoreReactor> reactors() {
        return reactors.keySet().stream().sorted(Comparator.comparingLong(CoreReactor::id));
    }

    private void announceChange() {
        environment.countChange();
        reactors.keySet().forEach(CoreReactor::nudge);
    }
}
