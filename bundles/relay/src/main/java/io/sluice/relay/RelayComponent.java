package io.sluice.relay;

import io.sluice.api.ErrorCode;
import io.sluice.api.ReactorException;
import io.sluice.config.Config;
import io.sluice.config.Refusals;
import java.io.IOException;
import java.net.BindException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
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
 *   <li>{@code sluice.relay.state}: {@code listening}, or {@code refused} if it has no address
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
    private static final long FIRST_RETRY_MILLIS = 250;
    private static final long LONGEST_RETRY_MILLIS = 2_000;

    private final String pid;
    private final Relays relays;
    private final Relay relay;
    private final ServiceRegistration<?> status;

    /** The latest update, while only a busy address, or a shortage of descriptors or slots, keeps it from applying. */
    private @Nullable RelaySettings postponed;

    private long retryMillis;
    private boolean retryScheduled;

    /** Starts the relay. A refused configuration leaves the component active, to wait for a better one. */
    @Activate
    public RelayComponent(BundleContext context, Map<String, ?> properties, @Reference Relays relays) {
        pid = String.valueOf(properties.get("service.pid"));
        this.relays = relays;
        relay = relays.create(pid);
        apply(properties);
        Supplier<Map<String, Long>> counts = relay::counts;
        status = context.registerService(Supplier.class.getName(), counts, FrameworkUtil.asDictionary(describe()));
        scheduleRetry();
    }

    @Modified
    void modified(Map<String, ?> properties) {
        apply(properties);
        announce();
        scheduleRetry();
    }

    @Deactivate
    void deactivate() {
        synchronized (this) {
            postpone(null, false);
        }
        relays.retire(relay);
        Refusals.clear(pid);
        status.unregister();
    }

    private synchronized void apply(Map<String, ?> properties) {
        postpone(null, false);
        retryMillis = FIRST_RETRY_MILLIS;
        Config.accept(pid, properties, RelaySettings.KEYS, RelaySettings::read).ifPresent(settings -> {
            String refusal = listen(settings);
            if (refusal != null) {
                Refusals.add(pid, refusal);
            }
        });
    }

    /** Returns why the relay cannot use the settings, or null once it does. */
    private @Nullable String listen(RelaySettings settings) {
        try {
            relay.configure(settings);
            postpone(null, false);
            return null;
        } catch (IOException | ReactorException e) {
            boolean busy = e instanceof BindException;
            boolean lacking =
                    e instanceof ReactorException refusal && (refusal.retryable() || refusal.code() == ErrorCode.LIMIT);
            postpone(busy || lacking ? settings : null, busy);
            return "cannot listen on " + settings.entrance() + (postponed == null ? "" : " yet, and will keep trying")
                    + ": " + e;
        }
    }

    private void postpone(@Nullable RelaySettings settings, boolean busy) {
        postponed = settings;
        relays.await(relay, settings != null && busy ? settings.entrance() : null);
        // Two relays that exchange their addresses would otherwise wait for each other.
        if (busy && relays.isInTheWay(relay)) {
            relay.stopListening();
        }
    }

    private synchronized void scheduleRetry() {
        if (postponed != null && !retryScheduled) {
            retryScheduled = true;
            CompletableFuture.delayedExecutor(retryMillis, TimeUnit.MILLISECONDS)
                    .execute(this::retry);
            retryMillis = Math.min(2 * retryMillis, LONGEST_RETRY_MILLIS);
        }
    }

    private void retry() {
        synchronized (this) {
            retryScheduled = false;
            if (postponed == null) {
                return;
            }
            Map<String, String> before = describe();
            String refusal = listen(postponed);
            if (refusal == null) {
                Refusals.clear(pid);
            } else if (postponed == null) {
                Refusals.add(pid, refusal);
            } else {
                scheduleRetry();
            }
            if (before.equals(describe())) {
                return;
            }
        }
        announce();
    }

    /** The framework is not called under the lock, so this repeats if another thread has changed the relay meanwhile. */
    private void announce() {
        try {
            Map<String, String> announced;
            do {
                announced = describe();
                status.setProperties(FrameworkUtil.asDictionary(announced));
            } while (!announced.equals(describe()));
        } catch (IllegalStateException deactivated) {
            // The status has been withdrawn.
        }
    }

    private synchronized Map<String, String> describe() {
        Map<String, String> properties = new HashMap<>();
        properties.put("sluice.relay.pid", pid);
        properties.put("sluice.relay.state", relay.address().isPresent() ? "listening" : "refused");
        relay.address().ifPresent(address -> {
            properties.put("sluice.relay.listen", address);
            properties.put("sluice.relay.target", relay.target().toString());
        });
        return properties;
    }
}
