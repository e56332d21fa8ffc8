package io.sluice.posix.handle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.platform.SerialLines.Mode;
import io.sluice.platform.SerialLines.Parity;
import io.sluice.posix.sys.Abi;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a pseudo-terminal cannot show: framing, and a driver that falls short. */
class TermiosTest {
    private static final Mode SEVEN_EVEN = new Mode(250_000, 7, Parity.EVEN, false, true, false, false);

    @ParameterizedTest
    @ValueSource(strings = {"linux", "macosx", "freebsd"})
    void aModeLeavesNothingOfTheOldOneButHangUpOnClose(String system) throws IOException {
        Abi abi = Abi.find(system, "aarch64").orElseThrow();
        Termios old = new Termios(abi);
        Arrays.fill(old.bytes.array(), (byte) -1);

        Termios raw = old.in(SEVEN_EVEN);

        int expected = List.of("HUPCL", "CREAD", "CLOCAL", "CS7", "PARENB", "CRTSCTS", "BOTHER").stream()
                .filter(abi::has)
                .mapToInt(abi::value)
                .sum();
        assertThat(raw.get("c_cflag")).isEqualTo(expected);
        assertThat(raw.get("c_iflag")).isEqualTo(abi.value("IGNBRK"));
        assertThat(List.of(raw.get("c_oflag"), raw.get("c_lflag"))).containsOnly(0);
        assertThat(List.of(raw.get("c_ispeed"), raw.get("c_ospeed"))).containsOnly(250_000);
        assertThat(raw.shortfall(SEVEN_EVEN)).isEmpty();
    }

    @Test
    void whatADriverDroppedIsNamed() throws IOException {
        Abi abi = Abi.find("linux", "x86-64").orElseThrow();
        Termios actual = new Termios(abi).in(SEVEN_EVEN);

        actual.setRate(249_000);
        assertThat(actual.shortfall(SEVEN_EVEN)).isEmpty();
        actual.set("c_cflag", actual.get("c_cflag") & ~abi.value("PARENB"));
        assertThat(actual.shortfall(SEVEN_EVEN)).get().asString().contains("parity");
        actual.setRate(9600);
        assertThat(actual.shortfall(SEVEN_EVEN)).get().asString().contains("chose 9600");
    }

    @Test
    void markParityIsRefusedWhereThereIsNone() {
        Termios old = new Termios(Abi.find("macosx", "aarch64").orElseThrow());

        assertThatThrownBy(() -> old.in(new Mode(9600, 8, Parity.MARK, false, false, false, false)))
                .hasMessageContaining("no mark or space parity");
    }
}
