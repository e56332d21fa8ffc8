package io.sluice.bench.files;

import static java.nio.file.StandardOpenOption.WRITE;

import io.sluice.bench.harness.Machine;
import io.sluice.bench.harness.Subject;
import io.sluice.bench.work.BlockFile;
import io.sluice.loop.EventLoop;
import io.sluice.streams.StreamFile;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.HdrHistogram.Histogram;

/** Copies a cached file over another, again and again. Closing fails unless the two are then the same. */
public abstract class FileCopies implements Subject.Workload {
    final Path from;
    final Path to;

    private FileCopies(int blocks) throws IOException {
        from = new BlockFile(blocks).path;
        to = Files.createTempFile(Machine.scratch(), "copy", ".bin");
        to.toFile().deleteOnExit();
    }

    abstract void copy() throws IOException;

    @Override
    public final long run(long untilNanos, Histogram latency) throws IOException {
        long copies = 0;
        do {
            copy();
            copies++;
        } while (System.nanoTime() - untilNanos < 0);
        return copies;
    }

    @Override
    public void close() throws IOException {
        if (Files.mismatch(from, to) >= 0) {
            throw new IOException("the copy has other bytes");
        }
    }

    /** Through {@code transferTo}, on a loop that the measuring thread drives. */
    public static final class OnLoop extends FileCopies {
        private final EventLoop loop;

        public OnLoop(String backend, int blocks) throws IOException {
            super(blocks);
            loop = EventLoop.open(16, backend);
        }

        @Override
        void copy() throws IOException {
            try (StreamFile source = StreamFile.open(loop, from);
                    StreamFile sink = StreamFile.open(loop, to, WRITE)) {
                CompletableFuture<Long> copied = source.transferTo(sink);
                while (!copied.isDone()) {
                    loop.runOnce();
                }
                copied.join();
            }
        }

        @Override
        public void close() throws IOException {
            loop.stop();
            super.close();
        }
    }

    /** Through {@link FileChannel#transferTo}. */
    public static final class Blocking extends FileCopies {
        public Blocking(int blocks) throws IOException {
            super(blocks);
        }

        @Override
        void copy() throws IOException {
            try (FileChannel source = FileChannel.open(from);
                    FileChannel sink = FileChannel.open(to, WRITE)) {
                long size = source.size();
                for (long copied = 0; copied < size; ) {
                    copied += source.transferTo(copied, size - copied, sink);
                }
            }
        }
    }
}
