package io.sluice.posix.handle;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.posix.sys.Abi;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IoctlTest {
    @ParameterizedTest
    @CsvSource({
        "linux, TCGETS2, 44",
        "linux, TIOCMGET, 0",
        "macosx, TIOCGETA, 72",
        "macosx, TIOCSBRK, 0",
        "freebsd, TIOCSWINSZ, 8",
        "freebsd, TIOCSBRK, 0"
    })
    void eachSystemsRequestsTellTheirSize(String system, String request, int size) {
        Abi abi = Abi.find(system, "x86-64").orElseThrow();

        assertThat(Ioctl.encodedSize(abi, abi.value(request))).isEqualTo(size);
    }
}
