package io.sluice.itests.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.itests.support.ChildProcess;
import java.io.IOException;
import java.net.InetSocketAddress;
import org.junit.jupiter.api.Test;

/** The process refuses, recovers or exits. It never stays alive without serving. */
class ShortHeapIT extends WithInstallation {

    @Test
    void aNearlyFullHeapTurnsNewClientsAwayAndKeepsTheOpenOnes() throws Exception {
        installation.javaOptions("-Xmx32m -XX:+UseSerialGC -Dfault=crowd");
        try (ChildProcess sluice = installation.start()) {
            InetSocketAddress relay = Installation.awaitRelay(sluice);
            Console console = new Console(sluice);
            try (EchoClient open = new EchoClient(relay, 1)) {
                open.assertEchoes();
                console.run(startSaboteur());

                assertThat(isServed(relay)).as("a new client is served").isFalse();
                sluice.awaitLine("the heap is nearly full");
                open.assertEchoes();

                console.run("stop saboteur");
                Waits.await(() -> "new clients are served again", () -> isServed(relay));
                open.assertEchoes();
            }
        }
    }

    @Test
    void aFullHeapEndsTheProcess() throws Exception {
        assertExits("leak", "OutOfMemoryError");
    }

    @Test
    void theDeathOfOneOfSluicesThreadsEndsTheProcess() throws Exception {
        assertExits("thread", "sluice-test has failed, so Sluice exits");
    }

    private void assertExits(String fault, String message) throws Exception {
        installation.javaOptions("-Xmx20m -Dfault=" + fault);
        try (ChildProcess sluice = installation.start()) {
            sluice.awaitLine(Installation.READY);
            sluice.type(startSaboteur());
            assertThat(sluice.awaitExit()).isEqualTo(3);
            sluice.awaitLine(message);
        }
    }

    private String startSaboteur() throws IOException {
        return "start "
                + OneClassBundle.write(folder.resolve("saboteur.jar"), "saboteur", Saboteur.class)
                        .toUri();
    }

    private static boolean isServed(InetSocketAddress relay) throws IOException {
        try (EchoClient client = new EchoClient(relay, 0)) {
            return client.isServed();
        }
    }
}
