package io.sluice.contract.descriptors;

import static io.sluice.contract.support.Endings.assertEndsWith;
import static io.sluice.contract.support.Endings.assertRefused;
import static io.sluice.contract.support.Endings.bytes;
import static io.sluice.contract.support.Endings.failureOf;
import static io.sluice.contract.support.Patience.join;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.ErrorCode;
import io.sluice.api.HandlePair;
import io.sluice.api.Interest;
import io.sluice.api.IoBuffer;
import io.sluice.api.OwnedHandle;
import io.sluice.contract.support.Endings;
import io.sluice.contract.support.Loops;
import io.sluice.loop.EventLoop;
import io.sluice.streams.IoFuture;
import io.sluice.streams.PosixDescriptor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

@Tag("posix")
class PosixDescriptorTest {
    private static final int LINUX_O_NONBLOCK = 04000;

    @RegisterExtension
    final Loops loops = new Loops();

    private PosixDescriptor reader;
    private PosixDescriptor writer;

    @BeforeEach
    void openPipe() throws IOException {
        Loops.Pair<PosixDescriptor> pipe = loops.pipe();
        reader = pipe.near();
        writer = pipe.far();
    }

    @Test
    void aFailedAssignLeavesAPendingReadWorkingAndTheRejectedDescriptorOpen(@TempDir Path folder) throws IOException {
        IoFuture<Integer> pending = reader.readSome(ByteBuffer.allocate(1));
        OwnedHandle file = loops.keep(loops.openers().path(Files.createFile(folder.resolve("file"))));
        OwnedHandle directory = loops.keep(loops.openers().path(folder));

        assertRefused(ErrorCode.UNSUPPORTED_PLATFORM, () -> reader.assign(file));
        assertRefused(ErrorCode.UNSUPPORTED_PLATFORM, () -> reader.assign(file.value()));
        assertRefused(ErrorCode.UNSUPPORTED_PLATFORM, () -> reader.assign(directory));
        assertRefused(ErrorCode.INVALID, () -> reader.assign(reader.nativeHandle()));
        assertRefused(ErrorCode.INVALID, () -> reader.assign(-1));
        assertRefused(ErrorCode.INVALID, () -> reader.assign(1 << 29));

        assertThat(loops.loop().handles().borrow(file.value()).type()).isEqualTo(OwnedHandle.Type.FILE);
        join(writer.writeAll(bytes("x")));
        assertThat(join(pending)).isOne();
    }

    @Test
    void anAssignThatTheReactorRefusesChangesNothing() throws IOException {
        HandlePair other = loops.keep(loops.openers().pipe());
        PosixDescriptor full = PosixDescriptor.of(loops.driven(1).start(), reader.release());
        IoFuture<Integer> pending = full.readSome(ByteBuffer.allocate(1));

        assertRefused(ErrorCode.LIMIT, () -> full.assign(other.first()));

        assertThat(loops.descriptor(other.first()).isOpen()).isTrue();
        join(writer.writeAll(bytes("x")));
        assertThat(join(pending)).isOne();
    }

    @Test
    void assignClosesTheOldDescriptorAndNoneOfItsBytesFollow() throws IOException {
        join(writer.writeAll(bytes("old")));
        IoFuture<Integer> abandoned = reader.readFully(ByteBuffer.allocate(8));
        Loops.settle(loops.loop());
        abandoned.cancel(false);
        HandlePair next = loops.openers().pipe();

        reader.assign(next.first());

        join(loops.descriptor(next.second()).writeAll(bytes("new")));
        assertThat(Endings.read(reader, 3)).isEqualTo("new");
        assertThat(join(writer.await(Interest.ERROR)).isEmpty()).isFalse();
    }

    @Test
    void releaseEndsAPendingReadAndGivesBackAWorkingDescriptor() {
        IoFuture<Integer> pending = reader.readSome(ByteBuffer.allocate(1));

        OwnedHandle handle = reader.release();

        assertEndsWith(ErrorCode.CANCELLED, pending);
        assertThat(reader.isOpen()).isFalse();
        assertRefused(ErrorCode.INVALID, reader::nativeHandle);
        join(writer.writeAll(bytes("x")));
        assertThat(Endings.read(loops.descriptor(handle), 1)).isEqualTo("x");
    }

    @Test
    void aZeroTimeoutStillTakesWhatIsThere() {
        assertEndsWith(ErrorCode.TIMEOUT, reader.readSome(ByteBuffer.allocate(1), Duration.ZERO));
        join(writer.writeAll(bytes("x")));

        assertThat(join(reader.readSome(ByteBuffer.allocate(1), Duration.ZERO))).isOne();
    }

    @Test
    void bytesThatCameWhileTheLoopWasBusyBeatTheTimeout() {
        EventLoop busy = loops.driven(8);
        PosixDescriptor late = PosixDescriptor.of(busy, reader.release());
        IoFuture<Integer> read = late.readSome(ByteBuffer.allocate(1), Duration.ofMillis(5));
        join(writer.writeAll(bytes("x")));
        join(loops.loop().sleep(Duration.ofMillis(10)));

        busy.start();

        assertThat(join(read)).isOne();
    }

    @Test
    void aReadTakesNoMoreThanItWasAskedFor() {
        join(writer.writeAll(bytes("abc")));

        assertThat(Endings.read(reader, 1)).isEqualTo("a");
        assertThat(Endings.read(loops.descriptor(reader.release()), 2)).isEqualTo("bc");
    }

    @Test
    @Tag("linux")
    void onlyTheFirstReadMakesTheDescriptorNonBlockingAndItStaysSo() throws IOException {
        long fd = reader.nativeHandle();
        int untouched = flags(fd);
        join(writer.writeAll(bytes("x")));
        join(reader.await(Interest.READ));
        assertRefused(ErrorCode.INVALID, () -> reader.assign(fd));
        reader.assign(reader.release());
        assertThat(flags(fd)).isEqualTo(untouched);
        assertThat(untouched & LINUX_O_NONBLOCK).isZero();

        Endings.read(reader, 1);
        loops.keep(reader.release());

        assertThat(flags(fd)).isEqualTo(untouched | LINUX_O_NONBLOCK);
    }

    @Test
    void aWriteWaitOnAFullPipeStaysParked() {
        assertThat(join(writer.await(Interest.WRITE))).isEqualTo(Interest.WRITE);
        IoFuture<Integer> fill = writer.writeAll(ByteBuffer.allocate(4 << 20), Duration.ofMillis(100));
        assertEndsWith(ErrorCode.TIMEOUT, fill);

        IoFuture<Interest> wait = writer.await(Interest.WRITE);
        Loops.assertIdle(loops.loop());
        assertThat(wait).isNotDone();

        Endings.read(reader, join(fill.progress()).intValue());
        assertThat(join(wait)).isEqualTo(Interest.WRITE);
    }

    @Test
    void aReadWaitAfterAConsumedEdgeTellsTheTruth() {
        IoFuture<Integer> first = reader.readSome(ByteBuffer.allocate(1));
        Loops.settle(loops.loop());
        join(writer.writeAll(bytes("ab")));
        join(first);

        assertThat(join(reader.await(Interest.READ))).isEqualTo(Interest.READ);
        Endings.read(reader, 1);
        assertEndsWith(ErrorCode.TIMEOUT, reader.await(Interest.READ, Duration.ofMillis(10)));
    }

    @Test
    void aReadWaitCountsBytesThatWereKept() {
        join(writer.writeAll(bytes("x")));
        IoFuture<Integer> abandoned = reader.readFully(ByteBuffer.allocate(2));
        Loops.settle(loops.loop());
        abandoned.cancel(false);

        assertThat(join(reader.await(Interest.READ))).isEqualTo(Interest.READ);
    }

    @Test
    void aBrokenPipeEndsAnErrorWaitAndFailsAWriteByName() {
        IoFuture<Interest> wait = writer.await(Interest.ERROR);
        Loops.assertIdle(loops.loop());
        assertThat(wait).isNotDone();

        reader.close();

        assertThat(join(wait).includesAny(Interest.ERROR.with(Interest.HANGUP))).isTrue();
        assertThat(failureOf(writer.writeSome(bytes("x")))).hasMessageContaining("EPIPE");
    }

    @Test
    void badArgumentsAreRefusedByName() {
        assertRefused(ErrorCode.INVALID, () -> reader.await(Interest.NONE));
        assertRefused(ErrorCode.INVALID, () -> reader.readSome(bytes("x").asReadOnlyBuffer()));
        assertRefused(ErrorCode.INVALID, () -> reader.readSome(bytes("x"), Duration.ofSeconds(-1)));
        assertRefused(ErrorCode.INVALID, () -> reader.readSome(IoBuffer.allocate(1), null));
    }

    @Test
    @DisabledOnOs(value = OS.FREEBSD, disabledReason = "a pipe works in both directions there")
    void aWriteToTheReadingEndFailsByName() {
        assertThat(failureOf(reader.writeSome(bytes("x")))).hasMessageContaining("EBADF");
    }

    private static int flags(long fd) throws IOException {
        return Files.readAllLines(Path.of("/proc/self/fdinfo/" + fd)).stream()
                .filter(line -> line.startsWith("flags:"))
                .mapToInt(line -> Integer.parseInt(line.substring(6).strip(), 8))
                .sum();
    }
}
