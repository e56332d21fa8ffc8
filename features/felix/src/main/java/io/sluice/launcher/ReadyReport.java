package io.sluice.launcher;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceListener;
import org.osgi.framework.ServiceReference;
import org.osgi.service.cm.Configuration;

/**
 * Which configured relays listen, for the line that ends start-up. The relay bundle registers a service for each of its
 * configurations. A relay that lacks a backend registers none, and a look-up may take long, hence the time limit.
 */
final class ReadyReport {
    private static final Duration LIMIT = Duration.ofSeconds(Integer.getInteger("sluice.readySeconds", 10));
    private static final String CONFIGURATIONS = "(service.factoryPid=io.sluice.relay)";
    private static final String REACTOR = "io.sluice.reactor";
    private static final String STATUS_SERVICES = "(sluice.relay.pid=*)";

    private final List<String> listening = new ArrayList<>();
    private final List<String> refused = new ArrayList<>();
    private final List<String> pending = new ArrayList<>();

    /** Waits for the relays, and returns the line that tells the user that start-up is over. */
    static String await(BundleContext context) throws IOException, InterruptedException {
        Semaphore changes = new Semaphore(0);
        ServiceListener listener = event -> changes.release();
        long deadline = System.nanoTime() + LIMIT.toNanos();
        try {
            context.addServiceListener(listener, STATUS_SERVICES);
            ReadyReport report;
            do {
                report = new ReadyReport(context);
            } while (report.mayChange() && changes.tryAcquire(deadline - System.nanoTime(), TimeUnit.NANOSECONDS));
            return report.readyLine();
        } catch (InvalidSyntaxException e) {
            throw new AssertionError("the filters are constants", e);
        } finally {
            context.removeServiceListener(listener);
        }
    }

    private ReadyReport(BundleContext context) throws IOException, InvalidSyntaxException {
        Set<?> standing = standingRefusals(context);
        List.of(REACTOR, "io.sluice.blocking").stream()
                .filter(standing::contains)
                .forEach(refused::add);
        Map<String, ServiceReference<?>> statuses = new TreeMap<>();
        ServiceReference<?>[] services = context.getAllServiceReferences(null, STATUS_SERVICES);
        for (ServiceReference<?> service : services == null ? new ServiceReference<?>[0] : services) {
            statuses.put(String.valueOf(service.getProperty("sluice.relay.pid")), service);
        }
        for (String pid : configuredPids(context)) {
            ServiceReference<?> status = statuses.get(pid);
            if (status == null || "starting".equals(status.getProperty("sluice.relay.state"))) {
                pending.add(pid);
            } else if ("listening".equals(status.getProperty("sluice.relay.state"))) {
                listening.add(String.valueOf(status.getProperty("sluice.relay.listen")));
            } else {
                refused.add(pid);
            }
        }
    }

    /** No relay starts while the reactors have no good configuration. */
    private boolean mayChange() {
        return !pending.isEmpty() && !refused.contains(REACTOR);
    }

    /** Asks by reflection, since the launcher is outside the framework and cannot link to a bundle. */
    private static Set<?> standingRefusals(BundleContext context) {
        for (Bundle bundle : context.getBundles()) {
            if ("io.sluice.api".equals(bundle.getSymbolicName()) && bundle.getState() == Bundle.ACTIVE) {
                try {
                    Class<?> refusals = bundle.loadClass("io.sluice.config.Refusals");
                    return ((Map<?, ?>) refusals.getMethod("standing").invoke(null)).keySet();
                } catch (ReflectiveOperationException e) {
                    throw new LinkageError("io.sluice.api does not match this launcher", e);
                }
            }
        }
        return Set.of();
    }

    private static List<String> configuredPids(BundleContext context) throws IOException, InvalidSyntaxException {
        Configuration[] found = ConfigFolder.admin(context).listConfigurations(CONFIGURATIONS);
        return found == null
                ? List.of()
                : Stream.of(found).map(Configuration::getPid).sorted().toList();
    }

    private String readyLine() {
        List<String> parts = new ArrayList<>();
        if (!listening.isEmpty()) {
            parts.add("listening on " + String.join(", ", listening));
        }
        if (!refused.isEmpty()) {
            parts.add("refused: " + String.join(", ", refused));
        }
        if (!pending.isEmpty()) {
            parts.add("not started (see sluice:backends and the log): " + String.join(", ", pending));
        }
        return "sluice ready: " + (parts.isEmpty() ? "no relay is configured" : String.join("; ", parts));
    }
}
