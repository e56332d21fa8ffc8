package io.sluice.posix.process;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.Interest;
import io.sluice.api.OwnedHandle;
import io.sluice.posix.sys.PollArray;
import org.junit.jupiter.api.Test;

class ProcessExitsTest {

    @Test
    void theHandleIsReadableFromTheExitOnAndLeavesTheStatusAlone() throws Exception {
        Process child = new ProcessBuilder("sh", "-c", "read line; exit 7").start();
        try (OwnedHandle exit = ProcessExits.open((int) child.pid())) {
            int fd = (int) exit.value();
            assertThat(PollArray.probe(fd, Interest.READ)).isSameAs(Interest.NONE);

            child.getOutputStream().close();

            assertThat(child.waitFor()).isEqualTo(7);
            for (int look = 0; look < 2; look++) {
                assertThat(PollArray.probe(fd, Interest.READ).includesAny(Interest.READ))
                        .isTrue();
            }
        } finally {
            child.destroy();
        }
    }
}
