package io.sluice.blocking;

import io.sluice.api.BlockingPool;
import io.sluice.api.ErrorCode;
import io.sluice.api.ReactorException;
import io.sluice.config.Config;
import io.sluice.config.Refusals;
import io.sluice.internal.Arguments;
import io.sluice.internal.ConfigUpdates;
import io.sluice.internal.Providers;
import io.sluice.spi.Backend;
import io.sluice.spi.PoolProvider;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Modified;
import org.osgi.service.metatype.annotations.AttributeDefinition;
import org.osgi.service.metatype.annotations.Designate;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;

/** Publishes the shared pool and its backend from the first good configuration on. */
@Component(configurationPid = PoolComponent.PID)
@Designate(ocd = PoolComponent.Keys.class)
public final class PoolComponent {
    static final String PID = "io.sluice.blocking";

    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(5);

    @ObjectClassDefinition(
            name = "Sluice blocking pool",
            description = "After a change a new pool takes over while the old one finishes its tasks.")
    @interface Keys {
        @AttributeDefinition(description = "Threads that run tasks.", min = "1", max = "" + Arguments.MAX_THREADS)
        int workers() default PoolSize.DEFAULT_WORKERS;

        @AttributeDefinition(description = "Tasks that can wait.", min = "1", max = "" + Arguments.MAX_CAPACITY)
        int capacity() default PoolSize.DEFAULT_CAPACITY;
    }

    private final BundleContext context;
    private final PoolProvider provider = new Pools(this::published);
    private final Deque<ServiceRegistration<?>> registrations = new ArrayDeque<>();
    private final ConfigUpdates updates = new ConfigUpdates(this::configure);
    private volatile @Nullable SharedPool pool;

    /** Called by Declarative Services. */
    @Activate
    public PoolComponent(BundleContext context) {
        this.context = context;
    }

    @Activate
    void activate(Map<String, Object> properties) {
        Providers.install(PoolProvider.class, provider);
        apply(properties);
        updates.open(context, PID, properties);
    }

    /** Keeps the component active through a change, which {@link ConfigUpdates} delivers. */
    @Modified
    void modified() {}

    private void configure(Map<String, Object> properties) {
        apply(properties)
                .ifPresent(size ->
                        Worker.LOG.info(PID + " now has workers=" + size.workers() + ", capacity=" + size.capacity()));
    }

    /** Returns the size now in force, or nothing if the update is refused. */
    private Optional<PoolSize> apply(Map<String, Object> properties) {
        try {
            Optional<PoolSize> size = Config.accept(PID, properties, PoolSize.KEYS, PoolSize::read);
            size.ifPresent(this::resize);
            return size;
        } catch (ReactorException noThreads) {
            Refusals.add(PID, noThreads.reason());
            return Optional.empty();
        }
    }

    private void resize(PoolSize size) {
        SharedPool running = pool;
        SharedPool resized = running == null ? new SharedPool(size) : running;
        resized.resize(size);
        if (running == null) {
            pool = resized;
            registrations.push(context.registerService(BlockingPool.class, resized, null));
            registrations.push(context.registerService(Backend.class, new BlockingBackend(), null));
        }
    }

    private BlockingPool published() {
        SharedPool running = pool;
        if (running == null) {
            throw new ReactorException(ErrorCode.UNAVAILABLE, "the shared pool waits for a good configuration " + PID);
        }
        return running;
    }

    @Deactivate
    void deactivate() {
        updates.close();
        registrations.forEach(ServiceRegistration::unregister);
        Providers.remove(PoolProvider.class, provider);
        Refusals.clear(PID);
        SharedPool running = pool;
        if (running != null) {
            running.stop(STOP_TIMEOUT);
        }
    }
}
