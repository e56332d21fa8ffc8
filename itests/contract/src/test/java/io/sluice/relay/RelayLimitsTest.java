package io.sluice.relay;

import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;
import static io.sluice.contract.support.Patience.until;
import static io.sluice.relay.Clients.awaitOpen;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.ErrorCode;
import io.sluice.contract.support.AdjustableReactors;
import io.sluice.contract.support.Endings;
import io.sluice.contract.support.Loops;
import io.sluice.contract.support.Patience;
import io.sluice.loop.EventLoop;
import io.sluice.loop.EventLoopGroup;
import io.sluice.streams.Pty;
import io.sluice.streams.SerialPort;
import io.sluice.streams.SerialSettings;
import io.sluice.streams.TcpListener;
import io.sluice.streams.TcpStream;
import io.sluice.streams.UnixStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What bounds a relay's clients: its limits, peers that have gone, and its own end. */
class RelayLimitsTest {
    private static final String NO_RESET = "Wine 8 turns a reset into a clean end, between the JDK's sockets too";
    private static final Duration SHORT = Duration.ofMillis(100);

    @RegisterExtension
    final Loops loops = new Loops();

    private EventLoopGroup group;
    private Relay relay;
    private ServerSocket server;
    private String listen = "tcp:127.0.0.1:0";
    private int maxClients = Integer.MAX_VALUE;
    private Duration idle = Duration.ZERO;
    private Duration stall = BOUND;

    @BeforeEach
    void start() {
        group = loops.keep(new AdjustableReactors(64, 1).newGroup());
    }

    @Test
    void aClientBeyondMaxClientsIsTurnedAwayUntilAnotherLeaves() throws IOException {
        maxClients = 2;
        relay(Target.parse("echo"));
        List<Socket> served = List.of(connect(), connect());
        assertThat(served).allMatch(RelayLimitsTest::echoes);

        assertThat(connect().getInputStream().read()).isEqualTo(-1);
        assertThat(relay.counts()).containsEntry("turnedAway", 1L);
        served.get(0).close();
        awaitOpen(1, relay);
        until(() -> group.next().reactor().counters().registrations() == 2, () -> "the client is not closed");
        Loops.settle(group.next());

        assertThat(echoes(connect())).isTrue();
    }

    @Test
    @Tag("posix")
    void aProgramCountsAsAClientUntilItHasExited() throws IOException {
        maxClients = 1;
        relay(shell("printf %010d $$; exec sleep 60 >&-", BOUND));
        Socket first = connect();
        first.shutdownOutput();
        ProcessHandle program = program(first.getInputStream().readAllBytes());
        awaitOpen(0, relay);

        assertThat(connect().getInputStream().read()).isEqualTo(-1);

        program.destroy();
        until(() -> !program.isAlive(), () -> "the program still runs");
        until(() -> group.next().reactor().counters().registrations() == 1, () -> "the exit has not been seen");
        Loops.settle(group.next());
        assertThat(connect().getInputStream().read()).isEqualTo('0');
    }

    @Test
    @Tag("posix")
    void aSilentProgramDoesNotOutliveAUnixClient(@TempDir Path folder) throws IOException {
        listen = "unix:" + folder.resolve("relay");
        relay(shell("printf %010d $$; exec sleep 60", SHORT));
        UnixStream client = join(UnixStream.connect(loops.loop(), folder.resolve("relay")));
        ProcessHandle program = program(Endings.read(client, 10).getBytes(UTF_8));

        client.close();

        until(() -> !program.isAlive(), () -> "the program still runs");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    @DisabledIfSystemProperty(named = "sluice.wine", matches = "true", disabledReason = NO_RESET)
    void anIdleConnectionIsReset(boolean echo) throws IOException {
        idle = SHORT;
        relay(echo ? Target.parse("echo") : slowServer());
        long start = System.nanoTime();

        Clients.assertReset(connect());

        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(idle);
        awaitOpen(0, relay);
    }

    @Test
    @Tag("once")
    void trafficInOneDirectionIsNotIdleness() throws IOException {
        idle = Duration.ofSeconds(1);
        relay(slowServer());
        Socket client = connect();
        Socket target = accept();

        for (int i = 0; i < 15; i++) {
            target.getOutputStream().write(i);
            assertThat(client.getInputStream().read()).isEqualTo(i);
            join(loops.loop().sleep(SHORT));
        }

        awaitOpen(0, relay);
    }

    @Test
    void aClientThatNeverReadsIsIdleToo() throws IOException {
        idle = SHORT;
        relay(Target.parse("echo"));

        TcpStream client = connectStream();
        var unused = client.writeAll(ByteBuffer.allocate(32 << 20));

        until(() -> relay.counts().get("served") == 1, () -> "the client was not accepted");
        awaitOpen(0, relay);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    @Tag("linux") // It no longer names the peer of a socket that has been reset.
    void aResetThatNoReadMeetsEndsTheSession(boolean halfClosed) throws IOException {
        stall = SHORT;
        relay(slowServer());
        TcpStream client = connectStream();
        Socket target = accept();
        if (halfClosed) {
            join(client.shutdownOutput());
            assertThat(target.getInputStream().read()).isEqualTo(-1);
        } else {
            sendUntilBlocked(client);
        }
        join(loops.loop().sleep(stall.multipliedBy(3)));
        assertThat(relay.counts()).as("while the client is connected").containsEntry("open", 1L);

        reset(client);

        awaitOpen(0, relay);
    }

    @Test
    @Tag("linux")
    void aResetFreesAPortThatTakesNothing() throws IOException {
        stall = SHORT;
        Pty pty = loops.keep(loops.openers().pty());
        relay(Target.parse("serial:" + pty.slavePath()));
        TcpStream client = connectStream();
        sendUntilBlocked(client);
        awaitOpen(1, relay);

        reset(client);

        awaitOpen(0, relay);
        join(relay.drain());
        assertThat(SerialPort.open(loops.loop(), pty.slavePath().toString(), SerialSettings.of(9600))
                        .isOpen())
                .isTrue();
    }

    @Test
    void aDrainDeliversAnUploadToASlowTargetAndThenItsEnd() throws IOException {
        relay(slowServer());
        byte[] sent = Endings.noise(1, 8 << 20);
        Future<?> writer = Clients.sendAll(connect(), sent);
        Socket target = accept();
        assertThat((byte) target.getInputStream().read()).isEqualTo(sent[0]);

        CompletableFuture<?> drained = relay.drain();
        assertThat(relay.address()).isEmpty();
        join(loops.loop().sleep(Duration.ofMillis(600)));

        assertThat(ByteBuffer.wrap(target.getInputStream().readAllBytes()))
                .isEqualTo(ByteBuffer.wrap(sent).position(1));
        join(writer);
        join(drained);
    }

    @Test
    @Tag("linux") // Other systems may discard what has been received but not read when a reset arrives.
    void aDrainDeliversAnUnfinishedStreamAndThenResets() throws IOException {
        relay(slowServer());
        Socket client = connect();
        Socket target = accept();
        client.getOutputStream().write(new byte[50_000]);

        CompletableFuture<?> drained = relay.drain();
        join(loops.loop().sleep(Duration.ofMillis(600)));

        assertThat(target.getInputStream().readNBytes(50_000)).hasSize(50_000);
        Clients.assertReset(target);
        Clients.assertReset(client);
        join(drained);
    }

    @Test
    @Tag("linux")
    void aWholeStreamIsLeftToTheSystemWhenTheTimeIsUp() throws IOException {
        relay(slowServer());
        Socket client = connect();
        Socket target = accept();
        join(Clients.sendAll(client, new byte[20_000]));
        until(() -> hasQueuedItsEnd(target), () -> "the end has not been passed on");

        relay.close();

        assertThat(target.getInputStream().readAllBytes()).hasSize(20_000);
    }

    @Test
    @Tag("linux")
    void aSocketThatLingersIsLeftToTheSystemWhenTheTimeIsUp() throws IOException {
        relay(shell("exec <&-; head -c 20000 /dev/zero", SHORT));
        Socket client = loops.keep(new Socket());
        client.setReceiveBufferSize(4096);
        client.connect(address());
        assertThat(client.getInputStream().read()).isZero();
        client.getOutputStream().write(1);
        awaitOpen(0, relay);
        EventLoop loop = group.next();
        until(() -> loop.reactor().counters().registrations() == 2, () -> "more than the two sockets is open");
        CompletableFuture<?> drained = relay.drain();

        relay.resetSessions();

        // Left alone, the close would wait for five seconds.
        join(CompletableFuture.anyOf(drained, loop.sleep(Duration.ofSeconds(2))));
        assertThat(drained).isDone();
        assertThat(client.getInputStream().readAllBytes()).hasSize(19_999);
    }

    @Test
    @Tag("once")
    void aDrainWaitsOutAPauseOfAClientThatIsStillSending() throws IOException {
        relay(slowServer());
        // On the relay's loop, the pause cannot outlast the relay's own timers.
        EventLoop loop = group.next();
        TcpStream client = join(TcpStream.connect(loop, address()));
        Socket target = accept();
        join(client.writeAll(ByteBuffer.allocate(1)));
        assertThat(target.getInputStream().read()).isZero();

        CompletableFuture<?> drained = loop.call(() -> {
            CompletableFuture<?> over = relay.drain();
            var unused = loop.sleep(Duration.ofMillis(20))
                    .thenCompose(none -> client.writeAll(ByteBuffer.allocate(1)))
                    .thenCompose(none -> loop.sleep(Duration.ofMillis(600)))
                    .thenCompose(none -> client.writeAll(ByteBuffer.allocate(1)))
                    .thenRun(client::close);
            return over;
        });

        assertThat(target.getInputStream().readAllBytes()).hasSize(2);
        target.close();
        join(drained);
    }

    @Test
    @Tag("posix")
    void aDrainLetsAProgramFinishItsInput(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("received");
        relay(new ExecEndpoint("sh", List.of("-c", "printf x; sleep 0.5; cat >\"$0\"", file.toString()), BOUND));
        Socket client = connect();
        assertThat(client.getInputStream().read()).isEqualTo('x');
        client.getOutputStream().write(new byte[1000]);

        join(relay.drain());

        assertThat(file).hasSize(1000);
    }

    @Test
    void aClientThatMeetsTheRelaysEndIsNotCountedAsTurnedAway() throws IOException {
        relay(Target.parse("echo"));
        Loops.Pair<TcpStream> tcp = loops.tcp();
        EventLoop loop = group.next();
        CompletableFuture<Void> stalled = Loops.stall(loop);
        relay.admit(tcp.far().release(), new TcpListener(loop));

        Future<?> closed = Patience.start(() -> {
            group.close();
            return null;
        });
        until(() -> !loop.isOpen(), () -> "the group is still open");
        stalled.complete(null);

        join(closed);
        assertThat(join(tcp.near().readSome(ByteBuffer.allocate(1)))).isEqualTo(-1);
        assertThat(relay.counts()).containsEntry("turnedAway", 0L);
    }

    private void relay(Target target) throws IOException {
        relay = loops.keep(new Relay("test", group));
        relay.configure(new RelaySettings(Entrance.parse(listen), target, new Limits(maxClients, idle, stall)));
    }

    /** Returns a target whose connections take little until they are read. */
    private Target slowServer() throws IOException {
        server = loops.keep(new ServerSocket());
        server.setReceiveBufferSize(4096);
        server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        return Target.parse("tcp:127.0.0.1:" + server.getLocalPort());
    }

    private Socket accept() throws IOException {
        Socket socket = loops.keep(server.accept());
        socket.setSoTimeout((int) BOUND.toMillis());
        return socket;
    }

    private Socket connect() throws IOException {
        return Clients.connect(loops, relay);
    }

    private TcpStream connectStream() {
        return join(TcpStream.connect(loops.loop(), address()));
    }

    private InetSocketAddress address() {
        return ((TcpEndpoint) Entrance.parse(relay.address().orElseThrow())).address();
    }

    private static Target shell(String script, Duration grace) {
        return new ExecEndpoint("sh", List.of("-c", script), grace);
    }

    private static ProcessHandle program(byte[] pid) {
        return ProcessHandle.of(Long.parseLong(new String(pid, UTF_8))).orElseThrow();
    }

    private static void sendUntilBlocked(TcpStream client) {
        Endings.assertEndsWith(
                ErrorCode.TIMEOUT, client.writeAll(ByteBuffer.allocate(32 << 20), Duration.ofMillis(300)));
    }

    private static void reset(TcpStream client) throws IOException {
        client.setOption(StandardSocketOptions.SO_LINGER, 0);
        client.close();
    }

    /** Tells whether the relay's socket towards this peer is in FIN_WAIT1, with its end behind unsent bytes. */
    private static boolean hasQueuedItsEnd(Socket peer) {
        return Clients.tcpTable().contains(":%04X 0100007F:%04X 04 ".formatted(peer.getPort(), peer.getLocalPort()));
    }

    private static boolean echoes(Socket client) {
        try {
            client.getOutputStream().write(7);
            return client.getInputStream().read() == 7;
        } catch (IOException e) {
            return false;
        }
    }
}
