package io.sluice.posix.process;

import io.sluice.api.Interest;
import io.sluice.api.OwnedHandle;
import io.sluice.platform.Processes;
import io.sluice.posix.handle.PosixHandle;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Errno;
import io.sluice.posix.sys.PollArray;
import io.sluice.posix.sys.Variadic;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Starts child processes. */
public final class PosixProcesses implements Processes {
    private static final long SIG_DFL = 0;
    private static final long SIG_IGN = 1;

    private static volatile boolean exitsCanBeWatched;

    private final ChildKernel kernel;

    /** Creates the facet for this process's kernel. */
    public PosixProcesses() {
        this(ChildKernel.CURRENT);
    }

    PosixProcesses(ChildKernel kernel) {
        this.kernel = kernel;
    }

    @Override
    public Child spawn(Launch launch) throws IOException {
        if (!exitsCanBeWatched) {
            // A kernel without pidfd must refuse before a program has begun to run.
            ProcessExits.open((int) ProcessHandle.current().pid()).close();
            exitsCanBeWatched = true;
        }
        keepExitStatuses();
        PosixChild.reapAbandoned();
        return new Spawn(launch, kernel).start();
    }

    @Override
    public int unread(OwnedHandle stream) {
        int fd = PosixHandle.of(stream).fd();
        if (stream.type() == OwnedHandle.Type.PIPE) {
            return PosixHandle.of(stream).available();
        }
        // Linux passes a terminal's bytes on from a work queue. A poll waits for that, and FIONREAD does not.
        return PollArray.probe(fd, Interest.READ).includesAny(Interest.READ) ? 1 : 0;
    }

    @Override
    public void resize(OwnedHandle terminal, Window size) throws IOException {
        setSize(terminal, size);
    }

    static void setSize(OwnedHandle terminal, Window size) throws IOException {
        ByteBuffer window = ByteBuffer.allocate(Abi.constant("sizeof(struct winsize)"))
                .order(ByteOrder.nativeOrder())
                .putShort(Abi.constant("offsetof(struct winsize, ws_col)"), (short) size.columns())
                .putShort(Abi.constant("offsetof(struct winsize, ws_row)"), (short) size.rows());
        int fd = PosixHandle.of(terminal).fd();
        Errno.orThrow(Variadic.ioctl(fd, Abi.current().longValue("TIOCSWINSZ"), window), terminal);
    }

    /**
     * A process that inherited an ignored {@code SIGCHLD} gets no exit status at all. The JDK puts that right in the same
     * way, but only once it starts a child itself.
     */
    private static void keepExitStatuses() {
        ByteBuffer action =
                ByteBuffer.allocate(Abi.constant("sizeof(struct sigaction)")).order(ByteOrder.nativeOrder());
        Spawning.sigaction(Abi.constant("SIGCHLD"), 0, action.array());
        if (action.getLong(Abi.constant("offsetof(struct sigaction, sa_handler)")) == SIG_IGN) {
            Spawning.signal(Abi.constant("SIGCHLD"), SIG_DFL);
        }
    }
}
