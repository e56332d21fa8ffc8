package io.sluice.relay;

import io.sluice.config.Refusals;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.ConfigurationPolicy;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Modified;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.metatype.annotations.Designate;

/**
 * Runs one relay for each {@code io.sluice.relay} configuration, and publishes its status.
 *
 * <p>The status is a {@link Supplier} service. It supplies a map of the counts {@code open}, {@code served} and {@code
 * turnedAway}, and has these properties:
 *
 * <ul>
 *   <li>{@code sluice.relay.pid}: the configuration's PID
 *   <li>{@code sluice.relay.state}: {@code listening}; or, without an address, {@code starting} while a name is looked
 *       up and otherwise {@code refused}
 *   <li>{@code sluice.relay.listen} and {@code sluice.relay.target}: the endpoints in force, while it listens
 * </ul>
 */
@Component(
        configurationPid = RelayComponent.FACTORY_PID,
        configurationPolicy = ConfigurationPolicy.REQUIRE,
        immediate = true,
        service = {})
@Designate(ocd = RelayConfiguration.class, factory = true)
public final class RelayComponent {
    static final String FACTORY_PID = "io.sluice.relay";

    private final String pid;
    private final Binder binder;
    private volatile @Nullable ServiceRegistration<?> status;

    /** Starts the relay. A refused configuration leaves the component active, to wait for a better one. */
    @Activate
    public RelayComponent(BundleContext context, Map<String, ?> properties, @Reference Relays relays) {
        pid = String.valueOf(properties.get("service.pid"));
        binder = new Binder(pid, relays, this::announce);
        binder.update(properties);
        Supplier<Map<String, Long>> counts = binder.relay::counts;
        status = context.registerService(Supplier.class.getName(), counts, FrameworkUtil.asDictionary(describe()));
        announce();
    }

    @Modified
    void modified(Map<String, ?> properties) {
        binder.update(properties);
        announce();
    }

    @Deactivate
    void deactivate() {
        binder.close();
        Refusals.clear(pid);
        Objects.requireNonNull(status).unregister();
    }

    /** The framework is not called under a lock, so this repeats if another thread has changed the relay meanwhile. */
    private void announce() {
        ServiceRegistration<?> service = status;
        try {
            while (service != null && !shows(service.getReference(), describe())) {
                service.setProperties(FrameworkUtil.asDictionary(describe()));
            }
        } catch (IllegalStateException deactivated) {
            // The status has been withdrawn.
        }
    }

    /** The state changes whenever a property comes or goes. */
    private static boolean shows(ServiceReference<?> service, Map<String, String> properties) {
        return properties.keySet().stream()
                .allMatch(key -> Objects.equals(properties.get(key), service.getProperty(key)));
    }

    private Map<String, String> describe() {
        // Asked first, since a relay has its address before it ceases to be starting.
        String unbound = binder.isStarting() ? "starting" : "refused";
        Optional<String> address = binder.relay.address();
        Map<String, String> properties = new HashMap<>();
        properties.put("sluice.relay.pid", pid);
        properties.put("sluice.relay.state", address.isPresent() ? "listening" : unbound);
        address.ifPresent(listen -> {
            properties.put("sluice.relay.listen", listen);
            properties.put("sluice.relay.target", binder.relay.target().toString());
        });
        return properties;
    }
}
