package io.sluice.contract.descriptors;

import static io.sluice.contract.support.Endings.assertEndsWith;
import static io.sluice.contract.support.Endings.assertRefused;
import static io.sluice.contract.support.Endings.bytes;
import static io.sluice.contract.support.Endings.failureOf;
import static io.sluice.contract.support.Patience.join;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.sluice.api.ErrorCode;
import io.sluice.api.HandlePair;
import io.sluice.api.Interest;
import io.sluice.api.OwnedHandle;
import io.sluice.contract.support.Endings;
import io.sluice.contract.support.Loops;
import io.sluice.streams.Inotify;
import io.sluice.streams.InotifyEvent;
import io.sluice.streams.InotifyEvent.Kind;
import io.sluice.streams.IoFuture;
import io.sluice.streams.Openers;
import io.sluice.streams.PosixDescriptor;
import io.sluice.streams.Pty;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Each kind of descriptor, from its opener, on the real kernel. */
@Tag("linux")
class DescriptorKindsTest {
    private static final int AF_NETLINK = 16;
    private static final int SOCK_RAW = 3;

    @RegisterExtension
    final Loops loops = new Loops();

    private final Openers open = loops.openers();

    @TempDir
    Path folder;

    @Test
    void characterDevices() throws IOException {
        PosixDescriptor zero = loops.descriptor(open.path(Path.of("/dev/zero")));
        PosixDescriptor nothing = loops.descriptor(open.path(Path.of("/dev/null")));
        PosixDescriptor full = loops.descriptor(open.path(Path.of("/dev/full"), StandardOpenOption.WRITE));

        assertThat(Endings.read(zero, 3)).isEqualTo("\0\0\0");
        assertThat(nothing.inputStream().read()).isEqualTo(-1);
        assertThat(failureOf(full.writeSome(bytes("x")))).hasMessageContaining("ENOSPC");
        assertEndsWith(ErrorCode.UNSUPPORTED_PLATFORM, full.shutdownOutput());
    }

    @Test
    void eventfd() throws IOException {
        PosixDescriptor counter = loops.descriptor(open.eventfd(2, false));
        join(counter.writeAll(nativeOrder(8).putLong(0, 5)));

        assertThat(readCount(counter)).isEqualTo(7);
        assertEndsWith(ErrorCode.TIMEOUT, counter.readSome(nativeOrder(8), Duration.ofMillis(5)));
        assertThat(readCount(loops.descriptor(open.eventfd(2, true)))).isOne();
    }

    @Test
    void timerfd() throws IOException {
        long start = System.nanoTime();
        OwnedHandle handle = open.timerfd(Duration.ofMillis(5), Duration.ZERO);
        PosixDescriptor timer = loops.descriptor(handle);

        assertThat(readCount(timer)).isOne();
        assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(5_000_000);

        open.restartTimerfd(handle, Duration.ZERO, Duration.ofMillis(1));
        assertThat(readCount(timer) + readCount(timer)).isGreaterThanOrEqualTo(2);
    }

    @Test
    void pidfdReportsTheExitAndReapsNothing() throws Exception {
        Process child = new ProcessBuilder("sh", "-c", "read line; exit 7").start();
        loops.keep(child::destroy);
        IoFuture<Interest> exit = loops.descriptor(open.pidfd(child.pid())).await(Interest.READ);
        Loops.settle(loops.loop());
        assertThat(exit).isNotDone();

        child.getOutputStream().close();

        assertThat(join(exit).includesAny(Interest.READ)).isTrue();
        assertThat(child.waitFor()).isEqualTo(7);
        assertRefused(ErrorCode.INVALID, () -> open.pidfd(0));
    }

    @Test
    void aTerminalCarriesLinesAndThenItsHangUp() throws IOException {
        Pty pty = open.pty();
        PosixDescriptor master = loops.descriptor(pty.master());
        PosixDescriptor again = loops.descriptor(open.reopenTerminal(pty.slave()));
        pty.slave().close();

        join(master.writeAll(bytes("typed\n")));
        assertThat(Endings.read(again, 6)).isEqualTo("typed\n");

        IoFuture<Integer> pending = again.readSome(ByteBuffer.allocate(1));
        master.close();
        Object end = join(pending.handle((count, failure) -> failure == null ? count : failure));
        assertThat(end).matches(result -> result instanceof IOException || result.equals(-1));
        Loops.assertIdle(loops.loop());
    }

    @Test
    void aPtyMasterGetsEveryByteOfASlaveThatHasClosed() throws IOException {
        Pty pty = open.pty();
        PosixDescriptor slave = loops.descriptor(pty.slave());
        var unused = slave.writeAll(bytes("x".repeat(200 << 10))).thenRun(slave::close);

        assertThat(loops.descriptor(pty.master()).inputStream().readAllBytes()).hasSize(200 << 10);
        Loops.assertIdle(loops.loop());
    }

    @Test
    void netlinkAnswersARequest() throws IOException {
        OwnedHandle socket = open.socket(AF_NETLINK, SOCK_RAW, 0);
        open.bind(socket, nativeOrder(12).putShort((short) AF_NETLINK).array());
        open.setOption(socket, 1, 8, nativeOrder(4).putInt(1 << 16).array());
        PosixDescriptor netlink = loops.descriptor(socket);
        // A header alone: its length, NLMSG_NOOP, NLM_F_REQUEST | NLM_F_ACK and a sequence number.
        ByteBuffer request = nativeOrder(16).putInt(16).putShort((short) 1).putShort((short) 5);
        ByteBuffer reply = nativeOrder(1024);

        join(netlink.writeAll(request.putInt(4711).clear()));

        assertThat(join(netlink.readSome(reply))).isEqualTo(reply.getInt(0));
        assertThat(reply.getInt(8)).as("the sequence number").isEqualTo(4711);
        assertThat(reply.getInt(16)).as("the error").isZero();
        assertThatThrownBy(() -> open.socket(-1, SOCK_RAW, 0)).hasMessageContaining("EAFNOSUPPORT");
    }

    @Test
    void aSocketPairIsAStream() throws IOException {
        HandlePair pair = open.socketPair();
        PosixDescriptor first = loops.descriptor(pair.first());
        join(first.writeAll(bytes("pair")));
        first.close();

        assertThat(loops.descriptor(pair.second()).inputStream()).hasContent("pair");
    }

    @Test
    void standardInputIsOnlyBorrowed() {
        open.standardInput().close();

        assertThat(open.standardInput().value()).isZero();
    }

    @Test
    void inotifyDecodesEvents() throws IOException {
        Inotify inotify = Inotify.open(loops.loop());
        int watch = inotify.watch(folder, Kind.CREATE, Kind.MOVED_FROM, Kind.MOVED_TO);
        Files.move(Files.createDirectory(folder.resolve("a b")), folder.resolve("c"));
        inotify.unwatch(watch);

        List<InotifyEvent> events = readUntil(inotify, Kind.IGNORED);

        assertThat(events)
                .map(event -> event.kind() + " " + event.name() + " " + event.directory())
                .containsExactly("CREATE a b true", "MOVED_FROM a b true", "MOVED_TO c true", "IGNORED  false");
        assertThat(events).allMatch(event -> event.watched().equals(Optional.of(folder)) && event.watch() == watch);
        assertThat(events.get(1).cookie()).isNotZero().isEqualTo(events.get(2).cookie());
        assertThatThrownBy(() -> inotify.watch(folder.resolve("none"), Kind.OPEN))
                .isInstanceOf(NoSuchFileException.class);
    }

    @Test
    void inotifyReportsAnOverflow() throws IOException {
        int limit = Integer.parseInt(Files.readAllLines(Path.of("/proc/sys/fs/inotify/max_queued_events"))
                .get(0));
        assumeTrue(limit <= 1 << 17, "the kernel's inotify queue is too long to fill");
        Path file = Files.createFile(folder.resolve("file"));
        Inotify inotify = Inotify.open(loops.loop());
        inotify.watch(file, Kind.OPEN, Kind.CLOSE_NOWRITE);
        for (int events = 0; events <= limit; events += 2) {
            Files.newByteChannel(file).close();
        }

        assertThat(readUntil(inotify, Kind.Q_OVERFLOW)).hasSize(limit + 1);
    }

    @Test
    void inotifyIsAlsoAPlainDescriptor() throws IOException {
        Inotify inotify = Inotify.open(loops.loop());
        int watch = inotify.watch(folder, Kind.CREATE);
        ByteBuffer record = nativeOrder(512);
        IoFuture<Integer> read = loops.descriptor(inotify.release()).readSome(record);

        Files.createFile(folder.resolve("file"));

        assertThat(join(read)).isGreaterThan(16);
        assertThat(record.getInt(0)).isEqualTo(watch);
    }

    private static List<InotifyEvent> readUntil(Inotify inotify, Kind last) {
        List<InotifyEvent> events = new ArrayList<>();
        do {
            events.addAll(join(inotify.read()));
        } while (events.get(events.size() - 1).kind() != last);
        return events;
    }

    private static long readCount(PosixDescriptor descriptor) {
        ByteBuffer count = nativeOrder(8);
        assertThat(join(descriptor.readSome(count))).isEqualTo(8);
        return count.getLong(0);
    }

    private static ByteBuffer nativeOrder(int size) {
        return ByteBuffer.allocate(size).order(ByteOrder.nativeOrder());
    }
}
