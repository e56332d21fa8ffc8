package io.sluice.contract.windows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.HandlePair;
import io.sluice.api.Handles;
import io.sluice.contract.support.BackendUnderTest;
import io.sluice.contract.support.Loops;
import io.sluice.streams.WinOpeners;
import io.sluice.streams.WinStreamHandle;
import java.io.IOException;
import java.util.UUID;
import java.util.function.LongConsumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the tests of the Windows handle types start with. */
@Tag("windows")
abstract class OnWindows {
    @RegisterExtension
    final Loops loops = new Loops();

    final Handles handles = BackendUnderTest.handles();
    final WinOpeners openers = new WinOpeners(handles);
    final String name = "sluice test é " + UUID.randomUUID();

    /** Returns a pipe whose reading end is the near one. */
    final Loops.Pair<WinStreamHandle> pipe() throws IOException {
        HandlePair pipe = handles.pipe();
        return new Loops.Pair<>(
                WinStreamHandle.of(loops.loop(), pipe.first()), WinStreamHandle.of(loops.loop(), pipe.second()));
    }

    /** Checks that an assign is refused for the reason given and leaves the handle open, and closes that. */
    static void assertUnsupported(LongConsumer assign, long handle, String reason) {
        assertThatThrownBy(() -> assign.accept(handle)).hasMessageContainingAll("reactor.unsupported_platform", reason);
        assertThat(Win32.CALLS.CloseHandle(handle)).as("still the caller's").isTrue();
    }
}
