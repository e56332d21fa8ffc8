package io.sluice.contract.support;

import io.sluice.api.BlockingPool;
import io.sluice.api.ReactorSettings;
import io.sluice.core.Engine;
import io.sluice.internal.Providers;
import io.sluice.loop.EventLoop;
import io.sluice.loop.EventLoopGroup;
import io.sluice.spi.Backend;
import io.sluice.spi.Platform;
import io.sluice.spi.PoolProvider;
import java.time.Duration;
import java.util.List;

/** An engine of a test's own, whose backend and pool the test can take away and put back. */
public final class SwappableEngine {
    private final Engine engine = new Engine();
    private final Backend backend;
    private final BlockingPool pool;
    private final EventLoop loop;
    private boolean suspended;

    /** Runs one loop on the backend under test and the shared pool, until the test ends. */
    public SwappableEngine(Loops loops) {
        this(loops, BackendUnderTest.provider(), sharedPool());
    }

    public SwappableEngine(Loops loops, Backend backend, BlockingPool pool) {
        this.backend = backend;
        this.pool = pool;
        engine.usePlatform((Platform) BackendUnderTest.handles());
        engine.usePool(pool);
        engine.install(backend);
        List<String> backends = List.of(backend.capabilities().backend());
        engine.configure(new ReactorSettings(backends, 256, 1, Duration.ofMinutes(10), Duration.ZERO));
        loop = loops.keep(EventLoopGroup.create(engine.scope("test"))).next();
    }

    public static BlockingPool sharedPool() {
        return Providers.require(PoolProvider.class, "io.sluice.blocking").shared();
    }

    public EventLoop loop() {
        return loop;
    }

    /** Removes the backend and the pool, so that all new I/O waits. */
    public synchronized void suspend() {
        if (!suspended) {
            engine.remove(backend);
            engine.usePool(null);
            suspended = true;
        }
    }

    public synchronized void resume() {
        if (suspended) {
            engine.usePool(pool);
            engine.install(backend);
            suspended = false;
        }
    }

    public synchronized void swap() {
        engine.remove(backend);
        engine.install(backend);
    }
}
