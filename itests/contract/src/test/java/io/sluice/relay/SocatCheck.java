package io.sluice.relay;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.contract.support.AdjustableReactors;
import io.sluice.contract.support.Endings;
import io.sluice.contract.support.Loops;
import io.sluice.itests.support.ChildProcess;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A socat on each side of the relay. It is no part of a JDK, so .ci/platforms/peers runs this. */
class SocatCheck {
    @RegisterExtension
    final Loops loops = new Loops();

    @TempDir
    Path folder;

    /** Each side sends a file and stores what it gets. One is shorter, so the other goes on past a half-close. */
    @ParameterizedTest
    @CsvSource({"tcp, unix, 8000000, 1000", "unix, tcp, 1000, 8000000", "unix, unix, 4000000, 4000001"})
    void filesCrossInBothDirections(String front, String back, int upBytes, int downBytes) throws Exception {
        byte[] up = Endings.noise(1, upBytes);
        byte[] down = Endings.noise(2, downBytes);
        ChildProcess server =
                socat("server", down, back.equals("tcp") ? "TCP4-LISTEN:0,bind=127.0.0.1" : "UNIX-LISTEN:back");
        String listening = server.awaitLine("listening on");
        String target = back.equals("tcp")
                ? "tcp:127.0.0.1" + listening.substring(listening.lastIndexOf(':'))
                : "unix:" + folder.resolve("back");
        Relay relay = loops.keep(new Relay("test", loops.keep(new AdjustableReactors(64, 1).newGroup())));
        relay.configure(
                Clients.settings(front.equals("tcp") ? "tcp:127.0.0.1:0" : "unix:" + folder.resolve("front"), target));

        ChildProcess client =
                socat("client", up, front.equals("tcp") ? relay.address().orElseThrow() : "UNIX-CONNECT:front");

        assertThat(client.awaitExit()).as("%s", client.output()).isZero();
        assertThat(server.awaitExit()).as("%s", server.output()).isZero();
        assertThat(ByteBuffer.wrap(Files.readAllBytes(folder.resolve("server.got"))))
                .isEqualTo(ByteBuffer.wrap(up));
        assertThat(ByteBuffer.wrap(Files.readAllBytes(folder.resolve("client.got"))))
                .isEqualTo(ByteBuffer.wrap(down));
    }

    private ChildProcess socat(String name, byte[] sends, String address) throws IOException {
        Files.write(folder.resolve(name + ".sends"), sends);
        String files = "OPEN:" + name + ".sends,rdonly!!CREATE:" + name + ".got";
        // After one direction ends, -t is how long the other may take. The relay must end it much sooner.
        return loops.keep(new ChildProcess(
                new ProcessBuilder("socat", "-d", "-d", "-t", "600", address, files).directory(folder.toFile())));
    }
}
