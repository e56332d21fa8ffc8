package io.sluice.posix.process;

import static io.sluice.posix.sys.NativeAccess.result;

import io.sluice.api.Interest;
import io.sluice.api.OwnedHandle;
import io.sluice.api.Reactor;
import io.sluice.api.Registration;
import io.sluice.platform.Processes;
import io.sluice.platform.Processes.Status;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Errno;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * A child that this process started. Only its own id is ever waited for. Until it is reaped the kernel gives that id to
 * no other process or group, so signalling and reaping exclude each other.
 */
final class PosixChild implements Processes.Child {
    private static final int SIGNALLED = 128;
    private static final int EXIT_CODE_BITS = 0xFF;
    private static final Queue<PosixChild> ABANDONED = new ConcurrentLinkedQueue<>();

    private final ChildKernel kernel;
    private final int pid;
    private final @Nullable OwnedHandle[] streams;
    private final @Nullable OwnedHandle slave;
    private final boolean group;
    private boolean reaped;

    PosixChild(
            ChildKernel kernel, int pid, @Nullable OwnedHandle[] streams, @Nullable OwnedHandle slave, boolean group) {
        this.kernel = kernel;
        this.pid = pid;
        this.streams = streams;
        this.slave = slave;
        this.group = group;
    }

    static void reapAbandoned() {
        ABANDONED.removeIf(PosixChild::isGone);
    }

    @Override
    public long pid() {
        return pid;
    }

    @Override
    public @Nullable OwnedHandle stream(int number) {
        return streams[number];
    }

    @Override
    public @Nullable OwnedHandle heldSlave() {
        return slave;
    }

    @Override
    public OwnedHandle openExit() throws IOException {
        return ProcessExits.open(pid);
    }

    @Override
    public long awaitExit(Reactor reactor, Registration exit, Object attachment) {
        return reactor.await(exit, Interest.READ, attachment);
    }

    @Override
    public synchronized void stop(boolean force) throws IOException {
        if (reaped) {
            return;
        }
        int signal = Abi.constant(force ? "SIGKILL" : "SIGTERM");
        boolean reachedGroup = group && Spawning.kill(-pid, signal) == 0;
        // The child may have moved to another group, and must not get a signal that it can count twice.
        if (!reachedGroup || force) {
            int result = result(Spawning.kill(pid, signal));
            if (result != -Abi.constant("ESRCH")) {
                Errno.orThrow(result, "process " + pid);
            }
        }
    }

    @Override
    public synchronized @Nullable Status reap() throws IOException {
        if (group) {
            if (collect(Abi.constant("WNOWAIT")) == null) {
                return null;
            }
            Spawning.kill(-pid, Abi.constant("SIGKILL"));
        }
        Status status = collect(0);
        reaped = status != null;
        return status;
    }

    @Override
    public void abandon() {
        ABANDONED.add(this);
    }

    private synchronized boolean isGone() {
        try {
            return reaped || reap() != null;
        } catch (IOException takenByOtherCode) {
            return true;
        }
    }

    private @Nullable Status collect(int option) throws IOException {
        ByteBuffer information =
                ByteBuffer.allocate(Abi.constant("sizeof(siginfo_t)")).order(ByteOrder.nativeOrder());
        int options = Abi.constant("WEXITED") | Abi.constant("WNOHANG") | option;
        int result = kernel.waitid(pid, information.array(), options);
        if (result < 0 && result != -Errno.EINTR) {
            reaped = true;
            throw new IOException("the exit status of process " + pid
                    + " is lost, because other code in this process reaped it: " + Errno.describe(-result));
        }
        if (field(information, "si_pid") == 0) {
            return null;
        }
        int code = field(information, "si_code");
        int value = field(information, "si_status");
        if (code == Abi.constant("CLD_EXITED")) {
            return new Status(value & EXIT_CODE_BITS, 0);
        }
        // macOS also reports a child that is only stopped, although that was not asked for.
        boolean dead = code == Abi.constant("CLD_KILLED") || code == Abi.constant("CLD_DUMPED");
        return dead ? new Status(SIGNALLED + value, value) : null;
    }

    private static int field(ByteBuffer information, String name) {
        return information.getInt(Abi.constant("offsetof(siginfo_t, " + name + ")"));
    }
}
