package io.sluice.console.internal;

import java.util.ArrayList;
import java.util.List;
import org.osgi.framework.BundleEvent;
import org.osgi.framework.BundleListener;
import org.osgi.service.component.ComponentContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;

/** Turns on each integration whose optional import is wired. It names none of their types itself. */
@Component
public final class Integrations {
    private final ComponentContext context;
    private final BundleListener listener = this::bundleChanged;
    private final List<Runnable> endings = new ArrayList<>();
    private volatile boolean wantsHealthApi = true;

    /** Called by Declarative Services. */
    @Activate
    public Integrations(ComponentContext context) {
        this.context = context;
        StatusReader reader = new StatusReader(new Relays(context.getBundleContext())::list);
        if (sees("javax.management.MBeanServer")) {
            endings.add(new Beans(reader)::close);
        }
        if (sees("jdk.jfr.FlightRecorder")) {
            endings.add(FlightEvents.start(reader)::close);
        }
        context.getBundleContext().addBundleListener(listener);
        lookForHealthApi();
    }

    @Deactivate
    void deactivate() {
        wantsHealthApi = false;
        context.getBundleContext().removeBundleListener(listener);
        endings.forEach(Runnable::run);
    }

    private void bundleChanged(BundleEvent event) {
        if (event.getType() == BundleEvent.RESOLVED) {
            lookForHealthApi();
        }
    }

    private void lookForHealthApi() {
        if (wantsHealthApi && sees("org.apache.felix.hc.api.HealthCheck")) {
            wantsHealthApi = false;
            context.enableComponent(HealthChecks.NAME);
        }
    }

    private static boolean sees(String className) {
        try {
            Integrations.class.getClassLoader().loadClass(className);
            return true;
        } catch (ClassNotFoundException e) {
            return false;
        }
    }
}
