package io.sluice.contract.serial;

import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.contract.support.Endings;
import io.sluice.contract.support.Loops;
import io.sluice.contract.support.Patience;
import io.sluice.contract.support.SwappableEngine;
import io.sluice.itests.support.VirtualMachine;
import io.sluice.streams.PortDisconnectedException;
import io.sluice.streams.SerialPort;
import io.sluice.streams.SerialSettings;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** An FTDI adapter that comes and goes, while the other end of its wire echoes. */
@Tag("vm")
@Tag("amd64")
class ReplugTest {
    private static final int ROUNDS = 50;

    /** QEMU 7.2 can crash if the far end sends while it removes the adapter. The port's own calls go on meanwhile. */
    private static final Object SENDING = new Object();

    @RegisterExtension
    final Loops loops = new Loops();

    @Test
    @Timeout(600)
    void eachUnplugEndsTheTrafficWithItsReasonAndTheAdapterComesBackUnderItsName() throws IOException {
        loops.keep(Chip::unplugIfPlugged);
        FileChannel far = loops.keep(FileChannel.open(VirtualMachine.FAR_USB, READ, WRITE));
        var unused = Patience.start(() -> echo(far));
        SwappableEngine engine = new SwappableEngine(loops);

        for (int round = 0; round < ROUNDS; round++) {
            VirtualMachine.plugUsb();
            SerialPort port =
                    join(SerialPort.openAsync(engine.loop(), VirtualMachine.USB, SerialSettings.of(115_200), BOUND));
            String token = "<round " + round + ">";
            join(port.writeAll(Endings.bytes(token)));
            Chip.skipPast(port, token);
            AtomicInteger echoes = new AtomicInteger();
            Future<IOException> traffic = Patience.start(() -> exchange(port, echoes));

            awaitMore(echoes, traffic);
            engine.swap();
            awaitMore(echoes, traffic);
            // In every other round the adapter goes while there is no backend.
            if (round % 2 == 1) {
                engine.suspend();
            }
            synchronized (SENDING) {
                VirtualMachine.unplugUsb();
            }
            engine.resume();

            assertThat(join(traffic)).as("round %d", round).isInstanceOf(PortDisconnectedException.class);
            assertThat(port.isOpen()).isFalse();
        }
    }

    private static void awaitMore(AtomicInteger echoes, Future<IOException> traffic) {
        int wanted = echoes.get() + 2;
        Patience.until(() -> echoes.get() >= wanted || traffic.isDone(), () -> "the traffic has stalled");
        if (traffic.isDone()) {
            throw new AssertionError("the traffic ended with the adapter in place", join(traffic));
        }
    }

    /** Checks echoes until a call fails. */
    private static IOException exchange(SerialPort port, AtomicInteger echoes) {
        try {
            while (true) {
                byte[] message = Endings.noise(echoes.get(), 100);
                port.outputStream().write(message);
                assertThat(port.inputStream(BOUND).readNBytes(message.length)).isEqualTo(message);
                echoes.incrementAndGet();
            }
        } catch (IOException e) {
            return e;
        }
    }

    private static int echo(FileChannel far) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(256);
        while (far.read(bytes.clear()) > 0) {
            synchronized (SENDING) {
                far.write(bytes.flip());
            }
        }
        return 0;
    }
}
