package io.sluice.contract.reactor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.Capabilities;
import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.IoBuffer;
import io.sluice.api.OperationContext;
import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorException;
import io.sluice.api.Registration;
import io.sluice.contract.support.Events;
import io.sluice.contract.support.PageCache;
import io.sluice.contract.support.Patience;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Positional file I/O, which says truthfully whether the kernel or the pool served it. */
class FileTest extends Contract {
    /** Static, so that it is deleted only after the fixture has closed the files. */
    @TempDir
    static Path folder;

    private Path path;

    @BeforeEach
    void createFile() throws IOException {
        path = Files.writeString(Files.createTempFile(folder, "a b", null), "0123456789");
    }

    private Registration file() throws IOException {
        return register(handles.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE));
    }

    private Event.Source sourceOf(Capabilities.Feature feature) {
        return reactor.capabilities().has(feature) ? Event.Source.COMPLETION : Event.Source.POOL;
    }

    @Test
    void readsWritesAndSyncsAtAPosition() throws IOException {
        Registration file = file();
        Event write = succeeded(reactor.writeAt(file, fixture.buffer("-ab").consume(1), 4, null));
        Event read = succeeded(reactor.readAt(file, fixture.buffer(5).put(new byte[] {'>'}), 3, null));
        assertThat(write.source()).isEqualTo(sourceOf(Capabilities.Feature.NATIVE_FILE_IO));
        assertThat(read.source()).isEqualTo(PageCache.sourceOfRead(path));
        assertThat(List.of(write, read)).extracting(Event::result).containsExactly(2L, 4L);
        assertThat(text(read.buffer())).isEqualTo(">3ab6");
        for (boolean metadata : new boolean[] {false, true}) {
            assertThat(succeeded(reactor.sync(file, metadata, null)).source())
                    .isEqualTo(sourceOf(Capabilities.Feature.NATIVE_FILE_SYNC));
        }
        reactor.close();
        assertThat(path).hasContent("0123ab6789");
    }

    @Test
    void aFileThatIsOpenOnlyForReadingCanBeSynced() throws IOException {
        Registration file = register(handles.open(path, StandardOpenOption.READ));

        assertThat(succeeded(reactor.sync(file, true, null)).result()).isZero();
    }

    @Test
    void aReadStopsAtTheEndOfTheFile() throws IOException {
        Registration file = file();
        assertThat(text(succeeded(reactor.readAt(file, fixture.buffer(8), 8, null))
                        .buffer()))
                .isEqualTo("89");
        // The last position would read real bytes if it were cut to 32 bits.
        for (long position : new long[] {10, 11, (1L << 32) + 1}) {
            assertThat(succeeded(reactor.readAt(file, fixture.buffer(8), position, null))
                            .result())
                    .isEqualTo(Event.END_OF_STREAM);
        }
    }

    @Test
    void operationsOnOneFileRunSideBySideUpToTheCapacity() throws IOException {
        Registration file = file();
        long[] reads = IntStream.range(0, CAPACITY)
                .mapToLong(i -> reactor.readAt(file, fixture.buffer(1), i % 10, Integer.toString(i % 10)))
                .toArray();
        IoBuffer extra = fixture.buffer(1);
        refused(ErrorCode.LIMIT, () -> reactor.readAt(file, extra, 0, null));
        assertThat(extra.isLent()).isFalse();
        assertThat(Events.ended(reactor, reads))
                .allMatch(event -> text(event.buffer()).equals(event.attachment()));
    }

    @Test
    void aWriteThatRacesWithDeregisterHappenedExactlyIfItSaysSo() throws IOException {
        Registration file = file();
        OwnedHandle handle = file.handle();
        long[] writes = IntStream.range(0, 10)
                .mapToLong(i -> reactor.writeAt(file, fixture.buffer("x"), i, Integer.toString(i)))
                .toArray();
        reactor.deregister(file);
        String expected = Events.ended(reactor, writes).stream()
                .map(event -> event.failure() == null
                        ? "x"
                        : (String) Events.failed(event, ErrorCode.CANCELLED).attachment())
                .collect(Collectors.joining());
        assertThat(handle.isOpen()).isFalse();
        assertThat(path).hasContent(expected);
    }

    /** Far more than a completion queue holds. A pool turns some away, which is one event too. */
    @Test
    void sixteenThousandReadsAtOnceEachEndOnce() throws IOException {
        int count = 16_384;
        reactor = fixture.reactor(count);
        Registration file = file();
        Set<Long> pending = new HashSet<>();
        for (int i = 0; i < count; i++) {
            pending.add(reactor.readAt(file, IoBuffer.allocate(1), 0, null));
        }
        while (!pending.isEmpty()) {
            List<Event> events = reactor.poll(OperationContext.withTimeout(Patience.BOUND), count);
            assertThat(events).isNotEmpty().allMatch(event -> pending.remove(event.id()));
            assertThat(events).allMatch(event -> event.result() == 1 || isTurnedAwayByThePool(event));
        }
        silence();
    }

    private boolean isTurnedAwayByThePool(Event event) {
        return !reactor.capabilities().has(Capabilities.Feature.NATIVE_FILE_IO)
                && event.failure() instanceof ReactorException refusal
                && refusal.code() == ErrorCode.LIMIT;
    }

    @Test
    void closeWaitsForFileWork() throws IOException {
        Registration file = file();
        List<IoBuffer> buffers =
                Stream.generate(() -> fixture.buffer(8)).limit(CAPACITY).toList();
        buffers.forEach(buffer -> reactor.readAt(file, buffer, 0, null));
        reactor.close();
        assertThat(buffers).noneMatch(IoBuffer::isLent);
    }

    @Test
    void aWriteToAFileOpenedForReadingFails() throws IOException {
        Event event = failedInSystem(reactor.writeAt(register(handles.open(path)), fixture.buffer("x"), 0, null));
        assertThat(text(event.buffer())).isEqualTo("x");
    }

    @ParameterizedTest
    @ValueSource(longs = {-1, Long.MIN_VALUE, Long.MAX_VALUE})
    void aPositionThatNoFileHasIsRefused(long position) throws IOException {
        Registration file = file();
        refused(ErrorCode.INVALID, () -> reactor.readAt(file, fixture.buffer(2), position, null));
        refused(ErrorCode.INVALID, () -> reactor.writeAt(file, fixture.buffer("xx"), position, null));
    }

    @Test
    void aStreamHasNoPositions() throws IOException {
        Registration pipe = inbound(Link.PIPE).near();
        refused(ErrorCode.INVALID, () -> reactor.readAt(pipe, fixture.buffer(1), 0, null));
    }

    @Test
    void openTakesTheOptionsOfAFileChannel() throws IOException {
        assertThatThrownBy(() -> handles.open(folder.resolve("missing"))).isInstanceOf(NoSuchFileException.class);
        assertThatThrownBy(() -> handles.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE))
                .isInstanceOf(FileAlreadyExistsException.class);
        handles.open(path, StandardOpenOption.TRUNCATE_EXISTING).close();
        handles.open(path, StandardOpenOption.WRITE).close();
        assertThat(path).hasSize(10);
        handles.open(path, StandardOpenOption.WRITE, StandardOpenOption.TRUNCATE_EXISTING)
                .close();
        assertThat(path).isEmptyFile();
    }
}
