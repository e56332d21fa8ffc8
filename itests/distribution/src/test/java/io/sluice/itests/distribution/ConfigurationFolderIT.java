package io.sluice.itests.distribution;

import static io.sluice.itests.distribution.Installation.READY;
import static io.sluice.itests.distribution.Installation.awaitRelay;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.itests.support.ChildProcess;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;

class ConfigurationFolderIT extends WithInstallation {

    @Test
    void theShippedFilesGiveAnEchoOnLoopback() throws Exception {
        try (Stream<Path> shipped = Files.list(Installation.HOME.resolve("config"))) {
            for (Path file : shipped.toList()) {
                // The shipped port may be in use on this machine.
                installation.write(
                        file.getFileName().toString(), Files.readString(file).replace(":7007", ":0"));
            }
        }
        assertThat(Installation.HOME.resolve("config").resolve(Installation.ECHO_FILE))
                .content()
                .contains("listen = tcp:127.0.0.1:7007");

        try (ChildProcess sluice = installation.start()) {
            EchoClient.assertEchoes(awaitRelay(sluice));
            Installation.assertQuiet(sluice);
        }
    }

    @Test
    void aFileWithASlipInItsNameIsReported() throws Exception {
        List<String> slips =
                List.of("io.sluice.relay.cfg", "IO.Sluice.Reactor.cfg", "io.sluice.relay-a.cfg.txt", "relay-b.cfg");
        for (String name : slips) {
            installation.write(name, "target = echo");
        }
        installation.write("com.example.gateway.cfg", "theirs = true");
        installation.write("io.sluice.relay-echo.cfg~", "an editor's backup");

        try (ChildProcess sluice = installation.start()) {
            sluice.awaitLine(READY);
            for (String name : slips) {
                sluice.awaitLine("WARN", "'" + name + "'");
            }
            installation.write("io.sluice.relays-late.cfg", "target = echo");

            sluice.awaitLine("WARN", "'io.sluice.relays-late.cfg'");
            assertThat(sluice.output())
                    .filteredOn(line -> line.contains("WARN"))
                    .hasSize(slips.size() + 1);
        }
    }

    @Test
    void refusedRelaysAreReportedAndTheOthersServe() throws Exception {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String endpoint = "tcp:127.0.0.1:" + taken.getLocalPort();
            installation.write("io.sluice.relay-busy.cfg", "listen = " + endpoint, "target = echo");
            installation.write("io.sluice.relay-typo.cfg", "listen = tcp:127.0.0.1:0", "tagret = echo");

            try (ChildProcess sluice = installation.start()) {
                assertThat(sluice.awaitLine(READY)).endsWith("refused: io.sluice.relay~busy, io.sluice.relay~typo");
                sluice.awaitLine("tagret");
                sluice.awaitLine(endpoint, "EADDRINUSE");
                EchoClient.assertEchoes(awaitRelay(sluice));
                assertThat(sluice.output()).noneMatch(line -> line.startsWith("\tat "));
            }
        }
    }

    @Test
    void filesAsPeopleSaveThemActLikeCleanOnes() throws Exception {
        String clean = "listen = tcp:127.0.0.1:0\ntarget = echo\n";
        Map<String, byte[]> files = Map.of(
                "crlf", clean.replace("\n", "\r\n").getBytes(UTF_8),
                "mark", ("\uFEFF" + clean).getBytes(UTF_8),
                "notepad",
                        ("\uFEFF# a comment\n" + clean.strip())
                                .replace("\n", "\r\n")
                                .getBytes(UTF_8),
                "spaces", "\t listen\t=  tcp:127.0.0.1:0 \t\n\n  target=echo\u00A0\n".getBytes(UTF_8),
                "case", "LISTEN = TCP:127.0.0.1:0\nTarget = Echo\n".getBytes(UTF_8),
                "latin", ("# f\u00FCr K\u00F6ln\n" + clean).getBytes(ISO_8859_1),
                "twice", (clean + "Target = echo\nTARGET = echo\n").getBytes(UTF_8));
        for (Map.Entry<String, byte[]> file : files.entrySet()) {
            installation.write("io.sluice.relay-" + file.getKey() + ".cfg", file.getValue());
        }
        installation.write("io.sluice.reactor.cfg", "\uFEFF Capacity = 77 \r");

        try (ChildProcess sluice = installation.start()) {
            sluice.awaitLine(READY);
            for (String name : files.keySet()) {
                EchoClient.assertEchoes(Installation.addressIn(sluice.awaitLine("~" + name + " listens")));
            }
            sluice.type("sluice:reactors");
            sluice.awaitLine("capacity=77 ");
            Installation.assertQuiet(sluice);
        }
    }

    @Test
    void whatIsAmbiguousOrUnreadableIsNamedAndADeletionEndsTheRelay() throws Exception {
        try (ChildProcess sluice = installation.start();
                EchoClient client = new EchoClient(awaitRelay(sluice), 1)) {
            installation.write("io.sluice.reactor.cfg", "capacity = 5", "Capacity = 6");
            installation.write("io.sluice.blocking.cfg", "workers = 2\n".getBytes(UTF_16));
            installation.write("com.example.cfg", "size = 1", "Size = 2");
            installation.write(
                    "io.sluice.relay-two.cfg",
                    "listen = tcp:127.0.0.1:1",
                    "target = echo",
                    "listen = tcp:127.0.0.1:0",
                    "target = echo ");
            installation.write(
                    "io.sluice.relay-unset.cfg",
                    "listen = tcp:127.0.0.1:${no.such.port:-0}",
                    "target = exec:${env:SLUICE_NO_SUCH_DIR}/v${java.specification.version}/${no.such.name}");

            sluice.awaitLine("ERROR", "io.sluice.reactor", "\"capacity\" = \"5\"", "\"Capacity\" = \"6\"");
            sluice.awaitLine("ERROR", "io.sluice.blocking", "UTF-8");
            sluice.awaitLine("ERROR", "com.example.cfg", "ize");
            sluice.awaitLine("WARN", "io.sluice.relay-two.cfg sets listen more than once", "a file of its own");
            sluice.awaitLine("relay~two listens");
            sluice.awaitLine("relay~unset listens", "for exec:${env:SLUICE_NO_SUCH_DIR}/v", "/${no.such.name}");
            assertThat(sluice.output()).noneMatch(line -> line.contains("${java.specification.version}"));
            client.assertEchoes();

            installation.delete(Installation.ECHO_FILE);
            assertThatThrownBy(() -> client.receive(Long.MAX_VALUE)).isInstanceOf(SocketException.class);
        }
    }

    @Test
    void aRefusedReactorConfigurationIsReportedAtOnceAndCanBeCorrected() throws Exception {
        installation.write("io.sluice.reactor.cfg", "capacity = plenty");

        try (ChildProcess sluice = installation.start()) {
            sluice.awaitLine("ERROR", "plenty");
            assertThat(sluice.awaitLine(READY)).contains("refused: io.sluice.reactor;", "io.sluice.relay~echo");

            installation.write("io.sluice.reactor.cfg", "capacity = 100");
            EchoClient.assertEchoes(Installation.addressIn(sluice.awaitLine("relay~echo listens")));
        }
    }

    @Test
    void aRelayWithoutABackendIsListedAsNotStarted() throws Exception {
        installation.write("io.sluice.reactor.cfg", "backends = " + (OS.LINUX.isCurrentOs() ? "kqueue" : "epoll"));
        installation.javaOptions("-Dsluice.readySeconds=1");

        try (ChildProcess sluice = installation.start()) {
            assertThat(sluice.awaitLine(READY)).contains("not started", "io.sluice.relay~echo");
        }
    }

    @Test
    void aFileThatIsRemovedAndPutBackWhileEventsLagTakesEffect() throws Exception {
        installation.write("io.sluice.blocking.cfg", "workers = 2");
        installation.write("io.sluice.reactor.cfg", "capacity = 200");

        try (ChildProcess sluice = installation.start()) {
            Console console = new Console(sluice);
            console.run("start "
                    + OneClassBundle.write(folder.resolve("jam.jar"), "jam", EventJam.class)
                            .toUri());
            installation.write("com.example.cfg", "jammed = true");
            sluice.awaitLine("change 1 is of com.example");
            installation.delete("io.sluice.blocking.cfg");
            sluice.awaitLine("change 2 is of io.sluice.blocking");
            installation.write("io.sluice.blocking.cfg", "workers = 3");
            sluice.awaitLine("change 3 is of io.sluice.blocking");
            installation.delete("io.sluice.reactor.cfg");
            sluice.awaitLine("change 4 is of io.sluice.reactor");
            installation.write("io.sluice.reactor.cfg", "capacity = 300");
            sluice.awaitLine("change 5 is of io.sluice.reactor");
            console.run("stop jam");
            sluice.awaitLine("now has workers=3");
            sluice.awaitLine("now has", "capacity=300,");

            installation.delete("io.sluice.blocking.cfg");
            sluice.awaitLine("now has workers=8");
        }
    }

    @Test
    void aFilePastALimitIsRefusedAndHoldsUpNoOther() throws Exception {
        record Excess(String name, String text, String refusal) {}
        List<Excess> excesses = List.of(
                new Excess("variables", "target = " + "${x:-a}".repeat(4000), "500 variables"),
                new Excess("nesting", "target = " + "${".repeat(2000) + "}".repeat(2000), "500 variables"),
                new Excess("braces", "target = " + "}".repeat(60_000) + "${x}", "500 variables"),
                new Excess(
                        "doubling", lines(60, i -> "k" + i + " = ${k" + (i + 1) + "}${k" + (i + 1) + "}"), "500 var"),
                new Excess("expansion", "a = " + "x".repeat(5000) + "\nb = ${a}${a}", "8192 characters"),
                new Excess("size", "listen = tcp:[" + ":".repeat(1 << 20), "262144 bytes"),
                new Excess("value", "listen = tcp:[" + ":".repeat(100_000), "65536 characters"),
                new Excess("keys", lines(1001, i -> "k" + i + " = v"), "1000 keys"),
                new Excess("colons", "target = echo\nlisten = tcp:[" + ":".repeat(65_000), "bad value"));

        try (ChildProcess sluice = installation.start()) {
            sluice.awaitLine(READY);
            for (Excess excess : excesses) {
                installation.write("io.sluice.relay-" + excess.name() + ".cfg", excess.text());
            }
            installation.write(
                    "io.sluice.relay-within.cfg",
                    "listen = tcp:127.0.0.1:0",
                    "target = ${x:-echo}" + "${x:-}".repeat(499));

            EchoClient.assertEchoes(Installation.addressIn(sluice.awaitLine("relay~within", "tcp:")));
            for (Excess excess : excesses) {
                sluice.awaitLine("ERROR", excess.name(), excess.refusal());
            }
        }
    }

    private static String lines(int count, IntFunction<String> line) {
        return IntStream.range(0, count).mapToObj(line).collect(Collectors.joining("\n"));
    }

    @Test
    void aReactorFileThatCannotBeParsedStopsTheStart() throws Exception {
        installation.write("io.sluice.reactor.cfg", "backends = \\uring");

        try (ChildProcess sluice = installation.start()) {
            assertThat(sluice.awaitExit()).isEqualTo(1);
            sluice.awaitLine("cannot start", "io.sluice.reactor.cfg");
        }
    }

    @Test
    void aRelayThatFoundNoRoomListensOnceThereIsSome() throws Exception {
        installation.write("io.sluice.reactor.cfg", "loops = 1", "capacity = 2");

        try (ChildProcess sluice = installation.start()) {
            try (EchoClient client = new EchoClient(awaitRelay(sluice), 1)) {
                client.assertEchoes();
                installation.write("io.sluice.relay-late.cfg", "listen = tcp:127.0.0.1:0", "target = echo");
                sluice.awaitLine("relay~late", "reactor.limit", "will keep trying");
            }

            sluice.awaitLine("relay~late listens");
        }
    }

    @Test
    void aBadEditIsReportedAndARelayAddedLaterServes() throws Exception {
        try (ChildProcess sluice = installation.start();
                EchoClient client = new EchoClient(awaitRelay(sluice), 1)) {
            client.assertEchoes();

            installation.write("io.sluice.reactor.cfg", "capacity = plenty");
            installation.write(
                    "io.sluice.relay-front.cfg",
                    "listen = tcp:127.0.0.1:0",
                    "target = tcp:127.0.0.1:" + awaitRelay(sluice).getPort());

            sluice.awaitLine("io.sluice.reactor", "capacity", "plenty");
            EchoClient.assertEchoes(Installation.addressIn(sluice.awaitLine("front", "listen")));
            client.assertEchoes();
        }
    }
}
