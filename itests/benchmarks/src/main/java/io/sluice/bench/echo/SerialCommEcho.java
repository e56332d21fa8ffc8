package io.sluice.bench.echo;

import com.fazecast.jSerialComm.SerialPort;
import io.sluice.bench.harness.Subject;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The work of {@link TerminalEcho} through jSerialComm, which needs a thread for each port. */
public final class SerialCommEcho implements Subject {
    private final List<SerialPort> ports = new ArrayList<>();
    private final List<Thread> threads = new ArrayList<>();

    public SerialCommEcho(String names) throws IOException {
        for (String name : names.split(",", -1)) {
            SerialPort port = SerialPort.getCommPort(name);
            port.setBaudRate(115_200);
            // A read waits for its first byte, with no timeout. A write does not wait for the line to drain.
            port.setComPortTimeouts(SerialPort.TIMEOUT_READ_SEMI_BLOCKING, 0, 0);
            if (!port.openPort(0)) {
                throw new IOException("jSerialComm cannot open " + name + ": error " + port.getLastErrorCode());
            }
            ports.add(port);
            threads.add(TerminalEcho.start(() -> echo(port)));
        }
    }

    /** The load has hung up by now, which ends each read. */
    @Override
    public void close() throws InterruptedException {
        for (Thread thread : threads) {
            thread.join();
        }
        ports.forEach(SerialPort::closePort);
    }

    /** The load notices a write that fails or falls short. */
    private static void echo(SerialPort port) {
        byte[] buffer = new byte[TerminalEcho.BUFFER_BYTES];
        for (int count; (count = port.readBytes(buffer, buffer.length)) > 0; ) {
            port.writeBytes(buffer, count);
        }
    }
}
