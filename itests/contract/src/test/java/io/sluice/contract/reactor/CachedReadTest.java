package io.sluice.contract.reactor;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.Event;
import io.sluice.api.FileOption;
import io.sluice.api.IoBuffer;
import io.sluice.api.Registration;
import io.sluice.contract.support.Endings;
import io.sluice.contract.support.OnDisk;
import io.sluice.contract.support.PageCache;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A read takes what the page cache has without a worker, and only that. */
@Tag("linux")
class CachedReadTest extends Contract {
    private static final int MIB = 1 << 20;

    /** Static, so that it is deleted only after the fixture has closed the files. */
    @TempDir(factory = OnDisk.class)
    static Path folder;

    private final byte[] content = Endings.noise(1, 2 * MIB);
    private Path path;

    @BeforeEach
    void createFile() throws IOException {
        path = Files.write(Files.createTempFile(folder, "cached", null), content);
    }

    @Test
    void cachedBytesAndTheEndNeedNoWorker() throws IOException {
        Registration file = register(handles.open(path));

        assertThat(read(file, 5, 70_000)).isEqualTo(PageCache.sourceOfRead(path));
        assertThat(read(file, content.length - 3, 4096)).isEqualTo(PageCache.sourceOfRead(path));
        assertThat(succeeded(reactor.readAt(file, IoBuffer.allocate(1), content.length, null))
                        .result())
                .isEqualTo(Event.END_OF_STREAM);
    }

    @Test
    void aLongReadDoesNotHoldUpTheOwner() throws IOException {
        assertThat(read(register(handles.open(path)), 0, MIB + 1)).isNotEqualTo(Event.Source.CACHE);
    }

    @Test
    void aDirectReadDoesNotHoldUpTheOwner() throws IOException {
        assertThat(read(register(handles.open(path, READ, FileOption.DIRECT)), 0, 4096))
                .isNotEqualTo(Event.Source.CACHE);
    }

    /** A direct write drops its pages from the cache. */
    @Test
    void aReadIsNotCutShortWhereTheCachedPartEnds() throws IOException {
        Registration direct = register(handles.open(path, WRITE, FileOption.DIRECT));
        Registration file = register(handles.open(path));
        IoBuffer secondHalf = IoBuffer.allocateAligned(MIB, 4096).put(Arrays.copyOfRange(content, MIB, 2 * MIB));
        succeeded(reactor.writeAt(direct, secondHalf, MIB, null));

        read(file, MIB / 2, MIB);

        assertThat(read(file, MIB / 2, MIB)).as("the next read").isEqualTo(PageCache.sourceOfRead(path));
    }

    @Test
    void aFileThatIsOpenOnlyForWritingFailsTheRead() throws IOException {
        failedInSystem(reactor.readAt(register(handles.open(path, WRITE)), IoBuffer.allocate(1), 0, null));
    }

    /** Asserts that a read gives all that the file has for it, and returns what served it. */
    private Event.Source read(Registration file, int position, int length) {
        Event event = succeeded(reactor.readAt(file, IoBuffer.allocateAligned(length, 4096), position, null));
        byte[] due = Arrays.copyOfRange(content, position, Math.min(content.length, position + length));
        assertThat(Arrays.mismatch(event.buffer().drain(), due)).isEqualTo(-1);
        return event.source();
    }
}
