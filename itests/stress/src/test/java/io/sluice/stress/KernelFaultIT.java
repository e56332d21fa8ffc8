package io.sluice.stress;

import static io.sluice.stress.Ward.assertEchoes;
import static io.sluice.stress.Ward.expect;
import static io.sluice.stress.Ward.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.sluice.itests.support.ChildProcess;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** What a server meets in months of running. Each fault gives a clear error or none, loses no byte, and passes. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "it uses Linux's signals, limits and namespaces")
@ParameterizedClass
@ValueSource(strings = {"epoll", "io_uring", "poll"})
class KernelFaultIT {
    @Parameter
    String backend;

    @Test
    void outOfDescriptorsOldClientsAreServedAndNewOnesWait() throws Exception {
        try (Ward ward = new Ward(backend, List.of("sh", "-c", "ulimit -n 200 && exec \"$@\"", "sh"))) {
            try (Socket old = ward.connect()) {
                assertEchoes(old);
                assertThat(ward.ask("hoard", "descriptors")).contains("reactor.limit", "EMFILE");
                assertThat(ward.ask("open", backend)).contains("reactor.limit", "EMFILE");
                try (Socket waiting = ward.connect()) {
                    byte[] sent = send(waiting, 100);
                    ward.patient.awaitLine("accept failed", "reactor.limit", "EMFILE");
                    assertEchoes(old);
                    assertThat(ward.waitsDuring(50)).isLessThan(200);

                    ward.ask("free");

                    expect(waiting, sent);
                }
            }
            ward.assertRecovered();
        }
    }

    @Test
    void aStormOfSignalsNeitherMovesATimerNorCostsAByte() throws Exception {
        try (Ward ward = new Ward(backend)) {
            try (Socket client = ward.connect()) {
                for (int round = 0; round < 100; round++) {
                    byte[] sent = send(client, 1 + round * 500);
                    ward.signalEachThread(Ward.SIGPIPE);
                    expect(client, sent);
                }
            }
            ward.ask("timer", 300);
            // The storm lasts until the timer fires, so a wait that each signal starts afresh never ends.
            long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(10);
            while (ward.lines("fired") == 0 && deadline - System.nanoTime() > 0) {
                ward.signalEachThread(Ward.SIGPIPE);
                Thread.sleep(1);
            }
            assertThat(ward.lines("fired due")).isOne();
            assertThat(ward.lines("failed")).isZero();
            ward.assertRecovered();
        }
    }

    @Test
    void aStoppedProcessCatchesUpAsSoonAsItContinues() throws Exception {
        long timerMillis = 600;
        try (Ward ward = new Ward(backend)) {
            // A loaded machine can delay any one attempt. A wait that resumes where it stopped delays them all.
            long bestMillis = Long.MAX_VALUE;
            for (int attempt = 1; attempt <= 5 && bestMillis > timerMillis / 2; attempt++) {
                ward.ask("timer", timerMillis);
                Thread.sleep(20);
                ward.signal(Ward.SIGSTOP);
                Thread.sleep(timerMillis);
                long continued = System.nanoTime();
                ward.signal(Ward.SIGCONT);
                while (ward.lines("fired due") < attempt) {
                    assertThat(ward.lines("fired early")).isZero();
                    Thread.sleep(1);
                }
                bestMillis = Math.min(bestMillis, TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - continued));
            }
            assertThat(bestMillis).as("milliseconds until an overdue timer").isLessThanOrEqualTo(timerMillis / 2);

            ward.signal(Ward.SIGSTOP);
            try (Socket client = ward.connect()) {
                byte[] sent = send(client, 10_000);
                ward.signal(Ward.SIGCONT);
                expect(client, sent);
            }
            assertThat(ward.lines("failed")).isZero();
            ward.assertRecovered();
        }
    }

    @Test
    void resetsAtEveryStageAndInterruptsOfTheLoopHarmNoOtherClient() throws Exception {
        try (Ward ward = new Ward(backend)) {
            try (Socket bystander = ward.connect()) {
                for (int round = 0; round < 150; round++) {
                    reset(ward.connect(), round % 3);
                    byte[] sent = send(bystander, 1 + round);
                    ward.ask("interrupt");
                    expect(bystander, sent);
                }
            }
            ward.assertRecovered();
            assertThat(ward.patient.output())
                    .filteredOn(line -> line.contains("failed"))
                    .isNotEmpty()
                    .allMatch(line ->
                            line.matches("echo failed: (java|io.sluice.streams.SinkException).*(ECONNRESET|EPIPE).*"));
        }
    }

    /** Resets before the accept, with the echo on its way, or while the server waits to read. */
    private static void reset(Socket client, int stage) throws IOException {
        try (client) {
            client.setSoLinger(true, 0);
            if (stage == 1) {
                send(client, 50_000);
            } else if (stage == 2) {
                assertEchoes(client);
            }
        }
    }

    @Test
    void aFullDiskFailsTheWriteByNameAndKeepsWhatWasNotWritten(@TempDir Path folder) throws Exception {
        List<String> onSmallDisk = List.of(
                "unshare", "-Urm", "sh", "-c", "mount -t tmpfs -o size=64k none \"$0\" && exec \"$@\"", "" + folder);
        assumeTrue(works(onSmallDisk), "this user may not mount a file system in a namespace of its own");
        try (Ward ward = new Ward(backend, onSmallDisk)) {
            Path file = folder.resolve("log");
            String full = ward.ask("fill", file);
            assertThat(full).contains("written=65536 size=65536 lost=0", "IOException", "ENOSPC");

            ward.ask("delete", file);

            assertThat(ward.ask("fill", file)).contains("written=65536");
            ward.assertRecovered();
        }
    }

    private static boolean works(List<String> launcher) throws InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(new ArrayList<>(launcher));
        builder.command().add("true");
        try (ChildProcess probe = new ChildProcess(builder)) {
            return probe.awaitExit() == 0;
        } catch (IOException notInstalled) {
            return false;
        }
    }

    @Test
    void outOfDirectMemoryReadsWaitAndLoseNothing() throws Exception {
        try (Ward ward = new Ward(backend, List.of(), "-XX:MaxDirectMemorySize=2m")) {
            assertThat(ward.ask("hoard", "memory")).contains("reactor.limit", "MaxDirectMemorySize");
            try (Socket client = ward.connect()) {
                byte[] sent = send(client, 10_000);
                long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(20);
                while (ward.lines("streams wait for memory") == 0 && deadline - System.nanoTime() > 0) {
                    Thread.sleep(1);
                }
                assertThat(ward.lines("streams wait for memory")).isOne();

                ward.ask("free");

                expect(client, sent);
                assertThat(ward.lines("echo failed")).isZero();
            }
            ward.assertRecovered();
        }
    }
}
