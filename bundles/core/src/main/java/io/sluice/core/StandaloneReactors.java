package io.sluice.core;

import io.sluice.internal.Providers;
import io.sluice.spi.Backend;
import io.sluice.spi.Platform;
import io.sluice.spi.PoolProvider;

/** The reactors of a program with no container. It finds everything through {@link java.util.ServiceLoader}. */
public final class StandaloneReactors extends ReactorScope {

    /** Called by {@link java.util.ServiceLoader}. */
    public StandaloneReactors() {
        super(discover(), "application");
    }

    private static Engine discover() {
        Engine engine = new Engine();
        Providers.load(Platform.class).stream()
                .filter(Platform::isCurrent)
                .findFirst()
                .ifPresent(engine::usePlatform);
        if (!Providers.load(PoolProvider.class).isEmpty()) {
            // Each load makes a new provider, and with it another pool.
            engine.usePool(
                    Providers.require(PoolProvider.class, "io.sluice.blocking").shared());
        }
        Providers.load(Backend.class).forEach(engine.backends::add);
        return engine;
    }
}
