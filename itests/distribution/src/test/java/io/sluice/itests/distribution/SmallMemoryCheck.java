package io.sluice.itests.distribution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import io.sluice.itests.support.ChildProcess;
import io.sluice.itests.support.KernelRing;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Crowds on a small gateway. Only {@code .ci/platforms/small-memory} runs it. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "it runs Linux's backends")
class SmallMemoryCheck extends WithInstallation {
    static final String CAPS = "-Xmx64m -XX:MaxDirectMemorySize=16m -XX:+ExitOnOutOfMemoryError " + Vitals.OPTION;

    private static final int SPEAKERS = 15_000;
    private static final int SWAPS = 20;
    private static final List<Integer> STALLED = List.of(1_000, 5_000);
    private static final String SETTINGS = "io.sluice.reactor.cfg";

    /** Even swaps restart the backend, with all speaking in the gap; odd ones move to another under their bytes. */
    @ParameterizedTest
    @ValueSource(strings = {"epoll", "io_uring", "poll"})
    void everyClientOfACrowdOutlivesEverySwap(String backend) throws Exception {
        String bundle = "io.sluice." + backend.replace("_", "");
        String other = backend.equals("epoll") ? "poll" : "epoll";
        try (ChildProcess sluice = start(backend);
                Burst crowd = new Burst(Installation.awaitRelay(sluice), SPEAKERS)) {
            Console console = new Console(sluice);
            for (int swap = 0; swap < SWAPS; swap++) {
                if (swap % 2 == 0) {
                    console.run("stop " + bundle);
                    crowd.send(8 + swap);
                    console.run("start " + bundle);
                } else {
                    // The restart that follows needs the backend back.
                    moveUnder(crowd, other, console);
                    moveUnder(crowd, backend, console);
                }
                crowd.assertAllEchoed();
            }
            Installation.assertQuiet(sluice);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"epoll", "io_uring", "poll"})
    void clientsThatNeverReadStarveNobodyAndTheirMemoryComesBack(String backend) throws Exception {
        installation.write("io.sluice.relay-other.cfg", "listen = tcp:127.0.0.1:0", "target = echo");
        try (ChildProcess sluice = start(backend)) {
            Console console = new Console(sluice);
            sluice.awaitLine(Installation.READY);
            InetSocketAddress shared = Installation.addressIn(sluice.awaitLine("echo listens on"));
            InetSocketAddress other = Installation.addressIn(sluice.awaitLine("other listens on"));
            long idleKib = Vitals.of(sluice.handle()).directKib();
            LongAdder bytes = new LongAdder();
            for (int count : STALLED) {
                Crowd beside = new Crowd(shared, count, bytes, new LongAdder());
                Crowd elsewhere = new Crowd(other, count, bytes, new LongAdder());
                try (beside;
                        elsewhere;
                        StalledClients stalled = new StalledClients(shared, count)) {
                    stalled.sendUntilBlocked();
                    long before = bytes.sum();
                    Waits.await("the healthy clients go on", () -> bytes.sum() > before + (8 << 20));
                    EchoClient.assertEchoes(shared);
                    EchoClient.assertEchoes(other);
                    Waits.await("the health check warns", () -> shows(console, "sluice:health", "memory +WARN"));
                }
            }

            Waits.await("no loop holds a buffer", () -> !shows(console, "sluice:loops", " \\d+/[1-9]\\d*/\\d+ "));
            assertThat(shows(console, "sluice:health", "memory +OK")).isTrue();
            assertThat(Vitals.of(sluice.handle()).directKib()).isLessThan(idleKib + 1024);
            assertThat(sluice.output()).noneMatch(line -> line.matches(".*(ERROR|Exception|\\tat ).*"));
        }
    }

    @Test
    void aCrowdThatIsTooLargeForTheHeapLeavesNothingHalfAlive() throws Exception {
        installation.javaOptions("-Xmx20m");
        try (ChildProcess sluice = installation.start()) {
            InetSocketAddress relay = Installation.awaitRelay(sluice);
            List<EchoClient> silent = new ArrayList<>();
            try {
                while (silent.size() < SPEAKERS) {
                    silent.add(new EchoClient(relay, 0));
                }
                sluice.awaitLine("turns new clients away");
            } finally {
                for (EchoClient client : silent) {
                    client.reset();
                }
            }

            Waits.await(() -> "new clients are served again", () -> {
                try (EchoClient client = new EchoClient(relay, 0)) {
                    return client.isServed();
                }
            });
            sluice.handle().destroy();
            assertThat(sluice.awaitExit()).isIn(0, 143);
        }
    }

    private ChildProcess start(String backend) throws IOException {
        if (backend.equals("io_uring")) {
            KernelRing.refusal().ifPresent(reason -> abort(reason));
        }
        installation.write(SETTINGS, "backends = " + backend, "loops = 2");
        installation.javaOptions(CAPS);
        return installation.start();
    }

    private void moveUnder(Burst crowd, String backend, Console console) throws Exception {
        installation.write(SETTINGS, "backends = " + backend, "loops = 2");
        do {
            crowd.send(100);
        } while (!shows(console, "sluice:reactors", "backend=" + backend + " "));
        console.awaitReactors("backend=" + backend);
    }

    private static boolean shows(Console console, String command, String pattern) throws Exception {
        return console.run(command).stream().anyMatch(line -> line.matches(".*" + pattern + ".*"));
    }
}
