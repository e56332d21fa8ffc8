package io.sluice.itests.osgi;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;
import static org.ops4j.pax.exam.CoreOptions.systemProperty;

import io.sluice.api.BlockingPool;
import io.sluice.api.HandlePair;
import io.sluice.api.Interest;
import io.sluice.api.IoBuffer;
import io.sluice.api.Reactor;
import io.sluice.api.Reactors;
import io.sluice.loop.EventLoop;
import io.sluice.loop.EventLoopGroup;
import io.sluice.spi.Backend;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;
import javax.management.openmbean.TabularData;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingStream;
import org.apache.felix.hc.api.HealthCheck;
import org.junit.Before;
import org.junit.Test;
import org.ops4j.pax.exam.Configuration;
import org.ops4j.pax.exam.CoreOptions;
import org.ops4j.pax.exam.Option;
import org.osgi.framework.Bundle;
import org.osgi.framework.ServiceRegistration;
import org.osgi.framework.wiring.BundleWiring;
import org.osgi.service.log.LogListener;
import org.osgi.service.log.LogReaderService;

/** Each trouble is brought about for real, and must then show in the shell, the health checks, JMX and recordings. */
public class MonitoringIT extends InContainer {
    private static final List<String> CHECKS =
            List.of("backend", "pool", "capacity", "loops", "memory", "quarantine", "configuration");
    private static final String CONSOLE = "io.sluice.console";

    @Configuration
    public Option[] container() {
        return Container.with(
                CoreOptions.bundle(Container.jar("org.apache.felix.healthcheck.api")
                        .toUri()
                        .toString()),
                Container.consumer(LoopBlocker.class),
                systemProperty("sluice.stallMillis").value("1000"));
    }

    @Before
    public void allIsWell() throws Exception {
        service(EventLoopGroup.class);
        for (String check : CHECKS) {
            awaitHealth(check, "OK");
        }
    }

    @Test
    @SuppressWarnings("unchecked") // LoopBlocker's type.
    public void aBlockedLoopIsReportedWithItsBundleAndStack() throws Exception {
        String[] blame = {"a callback of LoopBlocker", "LoopBlocker.waitOnTheLoop"};
        List<String> logged = new CopyOnWriteArrayList<>();
        LogListener listener = entry -> logged.add(entry.getLogLevel() + " " + entry.getMessage());
        service(LogReaderService.class).addLogListener(listener);
        bundle("LoopBlocker").start();
        CompletableFuture<Void> gate = new CompletableFuture<>();
        try {
            context()
                    .getService(reference(Consumer.class, "(consumer=LoopBlocker)"))
                    .accept(gate);

            assertContains(awaitHealth("loops", "CRITICAL"), blame);
            assertContains(output("sluice:health"), blame);
            assertMatches(output("sluice:loops"), "stalled \\d+ ms .* LoopBlocker ", "LoopBlocker.waitOnTheLoop");
            assertEquals("CRITICAL", attribute("Health", "Status"));
            assertContains(String.join("\n", (String[]) attribute("Health", "Problems")), blame);
            await("it is logged", () -> logged.stream().anyMatch(line -> line.startsWith("WARN sluice-loop-")));
            assertContains(logged.toString(), blame);
        } finally {
            gate.complete(null);
            service(LogReaderService.class).removeLogListener(listener);
        }
        awaitHealth("loops", "OK");
    }

    @Test
    public void aReactorThatIsNotPolledShowsWhatWaitsAndWhereItsOwnerIs() throws Exception {
        try (Reactor reactor = service(Reactors.class).withCapacity(2);
                HandlePair pipe = reactor.handles().pipe()) {
            long reader = pipe.first().value();
            long writer = pipe.second().value();
            reactor.read(reactor.register(pipe.first(), Interest.NONE), IoBuffer.allocate(8), null);
            reactor.register(pipe.second(), Interest.NONE);
            long id = reactor.status().id();

            assertMatches(
                    output("sluice:reactor " + id + " --all"),
                    "^opener +" + context().getBundle().getSymbolicName() + "$",
                    "^" + reader + " +\\w+ +NONE +READ +0 +open",
                    "^" + writer + " +\\w+ +NONE +- +0 +open",
                    "MonitoringIT.aReactorThatIsNotPolled");
            assertContains(output("sluice:reactors"), "used=100%");
            assertContains(awaitHealth("capacity", "WARN"), "reactor " + id, "2 of 2 registrations");
            assertEquals(2, ((CompositeData) row("Reactors", id).get("counters")).get("registrations"));
            CompositeData[] registrations = (CompositeData[]) ManagementFactory.getPlatformMBeanServer()
                    .invoke(bean("Status"), "registrations", new Object[] {id}, new String[] {"long"});
            assertEquals(List.of("READ"), List.of((String[]) registrations[0].get("pending")));
        }
        awaitHealth("capacity", "OK");
    }

    @Test
    public void theMemoryOfALoopIsShown() throws Exception {
        EventLoop loop = service(EventLoopGroup.class).next();

        CompositeData shown = row("Loops", loop.reactor().status().id());

        assertEquals(loop.memory().limitBytes(), shown.get("bufferBytesLimit"));
        assertEquals(loop.memory().usedBytes(), shown.get("bufferBytesUsed"));
        assertEquals(false, shown.get("underPressure"));
    }

    @Test
    public void aFullPoolIsShown() throws Exception {
        configure(BLOCKING, Map.of("workers", 1, "capacity", 2));
        BlockingPool pool = pool();
        await("the size is in force", () -> pool.status().capacity() == 2);
        CompletableFuture<Void> gate = new CompletableFuture<>();
        try {
            pool.execute(gate::join);
            await("the worker is busy", () -> pool.status().running() == 1);
            pool.execute(() -> {});
            pool.execute(() -> {});

            assertMatches(output("sluice:pool"), "^1 +1 +2/2 ");
            assertContains(awaitHealth("capacity", "WARN"), "the shared pool has 2 of 2");
        } finally {
            gate.complete(null);
        }
        bundle(BLOCKING).stop();
        assertContains(output("sluice:pool"), "there is no shared pool");
        assertContains(awaitHealth("pool", "CRITICAL"), "io.sluice.blocking is stopped");
    }

    @Test
    public void aMissingBackendOrCoreIsCriticalAndSaysWhy() throws Exception {
        nativeBundle().stop();
        assertContains(awaitHealth("backend", "CRITICAL"), "is stopped", "of io.sluice.loop has no backend");
        assertEquals(false, row("Backends", nativeBackend()).get("active"));
        nativeBundle().start();
        awaitHealth("backend", "OK");

        bundle("io.sluice.core").stop();
        assertContains(awaitHealth("backend", "CRITICAL"), "io.sluice.core is not there");
        assertContains(failure("sluice:reactors"), "io.sluice.core is not there");
    }

    @Test
    public void relaysAndARefusedConfigurationAreShown() throws Exception {
        int port = EchoClient.startRelay();
        configure("io.sluice.relay~typo", Map.of("listen", "tcp:127.0.0.1:0", "target", "ecko"));
        try (EchoClient client = new EchoClient(port)) {
            client.roundTrip();
            assertContains(awaitHealth("configuration", "WARN"), "io.sluice.relay~typo", "ecko");
            await("both are listed", () -> output("sluice:relays").contains("~typo"));

            assertMatches(
                    output("sluice:relays"),
                    "^io.sluice.relay~echo +listening +tcp:127.0.0.1:" + port + " +echo +1 +1 +0$",
                    "^io.sluice.relay~typo +refused ");
            assertMatches(output("sluice:loops"), " io.sluice.relay/io.sluice.relay~echo=[12]$");
            assertEquals(1L, row("Relays", "io.sluice.relay~echo").get("open"));
        }
        configure("io.sluice.relay~typo", Map.of("listen", "tcp:127.0.0.1:0", "target", "echo"));
        awaitHealth("configuration", "OK");
    }

    @Test
    public void quarantinedMemoryIsStillReportedAfterItsReactorHasClosed() throws Exception {
        ServiceRegistration<Backend> backend = context().registerService(Backend.class, new DeafBackend(), null);
        try (Reactor reactor = service(Reactors.class).withCapacity(8, "deaf");
                HandlePair pipe = reactor.handles().pipe()) {
            reactor.read(reactor.register(pipe.first(), Interest.NONE), IoBuffer.allocate(8), null);
            backend.unregister();
            assertEquals(1L, attribute("Status", "Quarantined"));
        }
        assertContains(awaitHealth("quarantine", "WARN"), "never gave back: 1;");
    }

    @Test
    public void everyCommandExplainsItselfAndNamesABadArgument() throws Exception {
        for (String name : List.of("backends", "reactors", "reactor", "loops", "pool", "relays", "health")) {
            assertContains(output("sluice:" + name + " --help"), "usage: sluice:" + name);
            assertContains(failure("sluice:" + name + " 1 bogus"), "\"1 bogus\"", "usage: sluice:" + name);
        }
        assertContains(failure("sluice:reactor"), "the id is missing");
        assertContains(failure("sluice:reactor 99999"), "no open reactor has the id 99999");
    }

    @Test
    public void aRecordingGetsEveryEventAndTheBundleLeavesNothingBehind() throws Exception {
        Map<String, RecordedEvent> latest = new ConcurrentHashMap<>();
        List<String> logged = new CopyOnWriteArrayList<>();
        Set<String> types = Set.of("Reactor", "Loop", "Pool", "Relay", "Log");
        try (RecordingStream recording = new RecordingStream()) {
            recording.setReuse(false);
            for (String type : types) {
                recording.enable("io.sluice." + type).withPeriod(Duration.ofMillis(100));
                recording.onEvent("io.sluice." + type, event -> latest.put(type, event));
            }
            recording.onEvent("io.sluice.Log", event -> logged.add(event.getString("message")));
            recording.startAsync();
            EchoClient.startRelay();
            await("every type is recorded", () -> latest.keySet().equals(types));
            await("the relay's line is recorded", () -> logged.toString().contains("listens on"));
        }
        assertEquals(nativeBackend(), latest.get("Reactor").getString("backend"));
        assertEquals("OK", attribute("Health", "Status"));
        assertContains(output("sluice:health"), "no loop is stalled");

        Bundle console = bundle(CONSOLE);
        WeakReference<ClassLoader> loader =
                new WeakReference<>(console.adapt(BundleWiring.class).getClassLoader());
        console.stop();
        assertFalse(ManagementFactory.getPlatformMBeanServer().isRegistered(bean("Status")));
        assertFalse(isPublished(HealthCheck.class));
        refresh(console);
        awaitCollected(List.of(loader));
    }

    /** Waits until a Felix Health Check has a status, and returns what it said. */
    private static String awaitHealth(String check, String status) throws Exception {
        HealthCheck service =
                context().getService(reference(HealthCheck.class, "(&(hc.tags=sluice)(hc.tags=sluice-" + check + "))"));
        String[] said = {""};
        await(check + " is " + status, () -> {
            var result = service.execute();
            said[0] = result.toString();
            return result.getStatus().name().equals(status);
        });
        return said[0];
    }

    private static ObjectName bean(String type) throws Exception {
        return new ObjectName("io.sluice:type=" + type);
    }

    private static Object attribute(String type, String name) throws Exception {
        return ManagementFactory.getPlatformMBeanServer().getAttribute(bean(type), name);
    }

    private static CompositeData row(String table, Object key) throws Exception {
        return (CompositeData) ((TabularData) attribute("Status", table))
                .get(new Object[] {key})
                .get("value");
    }

    private static String output(String command) throws Exception {
        return String.join("\n", shell(command));
    }

    private static String failure(String command) {
        return assertThrows(RuntimeException.class, () -> shell(command)).getMessage();
    }

    private static void assertMatches(String text, String... patterns) {
        for (String pattern : patterns) {
            assertTrue("no " + pattern + " in:\n" + text, text.matches("(?m)(?s:.*)" + pattern + "(?s:.*)"));
        }
    }
}
