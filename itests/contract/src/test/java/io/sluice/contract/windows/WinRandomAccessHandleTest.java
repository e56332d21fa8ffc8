package io.sluice.contract.windows;

import static io.sluice.contract.support.Endings.assertEndsWith;
import static io.sluice.contract.support.Endings.assertRefused;
import static io.sluice.contract.support.Endings.failureOf;
import static io.sluice.contract.support.Patience.join;
import static io.sluice.streams.IoObject.FOREVER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.SPARSE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.IoBuffer;
import io.sluice.api.OwnedHandle;
import io.sluice.contract.support.Ending;
import io.sluice.contract.support.Endings;
import io.sluice.contract.support.Patience;
import io.sluice.streams.WinOpeners;
import io.sluice.streams.WinRandomAccessHandle;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WinRandomAccessHandleTest extends OnWindows {
    /** Static, so that it is deleted only after the loops have closed the files. */
    @TempDir
    static Path folder;

    private final Path path = folder.resolve(name);

    private WinRandomAccessHandle create() throws IOException {
        return WinRandomAccessHandle.of(loops.loop(), handles.open(path, CREATE_NEW, SPARSE, READ, WRITE));
    }

    private static IoBuffer holding(String text) {
        return IoBuffer.allocate(text.length()).put(text.getBytes(UTF_8));
    }

    @Test
    void aDeviceIsOpenedByItsPathAndNeitherCreatedNorTruncated() throws IOException {
        try (OwnedHandle device = handles.open(Path.of("\\\\.\\NUL"), WRITE, CREATE, TRUNCATE_EXISTING)) {
            assertThat(device.type()).isEqualTo(OwnedHandle.Type.DEVICE);
        }
    }

    @Test
    void aDriveLetterOpensTheVolumeAndNotItsRootDirectory() throws IOException {
        WinOpeners open = new WinOpeners(handles);
        assertRefused(ErrorCode.INVALID, () -> open.device("\\\\.\\C:\\", READ));
        assertThatThrownBy(() -> open.device("PhysicalDrive999", READ)).isInstanceOf(NoSuchFileException.class);

        try (OwnedHandle volume = open.device("\\\\.\\C:", READ)) {
            assertThat(volume.type()).isNotEqualTo(OwnedHandle.Type.DIRECTORY);
        } catch (AccessDeniedException notAnAdministrator) {
            // Anybody may open the root directory.
            assertThat(notAnAdministrator.getFile()).isEqualTo("\\\\.\\C:");
        }
    }

    @Test
    void manyCallsArePendingAtOnce() throws IOException {
        WinRandomAccessHandle file = create();
        loops.loop()
                .call(() -> IntStream.range(0, 200)
                        .mapToObj(i -> write(file, 3L * i, holding(Integer.toString(100 + i))))
                        .toList())
                .forEach(write -> assertThat(join(write)).isEqualTo(3));
        List<IoBuffer> buffers =
                Stream.generate(() -> IoBuffer.allocate(3)).limit(200).toList();

        IntStream.range(0, 200)
                .mapToObj(i -> read(file, 3L * i, buffers.get(i)))
                .toList()
                .forEach(Patience::join);

        assertThat(buffers.stream().map(buffer -> Integer.valueOf(new String(buffer.drain(), UTF_8))))
                .containsExactlyElementsOf(IntStream.range(100, 300).boxed().toList());
    }

    @Test
    void positionsGoPastFourGibibytes() throws IOException {
        long far = (1L << 32) + 1;
        try (var sparse = java.nio.channels.FileChannel.open(path, CREATE_NEW, SPARSE, WRITE)) {
            sparse.write(Endings.bytes("near"));
        }
        WinRandomAccessHandle file = WinRandomAccessHandle.of(loops.loop(), handles.open(path, READ, WRITE));
        join(write(file, far, holding("far")));

        IoBuffer buffer = IoBuffer.allocate(8);
        join(read(file, far, buffer));
        join(read(file, 0, buffer));
        assertThat(buffer.drain()).asString(UTF_8).isEqualTo("farnear\0");
        assertThat(join(read(file, far + 3, buffer))).isEqualTo(Event.END_OF_STREAM);
        assertThat(Files.size(path)).isEqualTo(far + 3);
    }

    @Test
    void closeEndsEveryCallAndReturnsItsBuffer() throws IOException {
        WinRandomAccessHandle file = create();
        List<IoBuffer> buffers = Stream.generate(() -> holding("x")).limit(50).toList();
        List<CompletableFuture<Long>> writes = loops.loop().call(() -> {
            try (file) {
                return buffers.stream().map(buffer -> write(file, 0, buffer)).toList();
            }
        });

        join(file.closeAsync());

        assertThat(writes).allMatch(CompletableFuture::isDone);
        assertThat(buffers).noneMatch(IoBuffer::isLent);
        assertThat(failureOf(read(file, 0, IoBuffer.allocate(1)))).isInstanceOf(ClosedChannelException.class);
    }

    @Test
    void aRefusedHandleOrPositionLeavesItWorking() throws IOException {
        WinRandomAccessHandle file = create();

        assertUnsupported(file::assign, Win32.open(path.toString(), Win32.GENERIC_READ, 0), "synchronous");
        assertUnsupported(file::assign, openers.event(null, true).release(), "WinObjectHandle");
        assertEndsWith(ErrorCode.INVALID, write(file, -1, holding("x")));

        assertThat(join(write(file, 0, holding("x")))).isEqualTo(1);
    }

    @Test
    void unbufferedTransfersAreWholeSectors() throws Exception {
        OpenOption direct = (OpenOption) Class.forName("com.sun.nio.file.ExtendedOpenOption")
                .getField("DIRECT")
                .get(null);
        WinRandomAccessHandle file =
                WinRandomAccessHandle.of(loops.loop(), handles.open(path, CREATE_NEW, WRITE, direct));
        IoBuffer sector = IoBuffer.allocateAligned(4096, 4096).produce(4096);

        assertThat(failureOf(write(file, 1, sector))).hasMessageContaining("ERROR_INVALID_PARAMETER");
        assertThat(join(write(file, 4096, sector))).isEqualTo(4096);
    }

    @Test
    void aPathLongerThanMaxPathOpens() throws IOException {
        Path deep = Files.createDirectories(folder.resolve("d".repeat(150)).resolve("e".repeat(150)));
        try (WinRandomAccessHandle file =
                WinRandomAccessHandle.of(loops.loop(), handles.open(deep.resolve(name), CREATE_NEW, WRITE))) {
            join(write(file, 0, holding("deep")));
        }
        assertThat(Files.readString(deep.resolve(name))).isEqualTo("deep");
    }

    private static CompletableFuture<Long> read(WinRandomAccessHandle file, long position, IoBuffer buffer) {
        Ending ending = new Ending();
        file.readSomeAt(position, buffer, FOREVER, ending);
        return ending.orFailure();
    }

    private static CompletableFuture<Long> write(WinRandomAccessHandle file, long position, IoBuffer buffer) {
        Ending ending = new Ending();
        file.writeSomeAt(position, buffer, FOREVER, ending);
        return ending.orFailure();
    }
}
