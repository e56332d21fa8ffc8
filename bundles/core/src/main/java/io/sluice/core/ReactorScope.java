package io.sluice.core;

import io.sluice.api.BackendStatus;
import io.sluice.api.Capabilities;
import io.sluice.api.Handles;
import io.sluice.api.Reactor;
import io.sluice.api.ReactorService;
import io.sluice.api.ReactorSettings;
import io.sluice.api.ReactorStatus;
import io.sluice.api.Reactors;
import io.sluice.api.RegistrationStatus;
import io.sluice.core.reactor.CoreReactor;
import io.sluice.internal.Arguments;
import io.sluice.internal.BackendNames;
import java.util.Arrays;
import java.util.List;

/** One user's view of the engine. Closing it closes the reactors opened through it. Safe from any thread. */
public class ReactorScope implements Reactors, AutoCloseable {
    private final Engine engine;
    private final String opener;
    private volatile boolean closed;

    ReactorScope(Engine engine, String opener) {
        this.engine = engine;
        this.opener = opener;
    }

    String opener() {
        return opener;
    }

    /** Returns a backend's service, whose reactors belong to this scope. */
    public final ReactorService serviceOf(Capabilities backend) {
        return new BackendService(this, backend);
    }

    @Override
    public final Reactor withCapacity(int capacity, String... backends) {
        Arguments.capacity(capacity);
        List<String> named = Arguments.present(backends, "backends").length == 0
                ? List.of()
                : BackendNames.canonical(Arrays.asList(backends));
        Reactor reactor = engine.open(this, capacity, named);
        // Checked after opening: a close that runs meanwhile either finds the reactor listed or is seen here.
        if (closed) {
            reactor.close();
            throw Arguments.invalid("this service was released by " + opener + "; bind it again");
        }
        return reactor;
    }

    @Override
    public final Handles handles() {
        return engine.environment.platform();
    }

    @Override
    public final ReactorSettings settings() {
        return engine.environment.settings();
    }

    @Override
    public final List<BackendStatus> backends() {
        return List.copyOf(engine.backends.statuses().values());
    }

    @Override
    public final List<ReactorStatus> reactors() {
        return engine.reactors().map(CoreReactor::status).toList();
    }

    @Override
    public final List<RegistrationStatus> registrations(long reactorId) {
        return engine.reactors()
                .filter(reactor -> reactor.id() == reactorId)
                .findAny()
                .orElseThrow(() -> Arguments.invalid("no open reactor has the id " + reactorId))
                .inspect();
    }

    @Override
    public final long quarantined() {
        return engine.quarantined();
    }

    @Override
    public final void close() {
        closed = true;
        engine.closeReactorsOf(this);
    }
}
