package io.sluice.bench.types;

import io.sluice.bench.harness.Host;
import io.sluice.bench.harness.Subject;
import io.sluice.bench.work.BlockFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.CompletionHandler;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import org.HdrHistogram.Histogram;

/** Reads a cached file from start to end, again and again, through one of the JDK's channels. */
public abstract class ChannelScan implements Subject.Workload {
    final ByteBuffer buffer = BlockFile.alignedBuffer(FileReads.CHUNK_BYTES);
    long position;
    long finished;

    private ChannelScan() {}

    /** Takes the result of a read. */
    final void advance(int bytes) {
        if (bytes < 0) {
            position = 0;
        } else {
            BlockFile.check(position, Math.min(bytes, BlockFile.BLOCK_BYTES), buffer);
            position += bytes;
            finished++;
        }
    }

    /** Blocks the calling thread, which an event loop cannot afford; it shows what the read alone costs. */
    public static final class Blocking extends ChannelScan {
        private final FileChannel channel;

        public Blocking(int blocks) throws IOException {
            channel = FileChannel.open(new BlockFile(blocks).path);
        }

        @Override
        public long run(long untilNanos, Histogram latency) throws IOException {
            finished = 0;
            do {
                advance(channel.read(buffer.clear(), position));
            } while (finished == 0 || System.nanoTime() - untilNanos < 0);
            return finished;
        }

        @Override
        public void close() throws IOException {
            channel.close();
        }
    }

    /** Starts each read from the handler of the last, on the channel's one thread. */
    public static final class Asynchronous extends ChannelScan implements CompletionHandler<Integer, Long> {
        private final ExecutorService thread = Executors.newSingleThreadExecutor();
        private final Semaphore ended = new Semaphore(0);
        private final AsynchronousFileChannel channel;

        public Asynchronous(int blocks) throws IOException {
            channel = AsynchronousFileChannel.open(new BlockFile(blocks).path, Set.of(StandardOpenOption.READ), thread);
        }

        @Override
        public long run(long untilNanos, Histogram latency) throws InterruptedException {
            finished = 0;
            channel.read(buffer.clear(), position, untilNanos, this);
            ended.acquire();
            return finished;
        }

        @Override
        public void completed(Integer bytes, Long untilNanos) {
            advance(bytes);
            if (finished == 0 || System.nanoTime() - untilNanos < 0) {
                channel.read(buffer.clear(), position, untilNanos, this);
            } else {
                ended.release();
            }
        }

        @Override
        public void failed(Throwable failure, Long untilNanos) {
            Host.fail(failure);
        }

        @Override
        public void close() throws IOException {
            channel.close();
            thread.shutdown();
        }
    }
}
