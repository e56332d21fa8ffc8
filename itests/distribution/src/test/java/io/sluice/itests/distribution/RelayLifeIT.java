package io.sluice.itests.distribution;

import static io.sluice.itests.distribution.Installation.ECHO_FILE;
import static io.sluice.itests.distribution.Installation.READY;
import static io.sluice.itests.distribution.Installation.addressIn;
import static io.sluice.itests.distribution.Installation.assertQuiet;
import static io.sluice.itests.distribution.Installation.awaitRelay;
import static io.sluice.itests.distribution.Waits.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.itests.support.ChildProcess;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How relays begin to listen, and how they end. */
class RelayLifeIT extends WithInstallation {
    private static final String ANY_PORT = "listen = tcp:127.0.0.1:0";
    private static final int UPLOAD_BYTES = 200_000;

    private final List<AutoCloseable> opened = new ArrayList<>();

    @AfterEach
    void close() throws Exception {
        for (AutoCloseable socket : opened) {
            socket.close();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"SIGTERM", "stop", "delete"})
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Windows has no SIGTERM")
    void aRelayThatEndsDeliversWhatItHasTaken(String ending) throws Exception {
        ServerSocket server = slowServer();
        installation.write(ECHO_FILE, ANY_PORT, "target = " + endpoint(server.getLocalPort()));
        try (ChildProcess sluice = installation.start()) {
            InetSocketAddress relay = awaitRelay(sluice);
            try (EchoClient client = new EchoClient(relay, 1)) {
                client.send(UPLOAD_BYTES);
            }
            Socket target = keep(server.accept());

            switch (ending) {
                case "SIGTERM" -> sluice.handle().destroy();
                case "stop" -> sluice.type("stop io.sluice.relay");
                default -> installation.delete(ECHO_FILE);
            }
            await("the relay stops listening", () -> isFree(relay.getPort()));
            // A deleted relay has longer than the three seconds of a stop.
            Thread.sleep(ending.equals("delete") ? 3_500 : 500);

            assertThat(target.getInputStream().readAllBytes()).hasSize(UPLOAD_BYTES);
            assertQuiet(sluice);
        }
    }

    @Test
    void stalledRelaysShareTheTimeOfAStop() throws Exception {
        int relays = 8;
        ServerSocket server = slowServer();
        for (int i = 0; i < relays; i++) {
            installation.write(file("r" + i), ANY_PORT, "target = " + endpoint(server.getLocalPort()));
        }
        try (ChildProcess sluice = installation.start()) {
            sluice.awaitLine(READY);
            for (int i = 0; i < relays; i++) {
                keep(new EchoClient(addressIn(sluice.awaitLine("relay~r" + i + " listens")), i))
                        .send(50_000);
                keep(server.accept());
            }
            long start = System.nanoTime();

            new Console(sluice).run("stop io.sluice.relay");

            // One after another, they would take twice as long as this.
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(10));
            assertQuiet(sluice);
        }
    }

    @Test
    void aRelayBindsOnceItsPortIsFreeAndAgainAfterARename() throws Exception {
        ServerSocket holder = slowServer();
        String[] lines = {"listen = " + endpoint(holder.getLocalPort()), "target = echo"};
        installation.write(file("old"), lines);
        try (ChildProcess sluice = installation.start()) {
            sluice.awaitLine("relay~old", "cannot listen");
            holder.close();
            InetSocketAddress relay = addressIn(sluice.awaitLine("relay~old listens"));
            EchoClient.assertEchoes(relay);

            // The order in which a rename is hardest.
            installation.write(file("new"), lines);
            sluice.awaitLine("relay~new", "will keep trying");
            installation.delete(file("old"));

            sluice.awaitLine("relay~new listens");
            EchoClient.assertEchoes(relay);
            Console console = new Console(sluice);
            await(
                    "no refusal stands",
                    () -> console.run("sluice:health").stream().anyMatch(line -> line.matches("configuration +OK.*")));
        }
    }

    @Test
    void aFileIsRenamedWithoutAComplaint() throws Exception {
        ServerSocket holder = slowServer();
        holder.close();
        installation.write(file("old"), "listen = " + endpoint(holder.getLocalPort()), "target = echo");
        try (ChildProcess sluice = installation.start()) {
            sluice.awaitLine("relay~old listens");

            installation.rename(file("old"), file("new"));

            EchoClient.assertEchoes(addressIn(sluice.awaitLine("relay~new listens")));
            assertQuiet(sluice);
        }
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "it needs mkfifo")
    void aSlowLookUpHoldsUpNoOtherFile() throws Exception {
        Path hosts = Files.createFile(folder.resolve("hosts"));
        installation.javaOptions("-Djdk.net.hosts.file=" + hosts);
        try (ChildProcess sluice = installation.start()) {
            sluice.awaitLine(READY);
            // The JDK reads this file for each look-up, which now waits for a writer.
            Files.delete(hosts);
            assertThat(new ProcessBuilder("mkfifo", hosts.toString()).start().waitFor())
                    .isZero();
            installation.write(file("named"), "listen = tcp:slow.test:0", "target = echo");

            try (OutputStream answer = Files.newOutputStream(hosts)) {
                installation.write(file("other"), ANY_PORT, "target = echo");
                EchoClient.assertEchoes(addressIn(sluice.awaitLine("relay~other listens")));
                assertThat(new Console(sluice).run("sluice:relays"))
                        .anyMatch(line -> line.matches(".*named +starting.*"));
                answer.write("127.0.0.1 slow.test\n".getBytes(StandardCharsets.US_ASCII));
            }

            EchoClient.assertEchoes(addressIn(sluice.awaitLine("relay~named listens")));
            assertQuiet(sluice);
        }
    }

    @Test
    void theReadyLineWaitsForALookUp() throws Exception {
        Path hosts = Files.writeString(folder.resolve("hosts"), "127.0.0.1 known.test\n");
        installation.javaOptions("-Djdk.net.hosts.file=" + hosts);
        installation.write(ECHO_FILE, "listen = tcp:known.test:0", "target = echo");
        installation.write(file("lost"), "listen = tcp:unknown.test:0", "target = echo");
        try (ChildProcess sluice = installation.start()) {
            assertThat(sluice.awaitLine(READY)).endsWith("; refused: io.sluice.relay~lost");
            EchoClient.assertEchoes(awaitRelay(sluice));
            sluice.awaitLine("relay~lost", "cannot listen on tcp:unknown.test:0", "UnknownHostException");
        }
    }

    @Test
    void twoRelaysExchangeTheirPortsAndKeepTheirClients() throws Exception {
        installation.write(file("other"), ANY_PORT, "target = echo");
        try (ChildProcess sluice = installation.start()) {
            InetSocketAddress one = addressIn(sluice.awaitLine("relay~echo listens"));
            InetSocketAddress other = addressIn(sluice.awaitLine("relay~other listens"));
            EchoClient client = keep(new EchoClient(one, 1));
            client.assertEchoes();

            installation.write(ECHO_FILE, "listen = " + endpoint(other.getPort()), "target = echo");
            installation.write(file("other"), "listen = " + endpoint(one.getPort()), "target = echo");

            sluice.awaitLine("relay~echo listens on " + endpoint(other.getPort()));
            sluice.awaitLine("relay~other listens on " + endpoint(one.getPort()));
            EchoClient.assertEchoes(one);
            EchoClient.assertEchoes(other);
            client.assertEchoes();
        }
    }

    private ServerSocket slowServer() throws IOException {
        ServerSocket server = keep(new ServerSocket());
        server.setReceiveBufferSize(4096);
        server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        return server;
    }

    private <T extends AutoCloseable> T keep(T socket) {
        opened.add(socket);
        return socket;
    }

    private static boolean isFree(int port) throws IOException {
        try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return probe.isBound();
        } catch (SocketException taken) {
            return false;
        }
    }

    private static String endpoint(int port) {
        return "tcp:127.0.0.1:" + port;
    }

    private static String file(String name) {
        return "io.sluice.relay-" + name + ".cfg";
    }
}
