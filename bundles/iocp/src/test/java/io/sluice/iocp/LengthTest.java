package io.sluice.iocp;

import static io.sluice.api.OwnedHandle.Type.FILE;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.win32.WinHandle;
import org.junit.jupiter.api.Test;

/** The length of what has positions, on a fake kernel. */
class LengthTest extends OnFakeKernel {
    @Test
    void aVolumeHasTheLengthThatItsDiskReports() {
        try (WinHandle volume = handle(FILE)) {
            kernel.diskLengths.put(volume.value(), 5L << 40);

            assertThat(volume.length()).isEqualTo(5L << 40);
        }
    }

    @Test
    void anEmptyFileDoesNotTakeTheLengthOfItsDisk() {
        try (WinHandle file = handle(FILE)) {
            kernel.fileLengths.put(file.value(), 0L);
            kernel.diskLengths.put(file.value(), 5L << 40);

            assertThat(file.length()).isZero();
        }
    }

    @Test
    void whatIsNeitherKeepsTheFileSystemsError() {
        try (WinHandle other = handle(FILE)) {
            assertThat(other.length()).isEqualTo(-FakeKernel.ERROR_INVALID_PARAMETER);
        }
    }
}
