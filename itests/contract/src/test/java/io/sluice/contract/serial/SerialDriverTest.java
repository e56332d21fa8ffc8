package io.sluice.contract.serial;

import static io.sluice.contract.support.Endings.bytes;
import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.sluice.contract.serial.Chip.Wire;
import io.sluice.contract.support.Endings;
import io.sluice.contract.support.Libc;
import io.sluice.contract.support.Loops;
import io.sluice.contract.support.Patience;
import io.sluice.itests.support.VirtualMachine;
import io.sluice.streams.IoFuture;
import io.sluice.streams.PortBusyException;
import io.sluice.streams.PortDisconnectedException;
import io.sluice.streams.SerialPort;
import io.sluice.streams.SerialPort.ModemLine;
import io.sluice.streams.SerialSettings;
import io.sluice.streams.SerialSettings.FlowControl;
import io.sluice.streams.SerialSettings.Parity;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Serial ports on Linux's drivers for the 16550 and for FTDI's adapters. QEMU's trace tells what reached the chip. */
@Tag("vm")
class SerialDriverTest {
    private static final SerialSettings PLAIN = SerialSettings.of(115_200);
    private static final SerialSettings PACED = PLAIN.withFlowControl(FlowControl.XON_XOFF);
    private static final byte[] HELD = Endings.noise(1, 1000);
    private static final long TIOCMBIS = 0x5416;
    private static final long TIOCMBIC = 0x5417;
    private static final int[] TIOCM_LOOP = {0x8000};

    @RegisterExtension
    final Loops loops = new Loops();

    @ParameterizedTest
    @CsvSource({"UART, NONE", "UART, EVEN", "FTDI, NONE", "FTDI, EVEN"})
    void everyByteValuePassesBothWays(Chip chip, Parity parity) throws IOException {
        Wire wire = chip.open(loops, PLAIN.withParity(parity));
        byte[] all = new byte[256];
        for (int i = 0; i < all.length; i++) {
            all[i] = (byte) i;
        }

        wire.far().write(ByteBuffer.wrap(all));
        assertThat(wire.port().inputStream(BOUND).readNBytes(all.length)).isEqualTo(all);
        join(wire.port().writeAll(ByteBuffer.wrap(all)));
        assertThat(wire.receive(all.length)).isEqualTo(all);
    }

    @Test
    void theSettingsReachThe16550() throws IOException {
        SerialPort port = Chip.UART.open(loops, PLAIN).port();
        FileChannel trace = trace("serial_update_parameters");

        port.configure(new SerialSettings(19_200, 7, Parity.EVEN, 2, FlowControl.NONE));
        assertTraced(trace, "baudrate=19200 parity='E' data=7 stop=2");
        port.configure(new SerialSettings(14_400, 5, Parity.ODD, 1, FlowControl.RTS_CTS));
        assertTraced(trace, "baudrate=14400 parity='O' data=5 stop=1");
    }

    @Test
    void theSettingsReachTheAdapter() throws IOException {
        SerialPort port = Chip.FTDI.open(loops, PLAIN).port();
        FileChannel trace = trace("usb_serial_set_*");

        port.configure(new SerialSettings(250_000, 7, Parity.ODD, 2, FlowControl.XON_XOFF));

        assertTraced(trace, "parity O, data bits 7, stop bits 2", "baud rate 250000", "xon 0x11 xoff 0x13");
    }

    @ParameterizedTest
    @CsvSource({
        "UART, 74880, chose 57600",
        "UART, 230400, chose 115200",
        "FTDI, 50, chose 276",
        "FTDI, 2500000, chose 3000000",
        "FTDI, 4000000, chose 9600"
    })
    void aRateThatTheChipCannotRunIsRefusedAndTheOldOneStands(Chip chip, int baud, String reason) throws IOException {
        SerialPort port = chip.open(loops, PLAIN).port();
        port.configure(SerialSettings.of(chip == Chip.UART ? 115_200 : 250_000));
        SerialSettings old = port.settings();
        FileChannel trace = trace(chip == Chip.UART ? "serial_update_parameters" : "usb_serial_set_baud");

        assertThatThrownBy(() -> port.configure(SerialSettings.of(baud))).hasMessageContaining(reason);

        assertThat(port.settings()).isEqualTo(old);
        assertTraced(trace, chip == Chip.UART ? "baudrate=115200 parity='N' data=8 stop=1" : "baud rate 250000");
    }

    @Test
    void aFramingThatTheAdapterLacksIsRefused() throws IOException {
        SerialPort port = Chip.FTDI.open(loops, PLAIN).port();

        assertThatThrownBy(() -> port.configure(PLAIN.withDataBits(6))).hasMessageContaining("number of data bits");
        assertThat(port.isOpen()).isTrue();
    }

    /** In its loopback mode the chip ties DTR to DSR, and RTS to CTS. */
    @Test
    void the16550DrivesAndSensesEachLine() throws IOException {
        SerialPort port = Chip.UART.open(loops, PLAIN).port();
        int fd = Libc.checked(Libc.C.open(port.name(), Libc.O_RDWR | Libc.LINUX_O_NOCTTY));
        loops.keep(() -> Libc.C.close(fd));
        loops.keep(() -> Libc.checked(Libc.C.ioctl(fd, TIOCMBIC, TIOCM_LOOP)));
        Libc.checked(Libc.C.ioctl(fd, TIOCMBIS, TIOCM_LOOP));

        assertThat(port.modemLines()).contains(ModemLine.DSR, ModemLine.CTS);
        port.setDtr(false);
        assertThat(port.modemLines()).contains(ModemLine.CTS).doesNotContain(ModemLine.DSR);
        port.setRts(false);
        port.setDtr(true);
        assertThat(port.modemLines()).contains(ModemLine.DSR).doesNotContain(ModemLine.CTS);
    }

    /** Request 0x4001 has a mask of lines in its high byte and their levels in the low. Bit 14 of 0x4004 is a break. */
    @Test
    void theAdapterDrivesAndSensesItsLines() throws IOException {
        SerialPort port = Chip.FTDI.open(loops, PLAIN).port();
        FileChannel trace = trace("usb_serial_handle_control");

        port.setDtr(false);
        port.setRts(false);
        port.setDtr(true);
        port.setBreak(true);
        port.setBreak(false);

        assertTraced(trace, "0x4001, value 0x100", "0x4001, value 0x200", "0x4001, value 0x101");
        assertTraced(trace, "0x4004, value 0x4008", "0x4004, value 0x8");
        assertThat(port.modemLines()).containsOnly(ModemLine.CTS, ModemLine.DSR, ModemLine.DCD);
    }

    /** Bit 6 of the chip's register 3 is the break. */
    @Test
    void the16550SendsABreak() throws IOException {
        SerialPort port = Chip.UART.open(loops, PLAIN).port();
        FileChannel trace = trace("serial_write");

        port.setBreak(true);
        port.setBreak(false);

        assertTraced(trace, "addr 0x03 val 0x53", "addr 0x03 val 0x13");
    }

    @ParameterizedTest
    @EnumSource(names = {"NONE", "EVEN"})
    void aBreakThatArrivesIsNeitherAByteNorAnError(Parity parity) throws IOException {
        Wire wire = Chip.UART.open(loops, PLAIN.withParity(parity));

        assertThat(VirtualMachine.monitor("chardev-send-break uart")).isEmpty();
        wire.send("after");

        assertThat(Endings.read(wire.port(), 5)).isEqualTo("after");
    }

    /** The adapter's driver sleeps in the call, to ask the chip, and so a read can complete meanwhile. */
    @Test
    void aBreakCanBeginWhileBytesArrive() throws IOException {
        Wire wire = Chip.FTDI.open(loops, PLAIN);
        int count = 50;
        IoFuture<Integer> read = wire.port().readFully(ByteBuffer.allocate(count));

        for (int i = 0; i < count; i++) {
            Loops.settle(loops.loop());
            onLoop(() -> {
                // The byte comes while the loop is here, with its read in the kernel.
                Future<Integer> sent = Patience.start(() -> wire.far().write(bytes("x")));
                for (int j = 0; j < 3 || !sent.isDone(); j++) {
                    wire.port().setBreak(true);
                    wire.port().setBreak(false);
                }
                return sent.get();
            });
        }

        assertThat(join(read)).isEqualTo(count);
    }

    @Test
    void heldOutputIsCountedAndGoesOutAfterXon() throws IOException {
        Wire wire = held();

        assertThatThrownBy(() -> wire.port().setBreak(true)).hasMessageContaining("wait until nothing is unsent");
        wire.send("\021");

        assertThat(wire.receive(HELD.length)).isEqualTo(HELD);
        assertThat(wire.port().unsent()).isZero();
    }

    @Test
    void heldOutputCanBeDiscarded() throws IOException {
        Wire wire = held();

        wire.port().discardOutput();
        join(wire.port().writeAll(bytes("next")));
        wire.send("\021");

        assertThat(wire.receive(4)).asString().isEqualTo("next");
    }

    /** If the loop waited behind the close, the kernel would drop the output after 30 seconds and let it open. */
    @Test
    void aPortWhoseCloseIsHeldIsBusyOnTheLoopAndOpensOffItOnceAllIsSent() throws IOException {
        Wire wire = held();
        String name = wire.port().name();
        join(wire.port().closeAsync());
        // This gives the pool time to enter the kernel's close.
        Loops.assertIdle(loops.loop());

        assertThat(onLoop(() -> catchThrowable(() -> SerialPort.open(loops.loop(), name, PLAIN))))
                .isInstanceOf(PortBusyException.class);
        CompletableFuture<SerialPort> opening = SerialPort.openAsync(loops.loop(), name, PLAIN, BOUND);
        Loops.assertIdle(loops.loop());
        assertThat(opening).isNotDone();
        wire.send("\021");

        assertThat(wire.receive(HELD.length)).isEqualTo(HELD);
        assertThat(loops.keep(join(opening)).isOpen()).isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void anIdlePortCanBeOpenedAgainInTheCallbackThatClosedIt(Chip chip) throws IOException {
        SerialPort first = chip.open(loops, PLAIN).port();

        SerialPort last = onLoop(() -> {
            SerialPort port = first;
            for (int i = 0; i < 10; i++) {
                port.close();
                port = SerialPort.open(loops.loop(), port.name(), PLAIN);
            }
            return port;
        });

        assertThat(loops.keep(last).isOpen()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"modemLines", "configure", "setDtr"})
    void aCallOnAnUnpluggedAdapterSaysSoAndClosesThePort(String call) throws IOException {
        SerialPort port = Chip.FTDI.open(loops, PLAIN).port();

        VirtualMachine.unplugUsb();

        assertThatThrownBy(() -> {
                    switch (call) {
                        case "modemLines" -> port.modemLines();
                        case "configure" -> port.configure(PACED);
                        default -> port.setDtr(false);
                    }
                })
                .isInstanceOf(PortDisconnectedException.class);
        assertThat(port.isOpen()).isFalse();
    }

    /** Returns a 16550 whose output an XOFF holds. */
    private Wire held() throws IOException {
        Wire wire = Chip.UART.open(loops, PACED);
        wire.send("\023a");
        assertThat(Endings.read(wire.port(), 1)).isEqualTo("a");
        join(wire.port().writeAll(ByteBuffer.wrap(HELD)));
        assertThat(wire.port().unsent()).isEqualTo(HELD.length);
        return wire;
    }

    private <T> T onLoop(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        loops.loop().execute(task);
        return join(task);
    }

    private FileChannel trace(String events) throws IOException {
        FileChannel trace = loops.keep(FileChannel.open(VirtualMachine.TRACE));
        assertThat(VirtualMachine.monitor("trace-event " + events + " on")).isEmpty();
        loops.keep(() -> VirtualMachine.monitor("trace-event " + events + " off"));
        return trace;
    }

    private static void assertTraced(FileChannel trace, String... inOrder) {
        for (String text : inOrder) {
            Future<String> line = Patience.start(() -> VirtualMachine.awaitLine(trace, text));
            assertThat(join(line)).endsWith(text);
        }
    }
}
