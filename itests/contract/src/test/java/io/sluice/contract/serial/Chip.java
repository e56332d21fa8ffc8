package io.sluice.contract.serial;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.sluice.contract.support.Endings;
import io.sluice.contract.support.Loops;
import io.sluice.contract.support.Patience;
import io.sluice.itests.support.VirtualMachine;
import io.sluice.streams.SerialPort;
import io.sluice.streams.SerialSettings;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** A serial chip of the virtual machine. */
enum Chip {
    UART(VirtualMachine.UART, VirtualMachine.FAR_UART),
    FTDI(VirtualMachine.USB, VirtualMachine.FAR_USB);

    /** An open port, and the other end of its wire. */
    record Wire(SerialPort port, FileChannel far) {
        void send(String text) throws IOException {
            far.write(ISO_8859_1.encode(text));
        }

        byte[] receive(int count) throws IOException {
            ByteBuffer bytes = ByteBuffer.allocate(count);
            while (bytes.hasRemaining()) {
                far.read(bytes);
            }
            return bytes.array();
        }
    }

    private final String port;
    private final Path far;

    Chip(String port, Path far) {
        this.port = port;
        this.far = far;
    }

    /** Opens both ends for the length of a test, and empties the wire of what an earlier test has left. */
    Wire open(Loops loops, SerialSettings settings) throws IOException {
        if (this == FTDI) {
            VirtualMachine.plugUsb();
            loops.keep(Chip::unplugIfPlugged);
        }
        FileChannel end = loops.keep(FileChannel.open(far, READ, WRITE));
        Wire wire = new Wire(loops.keep(SerialPort.open(loops.loop(), port, settings)), end);
        String token = "<" + System.nanoTime() + ">";
        Patience.join(wire.port().writeAll(Endings.bytes(token + "\n")));
        VirtualMachine.awaitLine(end, token);
        wire.send(token);
        skipPast(wire.port(), token);
        return wire;
    }

    static void skipPast(SerialPort port, String token) {
        StringBuilder seen = new StringBuilder();
        while (seen.indexOf(token) < 0) {
            ByteBuffer bytes = ByteBuffer.allocate(256);
            Patience.join(port.readSome(bytes));
            seen.append(Endings.text(bytes));
        }
    }

    static void unplugIfPlugged() throws IOException {
        if (Path.of(VirtualMachine.USB).toFile().exists()) {
            VirtualMachine.unplugUsb();
        }
    }
}
