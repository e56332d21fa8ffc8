package io.sluice.contract.descriptors;

import io.sluice.contract.streams.StreamContract;
import io.sluice.contract.support.Loops;
import io.sluice.streams.PosixDescriptor;
import java.io.IOException;
import org.junit.jupiter.api.Tag;

@Tag("posix")
class PipeStreamTest extends StreamContract {
    @Override
    protected Link open() throws IOException {
        Loops.Pair<PosixDescriptor> pipe = loops.pipe();
        return new Link(pipe.near(), pipe.far());
    }
}
