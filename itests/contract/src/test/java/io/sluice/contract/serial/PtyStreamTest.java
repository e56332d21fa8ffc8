package io.sluice.contract.serial;

import io.sluice.contract.streams.StreamContract;
import io.sluice.streams.Pty;
import io.sluice.streams.SerialPort;
import io.sluice.streams.SerialSettings;
import io.sluice.streams.WriteStream;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;

/** From a serial port to the master side of its pseudo-terminal. Only Linux keeps what a closed port had written. */
@Tag("linux")
class PtyStreamTest extends StreamContract {
    @Override
    protected Link open() throws IOException {
        try (Pty pty = loops.openers().pty()) {
            SerialPort port = SerialPort.open(loops.loop(), pty.slavePath().toString(), SerialSettings.of(115_200));
            return new Link(loops.descriptor(pty.master()), port);
        }
    }

    @Override
    protected CompletableFuture<Void> end(WriteStream port) {
        return port.closeAsync();
    }
}
