package io.sluice.itests.osgi;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import io.sluice.api.OwnedHandle;
import io.sluice.api.Reactors;
import io.sluice.api.RegistrationStatus;
import io.sluice.examples.EchoComponent;
import io.sluice.loop.EventLoopGroup;
import io.sluice.streams.TcpStream;
import java.lang.ref.WeakReference;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.junit.Test;
import org.ops4j.pax.exam.Configuration;
import org.ops4j.pax.exam.Option;
import org.osgi.framework.Bundle;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.wiring.BundleWiring;

/** What a consumer opened on the shared loops ends with its bundle, and what others opened does not. */
public class ConsumerStopIT extends InContainer {
    @Configuration
    public Option[] container() {
        return Container.with(Container.consumer(PendingReader.class), Container.consumer(EchoComponent.class));
    }

    @Test
    public void aStopEndsThePendingReadBeforeItReturnsAndClosesTheSocket() throws Exception {
        Bundle consumer = bundle("PendingReader");
        consumer.start();
        try (EchoClient bystander = new EchoClient(EchoClient.startRelay());
                ServerSocket server = loopbackServer()) {
            bystander.roundTrip();
            int before = registrations();
            List<Future<?>> pending = readFrom(server.getLocalSocketAddress());
            try (Socket peer = server.accept()) {
                peer.setSoTimeout((int) TimeUnit.SECONDS.toMillis(PATIENCE_SECONDS));
                pending.forEach(call -> assertFalse(call.isDone()));

                consumer.stop();

                for (Future<?> call : pending) {
                    assertTrue(call.isDone());
                    assertContains(String.valueOf(assertThrows(Exception.class, call::get)), "reactor.cancelled");
                }
                assertEquals(-1, peer.getInputStream().read());
            }
            await("its registration is gone", () -> registrations() == before);
            bystander.roundTrip();
        }
    }

    @Test
    public void theManualsComponentOutlivesItsBackendAndLeavesNothingBehind() throws Exception {
        configure("example.echo", Map.of("port", 0));
        Bundle consumer = bundle("EchoComponent");
        consumer.start();
        await("it listens", () -> registrations() == 1);
        int port = portOfTheOnlySocket();
        var loader = new WeakReference<>(consumer.adapt(BundleWiring.class).getClassLoader());

        try (EchoClient client = new EchoClient(port)) {
            client.roundTrip();
            nativeBundle().stop();
            client.send();
            nativeBundle().start();
            client.expectEcho();

            consumer.stop();

            assertEquals(-1, client.read());
        }
        assertThrows(ConnectException.class, () -> new EchoClient(port));
        updateAndRefresh(consumer);
        awaitCollected(List.of(loader));
    }

    @Test
    public void stalledConsumersShareTheTimeOfTheLoopsStop() throws Exception {
        ServiceReference<EventLoopGroup> loops = reference(EventLoopGroup.class, null);
        List<Future<?>> writes = new ArrayList<>();
        try (ServerSocket deaf = new ServerSocket(0, 8, InetAddress.getLoopbackAddress())) {
            for (String consumer : List.of("api", "core", "blocking", "streams", "console", "relay")) {
                EventLoopGroup group =
                        bundle("io.sluice." + consumer).getBundleContext().getService(loops);
                TcpStream stream = TcpStream.connect(group.next(), (InetSocketAddress) deaf.getLocalSocketAddress())
                        .get();
                writes.add(stream.writeAll(ByteBuffer.allocate(16 << 20)));
            }
            long start = System.nanoTime();

            bundle("io.sluice.loop").stop();

            // One after another, they would take 15 seconds.
            assertTrue(System.nanoTime() - start < TimeUnit.SECONDS.toNanos(10));
            await("every write has ended", () -> writes.stream().allMatch(Future::isDone));
        }
    }

    @SuppressWarnings("unchecked") // PendingReader's own class is private to its bundle.
    private static List<Future<?>> readFrom(SocketAddress address) throws Exception {
        Function<InetSocketAddress, List<Future<?>>> reader =
                context().getService(reference(Function.class, "(consumer=PendingReader)"));
        return reader.apply((InetSocketAddress) address);
    }

    private static ServerSocket loopbackServer() throws Exception {
        return new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    }

    private static int portOfTheOnlySocket() throws Exception {
        Reactors reactors = Reactors.shared();
        RegistrationStatus only = reactors.reactors().stream()
                .flatMap(reactor -> reactors.registrations(reactor.id()).stream())
                .findAny()
                .orElseThrow();
        try (OwnedHandle socket = reactors.handles().borrow(only.handle())) {
            return ((InetSocketAddress) reactors.handles().sockets().localAddress(socket)).getPort();
        }
    }

    private static int registrations() {
        return Reactors.shared().reactors().stream()
                .mapToInt(reactor -> reactor.counters().registrations())
                .sum();
    }
}
