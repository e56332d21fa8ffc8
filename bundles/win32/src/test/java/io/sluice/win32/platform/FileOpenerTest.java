package io.sluice.win32.platform;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileOpenerTest {
    /** With the backslash, {@code CreateFile} opens the root directory of the file system on the device. */
    @ParameterizedTest
    @ValueSource(
            strings = {"\\\\.\\C:", "\\\\.\\PhysicalDrive0", "\\\\.\\Volume{26a21bda-a627-11d7-9931-806e6f6e6963}"})
    void aDeviceLosesTheBackslashThatAPathGivesIt(String device) {
        assertThat(FileOpener.spell(device + "\\")).isEqualTo(device);
    }

    @ParameterizedTest
    @ValueSource(strings = {"C:\\", "\\\\server\\share\\", "\\\\.\\pipe\\name", "\\\\.\\HarddiskVolume3\\file"})
    void anyOtherPathStaysAsItIs(String path) {
        assertThat(FileOpener.spell(path)).isEqualTo(path);
    }
}
