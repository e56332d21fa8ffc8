package io.sluice.contract.serial;

import static io.sluice.contract.support.Endings.bytes;
import static io.sluice.contract.support.Endings.failureOf;
import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;
import static io.sluice.contract.support.Patience.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.sluice.contract.support.Loops;
import io.sluice.loop.EventLoop;
import io.sluice.streams.ChildProcess;
import io.sluice.streams.Command;
import io.sluice.streams.PortBusyException;
import io.sluice.streams.PortDisconnectedException;
import io.sluice.streams.Pty;
import io.sluice.streams.SerialPort;
import io.sluice.streams.SerialSettings;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The lock file of a pseudo-terminal, in the system's own folder. */
@Tag("linux")
class LockFileTest {
    private static final int TCGETS = 0x5401;

    @RegisterExtension
    final Loops loops = new Loops();

    private Pty pty;
    private Path lock;

    @BeforeEach
    void plug() throws IOException {
        assumeTrue(Files.isWritable(Path.of("/var/lock")), "this user may not write to /var/lock");
        pty = loops.keep(loops.openers().pty());
        lock = Path.of("/var/lock/LCK..pts_" + pty.slavePath().getFileName());
    }

    @Test
    void anotherProgramsPortIsBusyAndKeepsItsSettingsUntilThatProgramHasGone() throws IOException {
        ChildProcess other = loops.keep(ChildProcess.start(loops.loop(), Command.of("cat")));
        Files.writeString(lock, "%10d\n".formatted(other.pid()));
        ByteBuffer before = attributes();

        assertThatThrownBy(this::open)
                .isInstanceOf(PortBusyException.class)
                .hasRootCauseMessage(lock + " names process " + other.pid());
        assertThat(attributes()).isEqualTo(before);

        other.kill();
        other.waitFor(BOUND);
        open();
        assertIsOurs();
    }

    @Test
    void theFileOutlastsASecondOpenAndGoesWithTheClose() throws IOException {
        SerialPort port = open();
        assertThatThrownBy(this::open).isInstanceOf(PortBusyException.class);
        assertIsOurs();

        join(port.closeAsync());

        assertThat(lock).doesNotExist();
    }

    @Test
    void theFileGoesWithAnUnplug() throws IOException {
        SerialPort port = open();
        assertIsOurs();

        pty.master().close();

        assertThat(failureOf(port.writeAll(bytes("x")))).isInstanceOf(PortDisconnectedException.class);
        until(() -> !Files.exists(lock), () -> lock + " is still there");
    }

    @Test
    void theFileGoesWithALoopThatStops() throws IOException {
        open();
        assertIsOurs();

        loops.loop().close();

        assertThat(lock).doesNotExist();
    }

    @Test
    @Tag("once")
    void theFileGoesWithAJvmThatExitsWithThePortOpen() throws Exception {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process holder = new ProcessBuilder(
                        java,
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Holder.class.getName(),
                        pty.slavePath().toString())
                .start();
        try {
            assertThat(holder.inputReader().readLine()).isEqualTo("open");
            assertThat(lock).hasContent("%10d".formatted(holder.pid()));
        } finally {
            holder.destroy();
        }

        holder.waitFor();
        assertThat(lock).doesNotExist();
    }

    /** Keeps a port open until it is signalled. */
    public static final class Holder {
        private Holder() {}

        public static void main(String[] arguments) throws Exception {
            SerialPort.open(EventLoop.open(4).start(), arguments[0], SerialSettings.of(300));
            System.out.println("open");
            Thread.sleep(Duration.ofMinutes(5).toMillis());
        }
    }

    private void assertIsOurs() throws IOException {
        assertThat(Files.readString(lock).strip())
                .isEqualTo(Long.toString(ProcessHandle.current().pid()));
    }

    private ByteBuffer attributes() throws IOException {
        ByteBuffer attributes = ByteBuffer.allocate(64);
        loops.openers().ioctl(pty.slave(), TCGETS, attributes);
        return attributes;
    }

    private SerialPort open() throws IOException {
        return SerialPort.open(loops.loop(), pty.slavePath().toString(), SerialSettings.of(300));
    }
}
