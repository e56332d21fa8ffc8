package io.sluice.examples;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.OwnedHandle;
import io.sluice.itests.support.VirtualMachine;
import io.sluice.loop.EventLoop;
import io.sluice.streams.Openers;
import io.sluice.streams.Rs485;
import io.sluice.streams.SerialDevice;
import io.sluice.streams.SerialPort;
import io.sluice.streams.SerialSettings;
import java.io.IOException;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The examples that need a device, on the virtual machine's drivers. */
@Tag("vm")
class DevicesTest {
    private static final int PATIENCE_SECONDS = 60;
    private static final int POWER_BUTTON = 3;
    private static final int TIOCGRS485 = 0x542E;
    private static final String PL011 = "/dev/ttyAMA0";

    private final EventLoop loop = EventLoop.open(16).start();

    @AfterEach
    void stop() {
        loop.close();
    }

    @Test
    void aCanSocketHearsTheFramesThatPassItsFilter() throws Exception {
        try (CanBus sender = new CanBus(loop, "vcan0", 0, 0);
                CanBus listener = new CanBus(loop, "vcan0", 0x180, 0x780)) {
            CompletableFuture<CanBus.Frame> first = listener.receive();

            await(CompletableFuture.allOf(
                    sender.send(0x701, (byte) 5), sender.send(0x181, (byte) 1, (byte) 2), sender.send(0x182)));

            assertThat(await(first)).isEqualTo(new CanBus.Frame(0x181, ByteBuffer.wrap(new byte[] {1, 2})));
            assertThat(await(listener.receive())).isEqualTo(new CanBus.Frame(0x182, ByteBuffer.allocate(0)));
        }
        assertThatThrownBy(() -> new CanBus(loop, "vcan9", 0, 0)).isInstanceOf(SocketException.class);
    }

    @Test
    @Tag("arm64")
    void aPressOfAButtonIsTwoEdges() throws Exception {
        try (GpioEdges button = new GpioEdges(loop, Path.of("/dev/gpiochip0"), POWER_BUTTON)) {
            CompletableFuture<GpioEdges.Edge> press = button.next();
            CompletableFuture<GpioEdges.Edge> release = button.next();
            long before = System.nanoTime();

            VirtualMachine.monitor("system_powerdown");

            assertThat(await(press).rising()).isTrue();
            assertThat(await(release).rising()).isFalse();
            assertThat(await(press).nanoTime()).isBetween(before, await(release).nanoTime());
        }
    }

    @Test
    void anAdapterIsFoundByItsIdentityWhileItIsPluggedIn() throws Exception {
        VirtualMachine.plugUsb();
        try (SerialPort port = Adapters.openFtdi(loop, "SLUICE01")) {
            assertThat(port.name()).isEqualTo(VirtualMachine.USB);
            assertThat(SerialPort.list(loop.handles()))
                    .flatMap(device -> device.usb().stream().toList())
                    .containsExactly(new SerialDevice.Usb(0x0403, 0x6001, "SLUICE01", "QEMU", "QEMU USB SERIAL"));
        } finally {
            VirtualMachine.unplugUsb();
        }
        assertThatThrownBy(() -> Adapters.openFtdi(loop, "SLUICE01")).isInstanceOf(NoSuchFileException.class);
    }

    @Test
    void onlyTheUartsThatExistAreListed() throws Exception {
        String console = VirtualMachine.UART.equals("/dev/ttyS0") ? PL011 : "/dev/ttyS0";

        assertThat(SerialPort.list(loop.handles()))
                .map(SerialDevice::name)
                .containsExactly(console, VirtualMachine.UART);
    }

    @Test
    void aUartWithoutRs485RefusesItAndIsFreeAgain() throws Exception {
        assertThatThrownBy(() -> Adapters.openBus(loop, VirtualMachine.UART)).hasMessageContaining("no RS-485 mode");

        try (SerialPort port = SerialPort.open(loop, VirtualMachine.UART, SerialSettings.of(9600))) {
            port.disableRs485();
        }
    }

    /** The PL011 is also the Raspberry Pi's UART. Here it is the console, so nothing is sent. */
    @Test
    @Tag("arm64")
    void aUartWithRs485KeepsTheModeUntilItIsDisabled() throws Exception {
        Adapters.openBus(loop, PL011).close();
        assertThat(rs485()).containsExactly(0x3, 1, 0);

        try (SerialPort port = SerialPort.open(loop, PL011, SerialSettings.of(9600))) {
            assertThat(rs485()).containsExactly(0x3, 1, 0);
            port.enableRs485(Rs485.DEFAULT.withRtsLowToSend(true).withEcho(true).withDelays(2, 100));
            assertThat(rs485()).containsExactly(0x15, 2, 100);
            port.disableRs485();
            assertThat(rs485()).containsExactly(0, 0, 0);
        }
    }

    /** Returns the flags and the two delays that the PL011's driver has. */
    private int[] rs485() throws IOException {
        Openers open = new Openers(loop.handles());
        ByteBuffer mode = ByteBuffer.allocate(32).order(ByteOrder.nativeOrder());
        try (OwnedHandle uart = open.path(Path.of(PL011))) {
            open.ioctl(uart, TIOCGRS485, mode);
        }
        return new int[] {mode.getInt(), mode.getInt(), mode.getInt()};
    }

    private static <T> T await(CompletableFuture<T> future) throws Exception {
        return future.get(PATIENCE_SECONDS, SECONDS);
    }
}
