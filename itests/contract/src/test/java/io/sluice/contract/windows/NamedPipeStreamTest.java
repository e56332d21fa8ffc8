package io.sluice.contract.windows;

import io.sluice.api.HandlePair;
import io.sluice.contract.streams.StreamContract;
import io.sluice.contract.support.BackendUnderTest;
import io.sluice.streams.WinStreamHandle;
import java.io.IOException;
import org.junit.jupiter.api.Tag;

@Tag("windows")
class NamedPipeStreamTest extends StreamContract {
    @Override
    protected Link open() throws IOException {
        HandlePair pipe = BackendUnderTest.handles().pipe();
        return new Link(
                WinStreamHandle.of(loops.loop(), pipe.first()), WinStreamHandle.of(loops.loop(), pipe.second()));
    }
}
