package io.sluice.bench.work;

import io.sluice.bench.harness.Host;
import io.sluice.bench.harness.Subject;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.CompletionHandler;
import java.nio.file.OpenOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;

/** Keeps reads pending on an {@link AsynchronousFileChannel}, which needs a thread for each. */
public final class ChannelReads implements Subject.Workload {
    private final ExecutorService threads;
    private final Semaphore finished = new Semaphore(0);
    private final List<Read> reads;
    private final BlockFile file;
    private final AsynchronousFileChannel channel;
    private long untilNanos;

    private ChannelReads(int blocks, int depth, Set<OpenOption> options) throws IOException {
        threads = Executors.newFixedThreadPool(depth);
        reads = IntStream.range(0, depth).mapToObj(Read::new).toList();
        file = new BlockFile(blocks);
        channel = AsynchronousFileChannel.open(file.path, options, threads);
    }

    public static ChannelReads direct(int blocks) throws IOException {
        return new ChannelReads(blocks, BlockFile.DEPTH, Set.of(StandardOpenOption.READ, BlockFile.direct()));
    }

    /** Makes one read at a time, each from the handler of the last. */
    public static ChannelReads cached(int blocks) throws IOException {
        return new ChannelReads(blocks, 1, Set.of(StandardOpenOption.READ));
    }

    @Override
    public long run(long until, Histogram latency) throws InterruptedException {
        untilNanos = until;
        for (Read read : reads) {
            read.count = 0;
            read.start();
        }
        finished.acquire(reads.size());
        return reads.stream().mapToLong(read -> read.count).sum();
    }

    @Override
    public void close() throws IOException {
        channel.close();
        threads.shutdown();
    }

    private final class Read implements CompletionHandler<Integer, Long> {
        private final ByteBuffer buffer = BlockFile.alignedBuffer(BlockFile.BLOCK_BYTES);
        private final SplittableRandom random;
        private long count;

        Read(int seed) {
            random = new SplittableRandom(seed);
        }

        void start() {
            long position = file.anyPosition(random);
            channel.read(buffer.clear(), position, position, this);
        }

        @Override
        public void completed(Integer bytes, Long position) {
            BlockFile.check(position, bytes, buffer);
            count++;
            if (System.nanoTime() - untilNanos < 0) {
                start();
            } else {
                finished.release();
            }
        }

        @Override
        public void failed(Throwable failure, Long position) {
            Host.fail(failure);
        }
    }
}
