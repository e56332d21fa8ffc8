package io.sluice.core;

import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import io.sluice.api.Capabilities;
import io.sluice.api.Reactor;
import io.sluice.api.ReactorSettings;
import io.sluice.internal.Log;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** An engine on the fake kernel, with three backends installed and its log captured. */
final class Rig implements AutoCloseable {
    static final Duration GRACE = Duration.ofSeconds(3);

    final FakeKernel kernel;
    final Engine engine;
    final FakeBackend ready;
    final FakeBackend ring;
    final FakeBackend port;
    final FakePool pool;
    final List<String> log = new CopyOnWriteArrayList<>();

    Rig(long seed) {
        kernel = new FakeKernel(seed);
        pool = new FakePool(kernel);
        engine = new Engine(kernel::now);
        ready = new FakeBackend(kernel, "ready", Capabilities.Model.READINESS, false);
        ring = new FakeBackend(kernel, "ring", Capabilities.Model.COMPLETION, false);
        port = new FakeBackend(kernel, "port", Capabilities.Model.COMPLETION, true);
        Log.redirect((logger, level, message, cause) -> log.add(message + (cause == null ? "" : ": " + cause)));
        backends().forEach(engine::install);
        engine.usePool(pool);
        prefer(ready);
    }

    List<FakeBackend> backends() {
        return List.of(ready, ring, port);
    }

    void prefer(FakeBackend... backends) {
        configure(List.of(backends), GRACE, Duration.ZERO);
    }

    void configure(List<FakeBackend> backends, Duration grace, Duration busyPoll) {
        engine.configure(
                new ReactorSettings(backends.stream().map(FakeBackend::name).toList(), 1, 1, grace, busyPoll));
    }

    Reactor open(int capacity, String... backends) {
        return engine.scope("a test").withCapacity(capacity, backends);
    }

    /** Closes every reactor, and checks that this closed every driver. */
    @Override
    public void close() {
        try {
            // After a fault, a close with no driver could wait for ever for the fake clock to move.
            assertTimeoutPreemptively(FakeKernel.PATIENCE, engine::closeReactors);
            FakeKernel.check(kernel.drivers.isEmpty(), "a driver was left open");
        } finally {
            Log.redirect(null);
        }
    }
}
