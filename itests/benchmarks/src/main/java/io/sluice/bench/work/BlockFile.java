package io.sluice.bench.work;

import io.sluice.bench.harness.Machine;
import io.sluice.bench.harness.Unavailable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.SplittableRandom;

/**
 * A file of 4 KiB blocks that each begin with their position. A row's contestants share one, since reads from the cache
 * can take twice as long in one copy as in another.
 */
public final class BlockFile {
    public static final int BLOCK_BYTES = 4096;
    public static final int DEPTH = 32;

    public final Path path;
    private final int blocks;

    public BlockFile(int blocks) throws IOException {
        this.blocks = blocks;
        long conductor = ProcessHandle.current().parent().orElseThrow().pid();
        path = Machine.scratch().resolve("blocks-" + conductor + "-" + blocks + ".bin");
        if (Files.notExists(path)) {
            path.toFile().deleteOnExit();
            ByteBuffer content = ByteBuffer.allocate(blocks * BLOCK_BYTES);
            for (int position = 0; position < content.capacity(); position += BLOCK_BYTES) {
                content.putLong(position, position);
            }
            Files.write(path, content.array(), StandardOpenOption.CREATE_NEW, StandardOpenOption.SYNC);
        }
        try {
            FileChannel.open(path, direct()).close();
        } catch (IOException | UnsupportedOperationException e) {
            throw new Unavailable("the build folder does not allow direct I/O: " + e);
        }
    }

    /** Goes by name, because the compiler's warning about this class cannot be suppressed. */
    static OpenOption direct() {
        try {
            return (OpenOption) Class.forName("com.sun.nio.file.ExtendedOpenOption")
                    .getField("DIRECT")
                    .get(null);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this JDK has no direct I/O", e);
        }
    }

    /** Returns a direct buffer that starts on a page, since a copy into one that does not can be far slower. */
    public static ByteBuffer alignedBuffer(int bytes) {
        return ByteBuffer.allocateDirect(bytes + 2 * BLOCK_BYTES)
                .alignedSlice(BLOCK_BYTES)
                .slice(0, bytes);
    }

    public long anyPosition(SplittableRandom random) {
        return (long) random.nextInt(blocks) * BLOCK_BYTES;
    }

    /** Checks whole blocks that begin at a position. */
    public static void checkAll(long position, ByteBuffer blocks) {
        for (int at = 0; at < blocks.limit(); at += BLOCK_BYTES) {
            if (blocks.getLong(at) != position + at) {
                throw new IllegalStateException("the block at " + (position + at) + " has other bytes");
            }
        }
    }

    public static void check(long position, long count, ByteBuffer block) {
        if (count != BLOCK_BYTES || block.getLong(0) != position) {
            throw new IllegalStateException("the read at " + position + " gave other bytes");
        }
    }
}
