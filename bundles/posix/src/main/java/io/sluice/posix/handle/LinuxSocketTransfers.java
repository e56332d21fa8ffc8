package io.sluice.posix.handle;

import io.sluice.api.Interest;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Errno;
import io.sluice.posix.sys.HotCalls;
import io.sluice.posix.sys.NativeBlock;
import io.sluice.posix.sys.PollArray;
import io.sluice.spi.DirectBuffer;
import io.sluice.spi.SocketTransfers;
import org.jspecify.annotations.Nullable;

/** Transfers with {@code MSG_DONTWAIT}, which only Linux heeds in a send. */
final class LinuxSocketTransfers implements SocketTransfers {
    private static final int RECEIVE_FLAGS = Abi.constant("MSG_DONTWAIT");
    private static final int SEND_FLAGS = RECEIVE_FLAGS | Abi.constant("MSG_NOSIGNAL");

    private final HotCalls system = new HotCalls();
    private final int fd;
    private @Nullable PollArray input;

    LinuxSocketTransfers(int fd) {
        this.fd = fd;
    }

    @Override
    public long receive(DirectBuffer buffer, int maxBytes) {
        int count = Math.min(maxBytes, buffer.capacity());
        return outcome(system.recv(fd, NativeBlock.addressOf(buffer), count, RECEIVE_FLAGS));
    }

    @Override
    public long send(DirectBuffer buffer) {
        return outcome(system.send(fd, NativeBlock.addressOf(buffer) + buffer.start(), buffer.size(), SEND_FLAGS));
    }

    @Override
    public void awaitInput(int millis) {
        if (input == null) {
            input = new PollArray(1);
            input.set(0, fd, Interest.READ);
        }
        input.pollMillis(1, millis);
    }

    private static long outcome(long result) {
        return result == -Errno.EAGAIN || result == -Errno.EINTR ? 0 : result;
    }
}
