package io.sluice.posix.platform;

import static io.sluice.posix.Opened.PLATFORM;
import static io.sluice.posix.Opened.hasFlag;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.OwnedHandle;
import io.sluice.posix.Opened;
import io.sluice.posix.handle.OpenRequest;
import io.sluice.posix.sys.Variadic;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class PosixPlatformTest {
    @RegisterExtension
    final Opened opened = new Opened();

    @TempDir
    Path folder;

    @Test
    void aBorrowedDescriptorHasTheTypeThatTheKernelReportsAndIsNeverClosed() throws IOException {
        assertBorrowedAs(opened.pipe().first(), OwnedHandle.Type.PIPE);
        assertBorrowedAs(opened.tcp(), OwnedHandle.Type.STREAM_SOCKET);
        assertBorrowedAs(opened.udp(), OwnedHandle.Type.DATAGRAM_SOCKET);
        assertBorrowedAs(open(Path.of("/dev/null")), OwnedHandle.Type.DEVICE);
        assertBorrowedAs(open(file("")), OwnedHandle.Type.FILE);
        assertBorrowedAs(open(folder), OwnedHandle.Type.DIRECTORY);
    }

    @Test
    void aNumberThatIsNotOpenIsInvalid() {
        for (long value : new long[] {-1, Integer.MAX_VALUE, 1L << 32}) {
            assertThatThrownBy(() -> PLATFORM.adopt(value)).hasMessageStartingWith("reactor.invalid");
        }
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "only Linux has leases")
    void anOpenWaitsForALeaseToBeGivenBack() throws Exception {
        int setSignal = 10;
        int setLease = 1024;
        int getLease = 1025;
        int readLease = 0;
        int noLease = 2;
        // The holder is told with SIGIO, which would end the JVM. SIGURG is ignored.
        int sigurg = 23;
        Path leased = file("leased");
        int holder = (int) open(leased).value();
        assertThat(Variadic.fcntl(holder, setSignal, sigurg)).isZero();
        assertThat(Variadic.fcntl(holder, setLease, readLease)).isZero();

        FutureTask<OwnedHandle> writer = new FutureTask<>(() -> new OpenRequest(WRITE).open(leased));
        new Thread(writer).start();
        while (Variadic.fcntl(holder, getLease, 0) == readLease && !writer.isDone()) {
            Thread.sleep(1);
        }
        Variadic.fcntl(holder, setLease, noLease);

        assertThat(Opened.write(opened.keep(writer.get()), 1)).isOne();
    }

    @Test
    void onlyAWriterCreatesOrTruncates() throws IOException {
        Path kept = file("kept");

        assertThatThrownBy(() -> open(folder.resolve("absent"), CREATE)).isInstanceOf(NoSuchFileException.class);
        open(kept, TRUNCATE_EXISTING);
        assertThat(kept).hasContent("kept");
        open(kept, WRITE, TRUNCATE_EXISTING);
        assertThat(kept).isEmptyFile();
        assertThatThrownBy(() -> open(kept, WRITE, CREATE_NEW)).isInstanceOf(FileAlreadyExistsException.class);
    }

    @Test
    void aNewFileHasThePermissionsThatTheJdkGives() throws IOException {
        Path created = folder.resolve("created");

        open(created, WRITE, CREATE);

        assertThat(Files.getPosixFilePermissions(created)).isEqualTo(Files.getPosixFilePermissions(file("")));
    }

    @Test
    void appendWritesAtTheEnd() throws IOException {
        Path file = file("four");

        Opened.write(open(file, APPEND), 2);

        assertThat(file).hasContent("four\0\0");
    }

    @Test
    void aLinkIsFollowedUnlessThatIsForbidden() throws IOException {
        Path link = Files.createSymbolicLink(folder.resolve("link"), file(""));

        assertThat(open(link).type()).isEqualTo(OwnedHandle.Type.FILE);
        assertThatThrownBy(() -> open(link, LinkOption.NOFOLLOW_LINKS)).isInstanceOf(IOException.class);
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "other systems may refuse the name")
    void aNameThatTheLocaleCannotSpellOpensThatVeryFile() throws IOException {
        Path file = Files.writeString(Path.of(URI.create(folder.toUri() + "caf%E9%20+")), "old");

        open(file, WRITE, CREATE, TRUNCATE_EXISTING);

        assertThat(file).isEmptyFile();
        assertThat(folder.toFile().list()).hasSize(1);
    }

    @Test
    void deleteOnCloseLeavesNoFile() throws IOException {
        Path file = file("");

        open(file, DELETE_ON_CLOSE).close();

        assertThat(file).doesNotExist();
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "reads O_DIRECT back")
    void theJdksDirectOptionBypassesTheCache() throws Exception {
        OpenOption direct = (OpenOption) Class.forName("com.sun.nio.file.ExtendedOpenOption")
                .getField("DIRECT")
                .get(null);
        // A temporary folder can be on tmpfs, which refuses direct I/O before Linux 6.6.
        Path file = Files.createTempFile(Path.of("target"), "direct", null);

        assertThat(hasFlag(open(file, direct, DELETE_ON_CLOSE), "F_GETFL", "O_DIRECT"))
                .isTrue();
    }

    @Test
    void openingAFifoNeverWaitsForTheOtherEnd() throws Exception {
        Path fifo = folder.resolve("fifo");
        assertThat(new ProcessBuilder("mkfifo", fifo.toString()).start().waitFor())
                .isZero();

        assertThatThrownBy(() -> open(fifo, WRITE)).hasMessageContaining("ENXIO");
        assertThat(hasFlag(open(fifo), "F_GETFL", "O_NONBLOCK")).isFalse();
    }

    @Test
    void aRequestThatMakesNoSenseIsRefusedWithItsCause() throws IOException {
        Path file = file("");

        assertThatThrownBy(() -> open(file, READ, APPEND)).hasMessageContainingAll("reactor.invalid", "APPEND");
        assertThatThrownBy(() -> open(file, new OpenOption() {}))
                .hasMessageStartingWith("reactor.unsupported_platform");
        assertThatThrownBy(() -> open(Path.of(URI.create("jrt:/java.base"))))
                .hasMessageContaining("not on the default file system");
        assertThatThrownBy(() -> PLATFORM.facet(Runnable.class))
                .hasMessageContainingAll("reactor.unsupported_platform", "Runnable");
    }

    private static void assertBorrowedAs(OwnedHandle handle, OwnedHandle.Type type) {
        PLATFORM.borrow(handle.value()).close();
        assertThat(PLATFORM.borrow(handle.value()).type()).isEqualTo(type);
    }

    private OwnedHandle open(Path path, OpenOption... options) throws IOException {
        return opened.keep(PLATFORM.open(path, options));
    }

    private Path file(String content) throws IOException {
        return Files.writeString(folder.resolve("file"), content);
    }
}
