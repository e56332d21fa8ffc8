package io.sluice.posix.handle;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The limits of FTDI's dividers, those of the high-speed chips included, which no emulator has. */
class BaudGeneratorTest {
    @ParameterizedTest
    @CsvSource({
        "184, false, 183",
        "110, false, 275",
        "115200, false, 115384",
        "2000000, false, 2000000",
        "3000000, false, 3000000",
        "300, true, 300",
        "2500000, true, 2526315",
        "8000000, true, 8000000",
        "10000000, true, 12000000"
    })
    void anFtdiChipRunsAtItsClockOverItsDivisor(int baud, boolean highSpeed, int rate) {
        assertThat(BaudGenerator.ftdi(baud, highSpeed)).isEqualTo(rate);
    }
}
