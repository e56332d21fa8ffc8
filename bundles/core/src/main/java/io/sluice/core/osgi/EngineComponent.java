package io.sluice.core.osgi;

import io.sluice.api.ReactorSettings;
import io.sluice.api.Reactors;
import io.sluice.config.Refusals;
import io.sluice.core.Engine;
import io.sluice.core.ReactorScope;
import io.sluice.internal.ConfigUpdates;
import io.sluice.internal.Log;
import io.sluice.internal.Providers;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Modified;
import org.osgi.service.metatype.annotations.Designate;

/**
 * Owns the engine for as long as the bundle is active, so that it can always say why a backend is absent. From the
 * first good configuration on it registers itself, which lets {@link ServicesComponent} start.
 */
@Component(configurationPid = ReactorKeys.PID)
@Designate(ocd = ReactorKeys.Description.class)
public final class EngineComponent {
    private static final Log LOG = new Log("io.sluice.core");

    private final BundleContext context;
    private final BackendBundles bundles;
    private final LogRoute log;
    private final Engine engine = new Engine();
    private final ReactorScope shared = engine.scope("application");
    private final BundleScopes scopes = new BundleScopes(engine);
    private final ConfigUpdates updates = new ConfigUpdates(this::configure);
    private volatile @Nullable ServiceRegistration<EngineComponent> registration;
    private volatile @Nullable Runnable follower;
    private volatile boolean configured;

    /** Called by Declarative Services. */
    @Activate
    public EngineComponent(BundleContext context) {
        this.context = context;
        bundles = new BackendBundles(context);
        log = new LogRoute(context);
    }

    @Activate
    void activate(Map<String, Object> properties) {
        engine.explainAbsent(() -> bundles.explain(whyUnused()));
        context.addBundleListener(scopes);
        Providers.install(Reactors.class, shared);
        ReactorKeys.accept(properties, bundles.names()).ifPresent(this::apply);
        updates.open(context, ReactorKeys.PID, properties);
    }

    /** Keeps the component active through a change, which {@link ConfigUpdates} delivers. */
    @Modified
    void modified() {}

    private void configure(Map<String, Object> properties) {
        ReactorKeys.accept(properties, bundles.names()).ifPresent(settings -> {
            apply(settings);
            LOG.info(ReactorKeys.PID + " now has " + ReactorKeys.describe(settings));
        });
    }

    private void apply(ReactorSettings settings) {
        engine.configure(settings);
        Runnable current = follower;
        if (!configured) {
            configured = true;
            registration = context.registerService(EngineComponent.class, this, null);
        } else if (current != null) {
            current.run();
        }
    }

    private String whyUnused() {
        if (!configured) {
            return Refusals.standing().getOrDefault(ReactorKeys.PID, "the configuration has not been read yet");
        }
        return follower == null
                ? "no platform is active; " + bundles.explainPlatforms()
                : "it has not published its backend; see the log";
    }

    Engine engine() {
        return engine;
    }

    /** Returns the scope of {@link Reactors#shared}. */
    Reactors shared() {
        return shared;
    }

    BundleScopes scopes() {
        return scopes;
    }

    /** Names who must hear of new settings, or nobody while there is no platform. */
    void inform(@Nullable Runnable follower) {
        this.follower = follower;
    }

    @Deactivate
    void deactivate() {
        updates.close();
        context.removeBundleListener(scopes);
        Providers.remove(Reactors.class, shared);
        try (log;
                shared) {
            ReactorsPublisher.unregister(registration);
            engine.closeReactors();
        } finally {
            Refusals.clear(ReactorKeys.PID);
        }
    }
}
