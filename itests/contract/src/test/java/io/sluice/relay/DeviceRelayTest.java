package io.sluice.relay;

import static io.sluice.contract.support.Endings.bytes;
import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;
import static io.sluice.contract.support.Patience.until;
import static io.sluice.relay.Clients.awaitOpen;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.sluice.api.BlockingPool;
import io.sluice.config.Config;
import io.sluice.contract.support.AdjustableReactors;
import io.sluice.contract.support.Endings;
import io.sluice.contract.support.Loops;
import io.sluice.internal.Providers;
import io.sluice.spi.PoolProvider;
import io.sluice.streams.PosixDescriptor;
import io.sluice.streams.Pty;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The relay's {@code exec:} and {@code serial:} targets. */
@Tag("posix")
class DeviceRelayTest {
    private static final String SILENT = "printf %010d $$; exec sleep 60";

    /** So that the relay stops reading from the client. */
    private static final int MORE_THAN_A_PIPE = 100_000;

    @RegisterExtension
    final Loops loops = new Loops();

    private Relay relay;
    private int graceMillis = ExecEndpoint.DEFAULT_GRACE_MILLIS;

    @Test
    void aProgramGetsEveryByteAndTheHalfClose() throws IOException {
        relay("exec:cat");
        Socket client = connect();
        byte[] sent = Endings.noise(1, 2 << 20);
        Future<?> writer = Clients.sendAll(client, sent);

        assertThat(ByteBuffer.wrap(client.getInputStream().readAllBytes())).isEqualTo(ByteBuffer.wrap(sent));
        join(writer);
        awaitOpen(0, relay);
    }

    @Test
    void argumentsStayText() throws IOException {
        relay("exec:printf", "%s|", "$HOME", "; true", "a b");

        assertThat(connect().getInputStream().readAllBytes()).asString(UTF_8).isEqualTo("$HOME|; true|a b|");
    }

    @Test
    void aProgramThatClosedItsOutputStillFinishesItsInput(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("received");
        relay("exec:sh", "-c", "exec >\"$0\"; sleep 0.1; cat", file.toString());
        Socket client = connect();

        client.getOutputStream().write("kept".getBytes(UTF_8));
        client.shutdownOutput();

        until(() -> file.toFile().length() == 4, () -> "the program was cut short");
    }

    @Test
    void aProgramThatLeavesItsInputUnreadLosesNoOutput() throws IOException {
        relay("exec:head", "-c", "1000000", "/dev/zero");
        Socket client = connect();
        Future<?> writer = Clients.sendAll(client, new byte[8 << 20]);

        assertThat(client.getInputStream().readAllBytes().length).isEqualTo(1_000_000);
        join(writer);
        awaitOpen(0, relay);
    }

    @Test
    void aClientThatResetsEndsItsProgramsInput() throws IOException {
        relay("exec:sh", "-c", "printf x; exec cat");
        Socket client = connect();
        assertThat(client.getInputStream().read()).isEqualTo('x');

        Clients.reset(client);

        awaitOpen(0, relay);
    }

    @Test
    void aProgramMayThinkForLongerThanTheGracePeriod() throws IOException {
        graceMillis = 100;
        relay("exec:sh", "-c", "cat; sleep 0.3; printf done");
        Socket client = connect();

        client.shutdownOutput();

        assertThat(client.getInputStream().readAllBytes()).asString(UTF_8).isEqualTo("done");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    @Tag("linux") // It no longer names the peer of a socket that has been reset.
    void aSilentProgramEndsWhenAClientThatNobodyReadsResets(boolean halfClosed) throws IOException {
        graceMillis = 100;
        relay("exec:sh", "-c", SILENT);
        Socket client = connect();
        long pid = readPid(client);
        if (halfClosed) {
            client.shutdownOutput();
        } else {
            client.getOutputStream().write(new byte[MORE_THAN_A_PIPE]);
        }
        join(loops.loop().sleep(Duration.ofMillis(250)));
        assertThat(ProcessHandle.of(pid))
                .as("the program of a client that is connected")
                .isPresent();

        Clients.reset(client);

        awaitEnd(pid);
        awaitOpen(0, relay);
    }

    @Test
    void aSlowProgramIsNotCutOffFromAnUploadWhoseClientHasClosed() throws IOException {
        graceMillis = 100;
        relay("exec:sh", "-c", SILENT + " >&-");
        Socket client = connect();
        long pid = readPid(client);
        assertThat(client.getInputStream().read()).isEqualTo(-1);

        client.getOutputStream().write(new byte[MORE_THAN_A_PIPE]);
        client.close();
        join(loops.loop().sleep(Duration.ofMillis(400)));

        assertThat(ProcessHandle.of(pid)).isPresent();
        relay.close();
        awaitEnd(pid);
    }

    @Test
    void aStrayByteCostsASlowClientNoOutput() throws IOException {
        graceMillis = 100;
        relay("exec:sh", "-c", "exec <&-; printf x; exec head -c 500000 /dev/zero");
        Socket client = connect();
        assertThat(client.getInputStream().read()).isEqualTo('x');

        client.getOutputStream().write(1);
        join(loops.loop().sleep(Duration.ofMillis(300)));

        assertThat(client.getInputStream().readAllBytes().length).isEqualTo(500_000);
        awaitOpen(0, relay);
    }

    @Test
    void programsAndPortsAreOpenedOnThePool() throws IOException {
        Pty pty = loops.keep(loops.openers().pty());
        PosixDescriptor device = loops.descriptor(pty.master());
        BlockingPool pool = Providers.require(PoolProvider.class, "the pool").shared();
        CompletableFuture<Void> gate = new CompletableFuture<>();
        for (int i = 0; i < pool.status().workers(); i++) {
            var unused = pool.submit(gate::join);
        }
        Socket program;
        try {
            until(() -> pool.status().queued() == 0, () -> "the workers did not start");
            relay("exec:printf", "x");
            program = connect();
            relay("serial:" + pty.slavePath());
            connect().getOutputStream().write('y');
            until(() -> pool.status().queued() == 2, () -> "a loop opened a target itself");
        } finally {
            gate.complete(null);
        }

        assertThat(program.getInputStream().read()).isEqualTo('x');
        assertThat(Endings.read(device, 1)).isEqualTo("y");
    }

    @Test
    void closingTheRelayEndsItsPrograms() throws IOException {
        relay("exec:sh", "-c", SILENT);
        long pid = readPid(connect());

        relay.close();

        assertThat(ProcessHandle.of(pid)).isEmpty();
    }

    @Test
    void aTargetThatIsNotThereClosesTheClient(@TempDir Path folder) throws IOException {
        for (String scheme : List.of("exec:", "serial:")) {
            relay(scheme + folder.resolve("absent"));

            assertThat(connect().getInputStream().read()).isEqualTo(-1);
            awaitOpen(0, relay);
        }
    }

    @Test
    void aPortAnswersAfterTheHalfCloseAndThenServesTheClientThatWaited() throws IOException {
        Pty pty = loops.keep(loops.openers().pty());
        PosixDescriptor device = loops.descriptor(pty.master());
        relay("serial:" + pty.slavePath() + "?baud=115200");
        Socket first = connect();
        first.getOutputStream().write("ask\n".getBytes(UTF_8));
        assertThat(Endings.read(device, 4)).isEqualTo("ask\n");
        Socket second = connect();
        second.getOutputStream().write("next".getBytes(UTF_8));

        first.shutdownOutput();
        join(device.writeAll(bytes("reply\r")));

        assertThat(first.getInputStream().readAllBytes()).asString(UTF_8).isEqualTo("reply\r");
        assertThat(Endings.read(device, 4)).isEqualTo("next");

        device.close();
        assertThat(second.getInputStream().read()).isEqualTo(-1);
        awaitOpen(0, relay);
    }

    @Test
    @Tag("linux")
    @Tag("once")
    void aPortsLockFileLastsAsLongAsItsClient() throws IOException {
        assumeTrue(Files.isWritable(Path.of("/var/lock")), "this user may not write to /var/lock");
        Pty pty = loops.keep(loops.openers().pty());
        Path lock = Path.of("/var/lock/LCK..pts_" + pty.slavePath().getFileName());
        relay("serial:" + pty.slavePath());
        Socket client = connect();
        client.getOutputStream().write('?');
        assertThat(Endings.read(loops.descriptor(pty.master()), 1)).isEqualTo("?");
        assertThat(lock).exists();

        Clients.reset(client);

        awaitOpen(0, relay);
        until(() -> !Files.exists(lock), () -> lock + " is still there");
    }

    @Test
    @Tag("once")
    void aWaitingClientGetsThePortSoonAfterTheLastOnesAnswer() throws IOException {
        Pty pty = loops.keep(loops.openers().pty());
        PosixDescriptor device = loops.descriptor(pty.master());
        relay("serial:" + pty.slavePath());
        // A master fails its reads while nobody has the other side open.
        loops.keep(new FileInputStream(pty.slavePath().toString()));
        long leftAt = System.nanoTime() - BOUND.toNanos();
        Duration best = BOUND;
        for (int i = 0; i < 5; i++) {
            try (Socket client = connect()) {
                client.getOutputStream().write('?');
                assertThat(Endings.read(device, 1)).isEqualTo("?");
                best = Collections.min(List.of(best, Duration.ofNanos(System.nanoTime() - leftAt)));
                join(device.writeAll(bytes("!")));
                assertThat(client.getInputStream().read()).isEqualTo('!');
                leftAt = System.nanoTime();
            }
        }

        assertThat(best).isLessThan(Duration.ofSeconds(1));
    }

    @Test
    @Tag("once")
    void aWaitingClientDoesNotCutOffARequestThatHasNoAnswerYet() throws IOException {
        Pty pty = loops.keep(loops.openers().pty());
        PosixDescriptor device = loops.descriptor(pty.master());
        relay("serial:" + pty.slavePath());
        Socket first = connect();
        first.getOutputStream().write('a');
        assertThat(Endings.read(device, 1)).isEqualTo("a");
        join(device.writeAll(bytes("A")));
        assertThat(first.getInputStream().read()).isEqualTo('A');
        connect();
        awaitOpen(2, relay);

        first.getOutputStream().write('b');
        first.shutdownOutput();
        join(loops.loop().sleep(Duration.ofMillis(3 * SerialEndpoint.DEFAULT_QUIET_MILLIS)));
        join(device.writeAll(bytes("B")));

        assertThat(first.getInputStream().readAllBytes()).containsExactly('B');
    }

    @Test
    @Tag("once")
    void aReplyThatComesAfterItsClientsSessionIsDropped() throws IOException {
        Pty pty = loops.keep(loops.openers().pty());
        PosixDescriptor device = loops.descriptor(pty.master());
        relay("serial:" + pty.slavePath());
        FileInputStream line = loops.keep(new FileInputStream(pty.slavePath().toString()));
        Socket first = connect();
        first.shutdownOutput();
        assertThat(first.getInputStream().read()).isEqualTo(-1);
        join(device.writeAll(bytes("late")));
        until(() -> unread(line) == 4, () -> "the reply has not arrived");

        Socket second = connect();
        second.getOutputStream().write('?');
        assertThat(Endings.read(device, 1)).isEqualTo("?");
        join(device.writeAll(bytes("!")));

        assertThat(second.getInputStream().read()).isEqualTo('!');
    }

    private static int unread(FileInputStream line) {
        try {
            return line.available();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void relay(String target, String... arguments) throws IOException {
        Map<String, ?> keys = Map.of("target", target, "args", arguments, "graceMillis", graceMillis);
        Config config = Config.of("test", keys, List.copyOf(keys.keySet()));
        relay = loops.keep(new Relay("test", loops.keep(new AdjustableReactors(64, 2).newGroup())));
        Target read = Target.read(config);
        relay.configure(new RelaySettings(Entrance.parse("tcp:127.0.0.1:0"), read, Limits.of(read)));
    }

    private Socket connect() throws IOException {
        return Clients.connect(loops, relay);
    }

    private static long readPid(Socket client) throws IOException {
        return Long.parseLong(new String(client.getInputStream().readNBytes(10), UTF_8));
    }

    private static void awaitEnd(long pid) {
        until(() -> ProcessHandle.of(pid).isEmpty(), () -> "the program still runs");
    }
}
