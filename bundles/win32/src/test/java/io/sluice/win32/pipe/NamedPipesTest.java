package io.sluice.win32.pipe;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.win32.sys.Win;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NamedPipesTest {

    @ParameterizedTest
    @ValueSource(strings = {"\\\\.\\pipe\\a", "\\\\?\\PIPE\\a", "//./pipe/a"})
    void aPipeThatIsOpenedAsAFileOrAPortCannotImpersonate(String path) {
        assertThat(NamedPipes.clientFlags(path)).isEqualTo(Win.SECURITY_SQOS_PRESENT | Win.SECURITY_IDENTIFICATION);
    }

    /** On a file the same bit forbids fetching it from remote storage. */
    @ParameterizedTest
    @ValueSource(strings = {"C:\\pipe\\a", "\\\\.\\COM10", "\\\\?\\C:\\pipe\\a"})
    void otherPathsGetNoFlag(String path) {
        assertThat(NamedPipes.clientFlags(path)).isZero();
    }
}
