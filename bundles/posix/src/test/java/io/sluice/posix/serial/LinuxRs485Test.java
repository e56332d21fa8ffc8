package io.sluice.posix.serial;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.OwnedHandle;
import io.sluice.platform.Rs485Lines.Mode;
import io.sluice.posix.handle.PosixHandle;
import io.sluice.posix.sys.Abi;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** On a fake driver that, as the kernel does, silently drops the flags and delays that it lacks. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "only Linux has RS-485 mode")
class LinuxRs485Test {
    private static final int ENABLED = 0x1;
    private static final int RTS_ON_SEND = 0x2;
    private static final int RTS_AFTER_SEND = 0x4;
    private static final int RX_DURING_TX = 0x10;
    private static final int TERMINATE_BUS = 0x20;

    private final OwnedHandle port = new PosixHandle(-1, OwnedHandle.Type.DEVICE, true);
    private final LinuxRs485 lines = new LinuxRs485(this::ioctl);

    /** The flags, the delay before and the delay after. */
    private final int[] driver = new int[3];

    private int supportedFlags = -1;
    private int longestDelay = 100;

    @Test
    void theModeReachesTheDriverAndTheBoardsTerminationStays() throws IOException {
        driver[0] = ENABLED | TERMINATE_BUS;

        lines.enable(port, new Mode(true, 2, 3, true));
        assertThat(driver).containsExactly(ENABLED | TERMINATE_BUS | RTS_AFTER_SEND | RX_DURING_TX, 2, 3);
        lines.enable(port, new Mode(false, 0, 0, false));
        assertThat(driver).containsExactly(ENABLED | TERMINATE_BUS | RTS_ON_SEND, 0, 0);
        lines.disable(port);
        assertThat(driver).containsOnly(0);
    }

    @Test
    void aDriverThatReportsNoPolarityTakesTheUsualOne() throws IOException {
        supportedFlags = ENABLED;

        lines.enable(port, new Mode(false, 0, 0, false));

        assertThat(driver).containsExactly(ENABLED, 0, 0);
    }

    @ParameterizedTest
    @CsvSource({
        "true, 0, 0, false, can only raise RTS",
        "false, 1, 0, false, lacks those delays",
        "false, 0, 1, false, lacks those delays",
        "false, 0, 0, true, cannot turn the echo on"
    })
    void whatTheDriverDropsIsRefusedAndTheOldModeStands(
            boolean low, int before, int after, boolean echo, String complaint) {
        supportedFlags = ENABLED | RTS_ON_SEND;
        longestDelay = 0;

        assertThatThrownBy(() -> lines.enable(port, new Mode(low, before, after, echo)))
                .isInstanceOf(IOException.class)
                .hasMessageContaining(complaint);
        assertThat(driver).containsOnly(0);
    }

    private int ioctl(int fd, long request, ByteBuffer settings) {
        if (request == Abi.current().longValue("TIOCSRS485")) {
            driver[0] = settings.getInt(0) & supportedFlags;
            driver[1] = Math.min(settings.getInt(4), longestDelay);
            driver[2] = Math.min(settings.getInt(8), longestDelay);
        }
        settings.asIntBuffer().put(driver);
        return 0;
    }
}
