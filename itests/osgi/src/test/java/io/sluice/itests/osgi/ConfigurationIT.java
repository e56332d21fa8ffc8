package io.sluice.itests.osgi;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertSame;

import io.sluice.api.BlockingPool;
import io.sluice.api.ReactorService;
import io.sluice.api.ReactorSettings;
import io.sluice.api.ReactorStatus;
import io.sluice.api.Reactors;
import io.sluice.config.Refusals;
import io.sluice.internal.Log;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.Test;
import org.ops4j.pax.exam.Configuration;
import org.ops4j.pax.exam.Option;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.cm.ConfigurationAdmin;
import org.osgi.service.cm.ConfigurationListener;
import org.osgi.service.log.LogListener;
import org.osgi.service.log.LogReaderService;
import org.osgi.service.metatype.AttributeDefinition;
import org.osgi.service.metatype.MetaTypeService;
import org.osgi.service.metatype.ObjectClassDefinition;

/** Changes through Config Admin, good and bad. */
public class ConfigurationIT extends InContainer {
    @Configuration
    public Option[] container() {
        return Container.with();
    }

    @Test
    public void aNewCapacityServesNewConnectionsAndDropsNoOpenOne() throws Exception {
        Reactors reactors = service(Reactors.class);
        int port = EchoClient.startRelay();
        try (EchoClient old = new EchoClient(port)) {
            old.roundTrip();
            old.send();

            configure(REACTOR, Map.of("capacity", 300));
            await("the capacity is in force", () -> reactors.settings().capacity() == 300);

            old.expectEcho();
            try (EchoClient fresh = new EchoClient(port)) {
                fresh.roundTrip();
                old.roundTrip();
                assertEquals(Set.of(16_384, 300), capacities(reactors, 1));
            }
        }
        await("the old loops have ended", () -> capacities(reactors, 0).equals(Set.of(300)));
        assertSame(reactors, service(Reactors.class));
    }

    @Test
    public void aNewNumberOfWorkersTakesOverAndDropsNoTask() throws Exception {
        BlockingPool pool = pool();
        try (TaskLoad load = new TaskLoad()) {
            for (int workers : new int[] {2, 5, 1, 3}) {
                configure(BLOCKING, Map.of("workers", workers, "capacity", 10 * workers));
                await("the pool has its size", () -> pool.status().capacity() == 10 * workers);
                await(
                        "only the new workers are left",
                        () -> threads("sluice-blocking-").size() == workers);
                load.awaitProgress();
            }
        }
        assertSame(pool, pool());
    }

    @Test
    public void everyKeyIsReadAsTypedAndADeletionRestoresTheDefaults() throws Exception {
        Reactors reactors = service(Reactors.class);
        configure(
                REACTOR,
                Map.of(
                        "\uFEFFBackends", "IO-URING , Epoll,",
                        "CAPACITY", " 64 ",
                        "loops", 3L,
                        "swapgracemillis", "250",
                        "busy_poll_micros", "7",
                        "buffer-mib", " 3 "));
        ReactorSettings typed = new ReactorSettings(
                List.of("io_uring", "epoll"), 64, 3, Duration.ofMillis(250), Duration.ofNanos(7000), 3);
        await("the settings are in force", () -> reactors.settings().equals(typed));

        service(ConfigurationAdmin.class).getConfiguration(REACTOR, "?").delete();

        await("the defaults are back", () -> reactors.settings().equals(ReactorSettings.defaults()));
    }

    @Test
    public void aConfigurationThatIsBackBeforeItsDeletionIsHeardOfIsApplied() throws Exception {
        Reactors reactors = service(Reactors.class);
        // Several updates each, so that the change counts are above those of a new configuration.
        for (int round = 1; round <= 3; round++) {
            configureAll(round);
            awaitInForce(reactors, round);
        }
        CompletableFuture<Void> jam = new CompletableFuture<>();
        CompletableFuture<Void> jammed = new CompletableFuture<>();
        ConfigurationListener slow = event -> {
            jammed.complete(null);
            jam.join();
        };
        ServiceRegistration<?> listener = context().registerService(ConfigurationListener.class, slow, null);
        try {
            configureAll(4);
            jammed.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
            for (var old : service(ConfigurationAdmin.class).listConfigurations("(service.pid=io.sluice.*)")) {
                old.delete();
            }
            configureAll(5);
        } finally {
            jam.complete(null);
            listener.unregister();
        }

        awaitInForce(reactors, 5);
    }

    private static void configureAll(int round) throws Exception {
        configure(REACTOR, Map.of("capacity", 100 + round));
        configure(BLOCKING, Map.of("workers", round));
        configure("io.sluice.relay~one", Map.of("listen", "tcp:127.0.0.1:0", "target", "exec:round" + round));
    }

    private static void awaitInForce(Reactors reactors, int round) {
        await("the reactors' capacity", () -> reactors.settings().capacity() == 100 + round);
        await("the pool's workers", () -> pool().status().workers() == round);
        await(
                "the relay's target",
                () -> context().getAllServiceReferences(null, "(sluice.relay.target=exec:round" + round + ")") != null);
    }

    @Test
    public void aBadUpdateIsRefusedByNameInTheLogAndTheOldOneStays() throws Exception {
        Reactors reactors = service(Reactors.class);
        configure(REACTOR, Map.of("capacity", 300));
        configure(BLOCKING, Map.of("workers", 2));
        await(
                "both are in force",
                () -> reactors.settings().capacity() == 300 && pool().status().workers() == 2);
        ReactorSettings good = reactors.settings();

        assertContains(refusalOf(REACTOR, Map.of("capacity", 0, "loops", 3)), "capacity", "\"0\"", "1 to 1048576");
        assertContains(refusalOf(REACTOR, Map.of("backends", "epol")), "backends", "\"epol\"", "epoll, io_uring");
        assertContains(refusalOf(REACTOR, Map.of("capcity", "5")), "unknown key", "capcity", "capacity");
        assertContains(refusalOf(BLOCKING, Map.of("workers", "{} $1 %s\\\nx")), "\"{} $1 %s\\\\u000ax\"", "1 to 1024");

        assertSame(good, reactors.settings());
        assertEquals(2, pool().status().workers());
        configure(REACTOR, Map.of("capacity", 301));
        await("only the pool's is refused", () -> Refusals.standing().keySet().equals(Set.of(BLOCKING)));
    }

    @Test
    public void anAcceptedUpdateLogsTheValuesNowInForce() throws Exception {
        service(Reactors.class);
        pool();
        List<String> expected = List.of(
                "INFO " + REACTOR + " now has backends=[epoll, kqueue, iocp], capacity=300, loops=3,"
                        + " swapGraceMillis=30000, busyPollMicros=7, bufferMiB=5",
                "INFO " + BLOCKING + " now has workers=2, capacity=16384");
        List<String> lines = new CopyOnWriteArrayList<>();
        // At its default level the Log Service drops INFO.
        Log.copyTo((logger, level, message, cause) -> lines.add(level + " " + message));
        try {
            configure(REACTOR, Map.of("capacity", 300, "loops", 3, "busyPollMicros", 7, "bufferMiB", 5));
            configure(BLOCKING, Map.of("workers", 2));

            await("both updates are logged", () -> lines.containsAll(expected));
        } finally {
            Log.copyTo(null);
        }
    }

    @Test
    public void withNoGoodConfigurationNothingStartsOnAGuess() throws Exception {
        refusalOf(REACTOR, Map.of("capacity", "lots"));
        refusalOf(BLOCKING, Map.of("workers", "-1"));
        updateAndRefresh(bundle("io.sluice.core"));
        updateAndRefresh(bundle(BLOCKING));

        assertFalse(isPublished(Reactors.class));
        assertFalse(isPublished(ReactorService.class));
        assertFalse(isPublished(BlockingPool.class));
        assertContains(status(nativeBackend()).reason(), "\"lots\"");

        configure(REACTOR, Map.of("capacity", "77"));
        configure(BLOCKING, Map.of("workers", "1"));

        assertEquals(77, service(Reactors.class).settings().capacity());
        assertEquals(1, pool().status().workers());
    }

    @Test
    public void metatypeDescribesEveryKeyWithTheDefaultThatIsInForce() throws Exception {
        ReactorSettings settings = service(Reactors.class).settings();
        Map<String, String> reactor = defaults("io.sluice.core", REACTOR);

        assertEquals(
                Set.of("backends", "capacity", "loops", "swapGraceMillis", "busyPollMicros", "bufferMiB"),
                reactor.keySet());
        assertEquals(String.join(",", settings.backends()), reactor.get("backends"));
        assertEquals("" + settings.capacity(), reactor.get("capacity"));
        assertEquals("" + settings.swapGrace().toMillis(), reactor.get("swapGraceMillis"));
        assertNull(reactor.get("loops"));
        assertEquals(
                Map.of(
                        "workers",
                        "" + pool().status().workers(),
                        "capacity",
                        "" + pool().status().capacity()),
                defaults(BLOCKING, BLOCKING));
    }

    private static Map<String, String> defaults(String bundle, String pid) throws Exception {
        Map<String, String> defaults = new HashMap<>();
        for (AttributeDefinition key : service(MetaTypeService.class)
                .getMetaTypeInformation(bundle(bundle))
                .getObjectClassDefinition(pid, null)
                .getAttributeDefinitions(ObjectClassDefinition.ALL)) {
            defaults.put(key.getID(), key.getDefaultValue() == null ? null : String.join(",", key.getDefaultValue()));
        }
        return defaults;
    }

    /** Sends a bad update and returns the line that the Log Service got. */
    private static String refusalOf(String pid, Map<String, ?> properties) throws Exception {
        List<String> lines = new CopyOnWriteArrayList<>();
        LogListener listener = entry -> {
            if (entry.getMessage().startsWith("configuration " + pid)) {
                lines.add(entry.getMessage());
            }
        };
        LogReaderService log = service(LogReaderService.class);
        log.addLogListener(listener);
        try {
            configure(pid, properties);
            await("the refusal is logged", () -> !lines.isEmpty());
        } finally {
            log.removeLogListener(listener);
        }
        assertEquals(Refusals.standing().get(pid), lines.get(0));
        return lines.get(0);
    }

    private static Set<Integer> capacities(Reactors reactors, int minRegistrations) {
        return reactors.reactors().stream()
                .filter(reactor -> reactor.counters().registrations() >= minRegistrations)
                .map(ReactorStatus::capacity)
                .collect(Collectors.toSet());
    }
}
