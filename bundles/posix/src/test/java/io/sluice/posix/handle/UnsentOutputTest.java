package io.sluice.posix.handle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.ErrorCode;
import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorException;
import io.sluice.platform.SerialLines.Line;
import io.sluice.posix.Opened;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Variadic;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The calls on a terminal that wait for its output. A pseudo-terminal never has any, so a socket stands in for a port. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "only Linux's sockets count unsent bytes as a terminal does")
class UnsentOutputTest {
    private final List<Runnable> pool = new ArrayList<>();

    @RegisterExtension
    final Opened opened = new Opened();

    @ParameterizedTest
    @CsvSource({"true, 0, true", "true, 3, true", "false, 3, true", "false, 0, false"})
    void aCloseThatMayWaitGoesToThePool(boolean serial, int unsent, boolean pooled) throws IOException {
        int fd = (int) port(unsent).release();

        PosixSerialLines.close(fd, serial, pool::add);

        assertThat(isOpen(fd)).isEqualTo(pooled);
        pool.forEach(Runnable::run);
        assertThat(isOpen(fd)).isFalse();
    }

    @Test
    void aPortClosesEvenIfThePoolRefuses() throws IOException {
        int fd = (int) port(3).release();

        PosixSerialLines.close(fd, true, task -> {
            throw new ReactorException(ErrorCode.LIMIT, "the pool is full");
        });

        assertThat(isOpen(fd)).isFalse();
    }

    @Test
    void aPseudoTerminalClosesAtOnce() throws IOException {
        DescriptorOpeners openers = new DescriptorOpeners();
        String name = openers.ptySlavePath(opened.keep(openers.ptyMaster())).toString();
        int fd = (int) new PosixSerialLines().open(name).release();

        PosixSerialLines.close(fd, true, pool::add);

        assertThat(isOpen(fd)).isFalse();
    }

    @Test
    void aBreakThatWouldWaitForOutputIsRefused() throws IOException {
        OwnedHandle port = port(3);

        assertThatThrownBy(() -> new PosixSerialLines().drive(port, Line.BREAK, true))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("wait until nothing is unsent");
    }

    private OwnedHandle port(int unsent) throws IOException {
        OwnedHandle port = opened.socketPair().first();
        Opened.write(port, unsent);
        return port;
    }

    private static boolean isOpen(int fd) {
        return Variadic.fcntl(fd, Abi.constant("F_GETFD"), 0) >= 0;
    }
}
