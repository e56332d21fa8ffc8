package io.sluice.examples;

import io.sluice.loop.EventLoop;
import io.sluice.streams.Rs485;
import io.sluice.streams.SerialDevice;
import io.sluice.streams.SerialPort;
import io.sluice.streams.SerialSettings;
import java.io.IOException;
import java.nio.file.NoSuchFileException;

/** Opens serial ports as a gateway does: a USB adapter by its identity, and a board's UART as an RS-485 bus. */
public final class Adapters {
    private static final int FTDI = 0x0403;

    private Adapters() {}

    /** Opens the FTDI adapter with this serial number, wherever it is plugged in. */
    public static SerialPort openFtdi(EventLoop loop, String serialNumber) throws IOException {
        for (SerialDevice device : SerialPort.list(loop.handles())) {
            boolean wanted = device.usb()
                    .filter(usb -> usb.vendorId() == FTDI && usb.serialNumber().equals(serialNumber))
                    .isPresent();
            if (wanted) {
                return SerialPort.open(loop, device.stableName().orElse(device.name()), SerialSettings.of(9600));
            }
        }
        throw new NoSuchFileException(serialNumber, null, "no such adapter is plugged in");
    }

    /** Opens a UART whose RTS line switches a transmitter that takes a millisecond to settle. */
    public static SerialPort openBus(EventLoop loop, String name) throws IOException {
        SerialPort bus = SerialPort.open(loop, name, SerialSettings.of(19_200));
        try {
            bus.enableRs485(Rs485.DEFAULT.withDelays(1, 0));
            return bus;
        } catch (IOException | RuntimeException e) {
            bus.close();
            throw e;
        }
    }
}
