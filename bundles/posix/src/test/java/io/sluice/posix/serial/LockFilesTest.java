package io.sluice.posix.serial;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.platform.SerialLines.Busy;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lock files in a folder of the test's own, for a device that nothing else has open. */
class LockFilesTest {
    private static final int FD = 1_000_000;
    private static final Path DEVICE = Path.of("/dev/zero");
    private static final String OURS =
            "%10d\n".formatted(ProcessHandle.current().pid());

    @TempDir
    Path root;

    private Path folder;
    private Path file;
    private Process other;

    @BeforeEach
    void start() throws IOException {
        folder = Files.createDirectory(root.resolve("lock"));
        file = folder.resolve("LCK..zero");
        other = new ProcessBuilder("cat").start();
    }

    @AfterEach
    void stop() {
        LockFiles.release(FD);
        other.destroy();
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "the device's numbers are Linux's")
    void eachNameOfThePortHasAFileUntilTheRelease() throws IOException {
        Path byId = Files.createDirectories(root.resolve("dev/serial/by-id")).resolve("usb-x");
        Files.createSymbolicLink(byId, DEVICE);
        Path alias = Files.createSymbolicLink(root.resolve("meter"), DEVICE);

        locks(alias).take(FD);

        assertThat(folder.toFile().list())
                .containsExactlyInAnyOrder(
                        "LCK..zero",
                        "LCK.001.005",
                        "LCK.." + alias.toString().replace('/', '_'),
                        "LCK.." + byId.toString().replace('/', '_'));
        assertThat(Files.readString(file)).isEqualTo(OURS);
        assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-r--r--"));
        LockFiles.release(FD);
        assertThat(folder).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"%10d\n", "%d", "%010d\n", "%10d minicom root\n"})
    void aLiveOwnerKeepsThePort(String format) throws IOException {
        Files.writeString(file, format.formatted(other.pid()));

        assertThatThrownBy(locks(DEVICE)::check).isInstanceOf(Busy.class);
    }

    @Test
    void anOwnerInTheBinaryFormatKeepsThePort() throws IOException {
        ByteBuffer id = ByteBuffer.allocate(4).order(ByteOrder.nativeOrder());
        Files.write(file, id.putInt((int) other.pid()).array());

        assertThatThrownBy(locks(DEVICE)::check).isInstanceOf(Busy.class);
    }

    @Test
    void anOwnerThatComesAfterTheCheckWinsAndNothingIsLeft() throws IOException {
        LockFiles locks = new LockFiles(DEVICE, List.of(folder.resolve("LCK..first"), file));
        locks.check();
        Files.writeString(file, other.pid() + "\n");

        assertThatThrownBy(() -> locks.take(FD)).isInstanceOf(Busy.class);
        assertThat(folder.toFile().list()).containsExactly("LCK..zero");
    }

    @Test
    void theFileOfADeadOwnerIsReplaced() throws Exception {
        other.destroy();
        other.waitFor();
        Files.writeString(file, other.pid() + "\n");

        assertIsTaken();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "junk", "0\n", "-1\n", "99999999999999999999\n", "4294967297\n"})
    void aFileThatNamesNobodyIsReplaced(String text) throws IOException {
        Files.writeString(file, text);

        assertIsTaken();
    }

    @Test
    void aFileWithThisProcessesIdIsLeftOverFromAnEarlierOne() throws IOException {
        Files.writeString(file, OURS.strip());

        assertIsTaken();
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "it needs /proc")
    void anotherLibraryInThisProcessKeepsThePortWhileItHasTheDeviceOpen() throws IOException {
        Files.writeString(file, OURS);
        InputStream device = Files.newInputStream(DEVICE);
        try (device) {
            assertThatThrownBy(locks(DEVICE)::check).isInstanceOf(Busy.class);
        }

        assertIsTaken();
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "it needs /proc")
    void aDeadOwnerThatNobodyHasReapedIsNoOwner() throws Exception {
        other.destroy();
        other = new ProcessBuilder("sh", "-c", "sleep 60 & echo $!; exec cat").start();
        long owner = Long.parseLong(other.inputReader().readLine());
        Files.writeString(file, owner + "\n");
        // An echo shows that the parent is cat by now, which reaps nothing.
        other.getOutputStream().write('\n');
        other.getOutputStream().flush();
        assertThat(other.inputReader().readLine()).isEmpty();

        ProcessHandle.of(owner).orElseThrow().destroyForcibly();
        while (!Files.readString(Path.of("/proc/" + owner + "/stat")).contains(") Z ")) {
            TimeUnit.MILLISECONDS.sleep(1);
        }

        assertIsTaken();
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "it needs /proc")
    void aYoungerProcessWithTheSameIdIsNoOwnerUnlessItHasTheDevice() throws IOException {
        Files.setLastModifiedTime(Files.writeString(file, other.pid() + "\n"), FileTime.fromMillis(1000));
        assertIsTaken();

        other.destroy();
        other = new ProcessBuilder("cat").redirectOutput(DEVICE.toFile()).start();
        Files.setLastModifiedTime(Files.writeString(file, other.pid() + "\n"), FileTime.fromMillis(1000));

        assertThatThrownBy(locks(DEVICE)::check).isInstanceOf(Busy.class);
    }

    @Test
    void aLinkIsNeitherReadNorWrittenThrough() throws IOException {
        Path target = Files.writeString(root.resolve("target"), other.pid() + "\n");
        Files.createSymbolicLink(file, target);

        assertIsTaken();
        assertThat(target).hasContent(Long.toString(other.pid()));
    }

    @Test
    void whatCannotBeWrittenOrRemovedFailsNothing() throws IOException {
        Files.createDirectories(file.resolve("full"));
        Path last = folder.resolve("LCK..last");
        Path notAFolder = Files.createFile(root.resolve("plain"));
        LockFiles locks =
                new LockFiles(DEVICE, List.of(file, root.resolve("none/LCK..x"), notAFolder.resolve("LCK..x"), last));

        locks.check();
        locks.take(FD);

        assertThat(Files.readString(last)).isEqualTo(OURS);
    }

    @Test
    void theReleaseLeavesAFileThatAnotherHasTakenOver() throws IOException {
        assertIsTaken();
        Files.writeString(file, other.pid() + "\n");

        LockFiles.release(FD);

        assertThat(file).exists();
    }

    @Test
    void theOldNumberOfAReleasedPortDoesNotTakeTheNextOwnersFiles() throws IOException {
        locks(DEVICE).take(FD + 1);
        assertIsTaken();

        LockFiles.release(FD + 1);

        assertThat(file).exists();
    }

    private void assertIsTaken() throws IOException {
        locks(DEVICE).check();
        locks(DEVICE).take(FD);
        assertThat(Files.readString(file)).isEqualTo(OURS);
    }

    private LockFiles locks(Path name) throws IOException {
        return LockFiles.in(folder, name, new PosixSerialDevices("linux", root, unused -> ""));
    }
}
