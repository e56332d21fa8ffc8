package io.sluice.contract.serial;

import static io.sluice.contract.support.Endings.failureOf;
import static io.sluice.contract.support.Patience.join;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.contract.support.Endings;
import io.sluice.contract.support.Loops;
import io.sluice.contract.support.Patience;
import io.sluice.itests.support.VirtualMachine;
import io.sluice.streams.IoFuture;
import io.sluice.streams.ParityException;
import io.sluice.streams.SerialPort;
import io.sluice.streams.SerialSettings;
import io.sluice.streams.SerialSettings.Parity;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * QEMU's chips never report damage. So the kernel's serial gadget, on a simulated USB bus, takes the identity of an FTDI
 * adapter, and the test writes the packets that Linux's driver receives: two bytes of status, and then data.
 */
@Tag("vm")
class ParityErrorTest {
    private static final Path GADGET = Path.of("/sys/kernel/config/usb_gadget/ftdi");
    private static final SerialSettings EVEN = SerialSettings.of(9600).withParity(Parity.EVEN);
    private static final int GOOD = 0x60;
    private static final int PARITY_ERROR = GOOD | 0x04;
    private static final int FRAMING_ERROR = GOOD | 0x08;
    private static final int PACKET_DATA = 510;

    @RegisterExtension
    final Loops loops = new Loops();

    private SerialPort adapter;
    private SerialPort port;

    @BeforeEach
    void plug() throws IOException {
        if (!Files.exists(GADGET)) {
            Path function = Files.createDirectory(Files.createDirectory(GADGET).resolve("functions/gser.0"));
            Files.createSymbolicLink(
                    Files.createDirectory(GADGET.resolve("configs/c.1")).resolve("gser.0"), function);
            Files.writeString(GADGET.resolve("idVendor"), "0x0403");
            Files.writeString(GADGET.resolve("idProduct"), "0x6001");
            Files.writeString(GADGET.resolve("bcdDevice"), "0x0600");
        }
        connect("dummy_udc.0");
        loops.keep(() -> connect(""));
        adapter = loops.keep(SerialPort.open(loops.loop(), "/dev/ttyGS0", SerialSettings.of(9600)));
        port = loops.keep(SerialPort.open(loops.loop(), VirtualMachine.USB, EVEN));
    }

    @ParameterizedTest
    @ValueSource(ints = {PARITY_ERROR, FRAMING_ERROR})
    void damageFailsOneReadInItsPlaceAndThePortStaysOpen(int status) throws IOException {
        arrive(GOOD, "a".repeat(PACKET_DATA));
        arrive(status, "?");
        ByteBuffer before = ByteBuffer.allocate(1000);

        assertThat(failureOf(port.readFully(before)))
                .isInstanceOf(ParityException.class)
                .hasMessageContaining(port.name());
        arrive(GOOD, "after");

        assertThat(before.position()).isEqualTo(PACKET_DATA);
        assertThat(Endings.read(port, 5)).isEqualTo("after");
    }

    @Test
    void aReadThatWasPendingFollowsTheNewSetting() throws IOException {
        ByteBuffer damaged = ByteBuffer.allocate(2);
        IoFuture<Integer> read = port.readFully(damaged);
        port.configure(EVEN.withParityChecked(false));
        arrive(PARITY_ERROR, "\377?");
        join(read);
        assertThat(damaged.array()).containsExactly(0xFF, '?');

        read = port.readSome(ByteBuffer.allocate(8));
        port.configure(EVEN);
        arrive(PARITY_ERROR, "?");
        assertThat(failureOf(read)).isInstanceOf(ParityException.class);
    }

    /** The gadget joins writes that wait, so a packet that is not full must be read before the next is written. */
    private void arrive(int status, String data) {
        join(adapter.writeAll(ISO_8859_1.encode("\001" + (char) status + data)));
    }

    private static void connect(String controller) throws IOException {
        Files.writeString(GADGET.resolve("UDC"), controller + "\n");
        Patience.until(
                () -> Files.exists(Path.of(VirtualMachine.USB)) != controller.isEmpty(), () -> "the driver is silent");
    }
}
