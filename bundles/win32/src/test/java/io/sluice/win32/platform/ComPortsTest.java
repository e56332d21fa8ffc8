package io.sluice.win32.platform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.platform.SerialLines.Mode;
import io.sluice.platform.SerialLines.Parity;
import io.sluice.win32.sys.Block;
import io.sluice.win32.sys.Layout;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Settings on a fake driver, which reports success and keeps only what its device can do. */
class ComPortsTest {
    private static final Mode PLAIN = new Mode(9600, 8, Parity.NONE, false, false, false, false);
    private static final Mode DEMANDING = new Mode(250_000, 7, Parity.MARK, true, true, true, false);

    record Lack(String complaint, Consumer<ByteBuffer> effect) {}

    static Stream<Lack> lacks() {
        return Stream.of(
                new Lack("rate, and chose 115200", block -> limitRate(block, 115_200)),
                new Lack("data bits", block -> block.put(Layout.DCB_DATA_BITS, (byte) 8)),
                new Lack("parity", block -> block.put(Layout.DCB_PARITY, (byte) 0)),
                new Lack("stop bits", block -> block.put(Layout.DCB_STOP_BITS, (byte) 0)),
                new Lack("flow control", block -> clearFlag(block, 2)),
                new Lack("flow control", block -> clearFlag(block, 8)),
                new Lack("flow control", block -> clearFlag(block, 9)),
                new Lack("flow control", block -> clearFlag(block, 13)));
    }

    @ParameterizedTest
    @MethodSource("lacks")
    void aSettingThatTheDriverDropsIsRefusedAndTheOldOnesStand(Lack lack) throws IOException {
        FakeDriver driver = new FakeDriver(lack.effect());
        ComPorts.configure(driver, PLAIN, 0);
        byte[] before = driver.kept.clone();

        assertThatThrownBy(() -> ComPorts.configure(driver, DEMANDING, 0))
                .isInstanceOf(IOException.class)
                .hasMessageContaining(lack.complaint());

        assertThat(driver.kept).isEqualTo(before);
    }

    @Test
    void aNearRateAndAMissingModemLineAreAccepted() throws IOException {
        FakeDriver driver = new FakeDriver(block -> {
            limitRate(block, 245_000);
            clearFlag(block, 4);
            clearFlag(block, 12);
        });

        ComPorts.configure(driver, PLAIN, 0);
        ComPorts.configure(driver, DEMANDING, 0);

        assertThat(driver.kept[Layout.DCB_DATA_BITS]).isEqualTo((byte) 7);
    }

    private static void limitRate(ByteBuffer block, int highest) {
        block.putInt(Layout.DCB_BAUD, Math.min(highest, block.getInt(Layout.DCB_BAUD)));
    }

    private static void clearFlag(ByteBuffer block, int bit) {
        block.putInt(Layout.DCB_FLAGS, block.getInt(Layout.DCB_FLAGS) & ~(1 << bit));
    }

    private static final class FakeDriver implements ComPorts.State {
        final byte[] kept = new byte[Layout.DCB];
        private final Consumer<ByteBuffer> device;

        FakeDriver(Consumer<ByteBuffer> device) {
            this.device = device;
        }

        @Override
        public int get(byte[] block) {
            System.arraycopy(kept, 0, block, 0, kept.length);
            return 0;
        }

        @Override
        public int set(byte[] block) {
            ByteBuffer taken = Block.onHeap(Layout.DCB).put(0, block);
            device.accept(taken);
            taken.get(0, kept);
            return 0;
        }
    }
}
