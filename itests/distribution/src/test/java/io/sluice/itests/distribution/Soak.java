package io.sluice.itests.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.itests.support.ChildProcess;
import io.sluice.itests.support.KernelRing;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import org.junit.jupiter.api.Test;

/**
 * Round after round of traffic, bursts, stalled peers, swaps, new settings and restarts of the consumer, with a measurement between rounds. Only
 * the script {@code soak} runs it.
 */
class Soak extends WithInstallation {
    private static final long MINUTES = Long.getLong("sluice.soak.minutes", 20);
    private static final int MIN_ROUNDS = 4;
    private static final int BURST = 1_000;
    private static final int STALLED = 300;

    private final List<String> backends =
            KernelRing.refusal().isEmpty() ? List.of("io_uring", "poll", "epoll") : List.of("poll", "epoll");
    private final LongAdder bytes = new LongAdder();
    private final LongAdder connections = new LongAdder();
    private ChildProcess sluice;
    private Console console;

    @Test
    void noByteIsLostAndNothingGrows() throws Exception {
        // Each client's bytes cross a TCP connection, the proxy, a Unix socket and the echo.
        String inner = "unix:" + folder.resolve("echo");
        installation.write(Installation.ECHO_FILE, "listen = " + inner, "target = echo");
        installation.write("io.sluice.relay-proxy.cfg", "listen = tcp:127.0.0.1:0", "target = " + inner);
        // A stall is only printed here, so it keeps its usual threshold.
        installation.javaOptions(SmallMemoryCheck.CAPS + " -Dsluice.stallMillis=2000");
        List<Vitals> history = new ArrayList<>();
        try (ChildProcess started = installation.start()) {
            sluice = started;
            console = new Console(sluice);
            sluice.awaitLine(Installation.READY);
            long end = System.nanoTime() + TimeUnit.MINUTES.toNanos(MINUTES);
            while (history.size() < MIN_ROUNDS || end - System.nanoTime() > 0) {
                round(history.size());
                history.add(Vitals.of(sluice.handle()));
                System.out.printf(
                        "round %d: %d MiB on %d connections checked; %s%n",
                        history.size(), bytes.sum() >> 20, connections.sum(), history.get(history.size() - 1));
            }
            assertThat(sluice.output()).noneMatch(line -> line.matches(".*(ERROR|\\tat ).*"));
            sluice.output().stream().filter(line -> line.contains("WARN")).forEach(System.out::println);
        }
        // The first quarter warms up.
        int quarter = history.size() / 4;
        floor(history.subList(history.size() - quarter, history.size()))
                .assertNoHigherThan(floor(history.subList(quarter, 2 * quarter)));
    }

    private static Vitals floor(List<Vitals> samples) {
        return samples.stream().reduce(Vitals::floor).orElseThrow();
    }

    private void round(int number) throws Exception {
        InetSocketAddress relay = awaitProxy(number);
        try (EchoClient lingering = new EchoClient(relay, number)) {
            Crowd crowd = new Crowd(relay, number, bytes, connections);
            try (crowd;
                    Burst burst = new Burst(relay, BURST);
                    StalledClients stalled = new StalledClients(relay, STALLED)) {
                stalled.sendUntilBlocked();
                for (int step = 0; step < backends.size(); step++) {
                    reconfigure(backends.get(step), step);
                    swap("io.sluice." + backends.get(step).replace("_", ""), burst);
                    console.awaitReactors("backend=" + backends.get(step));
                    lingering.assertEchoes();
                }
                console.run("update io.sluice.blocking");
            }
            console.run("stop io.sluice.relay");
            assertThat(lingering.isServed()).as("a client of a stopped relay").isFalse();
        }
        console.run("update io.sluice.relay");
        console.run("refresh");
        console.run("start io.sluice.relay");
        console.awaitReactors("backend=epoll");
    }

    /** Each step has sizes of its own, so that each retires the loops and the pool of the one before. */
    private void reconfigure(String backend, int step) throws Exception {
        installation.write("io.sluice.blocking.cfg", "workers = " + (2 + step));
        installation.write(
                "io.sluice.reactor.cfg",
                "backends = " + backend,
                "capacity = " + (8000 + step),
                "loops = " + (3 - step));
        console.awaitReactors("backend=" + backend);
    }

    private void swap(String bundle, Burst burst) throws IOException, InterruptedException {
        for (String command : List.of("stop", "start", "update", "refresh")) {
            console.run(command + " " + bundle);
            burst.send(100);
            Thread.sleep(100);
        }
        burst.assertAllEchoed();
    }

    /** Returns where the proxy listens after this many restarts, once the echo behind it listens too. */
    private InetSocketAddress awaitProxy(int restarts) throws Exception {
        Waits.await(
                "the relays listen",
                () -> announcements("tcp:").size() > restarts
                        && announcements("unix:").size() > restarts);
        List<String> lines = announcements("tcp:");
        return Installation.addressIn(lines.get(lines.size() - 1));
    }

    private List<String> announcements(String scheme) {
        return sluice.output().stream()
                .filter(line -> line.contains(" listens on " + scheme))
                .toList();
    }
}
