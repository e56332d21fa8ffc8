package io.sluice.bench.work;

import io.sluice.bench.harness.Subject;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.SplittableRandom;
import org.HdrHistogram.Histogram;

/** A floor for reads at random places of a cached file: each blocks the calling thread, with no loop or worker. */
public final class BlockingReads implements Subject.Workload {
    private final ByteBuffer buffer = BlockFile.alignedBuffer(BlockFile.BLOCK_BYTES);
    private final SplittableRandom random = new SplittableRandom(1);
    private final BlockFile file;
    private final FileChannel channel;

    public BlockingReads(int blocks) throws IOException {
        file = new BlockFile(blocks);
        channel = FileChannel.open(file.path);
    }

    @Override
    public long run(long untilNanos, Histogram latency) throws IOException {
        long reads = 0;
        do {
            long position = file.anyPosition(random);
            BlockFile.check(position, channel.read(buffer.clear(), position), buffer);
            reads++;
        } while (System.nanoTime() - untilNanos < 0);
        return reads;
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
