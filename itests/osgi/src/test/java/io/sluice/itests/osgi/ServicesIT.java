package io.sluice.itests.osgi;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertSame;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import io.sluice.api.BlockingPool;
import io.sluice.api.ErrorCode;
import io.sluice.api.HandlePair;
import io.sluice.api.Interest;
import io.sluice.api.Reactor;
import io.sluice.api.ReactorException;
import io.sluice.api.ReactorService;
import io.sluice.api.Reactors;
import io.sluice.internal.FailedLoops;
import io.sluice.loop.EventLoopGroup;
import java.net.ConnectException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import org.junit.Test;
import org.ops4j.pax.exam.Configuration;
import org.ops4j.pax.exam.Option;
import org.osgi.framework.Bundle;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceReference;

/** What is published, by whom, and when. */
public class ServicesIT extends InContainer {
    @Configuration
    public Option[] container() {
        return Container.with(Container.consumer(ReactorHolder.class), Container.consumer(BackendUser.class));
    }

    @Test
    public void thisIsTheContainerThatWasAskedFor() {
        String asked = System.getProperty("sluice.container", "felix");

        assertEquals(
                asked.equals("equinox"), wiring().getBundle().getSymbolicName().equals("org.eclipse.osgi"));
        assertEquals(asked.equals("karaf"), context().getProperty("karaf.version") != null);
        assertEquals(
                asked.equals("old-jna"),
                bundle("com.sun.jna").getVersion().toString().equals("5.12.1"));
    }

    @Test
    public void aRelayListensAgainAfterItsLoopHasFailed() throws Exception {
        configure(REACTOR, Map.of("loops", 1));
        Reactors reactors = service(Reactors.class);
        await("there is one loop", () -> reactors.settings().loops() == 1);
        EchoClient.startRelay();

        service(EventLoopGroup.class).next().execute(() -> {
            throw new Unreportable();
        });

        await("the loop has failed", () -> !FailedLoops.standing().isEmpty());
        await("the relay serves the address that it shows", () -> {
            try (EchoClient client = new EchoClient(EchoClient.awaitRelay())) {
                client.roundTrip();
                return true;
            } catch (ConnectException notYet) {
                return false;
            }
        });
    }

    /** A loop fails if it has no memory even to report what a callback threw. */
    private static final class Unreportable extends RejectedExecutionException {
        private static final long serialVersionUID = 1;

        @Override
        public synchronized Throwable getCause() {
            throw new OutOfMemoryError("staged by the test");
        }
    }

    @Test
    public void theNativeBackendPublishesItsServiceWithItsProperties() throws Exception {
        ServiceReference<ReactorService> reference = backend(nativeBackend());

        assertEquals(nativeBundle(), reference.getBundle());
        assertEquals(
                nativeBackend().equals("iocp") ? "completion" : "readiness", reference.getProperty("reactor.model"));
        try (Reactor reactor = context().getService(reference).withCapacity(8)) {
            assertEquals(nativeBackend(), reactor.capabilities().backend());
        }
    }

    @Test
    public void thePoolsServiceRanksLowestRunsTasksAndRefusesStreams() throws Exception {
        ServiceReference<ReactorService> reference = backend("blocking");

        assertEquals(bundle(BLOCKING), reference.getBundle());
        assertEquals("blocking", reference.getProperty("reactor.model"));
        assertTrue(reference.compareTo(backend(nativeBackend())) < 0);
        try (Reactor reactor = context().getService(reference).withCapacity(8);
                HandlePair pipe = reactor.handles().pipe()) {
            reactor.submit(() -> Thread.currentThread().getName(), null);
            assertContains((String) Polls.next(reactor).value(), "sluice-blocking-");

            ReactorException refusal =
                    assertThrows(ReactorException.class, () -> reactor.register(pipe.first(), Interest.READ));
            assertContains(refusal.getMessage(), "reactor.unsupported_platform", "blocking");
        }
    }

    @Test
    public void theStaticOpenersWorkInAContainer() throws Exception {
        try (Reactor reactor = Reactor.withCapacity(8);
                BlockingPool own = BlockingPool.create(1, 1)) {
            assertEquals(nativeBackend(), reactor.capabilities().backend());
            assertEquals("ran", own.submit(() -> "ran").get());
        }
        assertThrows(ReactorException.class, pool()::close);
    }

    @Test
    public void whatABundleOpenedIsClosedWhenItStopsAndNothingElseIs() throws Exception {
        assertEquals(Constants.SCOPE_BUNDLE, reference(Reactors.class, null).getProperty(Constants.SERVICE_SCOPE));
        bundle("ReactorHolder").start();
        Reactor held = heldReactor();
        assertEquals("ReactorHolder", held.status().opener());

        try (Reactor other = service(Reactors.class).withCapacity(8)) {
            bundle("ReactorHolder").stop();

            assertFalse(held.isOpen());
            assertTrue(other.isOpen());
        }
    }

    @Test
    public void aReactorFromABackendsServiceOutlivesTheBackendButNotItsBundle() throws Exception {
        ServiceReference<ReactorService> service = backend(nativeBackend());
        try (Reactor other = context().getService(service).withCapacity(8)) {
            for (int life = 0; life < 2; life++) {
                bundle("BackendUser").start();
                Reactor held = (Reactor) context()
                        .getService(reference(Supplier.class, "(consumer=BackendUser)"))
                        .get();
                nativeBundle().stop();
                nativeBundle().start();
                assertTrue(held.isOpen());

                bundle("BackendUser").stop();

                assertFalse(held.isOpen());
                assertTrue(other.isOpen());
            }
        }
    }

    @Test
    public void aConsumerOutlivesItsBackendAndTheCommandsShowTheGap() throws Exception {
        bundle("ReactorHolder").start();
        Reactor held = heldReactor();
        assertPrints("sluice:backends", nativeBackend() + " +active +\\S.*");
        assertPrints("sluice:reactors", ".*backend=" + nativeBackend() + " capacity=24 registrations=0 swaps=0 .*");
        ReactorService stale = context().getService(backend(nativeBackend()));

        nativeBundle().stop();

        assertPrints("sluice:backends", nativeBackend() + " +inactive +bundle io.sluice.\\w+ is stopped.*");
        assertPrints("sluice:reactors", ".*backend=none capacity=24 .*");
        assertEquals(
                ErrorCode.UNSUPPORTED_PLATFORM,
                assertThrows(ReactorException.class, () -> stale.withCapacity(8))
                        .code());

        nativeBundle().start();

        assertSame(held, heldReactor());
        held.pollNow(held.newBatch(1));
        assertPrints("sluice:reactors", ".*backend=" + nativeBackend() + " capacity=24 registrations=0 swaps=1 .*");
    }

    @Test
    public void aConsumerActivatesWhicheverBundleStartsLast() throws Exception {
        for (Bundle last : sluiceBundles()) {
            if (last.getState() == Bundle.ACTIVE) {
                startAllBut(last);
                last.start();
                assertTrue(last + " last", heldReactor().isOpen());
            }
        }
    }

    @Test
    public void aConsumerThatFailedForLackOfABackendActivatesWhenOneComes() throws Exception {
        startAllBut(nativeBundle());
        await("Reactors is published without a backend", () -> isPublished(Reactors.class));
        assertContains(
                assertThrows(
                                ReactorException.class,
                                () -> service(Reactors.class).withCapacity(8))
                        .getMessage(),
                "is stopped");

        try (Reactor bystander = service(Reactors.class).withCapacity(8, "blocking")) {
            nativeBundle().start();

            await("it is activated, though nobody asks for its service", () -> reactorsOf("ReactorHolder") == 1);
            assertTrue(bystander.isOpen());
        }
    }

    @Test
    public void aConsumerStartedInAGapActivatesWhenTheGapEnds() throws Exception {
        reference(Reactors.class, null);
        nativeBundle().stop();
        bundle("ReactorHolder").start();
        assertEquals(0, reactorsOf("ReactorHolder"));

        nativeBundle().start();

        await("it is activated, though nobody asks for its service", () -> reactorsOf("ReactorHolder") == 1);
    }

    @Test
    public void aTaskSubmittedJustAheadOfThePoolWaitsForIt() throws Exception {
        startAllBut(bundle(BLOCKING));
        Reactor reactor = heldReactor();
        reactor.submit(() -> "ran", null);
        assertEquals(0, reactor.pollNow(reactor.newBatch(1)));

        bundle(BLOCKING).start();

        assertEquals("ran", Polls.next(reactor).value());
    }

    private static void startAllBut(Bundle last) throws Exception {
        List<Bundle> active = sluiceBundles().stream()
                .filter(bundle -> bundle.getState() == Bundle.ACTIVE)
                .toList();
        for (Bundle bundle : active) {
            bundle.stop();
        }
        bundle("ReactorHolder").start();
        for (Bundle bundle : active) {
            if (!bundle.equals(last)) {
                bundle.start();
            }
        }
    }

    private static long reactorsOf(String opener) {
        return Reactors.shared().reactors().stream()
                .filter(reactor -> reactor.opener().equals(opener))
                .count();
    }

    private static ServiceReference<ReactorService> backend(String name) throws Exception {
        return reference(ReactorService.class, "(reactor.backend=" + name + ")");
    }

    private static Reactor heldReactor() throws Exception {
        String filter = "(consumer=ReactorHolder)";
        await("the consumer is active", () -> context().getService(reference(Supplier.class, filter)) != null);
        return (Reactor) context().getService(reference(Supplier.class, filter)).get();
    }

    private static void assertPrints(String command, String line) throws Exception {
        List<String> lines = shell(command);
        assertTrue(line + " in " + lines, lines.stream().anyMatch(printed -> printed.matches(line)));
    }
}
