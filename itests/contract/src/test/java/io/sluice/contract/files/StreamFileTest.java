package io.sluice.contract.files;

import static io.sluice.contract.support.Endings.assertEndsWith;
import static io.sluice.contract.support.Endings.assertRefused;
import static io.sluice.contract.support.Endings.bytes;
import static io.sluice.contract.support.Endings.failureOf;
import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.Capabilities;
import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.FileOption;
import io.sluice.api.HandlePair;
import io.sluice.api.IoBuffer;
import io.sluice.contract.support.BackendUnderTest;
import io.sluice.contract.support.Ending;
import io.sluice.contract.support.Endings;
import io.sluice.contract.support.Loops;
import io.sluice.contract.support.OnDisk;
import io.sluice.contract.support.PageCache;
import io.sluice.contract.support.Patience;
import io.sluice.loop.EventLoop;
import io.sluice.streams.IoFuture;
import io.sluice.streams.StreamFile;
import io.sluice.streams.TcpStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class StreamFileTest {
    /** Static, so that it is deleted only after the loops have closed the files. */
    @TempDir(factory = OnDisk.class)
    static Path folder;

    @RegisterExtension
    final Loops loops = new Loops();

    private Path path;

    @BeforeEach
    void createFile() throws IOException {
        path = Files.writeString(Files.createTempFile(folder, "a b", null), "0123456789");
    }

    @Test
    void theThreeFormsShareOnePosition() throws IOException {
        StreamFile file = open(READ, WRITE);
        Ending write = new Ending();

        assertThat(Endings.read(file, 2)).isEqualTo("01");
        file.writeAll(IoBuffer.allocate(2).put(new byte[] {'a', 'b'}), write);
        assertThat(write.count()).isEqualTo(2);
        assertThat(file.inputStream().readAllBytes()).asString().isEqualTo("456789");
        file.outputStream().write('!');
        join(file.sync(true));

        assertThat(file.position()).isEqualTo(file.size()).isEqualTo(11);
        assertThat(path).hasContent("01ab456789!");
    }

    @Test
    void itSaysWhatServedIt() throws IOException {
        StreamFile file = open();
        Event.Source expected = BackendUnderTest.capabilities().has(Capabilities.Feature.NATIVE_FILE_IO)
                ? Event.Source.COMPLETION
                : Event.Source.POOL;

        assertThat(file.servedBy()).isEqualTo(expected);
        Endings.read(file, 1);
        assertThat(file.servedBy()).isEqualTo(PageCache.sourceOfRead(path));
    }

    @Test
    void theEndIsOnlyForNow() throws IOException {
        StreamFile file = open();
        file.position(10);
        assertThat(file.inputStream().read()).isEqualTo(-1);

        Files.writeString(path, "more", APPEND);

        assertThat(Endings.read(file, 4)).isEqualTo("more");
    }

    @Test
    void theEndThatACancelledReadMetIsNotKept() throws IOException {
        EventLoop loop = loops.driven(4);
        StreamFile file = StreamFile.open(loop, path);
        file.position(10);
        IoFuture<Integer> unwanted = file.readSome(ByteBuffer.allocate(1));
        // The loop stands still meanwhile, so the read ends but its future can still be cancelled.
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
        assertThat(unwanted.cancel(false)).isTrue();
        loop.start();
        join(unwanted.progress());

        Files.writeString(path, "more", APPEND);

        assertThat(Endings.read(file, 4)).isEqualTo("more");
    }

    @Test
    void bytesThatWereKeptDoNotOutliveACut() throws IOException {
        StreamFile file = open(READ, WRITE);
        assertThat(failureOf(file.transferTo(new StreamFile(loops.loop()))))
                .hasCauseInstanceOf(ClosedChannelException.class);

        file.resize(3);

        assertThat(file.inputStream().readAllBytes()).asString().isEqualTo("012");
    }

    @Test
    void twoAppendersOverwriteNothing() throws IOException {
        StreamFile one = open(APPEND);
        StreamFile other = open(APPEND);
        assertThat(one.position()).isEqualTo(10);

        join(one.writeAll(bytes("a")));
        join(other.writeAll(bytes("bb")));
        join(one.writeAll(bytes("c")));

        assertThat(path).hasContent("0123456789abbc");
    }

    @Test
    void aFileThatAppendsCanBeCut() throws IOException {
        StreamFile log = open(APPEND);

        log.resize(3);
        join(log.writeAll(bytes("a")));

        assertThat(path).hasContent("012a");
    }

    @Test
    void aCancelledReadLeavesThePositionWhereItWas() throws IOException {
        StreamFile file = open(READ, WRITE);
        SplittableRandom random = new SplittableRandom(8);
        ByteBuffer unwanted = ByteBuffer.allocate(4);
        for (int i = 0; i < Loops.scaled(200); i++) {
            file.position(1);
            IoFuture<Integer> read = file.readSome(unwanted.clear());
            Patience.spin(random.nextInt(150_000));
            int expected = read.cancel(false) ? 1 : 5;
            if (random.nextBoolean()) {
                join(file.writeAll(bytes(Integer.toString(expected))));
            } else {
                assertThat(Endings.read(file, 1)).isEqualTo(Integer.toString(expected));
            }
            assertThat(file.position()).isEqualTo(expected + 1);
        }
        assertThat(path).hasContent("0123456789");
    }

    @Test
    void aReadAndAWriteThatArePendingTogetherTakeTurns() throws IOException {
        StreamFile file = open(READ, WRITE);
        ByteBuffer buffer = ByteBuffer.allocate(3);

        join(loops.loop().call(() -> {
            CompletableFuture<?> both = CompletableFuture.allOf(file.readFully(buffer), file.writeAll(bytes("xy")));
            assertRefused(ErrorCode.INVALID, () -> file.position(0));
            return both;
        }));

        assertThat(Endings.text(buffer)).isEqualTo("012");
        assertThat(path).hasContent("012xy56789");
    }

    @Test
    void thePositionGoesWithTheHandle() throws IOException {
        StreamFile first = open();
        StreamFile second = new StreamFile(loops.driven(4).start());
        Endings.read(first, 4);

        second.assign(first.release());

        assertThat(Endings.read(second, 2)).isEqualTo("45");
        assertThatThrownBy(first::position).isInstanceOf(ClosedChannelException.class);
    }

    @Test
    void whatIsNoFileIsRefusedAndChangesNothing() throws IOException {
        StreamFile file = open();
        Endings.read(file, 1);

        try (HandlePair pipe = loops.openers().pipe()) {
            assertRefused(ErrorCode.UNSUPPORTED_PLATFORM, () -> file.assign(pipe.first()));
        }
        assertRefused(ErrorCode.UNSUPPORTED_PLATFORM, () -> StreamFile.open(loops.loop(), folder));
        assertRefused(ErrorCode.INVALID, () -> file.position(-1));
        assertThat(failureOf(StreamFile.openAsync(loops.loop(), folder.resolve("missing"), BOUND)))
                .isInstanceOf(NoSuchFileException.class);
        assertThat(failureOf(file.writeAll(bytes("x")))).isInstanceOf(IOException.class);

        assertThat(Endings.read(file, 1)).isEqualTo("1");
    }

    @Test
    void anOpenThatIsCancelledLeavesNothingOpen() {
        SplittableRandom random = new SplittableRandom(9);
        for (int i = 0; i < Loops.scaled(50); i++) {
            CompletableFuture<StreamFile> opening = StreamFile.openAsync(loops.loop(), path, BOUND);
            Patience.spin(random.nextInt(300_000));
            if (!opening.cancel(false)) {
                join(opening).close();
            }
        }
        Patience.until(() -> loops.loop().reactor().counters().registrations() == 0, () -> "a file is still open");
    }

    @Test
    void aDirectFileWithAShortLastBlockCrossesASocketIntoAnotherFile() throws IOException {
        byte[] content = Endings.noise(1, 300_001);
        Files.write(path, content);
        Path copyPath = path.resolveSibling(path.getFileName() + ".copy");
        StreamFile copy = join(StreamFile.openAsync(loops.loop(), copyPath, BOUND, CREATE_NEW, WRITE));
        Loops.Pair<TcpStream> tcp = loops.tcp();

        var unused = open(READ, FileOption.DIRECT)
                .transferTo(tcp.near())
                .whenComplete((count, failure) -> tcp.near().close());

        assertThat(join(tcp.far().transferTo(copy))).isEqualTo(content.length);
        assertThat(copyPath).hasBinaryContent(content);
    }

    @Test
    @Tag("linux") // Direct I/O on macOS takes any length.
    void aTransferIntoADirectFileIsRefusedBeforeItReads() throws IOException {
        StreamFile direct = open(WRITE, FileOption.DIRECT);
        Loops.Pair<TcpStream> tcp = loops.tcp();
        Ending callback = new Ending();

        assertEndsWith(ErrorCode.INVALID, tcp.far().transferTo(direct));
        join(tcp.near().writeAll(bytes("kept")));
        tcp.far().transferTo(direct, BOUND, callback);

        assertThat(callback.failure()).hasMessageContaining("whole blocks");
        assertThat(Endings.read(tcp.far(), 4)).isEqualTo("kept");
        assertThat(path).hasContent("0123456789");
    }

    private StreamFile open(OpenOption... options) throws IOException {
        return StreamFile.open(loops.loop(), path, options);
    }
}
