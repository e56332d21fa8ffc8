package io.sluice.posix.sys;

import static io.sluice.posix.Opened.PLATFORM;
import static io.sluice.posix.Opened.hasFlag;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.HandlePair;
import io.sluice.api.OwnedHandle;
import io.sluice.posix.Opened;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class BindingTest {
    @RegisterExtension
    final Opened opened = new Opened();

    @Test
    void aVariadicNumberReachesTheKernel() throws IOException {
        OwnedHandle reader = opened.pipe().first();
        assertThat(hasFlag(reader, "F_GETFL", "O_NONBLOCK")).isFalse();

        assertThat(Descriptors.setNonBlocking((int) reader.value(), true)).isZero();

        assertThat(hasFlag(reader, "F_GETFL", "O_NONBLOCK")).isTrue();
    }

    @Test
    void aVariadicPointerReachesTheKernel() throws IOException {
        HandlePair pipe = opened.pipe();
        Opened.write(pipe.second(), 3);

        assertThat(Descriptors.available((int) pipe.first().value())).isEqualTo(3);
    }

    @Test
    void eachThreadSeesItsOwnError() throws Exception {
        int empty = (int) opened.pipe().first().value();
        Descriptors.setNonBlocking(empty, true);
        FutureTask<long[]> other = new FutureTask<>(() -> distinctResultsOfReading(-1));
        new Thread(other).start();

        assertThat(distinctResultsOfReading(empty)).containsExactly(-Errno.EAGAIN);
        assertThat(other.get()).containsExactly(-Errno.EBADF);
    }

    @Test
    void noDescriptorIsInheritedByAChild() throws IOException {
        HandlePair pipe = opened.pipe();
        HandlePair sockets = opened.socketPair();
        OwnedHandle device = opened.keep(PLATFORM.open(Path.of("/dev/null")));

        assertThat(List.of(
                        pipe.first(),
                        pipe.second(),
                        sockets.first(),
                        sockets.second(),
                        opened.tcp(),
                        opened.udp(),
                        device))
                .allMatch(handle -> hasFlag(handle, "F_GETFD", "FD_CLOEXEC"));
    }

    private static long[] distinctResultsOfReading(int fd) {
        return LongStream.range(0, 20_000)
                .map(unused -> Descriptors.read(fd, Scratch.BYTE.address(), 1))
                .distinct()
                .toArray();
    }

    private static final class Scratch {
        static final NativeBlock BYTE = new NativeBlock(1);
    }
}
