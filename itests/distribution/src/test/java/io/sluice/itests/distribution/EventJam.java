package io.sluice.itests.distribution;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.service.cm.ConfigurationListener;
import org.osgi.service.cm.ManagedService;
import org.osgi.service.cm.SynchronousConfigurationListener;

/** A bundle that holds up Config Admin's events and updates until it stops, and meanwhile prints each change as it is made. */
public final class EventJam implements BundleActivator {
    private final CompletableFuture<?> stopped = new CompletableFuture<>();
    private final AtomicInteger changes = new AtomicInteger();

    @Override
    public void start(BundleContext context) {
        context.registerService(ConfigurationListener.class, event -> stopped.join(), null);
        context.registerService(
                ManagedService.class,
                properties -> stopped.join(),
                FrameworkUtil.asDictionary(Map.of("service.pid", "com.example")));
        context.registerService(
                SynchronousConfigurationListener.class,
                event -> System.out.println("change " + changes.incrementAndGet() + " is of " + event.getPid()),
                null);
    }

    @Override
    public void stop(BundleContext context) {
        stopped.complete(null);
    }
}
