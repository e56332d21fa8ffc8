package io.sluice.contract.files;

import static io.sluice.contract.support.Endings.assertEndsWith;
import static io.sluice.contract.support.Endings.assertRefused;
import static io.sluice.contract.support.Endings.bytes;
import static io.sluice.contract.support.Endings.failureOf;
import static io.sluice.contract.support.Endings.text;
import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.ErrorCode;
import io.sluice.api.FileOption;
import io.sluice.api.IoBuffer;
import io.sluice.contract.support.Ending;
import io.sluice.contract.support.Endings;
import io.sluice.contract.support.Loops;
import io.sluice.contract.support.OnDisk;
import io.sluice.contract.support.Patience;
import io.sluice.loop.EventLoop;
import io.sluice.streams.IoFuture;
import io.sluice.streams.PositionalFile;
import java.io.EOFException;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class PositionalFileTest {
    private static final int BLOCK = 4096;

    /** Static, so that it is deleted only after the loops have closed the files. */
    @TempDir(factory = OnDisk.class)
    static Path folder;

    @RegisterExtension
    final Loops loops = new Loops();

    private Path path;

    @BeforeEach
    void createFile() throws IOException {
        path = Files.writeString(Files.createTempFile(folder, null, null), "0123456789");
    }

    @Test
    void aCallThatHasEndedHoldsNoneOfTheCallersMemory() throws IOException {
        PositionalFile file = open(READ, WRITE);

        WeakReference<byte[]> written = writeAndForget(file);

        Patience.until(
                () -> {
                    System.gc();
                    return written.get() == null;
                },
                () -> "the file holds the array");
        assertThat(file.size()).isEqualTo(BLOCK);
    }

    private static WeakReference<byte[]> writeAndForget(PositionalFile file) {
        byte[] content = new byte[BLOCK];
        join(file.writeAllAt(0, ByteBuffer.wrap(content)));
        return new WeakReference<>(content);
    }

    @Test
    void manyCallsRunSideBySide() throws IOException {
        PositionalFile file = open(READ, WRITE);
        int each = 70_001;
        byte[] content = Endings.noise(1, 32 * each);
        byte[] back = new byte[content.length];

        IntStream.range(0, 32)
                .mapToObj(i -> file.writeAllAt((long) i * each, ByteBuffer.wrap(content, i * each, each)))
                .toList()
                .forEach(write -> assertThat(join(write)).isEqualTo(each));
        join(file.sync(false));
        IntStream.range(0, 32)
                .mapToObj(i -> file.readFullyAt((long) i * each, ByteBuffer.wrap(back, i * each, each)))
                .toList()
                .forEach(read -> assertThat(join(read)).isEqualTo(each));

        assertThat(ByteBuffer.wrap(back))
                .isEqualTo(ByteBuffer.wrap(content))
                .isEqualTo(ByteBuffer.wrap(Files.readAllBytes(path)));
    }

    @Test
    void anEarlyEndLeavesWhatCameInTheBuffer() throws IOException {
        PositionalFile file = join(PositionalFile.openAsync(loops.loop(), path, BOUND));
        IoBuffer buffer = IoBuffer.allocate(8);
        Ending read = new Ending();

        file.readFullyAt(7, buffer, BOUND, read);

        assertThat(read.failure()).isInstanceOf(EOFException.class);
        assertThat(buffer.drain()).asString().isEqualTo("789");
        assertThat(join(file.readSomeAt(10, ByteBuffer.allocate(1), BOUND))).isEqualTo(-1);
    }

    @Test
    void theBlockingViewIsASeekableChannel() throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(2);
        try (SeekableByteChannel channel = open(READ, WRITE).channel()) {
            channel.position(2).write(bytes("ab"));
            channel.read(buffer);
            assertThat(channel.position()).isEqualTo(6);
            assertThat(channel.truncate(99).size()).isEqualTo(10);
            assertThat(channel.truncate(5).position()).isEqualTo(5);
        }

        assertThat(text(buffer)).isEqualTo("45");
        assertThat(path).hasContent("01ab4");
    }

    @Test
    void aCancelledReadLeavesItsBufferAloneAndAClosedFileRefuses() throws IOException {
        PositionalFile file = open();
        ByteBuffer buffer = ByteBuffer.allocate(4);
        IoFuture<Integer> read = loops.loop().call(() -> {
            IoFuture<Integer> begun = file.readFullyAt(0, buffer);
            begun.cancel(false);
            return begun;
        });
        assertThat(join(read.progress())).isZero();
        assertThat(buffer.array()).containsOnly(0);

        join(file.closeAsync());

        assertThat(failureOf(file.readFullyAt(0, buffer))).isInstanceOf(ClosedChannelException.class);
        assertThat(failureOf(file.sync(true))).isInstanceOf(ClosedChannelException.class);
    }

    @Test
    void callsBeyondTheCapacityAreRefusedAndTheRestEnd() throws IOException {
        EventLoop small = loops.driven(4).start();
        PositionalFile file = PositionalFile.open(small, path);

        List<IoFuture<Integer>> reads = small.call(() -> IntStream.range(0, 5)
                .mapToObj(i -> file.readFullyAt(i, ByteBuffer.allocate(1)))
                .toList());

        assertEndsWith(ErrorCode.LIMIT, reads.get(4));
        assertThat(reads.subList(0, 4)).allMatch(read -> join(read) == 1);
    }

    @Test
    void positionsThatCannotBeHonouredAreRefused() throws IOException {
        assertRefused(ErrorCode.INVALID, () -> open(APPEND));
        assertEndsWith(ErrorCode.INVALID, open().readFullyAt(-1, ByteBuffer.allocate(1)));
    }

    @Test
    void directIoTakesWholeBlocksFromAnyByteBuffer() throws IOException {
        PositionalFile file = open(READ, WRITE, FileOption.DIRECT);
        ByteBuffer blocks = ByteBuffer.wrap(Endings.noise(2, 19 * BLOCK));
        ByteBuffer back = ByteBuffer.allocate(3 * BLOCK);

        join(file.writeAllAt(BLOCK, blocks));
        join(file.readFullyAt(2L * BLOCK, back));

        assertThat(back.flip()).isEqualTo(blocks.slice(BLOCK, 3 * BLOCK));
        assertThat(file.size()).isEqualTo(20 * BLOCK);
    }

    @Test
    @Tag("linux")
    void directIoOffTheGridIsExplainedOrServedWhole() throws IOException {
        PositionalFile file = open(READ, WRITE, FileOption.DIRECT);

        // Some file systems, such as Btrfs and ZFS, fall back on the cache.
        CompletableFuture<Throwable> outcome = file.writeAllAt(1, bytes("x")).handle((count, failure) -> failure);

        if (join(outcome) == null) {
            assertThat(path).hasContent("0x23456789");
        } else {
            assertThat(join(outcome)).isInstanceOf(IOException.class).hasMessageContaining("aligned");
            assertThat(path).hasContent("0123456789");
        }
    }

    private PositionalFile open(OpenOption... options) throws IOException {
        return PositionalFile.open(loops.loop(), path, options);
    }
}
