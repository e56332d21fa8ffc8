package io.sluice.posix.process;

import io.sluice.api.OwnedHandle;
import io.sluice.posix.handle.DescriptorOpeners;
import io.sluice.posix.handle.PosixHandle;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Errno;
import io.sluice.posix.sys.KeventList;
import io.sluice.posix.sys.Kqueues;
import io.sluice.posix.sys.NativeAccess;
import java.io.IOException;
import java.lang.ref.Reference;

/**
 * Opens handles that become readable when a process exits, and stay so. Every backend can wait for one. Nothing here
 * reaps the process. Safe from any thread.
 *
 * <p>macOS announces an exit a moment before {@code waitpid} can have the status. A caller whose {@code WNOHANG} finds
 * nothing must therefore ask again.
 */
public final class ProcessExits {

    private ProcessExits() {}

    /**
     * Opens a handle for a child that has not been reaped: a pidfd on Linux, and elsewhere a kqueue of its own. The caller
     * owns it. Throws {@code reactor.limit} if there is no descriptor left.
     */
    static OwnedHandle open(int pid) throws IOException {
        NativeAccess.require();
        return Abi.current().system().equals("linux")
                ? new DescriptorOpeners().pidfd(pid)
                : new PosixHandle(openKqueue(Kqueues.ofThisSystem(), pid), OwnedHandle.Type.OTHER, false);
    }

    /** Returns a kqueue that holds one event from the exit on. Nobody collects that event, so it stays readable. */
    public static int openKqueue(Kqueues kernel, int pid) throws IOException {
        Abi abi = kernel.abi();
        KeventList change = new KeventList(abi, 1);
        int queue = Errno.orThrow(kernel.open(), "a kqueue for process " + pid);
        change.set(0, pid, abi.value("EVFILT_PROC"), abi.value("EV_ADD"), abi.value("NOTE_EXIT"), 0);
        int result = apply(kernel, queue, change);
        if (result == -Abi.constant("ESRCH")) {
            // The kernel no longer finds a child that has exited, even before it is reaped.
            change.set(0, 0, abi.value("EVFILT_USER"), abi.value("EV_ADD"), 0, 0);
            result = apply(kernel, queue, change);
            change.set(0, 0, abi.value("EVFILT_USER"), 0, abi.value("NOTE_TRIGGER"), 0);
            result = result < 0 ? result : apply(kernel, queue, change);
        }
        if (result < 0) {
            kernel.close(queue);
            Errno.orThrow(result, "process " + pid);
        }
        return queue;
    }

    private static int apply(Kqueues kernel, int queue, KeventList change) {
        try {
            return kernel.call(queue, change.address(), 1, 0, 0, 0);
        } finally {
            Reference.reachabilityFence(change);
        }
    }
}
