package io.sluice.itests.distribution;

import static io.sluice.itests.distribution.Installation.assertQuiet;
import static io.sluice.itests.distribution.Installation.awaitRelay;
import static io.sluice.itests.distribution.Waits.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.itests.support.ChildProcess;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(value = OS.LINUX, disabledReason = "reads the server's memory and descriptors from /proc")
class RelayLoadIT extends WithInstallation {
    private static final long MIB = 1 << 20;
    private static final Duration WINDOW = Duration.ofMillis(600);

    private final List<EchoClient> clients = new ArrayList<>();

    @AfterEach
    void disconnect() throws IOException {
        for (EchoClient client : clients) {
            client.close();
        }
        clients.clear();
    }

    @Test
    void echoesChecksummedDataOnFiveThousandConnectionsAndLeaksNone() throws Exception {
        try (ChildProcess sluice = installation.start()) {
            InetSocketAddress relay = awaitRelay(sluice);
            long idleSockets = sockets(sluice);
            for (int i = 0; i < 5_000; i++) {
                connect(relay);
            }

            for (int size : new int[] {1, 1_500, 20_000}) {
                for (EchoClient client : clients) {
                    client.send(size);
                }
                for (EchoClient client : clients) {
                    client.receive(client.sentBytes());
                    client.assertIntact();
                }
            }

            assertThat(sockets(sluice)).isEqualTo(idleSockets + 5_000);
            disconnect();
            await("the server closes every connection", () -> sockets(sluice) == idleSockets);
            assertQuiet(sluice);
        }
    }

    @Test
    void aClientThatNeverReadsIsHeldBackAndLosesNothing() throws Exception {
        try (ChildProcess sluice = installation.start()) {
            InetSocketAddress relay = awaitRelay(sluice);
            EchoClient.assertEchoes(relay);
            long before = residentBytes(sluice);
            EchoClient flooder = connect(relay);
            AtomicBoolean enough = new AtomicBoolean();
            FutureTask<Void> flood = new FutureTask<>(() -> {
                while (!enough.get() && flooder.sentBytes() < 512 * MIB) {
                    flooder.send(65_536);
                }
                flooder.endOutput();
                return null;
            });
            new Thread(flood, "flood").start();

            await("the client can send no more", () -> {
                long sent = flooder.sentBytes();
                return isIdle(sluice) && sent > 0 && flooder.sentBytes() == sent;
            });

            // What was sent sits in the kernel's four socket buffers, which Linux lets grow to tens of MiB.
            assertThat(flooder.sentBytes()).isLessThan(128 * MIB);
            assertThat(residentBytes(sluice) - before).isLessThan(32 * MIB);
            EchoClient.assertEchoes(relay);
            enough.set(true);
            flooder.receive(Long.MAX_VALUE);
            flood.get();
            flooder.assertIntact();
        }
    }

    @Test
    void turnsClientsAwayAtCapacityAndRecovers() throws Exception {
        installation.write("io.sluice.reactor.cfg", "capacity = 32", "loops = 1");
        assertSurvivesACrowd(32);
    }

    @Test
    void turnsClientsAwayWhenOutOfDescriptorsAndRecovers() throws Exception {
        installation.limitDescriptors(160);
        assertSurvivesACrowd(160);
    }

    @Test
    void eachOfThreeRelaysAcceptsAndClosesWhenOutOfDescriptors() throws Exception {
        installation.limitDescriptors(128);
        installation.write("io.sluice.relay-second.cfg", "listen = tcp:127.0.0.1:0", "target = echo");
        try (ChildProcess sluice = installation.start()) {
            InetSocketAddress echo = awaitRelay(sluice);
            installation.write(
                    "io.sluice.relay-proxy.cfg",
                    "listen = tcp:127.0.0.1:0",
                    "target = tcp:127.0.0.1:" + echo.getPort());
            List<InetSocketAddress> relays = List.of(
                    echo,
                    Installation.addressIn(sluice.awaitLine("relay~second listens")),
                    Installation.addressIn(sluice.awaitLine("relay~proxy listens")));

            int served = 0;
            for (int burst = 0; burst < 20; burst++) {
                for (int i = 0; i < 30; i++) {
                    connect(relays.get(i % relays.size()));
                }
                // A client that is left in a backlog fails this with its timeout.
                for (EchoClient client : clients.subList(clients.size() - 30, clients.size())) {
                    served += client.isServed() ? 1 : 0;
                }
            }

            assertThat(served).isBetween(10, 128);
            disconnect();
            for (InetSocketAddress relay : relays) {
                await("a new client is served", () -> connect(relay).isServed());
            }
        }
    }

    @Test
    void aConfigurationSavedWhileOutOfDescriptorsAppliesOnceSomeAreFree() throws Exception {
        installation.limitDescriptors(160);
        try (ChildProcess sluice = installation.start()) {
            InetSocketAddress relay = awaitRelay(sluice);
            EchoClient first = fill(sluice, relay, 160).get(0);

            installation.write(Installation.ECHO_FILE, "listen = tcp:127.0.0.1:0", "target = echo", "# saved again");
            installation.write("io.sluice.relay-late.cfg", "listen = tcp:127.0.0.1:0", "target = echo");
            sluice.awaitLine("ERROR", "will keep trying");
            first.assertEchoes();
            disconnect();
            await("a new client is served", () -> connect(relay).isServed());

            EchoClient.assertEchoes(Installation.addressIn(sluice.awaitLine("relay~late listens")));
            EchoClient.assertEchoes(relay);
        }
    }

    /** The second crowd shows that what the relay keeps in reserve for refusing clients has been restored. */
    private void assertSurvivesACrowd(int limit) throws Exception {
        try (ChildProcess sluice = installation.start()) {
            InetSocketAddress relay = awaitRelay(sluice);
            long idleSockets = sockets(sluice);
            for (int crowd = 0; crowd < 2; crowd++) {
                for (EchoClient client : fill(sluice, relay, limit)) {
                    client.assertEchoes();
                }

                disconnect();
                await("the server closes every connection", () -> sockets(sluice) <= idleSockets);
                await("a new client is served", () -> connect(relay).isServed());
            }
            assertThat(sluice.output()).as("no line for each refused client").hasSizeLessThan(20);
        }
    }

    /**
     * Connects a crowd, and returns those who are served. The JVM and the launcher hold a descriptor now and then, so the
     * server counts as full only when it has gone idle and turned a latecomer away, twice in a row.
     */
    private List<EchoClient> fill(ChildProcess sluice, InetSocketAddress relay, int limit) throws Exception {
        List<EchoClient> served = new ArrayList<>();
        for (int i = 0; i < limit + 50; i++) {
            EchoClient client = connect(relay);
            if (client.isServed()) {
                served.add(client);
            }
        }
        for (int refusals = 0; refusals < 2 && served.size() <= limit; ) {
            EchoClient latecomer = connect(relay);
            await("the server is idle", () -> isIdle(sluice));
            refusals++;
            if (latecomer.isServed()) {
                served.add(latecomer);
                refusals = 0;
            }
        }
        assertThat(served).hasSizeBetween(limit / 4, limit);
        return served;
    }

    private EchoClient connect(InetSocketAddress relay) throws IOException {
        EchoClient client = new EchoClient(relay, clients.size());
        clients.add(client);
        return client;
    }

    /** A spinning thread gets more than a twentieth of a core even on a busy machine. */
    private static boolean isIdle(ChildProcess sluice) throws InterruptedException {
        Duration before = cpuTime(sluice);
        Thread.sleep(WINDOW.toMillis());
        return cpuTime(sluice).minus(before).compareTo(WINDOW.dividedBy(20)) < 0;
    }

    private static Duration cpuTime(ChildProcess sluice) {
        return sluice.handle().info().totalCpuDuration().orElseThrow();
    }

    private static long residentBytes(ChildProcess sluice) throws IOException {
        return Files.readAllLines(proc(sluice, "status")).stream()
                .filter(line -> line.startsWith("VmRSS:"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) * 1024)
                .findFirst()
                .orElseThrow();
    }

    private static long sockets(ChildProcess sluice) throws IOException {
        try (Stream<Path> descriptors = Files.list(proc(sluice, "fd"))) {
            return descriptors.filter(RelayLoadIT::isSocket).count();
        }
    }

    private static boolean isSocket(Path descriptor) {
        try {
            return Files.readSymbolicLink(descriptor).toString().startsWith("socket:");
        } catch (IOException closedMeanwhile) {
            return false;
        }
    }

    private static Path proc(ChildProcess sluice, String name) {
        return Path.of("/proc", Long.toString(sluice.handle().pid()), name);
    }
}
