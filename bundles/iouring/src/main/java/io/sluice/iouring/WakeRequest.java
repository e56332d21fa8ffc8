package io.sluice.iouring;

import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Descriptors;
import io.sluice.posix.sys.Errno;
import io.sluice.posix.sys.Linux;
import io.sluice.posix.sys.NativeBlock;
import io.sluice.posix.sys.ReadinessBits;

/** Ends a wait from another thread. A multishot poll reports each write to an eventfd, so that is never read. */
final class WakeRequest extends Request {
    private final NativeBlock one = new NativeBlock(Long.BYTES);
    private final int fd;
    private boolean signalled;

    WakeRequest(RequestScheduler scheduler) {
        super(scheduler);
        one.bytes().putLong(0, 1);
        fd = Errno.orRefuse(Linux.eventfdCreate(0, Abi.constant("EFD_NONBLOCK")), "open an eventfd");
        schedule();
    }

    /** Safe from any thread. */
    void signal() {
        Errno.orRefuse((int) Descriptors.write(fd, one.address(), Long.BYTES), "wake the reactor");
    }

    boolean wasSignalled() {
        return signalled;
    }

    void reset() {
        signalled = false;
    }

    void close() {
        Descriptors.close(fd);
    }

    @Override
    boolean start(SubmissionEntry entry) {
        entry.call(Opcode.POLL_ADD, fd).flags(ReadinessBits.POLL.read()).length(PollingRequest.MULTISHOT);
        return true;
    }

    /** The poll ends when the completion queue overflows, and when the thread that submitted it does. */
    @Override
    void completed(int result, int flags) {
        signalled = true;
        if (!isInKernel()) {
            schedule();
        }
    }
}
