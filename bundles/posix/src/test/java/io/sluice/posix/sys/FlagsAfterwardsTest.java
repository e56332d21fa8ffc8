package io.sluice.posix.sys;

import static io.sluice.posix.Opened.PLATFORM;
import static io.sluice.posix.Opened.hasFlag;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.OwnedHandle;
import io.sluice.posix.Opened;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The calls that macOS makes are plain POSIX, so any system can run them. */
class FlagsAfterwardsTest {
    @RegisterExtension
    final Opened opened = new Opened();

    @Test
    void bothEndsOfAPairBlockAndAreClosedOnExec() {
        int[] pipe = new int[2];
        int[] sockets = new int[2];

        assertThat(FlagsAfterwards.pipe(pipe)).isZero();
        assertThat(FlagsAfterwards.socketPair(Abi.constant("AF_UNIX"), Abi.constant("SOCK_STREAM"), sockets))
                .isZero();

        IntStream.concat(IntStream.of(pipe), IntStream.of(sockets)).forEach(fd -> adoptAndCheck(fd, false));
    }

    @Test
    void aNewAndAnAcceptedSocketDoNotBlockAndAreClosedOnExec() throws IOException {
        int fd = FlagsAfterwards.socket(Abi.constant("AF_INET"), Abi.constant("SOCK_STREAM"), 0);
        OwnedHandle listener = adoptAndCheck(fd, true);
        PLATFORM.sockets().listen(listener, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 1);
        assertThat(FlagsAfterwards.accept(fd)).isEqualTo(-Errno.EAGAIN);

        try (Socket client = new Socket()) {
            client.connect(PLATFORM.sockets().localAddress(listener));
            Descriptors.setNonBlocking(fd, false);
            adoptAndCheck(FlagsAfterwards.accept(fd), true);
        }
    }

    private OwnedHandle adoptAndCheck(int fd, boolean nonBlocking) {
        OwnedHandle handle = opened.keep(PLATFORM.adopt(fd));
        assertThat(hasFlag(handle, "F_GETFD", "FD_CLOEXEC")).isTrue();
        assertThat(hasFlag(handle, "F_GETFL", "O_NONBLOCK")).isEqualTo(nonBlocking);
        return handle;
    }
}
