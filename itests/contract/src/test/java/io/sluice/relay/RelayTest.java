package io.sluice.relay;

import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;
import static io.sluice.contract.support.Patience.until;
import static io.sluice.relay.Clients.awaitOpen;
import static io.sluice.relay.Clients.settings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.BlockingPool;
import io.sluice.api.Reactor;
import io.sluice.api.ReactorSettings;
import io.sluice.contract.support.Allocations;
import io.sluice.contract.support.BackendUnderTest;
import io.sluice.contract.support.Endings;
import io.sluice.contract.support.Loops;
import io.sluice.contract.support.Patience;
import io.sluice.core.Engine;
import io.sluice.loop.EventLoop;
import io.sluice.loop.EventLoopGroup;
import io.sluice.spi.Backend;
import io.sluice.spi.Platform;
import io.sluice.streams.PosixDescriptor;
import io.sluice.streams.Pty;
import io.sluice.streams.UnixListener;
import io.sluice.streams.UnixStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The relay without a container, on an engine of its own whose backend the test can take away. */
class RelayTest {
    private static final String ANY_PORT = "tcp:127.0.0.1:0";
    private static final String NO_RESET = "Wine 8 turns a reset into a clean end, between the JDK's sockets too";
    private static final Duration GRACE = Duration.ofMillis(20);

    @RegisterExtension
    final Loops loops = new Loops();

    private final Engine engine = new Engine();
    private Backend backend;
    private EventLoopGroup group;

    @BeforeEach
    void start() {
        backend = BackendUnderTest.provider();
        engine.usePlatform((Platform) BackendUnderTest.handles());
        engine.install(backend);
        resize(64, 1);
        group = loops.keep(EventLoopGroup.create(engine.scope("test")));
    }

    @Test
    void aProxyCarriesBulkDataAndPassesEachHalfCloseOn() throws IOException {
        Relay echo = relay("echo");
        Relay proxy = relay(address(echo));
        Socket client = connect(proxy);
        byte[] sent = Endings.noise(1, 8 << 20);
        Future<?> writer = Clients.sendAll(client, sent);

        assertThat(ByteBuffer.wrap(client.getInputStream().readAllBytes())).isEqualTo(ByteBuffer.wrap(sent));
        join(writer);
        awaitOpen(0, proxy);
        awaitOpen(0, echo);
    }

    @Test
    void aTargetThatHasEndedItsOutputStillHearsTheClient() throws IOException {
        ServerSocket server = server();
        Socket client = connect(relay("tcp:127.0.0.1:" + server.getLocalPort()));
        Socket target = loops.keep(server.accept());
        target.shutdownOutput();

        assertThat(client.getInputStream().read()).isEqualTo(-1);
        client.getOutputStream().write(42);
        assertThat(target.getInputStream().read()).isEqualTo(42);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    @DisabledIfSystemProperty(named = "sluice.wine", matches = "true", disabledReason = NO_RESET)
    void aResetReachesTheOtherSideAsAReset(boolean byTheClient) throws IOException {
        ServerSocket server = server();
        Relay relay = relay("tcp:127.0.0.1:" + server.getLocalPort());
        Socket client = connect(relay);
        Socket target = accept(server);
        Socket leaving = byTheClient ? client : target;
        Socket staying = byTheClient ? target : client;
        leaving.getOutputStream().write(42);
        assertThat(staying.getInputStream().read()).isEqualTo(42);

        Clients.reset(leaving);

        Clients.assertReset(staying);
        awaitOpen(0, relay);
    }

    @Test
    @Tag("linux") // Closing a Unix socket with bytes unread resets it, and its peer still gets all that was sent.
    void aResetWaitsUntilASlowClientHasTheEarlierBytes(@TempDir Path folder) throws IOException {
        Path path = folder.resolve("server");
        UnixListener server = loops.keep(UnixListener.open(loops.loop(), path));
        Relay relay = relay("unix:" + path);
        Socket client = connect(relay);
        UnixStream target = join(server.accept());
        client.getOutputStream().write(new byte[2]);
        join(target.readSome(ByteBuffer.allocate(1)));

        // The stream's own close would first discard the unread byte.
        CompletableFuture<?> replied = target.writeAll(ByteBuffer.allocate(500_000))
                .thenRun(() -> target.release().close());
        join(loops.loop().sleep(Duration.ofMillis(200)));

        assertThat(client.getInputStream().readNBytes(500_000).length).isEqualTo(500_000);
        Clients.assertReset(client);
        join(replied);
        awaitOpen(0, relay);
    }

    @Test
    @Tag("linux") // Other systems may discard what has been received but not read when a reset arrives.
    void aResetThatAWriteMetComesAfterTheEarlierBytes() throws IOException {
        ServerSocket server = server();
        Relay relay = relay("tcp:127.0.0.1:" + server.getLocalPort());
        Socket client = connect(relay);
        Socket target = accept(server);
        target.getOutputStream().write(1);
        assertThat(client.getInputStream().read()).isOne();

        CompletableFuture<Void> stalled = Loops.stall(group.next());
        client.getOutputStream().write(2);
        target.getOutputStream().write(new byte[40_000]);
        Clients.reset(target);
        stalled.complete(null);

        assertThat(client.getInputStream().readNBytes(40_000)).hasSize(40_000);
        Clients.assertReset(client);
        awaitOpen(0, relay);
    }

    @Test
    @DisabledIfSystemProperty(named = "sluice.wine", matches = "true", disabledReason = NO_RESET)
    void aResetIsNotLostWhileTheOtherSideSends() throws IOException {
        ServerSocket server = server();
        Relay relay = relay("tcp:127.0.0.1:" + server.getLocalPort());
        SplittableRandom random = new SplittableRandom(3);
        for (int i = 0; i < Loops.scaled(50); i++) {
            try (Socket client = Clients.connect(loops, relay);
                    Socket target = accept(server)) {
                target.getOutputStream().write(1);
                assertThat(client.getInputStream().read()).isOne();
                // One write, which is over before the reset: a write that met it would take its one report.
                client.getOutputStream().write(new byte[1 + random.nextInt(50_000)]);
                Patience.spin(random.nextInt(100_000));

                Clients.reset(target);

                Clients.assertReset(client);
            }
        }
    }

    @Test
    @Tag("linux")
    void bothConnectionsAreProbedAfterHalfAMinute() throws IOException {
        ServerSocket server = server();
        Socket client = connect(relay("tcp:127.0.0.1:" + server.getLocalPort()));

        for (Socket peer : List.of(client, accept(server))) {
            // The relay's end of the connection, established, with timer 2 due in at most 0xBFF hundredths of a second.
            Pattern row = Pattern.compile(
                    ":%04X \\w+:%04X 01 \\S+ 02:00000[0-9AB]".formatted(peer.getPort(), peer.getLocalPort()));
            until(() -> row.matcher(Clients.tcpTable()).find(), () -> "no keep-alive timer runs towards " + peer);
        }
    }

    @Test
    @Tag("posix")
    void aUnixEndpointListensIsATargetAndLeavesNoFile(@TempDir Path folder) throws IOException {
        Path path = folder.resolve("a socket");
        Relay echo = loops.keep(new Relay("unix", group));
        echo.configure(settings("unix:" + path, "echo"));
        Relay proxy = relay(address(echo));
        Socket earlier = connect(proxy);
        assertEchoes(earlier);

        echo.configure(settings("unix:" + folder.resolve(".").resolve("a socket"), "echo"));
        assertEchoes(earlier);
        assertEchoes(connect(proxy));

        echo.close();
        until(() -> !Files.exists(path), () -> "the socket file is still there");
        assertThat(connect(proxy).getInputStream().read()).isEqualTo(-1);
    }

    @Test
    void anUnreachableTargetClosesTheClient() throws IOException {
        ServerSocket server = server();
        Relay relay = relay("tcp:127.0.0.1:" + server.getLocalPort());
        server.close();

        assertThat(connect(relay).getInputStream().read()).isEqualTo(-1);
        awaitOpen(0, relay);
    }

    @Test
    void aMessageAllocatesNothing() throws IOException {
        Socket client = connect(relay(address(relay("echo"))));
        client.setTcpNoDelay(true);
        AtomicLong messages = new AtomicLong();

        Allocations.assertNone(group.next(), () -> {
            for (int i = 0; i < 50; i++) {
                assertEchoes(client);
            }
            return messages.addAndGet(50);
        });
    }

    @Test
    void everyLoopFillsBeforeAClientIsTurnedAwayAndThenItRecovers() throws IOException {
        resize(2, 2);
        Relay relay = relay("echo");
        List<Socket> served = List.of(connect(relay), connect(relay), connect(relay));
        served.forEach(RelayTest::assertEchoes);

        assertThat(connect(relay).getInputStream().read()).isEqualTo(-1);
        served.get(0).close();
        awaitOpen(2, relay);

        assertEchoes(connect(relay));
        assertThat(relay.counts()).containsEntry("turnedAway", 1L).containsEntry("served", 4L);
    }

    @Test
    void aChangeAppliesToNewClientsAndLeavesOpenOnesAlone() throws IOException {
        Relay relay = relay("echo");
        Socket old = connect(relay);
        assertEchoes(old);
        ServerSocket server = server();

        relay.configure(settings(address(relay), "tcp:127.0.0.1:" + server.getLocalPort()));

        connect(relay).getOutputStream().write(42);
        assertThat(loops.keep(server.accept()).getInputStream().read()).isEqualTo(42);
        assertEchoes(old);
    }

    @Test
    void anAddressInUseLeavesTheLastGoodEndpointsInForce() throws IOException {
        Relay relay = relay("echo");
        String taken = address(relay("echo"));

        assertThatThrownBy(() -> relay.configure(settings(taken, taken))).isInstanceOf(BindException.class);

        assertThat(relay.target()).hasToString("echo");
        assertEchoes(connect(relay));
    }

    @Test
    void theListenerLeavesARetiredLoopSoThatItCanEnd() throws IOException {
        Relay relay = relay("echo");

        resize(32, 1);
        assertEchoes(connect(relay));

        until(() -> EventLoop.statuses().size() == 1, () -> "loops: " + EventLoop.statuses());
        assertEchoes(connect(relay));
    }

    @Test
    void clientsAndListenersOutliveAGapLongerThanTheGracePeriod() throws IOException {
        Relay proxy = relay(address(relay("echo")));
        Socket client = connect(proxy);
        byte[] sent = Endings.noise(2, 16 << 20);
        Future<?> writer = Patience.start(() -> {
            client.getOutputStream().write(sent);
            return null;
        });
        int first = client.getInputStream().read();

        engine.remove(backend);
        Reactor reactor = group.next().reactor();
        until(() -> reactor.counters().operations() == 0, () -> "the grace period did not end the operations");
        Socket late = connect(proxy);
        Relay added = relay("echo");
        join(group.next().sleep(Duration.ofMillis(300)));
        engine.install(backend);

        assertThat((byte) first).isEqualTo(sent[0]);
        assertThat(ByteBuffer.wrap(client.getInputStream().readNBytes(sent.length - 1)))
                .isEqualTo(ByteBuffer.wrap(sent).position(1));
        join(writer);
        assertEchoes(late);
        assertEchoes(connect(added));
    }

    @Test
    @Tag("posix")
    @Tag("once")
    void aGapIsNotAQuietLine() throws IOException {
        engine.configure(new ReactorSettings(List.of(BackendUnderTest.name()), 64, 1, BOUND, Duration.ZERO));
        engine.usePool(loops.keep(BlockingPool.create(1, 1)));
        Pty pty = loops.keep(loops.openers().pty());
        PosixDescriptor device = loops.descriptor(pty.master());
        Relay relay = loops.keep(new Relay("test", group));
        relay.configure(settings(ANY_PORT, "serial:" + pty.slavePath()));
        Socket client = connect(relay);
        client.getOutputStream().write('a');
        client.shutdownOutput();
        assertThat(Endings.read(device, 1)).isEqualTo("a");

        engine.remove(backend);
        join(device.writeAll(ByteBuffer.wrap(new byte[] {'b'})));
        join(group.next().sleep(Duration.ofMillis(1200)));
        engine.install(backend);

        assertThat(client.getInputStream().readAllBytes()).containsExactly('b');
    }

    @Test
    void closingARelayLeavesTheClientsOfAnotherAlone() throws IOException {
        Relay relay = relay("echo");
        assertEchoes(connect(relay));
        Socket other = connect(relay("echo"));

        relay.close();

        awaitOpen(0, relay);
        assertEchoes(other);
    }

    @Test
    @DisabledIfSystemProperty(named = "sluice.wine", matches = "true", disabledReason = NO_RESET)
    void closingARelayResetsItsClients() throws IOException {
        Relay relay = relay("echo");
        Socket client = connect(relay);
        assertEchoes(client);

        relay.close();

        Clients.assertReset(client);
    }

    private void resize(int capacity, int count) {
        engine.configure(new ReactorSettings(List.of(BackendUnderTest.name()), capacity, count, GRACE, Duration.ZERO));
    }

    private Relay relay(String target) throws IOException {
        Relay relay = loops.keep(new Relay("test", group));
        relay.configure(settings(ANY_PORT, target));
        return relay;
    }

    private ServerSocket server() throws IOException {
        return loops.keep(new ServerSocket(0, 8, InetAddress.getLoopbackAddress()));
    }

    private Socket connect(Relay relay) throws IOException {
        return Clients.connect(loops, relay);
    }

    private Socket accept(ServerSocket server) throws IOException {
        Socket socket = loops.keep(server.accept());
        socket.setSoTimeout((int) BOUND.toMillis());
        return socket;
    }

    private static String address(Relay relay) {
        return relay.address().orElseThrow();
    }

    private static void assertEchoes(Socket client) {
        try {
            client.getOutputStream().write(7);
            assertThat(client.getInputStream().read()).isEqualTo(7);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
