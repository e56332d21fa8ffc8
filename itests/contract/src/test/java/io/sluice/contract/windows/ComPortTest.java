package io.sluice.contract.windows;

import static io.sluice.contract.support.Endings.assertEndsWith;
import static io.sluice.contract.support.Patience.join;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.ErrorCode;
import io.sluice.contract.support.Endings;
import io.sluice.streams.IoFuture;
import io.sluice.streams.PortBusyException;
import io.sluice.streams.PortDisconnectedException;
import io.sluice.streams.SerialPort;
import io.sluice.streams.SerialSettings;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Two ports that are wired to each other, which {@code -Dsluice.serialPair=NAME,NAME} names. */
@EnabledIfSystemProperty(named = "sluice.serialPair", matches = ".+,.+", disabledReason = "it needs two joined ports")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ComPortTest extends OnWindows {
    private static final SerialSettings FAST = SerialSettings.of(115_200);

    @Test
    void aSilentPortTimesOutAndThenEveryValuePasses() throws IOException {
        SerialPort near = open(0);
        SerialPort far = open(1);
        assertEndsWith(ErrorCode.TIMEOUT, near.readSome(ByteBuffer.allocate(64), Duration.ofMillis(20)));
        byte[] sent = Endings.noise(1, 3000);
        ByteBuffer received = ByteBuffer.allocate(sent.length);

        IoFuture<Integer> read = near.readFully(received);
        join(far.writeAll(ByteBuffer.wrap(sent)));

        assertThat(join(read)).isEqualTo(sent.length);
        assertThat(received.flip()).isEqualTo(ByteBuffer.wrap(sent));
        assertThat(far.unsent()).isZero();
    }

    @Test
    void aPortTakesNewSettingsAndWhatIsNoPortIsRefused() throws IOException {
        SerialPort port = open(0);
        SerialSettings slow = SerialSettings.of(9600).withStopBits(2);

        port.configure(slow);
        port.discardInput();

        assertThat(port.settings()).isEqualTo(slow);
        assertThatThrownBy(() -> SerialPort.open(loops.loop(), "COM251", FAST)).isInstanceOf(NoSuchFileException.class);
        assertThatThrownBy(() -> SerialPort.open(loops.loop(), "NUL", FAST)).hasMessageContaining("not a serial port");
    }

    @Test
    @DisabledIfSystemProperty(
            named = "sluice.wine",
            matches = "true",
            disabledReason = "Wine 8 fills the buffer of an overlapped read, and shares a port")
    void aReadEndsWithTheFirstByteAndAPortHasOneOwner() throws IOException {
        IoFuture<Integer> read = open(0).readSome(ByteBuffer.allocate(64));

        join(open(1).writeAll(Endings.bytes("x")));

        assertThat(join(read)).isOne();
        assertThatThrownBy(() -> open(0)).isInstanceOf(PortBusyException.class);
    }

    @Test
    @Order(Integer.MAX_VALUE) // It leaves bytes in the cable.
    void aWriteThatTimesOutLeavesThePortOpen() throws IOException {
        SerialPort port = open(0);
        ByteBuffer tooMuch = ByteBuffer.allocate(4 << 20);

        Throwable failure = Endings.failureOf(port.writeAll(tooMuch, Duration.ofMillis(300)));

        assertThat(failure).isNotInstanceOf(PortDisconnectedException.class);
        assertThat(failure)
                .satisfiesAnyOf(
                        torn -> assertThat(torn).hasMessageContaining("may have sent a part"),
                        exact -> assertThat(exact).hasMessageStartingWith("reactor.timeout"));
        assertThat(port.isOpen()).isTrue();
    }

    private SerialPort open(int index) throws IOException {
        return SerialPort.open(
                loops.loop(), System.getProperty("sluice.serialPair").split(",", -1)[index], FAST);
    }
}
