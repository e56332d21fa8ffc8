package io.sluice.contract.files;

import static io.sluice.contract.support.Patience.join;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.FileOption;
import io.sluice.api.IoBuffer;
import io.sluice.contract.support.Loops;
import io.sluice.contract.support.OnDisk;
import io.sluice.loop.memory.BufferAllocator;
import io.sluice.streams.StreamFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Files on a loop whose memory is short. */
class FileMemoryTest {
    private static final int BLOCK_BYTES = 4096;

    /** Static, so that it is deleted only after the loops have closed the files. */
    @TempDir(factory = OnDisk.class)
    static Path folder;

    @RegisterExtension
    final Loops loops = new Loops();

    @Test
    void aDirectWriteDoesNotWaitForMemoryThatReadsHold() throws IOException {
        BufferAllocator allocator = BufferAllocator.of(loops.loop());
        allocator.setLimitBytes(1 << 20);
        List<IoBuffer> held = new ArrayList<>();
        while (allocator.smallReads.hasRoom()) {
            held.add(allocator.smallReads.take());
        }
        StreamFile file = StreamFile.open(loops.loop(), folder.resolve("direct"), CREATE, WRITE, FileOption.DIRECT);

        assertThat(join(file.writeAll(ByteBuffer.allocate(BLOCK_BYTES)))).isEqualTo(BLOCK_BYTES);
        held.forEach(IoBuffer::release);
    }
}
