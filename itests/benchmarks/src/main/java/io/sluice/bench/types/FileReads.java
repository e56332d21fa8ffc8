package io.sluice.bench.types;

import io.sluice.api.FileOption;
import io.sluice.api.IoBuffer;
import io.sluice.bench.work.BlockFile;
import io.sluice.streams.IoCallback;
import io.sluice.streams.IoObject;
import io.sluice.streams.PositionalFile;
import io.sluice.streams.StreamFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Reads of a file through the two file types. */
public final class FileReads extends LoopWork {
    /** The size of a sequential read. */
    public static final int CHUNK_BYTES = 64 << 10;

    private final SplittableRandom random = new SplittableRandom(1);
    private final BlockFile blocks;

    private FileReads(String backend, int count) throws IOException {
        super(backend);
        blocks = new BlockFile(count);
    }

    /** Keeps direct reads pending at random places. */
    public static FileReads direct(String backend, int count) throws IOException {
        FileReads reads = new FileReads(backend, count);
        PositionalFile file = PositionalFile.open(reads.loop, reads.blocks.path, FileOption.DIRECT);
        for (int i = 0; i < BlockFile.DEPTH; i++) {
            reads.starts.add(reads.new Anywhere(file));
        }
        return reads;
    }

    /** Reads one block after another, at random places of a cached file. */
    public static FileReads cached(String backend, int count) throws IOException {
        FileReads reads = new FileReads(backend, count);
        reads.starts.add(reads.new Anywhere(PositionalFile.open(reads.loop, reads.blocks.path)));
        return reads;
    }

    /** Reads from the start to the end of a cached file, again and again. */
    public static FileReads sequential(String backend, int count) throws IOException {
        FileReads reads = new FileReads(backend, count);
        reads.starts.add(reads.new Onward(StreamFile.open(reads.loop, reads.blocks.path)));
        return reads;
    }

    private final class Anywhere implements Runnable, IoCallback {
        private final IoBuffer buffer = IoBuffer.allocateAligned(BlockFile.BLOCK_BYTES, BlockFile.BLOCK_BYTES);
        private final PositionalFile file;
        private long position;

        Anywhere(PositionalFile file) {
            this.file = file;
        }

        @Override
        public void run() {
            position = blocks.anyPosition(random);
            file.readSomeAt(position, buffer.clear(), IoObject.FOREVER, this);
        }

        @Override
        public void done(long bytes, @Nullable Throwable failure) {
            check(failure);
            BlockFile.check(position, bytes, buffer.readable());
            repeat(this);
        }
    }

    private final class Onward implements Runnable, IoCallback {
        private final IoBuffer buffer = IoBuffer.allocate(CHUNK_BYTES);
        private final StreamFile file;
        private long position;

        Onward(StreamFile file) {
            this.file = file;
        }

        @Override
        public void run() {
            file.readSome(buffer.clear(), this);
        }

        @Override
        public void done(long bytes, @Nullable Throwable failure) {
            check(failure);
            if (bytes > 0) {
                BlockFile.check(position, Math.min(bytes, BlockFile.BLOCK_BYTES), buffer.readable());
                position += bytes;
                repeat(this);
                return;
            }
            try {
                position = 0;
                file.position(0);
                run();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
