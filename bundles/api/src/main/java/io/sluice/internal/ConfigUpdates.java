package io.sluice.internal;

import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Collections;
import java.util.Dictionary;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceFactory;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.ServiceRegistration;
import org.osgi.util.tracker.ServiceTracker;

/**
 * Brings an active component the updates of its PID straight from Config Admin, one at a time.
 *
 * <p>Felix SCR cannot be relied on for them. A deletion restarts a configuration's change count, and if SCR hears of it
 * only after the configuration is back, it takes the new values for old ones and drops them.
 *
 * <p>Config Admin is optional and may come later, so each one gets a {@code ManagedService} that is a proxy of the
 * interface as it sees it. The framework shows a factory from another bundle than the registrant to every class space.
 */
public final class ConfigUpdates implements AutoCloseable {
    private static final String MANAGED_SERVICE = "org.osgi.service.cm.ManagedService";
    private static final String ADMIN = "org.osgi.service.cm.ConfigurationAdmin";
    private static final long CLOSE_SECONDS = 5;

    private final Consumer<Map<String, Object>> component;
    private final Lock updating = new ReentrantLock();
    private volatile @Nullable Admins admins;
    private volatile boolean closed;

    /** What the component was activated with. Config Admin's first call usually repeats it. */
    private volatile @Nullable Map<String, Object> initial;

    /** Creates the updates for {@code component}, to which a deletion is an empty map. */
    public ConfigUpdates(Consumer<Map<String, Object>> component) {
        this.component = component;
    }

    /** Starts to pass on what follows the properties that the component has {@code applied}. */
    public void open(BundleContext context, String pid, Map<String, Object> applied) {
        initial = applied;
        Admins tracker = new Admins(context, pid);
        admins = tracker;
        tracker.open(true);
    }

    /** Waits for an update in progress, but not for ever: that may need a lock which the stopping thread holds. */
    @Override
    public void close() {
        closed = true;
        Admins tracker = admins;
        if (tracker != null) {
            tracker.close();
        }
        try {
            if (updating.tryLock(CLOSE_SECONDS, TimeUnit.SECONDS)) {
                updating.unlock();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void updated(@Nullable Dictionary<?, ?> dictionary) {
        Map<String, Object> properties = new HashMap<>();
        if (dictionary != null) {
            Collections.list(dictionary.keys()).forEach(key -> properties.put(key.toString(), dictionary.get(key)));
        }
        updating.lock();
        try {
            Map<String, Object> applied = initial;
            initial = null;
            if (!closed && (applied == null || !agree(applied, properties))) {
                component.accept(properties);
            }
        } finally {
            updating.unlock();
        }
    }

    /** Keys with a dot are the container's. */
    private static boolean agree(Map<String, Object> one, Map<String, Object> other) {
        return Stream.concat(one.keySet().stream(), other.keySet().stream())
                .allMatch(key -> key.contains(".") || Objects.deepEquals(one.get(key), other.get(key)));
    }

    private final class Admins extends ServiceTracker<Object, ServiceRegistration<?>> {
        private final String pid;

        Admins(BundleContext context, String pid) {
            super(context, ADMIN, null);
            this.pid = pid;
        }

        @Override
        public @Nullable ServiceRegistration<?> addingService(ServiceReference<Object> admin) {
            Bundle provider = admin.getBundle();
            if (provider == null) {
                return null;
            }
            try {
                return context.registerService(
                        MANAGED_SERVICE,
                        new Factory(provider.loadClass(MANAGED_SERVICE)),
                        FrameworkUtil.asDictionary(Map.of(Constants.SERVICE_PID, pid)));
            } catch (ClassNotFoundException e) {
                throw new IllegalStateException(provider + " does not see " + MANAGED_SERVICE, e);
            }
        }

        @Override
        public void removedService(ServiceReference<Object> admin, ServiceRegistration<?> registration) {
            try {
                registration.unregister();
            } catch (IllegalStateException bundleStopped) {
                // The framework has unregistered the service itself.
            }
        }
    }

    private final class Factory implements ServiceFactory<Object> {
        private final Class<?> type;

        Factory(Class<?> type) {
            this.type = type;
        }

        @Override
        public Object getService(Bundle user, ServiceRegistration<Object> service) {
            return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, this::invoke);
        }

        @Override
        public void ungetService(Bundle user, ServiceRegistration<Object> service, Object proxy) {}

        @SuppressWarnings("ReferenceEquality") // A proxy equals itself alone.
        private @Nullable Object invoke(Object proxy, Method method, Object[] arguments) {
            return switch (method.getName()) {
                case "equals" -> proxy == arguments[0];
                case "hashCode" -> System.identityHashCode(proxy);
                case "toString" -> "the configuration updates of a Sluice component";
                default -> {
                    updated((Dictionary<?, ?>) arguments[0]);
                    yield null;
                }
            };
        }
    }
}
