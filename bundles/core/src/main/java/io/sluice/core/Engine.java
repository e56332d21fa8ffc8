package io.sluice.core;

import io.sluice.api.BackendStatus;
import io.sluice.api.BlockingPool;
import io.sluice.api.Capabilities;
import io.sluice.api.ErrorCode;
import io.sluice.api.ReactorException;
import io.sluice.api.ReactorSettings;
import io.sluice.internal.Arguments;
import io.sluice.internal.Log;
import io.sluice.spi.Backend;
import io.sluice.spi.Platform;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What all reactors of one process share: the backends, the platform, the pool and the settings. A container's components
 * or {@link StandaloneReactors} feed it. Safe from any thread.
 */
public final class Engine {
    static final Log LOG = new Log("io.sluice.core");

    final LongSupplier clock;
    final BackendTable backends = new BackendTable();

    private final Set<CoreReactor> reactors = ConcurrentHashMap.newKeySet();
    private final AtomicLong lastReactorId = new AtomicLong();
    private final AtomicLong quarantinedByClosed = new AtomicLong();

    /** Counts the changes that reactors must follow, so that a poll notices any of them with one read. */
    private final AtomicLong changes = new AtomicLong();

    private volatile ReactorSettings settings = ReactorSettings.defaults();
    private volatile long busyPollNanos;
    private volatile @Nullable Platform platform;
    private volatile @Nullable BlockingPool pool;
    private volatile boolean poolEverInstalled;
    private volatile long poolGoneAtNanos;

    /** Creates an engine with nothing installed. */
    public Engine() {
        this(System::nanoTime);
    }

    Engine(LongSupplier clock) {
        this.clock = clock;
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
            reactors.forEach(reactor -> reactor.leave(entry));
        });
    }

    /** Sets the source of handles. */
    public void usePlatform(@Nullable Platform current) {
        platform = current;
    }

    /** Sets the shared pool. While there is none, pool work waits as I/O does in a gap. */
    public void usePool(@Nullable BlockingPool shared) {
        if (shared == null) {
            poolGoneAtNanos = clock.getAsLong();
        }
        pool = shared;
        if (shared != null) {
            poolEverInstalled = true;
        }
        announceChange();
    }

    /** Says that the pool is installed and may start at any moment, so that pool work waits for it as in a gap. */
    public void expectPool() {
        if (!poolEverInstalled) {
            poolGoneAtNanos = clock.getAsLong();
            poolEverInstalled = true;
        }
    }

    /** Puts settings in force. Each reactor follows them in its next poll. */
    public void configure(ReactorSettings next) {
        if (next.equals(settings)) {
            return;
        }
        settings = next;
        busyPollNanos = Arguments.nanos(next.busyPoll(), "busyPoll");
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
        reactors.forEach(CoreReactor::close);
    }

    /** The reactor is listed before it picks a backend, so that a backend that stops meanwhile cannot miss it. */
    CoreReactor open(ReactorScope scope, int capacity, List<String> names) {
        CoreReactor reactor = new CoreReactor(lastReactorId.incrementAndGet(), capacity, names, this, scope);
        reactors.add(reactor);
        try {
            reactor.open();
        } catch (RuntimeException | Error e) {
            reactor.close();
            throw e;
        }
        return reactor;
    }

    void forget(CoreReactor reactor) {
        if (reactors.remove(reactor)) {
            quarantinedByClosed.addAndGet(reactor.counters().quarantined());
        }
    }

    long quarantined() {
        return quarantinedByClosed.get()
                + reactors.stream()
                        .mapToLong(open -> open.counters().quarantined())
                        .sum();
    }

    Stream<CoreReactor> reactors() {
        return reactors.stream().sorted(Comparator.comparingLong(CoreReactor::id));
    }

    long changes() {
        return changes.get();
    }

    ReactorSettings settings() {
        return settings;
    }

    long busyPollNanos() {
        return busyPollNanos;
    }

    Platform platform() {
        Platform current = platform;
        if (current == null) {
            throw new ReactorException(
                    ErrorCode.UNSUPPORTED_PLATFORM,
                    "nothing opens handles on " + System.getProperty("os.name") + " " + System.getProperty("os.arch")
                            + "; Sluice needs io.sluice.posix or io.sluice.win32, on x86-64 or aarch64");
        }
        return current;
    }

    @Nullable
    BlockingPool pool() {
        return pool;
    }

    long poolGoneAtNanos() {
        return poolGoneAtNanos;
    }

    void checkPoolInstalled() {
        if (!poolEverInstalled) {
            throw new ReactorException(
                    ErrorCode.UNSUPPORTED_PLATFORM, "this work runs on the blocking pool; install io.sluice.blocking");
        }
    }

    private void announceChange() {
        changes.incrementAndGet();
        reactors.forEach(CoreReactor::nudge);
    }
}
