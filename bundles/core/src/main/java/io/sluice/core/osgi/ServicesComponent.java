package io.sluice.core.osgi;

import static org.osgi.service.component.annotations.ReferenceCardinality.MULTIPLE;
import static org.osgi.service.component.annotations.ReferenceCardinality.OPTIONAL;
import static org.osgi.service.component.annotations.ReferencePolicy.DYNAMIC;
import static org.osgi.service.component.annotations.ReferencePolicyOption.GREEDY;

import io.sluice.api.BlockingPool;
import io.sluice.api.Capabilities;
import io.sluice.api.ReactorService;
import io.sluice.core.Engine;
import io.sluice.spi.Backend;
import io.sluice.spi.Platform;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceFactory;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.ConfigurationPolicy;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.runtime.ServiceComponentRuntime;

/**
 * Feeds the engine with the backends and the pool as they come and go, and publishes what consumers bind. It is active
 * while there is a good configuration and a platform.
 */
@Component(configurationPolicy = ConfigurationPolicy.IGNORE)
public final class ServicesComponent {
    private final EngineComponent owner;
    private final Engine engine;
    private final ReactorsPublisher publisher;
    private volatile @Nullable FailedConsumers failed;
    private final Map<ServiceReference<Backend>, ServiceRegistration<?>> published = new ConcurrentHashMap<>();
    private @Nullable BlockingPool pool;

    /** Called by Declarative Services. */
    @Activate
    public ServicesComponent(
            BundleContext context,
            @Reference(name = "engine") EngineComponent owner,
            @Reference(name = "platform") Platform platform) {
        this.owner = owner;
        engine = owner.engine();
        engine.usePlatform(platform);
        if (new BackendBundles(context).names().contains("blocking")) {
            engine.expectPool();
        }
        publisher = new ReactorsPublisher(context, engine, owner.shared());
    }

    /** Runs after the backends that are already there have been added. */
    @Activate
    void activate() {
        owner.inform(this::review);
        publisher.open();
    }

    @Reference(cardinality = MULTIPLE, policy = DYNAMIC)
    void addBackend(Backend backend, ServiceReference<Backend> reference) {
        engine.install(backend).ifPresent(capabilities -> publish(capabilities, reference));
        review();
    }

    private void review() {
        publisher.review();
        FailedConsumers consumers = failed;
        if (consumers != null) {
            consumers.backendsChanged();
        }
    }

    @Reference(updated = "componentsChanged")
    void setRuntime(ServiceComponentRuntime runtime) {
        failed = new FailedConsumers(runtime);
    }

    /** The runtime changes a property of its service whenever components have changed. */
    void componentsChanged(ServiceComponentRuntime runtime) {
        FailedConsumers consumers = failed;
        if (consumers != null) {
            consumers.componentsChanged();
        }
    }

    private void publish(Capabilities capabilities, ServiceReference<Backend> reference) {
        Map<String, Object> properties = Map.of(
                ReactorService.BACKEND, capabilities.backend(),
                ReactorService.MODEL, capabilities.model().toString(),
                Constants.SERVICE_RANKING, capabilities.model() == Capabilities.Model.BLOCKING ? Integer.MIN_VALUE : 0);
        Bundle bundle = reference.getBundle();
        BundleContext backendContext = bundle == null ? null : bundle.getBundleContext();
        if (backendContext != null) {
            published.put(
                    reference,
                    backendContext.registerService(
                            ReactorService.class, perBundle(capabilities), FrameworkUtil.asDictionary(properties)));
        }
    }

    private ServiceFactory<ReactorService> perBundle(Capabilities backend) {
        return new ServiceFactory<>() {
            @Override
            public ReactorService getService(Bundle user, ServiceRegistration<ReactorService> registration) {
                return owner.scopes().of(user).serviceOf(backend);
            }

            /** The reactors outlive the backend's service; {@link BundleScopes} closes them. */
            @Override
            public void ungetService(
                    Bundle user, ServiceRegistration<ReactorService> registration, ReactorService service) {}
        };
    }

    /** The framework waits for this, so the backend's bundle stops only after its drivers are drained. */
    void removeBackend(Backend backend, ServiceReference<Backend> reference) {
        try {
            ReactorsPublisher.unregister(published.remove(reference));
        } finally {
            engine.remove(backend);
        }
    }

    @Reference(cardinality = OPTIONAL, policy = DYNAMIC, policyOption = GREEDY)
    synchronized void setPool(BlockingPool successor) {
        pool = successor;
        engine.usePool(successor);
    }

    /** A successor is set before its predecessor is unset. */
    synchronized void unsetPool(BlockingPool leaving) {
        if (leaving.equals(pool)) {
            pool = null;
            engine.usePool(null);
        }
    }

    /** Consumers are deactivated first, while everything that they may need to close down is still there. */
    @Deactivate
    void deactivate() {
        owner.inform(null);
        publisher.close();
        published.keySet().forEach(reference -> ReactorsPublisher.unregister(published.remove(reference)));
        engine.usePlatform(null);
    }
}
