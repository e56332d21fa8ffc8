package io.sluice.win32.process;

import static io.sluice.win32.sys.NativeAccess.errorOf;

import io.sluice.api.OwnedHandle;
import io.sluice.api.Reactor;
import io.sluice.api.Registration;
import io.sluice.platform.Processes;
import io.sluice.win32.WinError;
import io.sluice.win32.WinHandle;
import io.sluice.win32.sys.Kernel32;
import io.sluice.win32.sys.ProcessCalls;
import io.sluice.win32.sys.Win;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A child that this process started. Its handles are open until it is reaped or abandoned. */
final class WinChild implements Processes.Child {
    /** What a shell would report after {@code SIGTERM}. */
    private static final int TERMINATED = 143;

    private final long pid;
    private final long process;
    private final long job;
    private final @Nullable OwnedHandle[] streams;
    private boolean released;

    /** The job is 0 for a child that has none. */
    WinChild(long pid, long process, long job, @Nullable OwnedHandle[] streams) {
        this.pid = pid;
        this.process = process;
        this.job = job;
        this.streams = streams;
    }

    static long duplicate(long handle, boolean inheritable, String subject) throws IOException {
        long self = ProcessCalls.GetCurrentProcess();
        long[] copy = new long[1];
        int done = ProcessCalls.DuplicateHandle(
                self, handle, self, copy, 0, inheritable ? 1 : 0, Win.DUPLICATE_SAME_ACCESS);
        WinError.check(errorOf(done), subject);
        return copy[0];
    }

    static void release(long process, long job) {
        if (job != 0) {
            ProcessCalls.TerminateJobObject(job, Processes.KILLED);
            Kernel32.CloseHandle(job);
        }
        Kernel32.CloseHandle(process);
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
    public OwnedHandle openExit() throws IOException {
        return WinHandle.opened(duplicate(process, false, "process " + pid), OwnedHandle.Type.WAITABLE);
    }

    @Override
    public long awaitExit(Reactor reactor, Registration exit, Object attachment) {
        return reactor.awaitSignal(exit, attachment);
    }

    @Override
    public synchronized void stop(boolean force) throws IOException {
        if (released) {
            return;
        }
        int code = force ? Processes.KILLED : TERMINATED;
        int error = errorOf(
                job != 0 ? ProcessCalls.TerminateJobObject(job, code) : ProcessCalls.TerminateProcess(process, code));
        // The handle has every right, so this is how Windows says that the process is ending already.
        if (error != WinError.ERROR_ACCESS_DENIED.code) {
            WinError.check(error, "process " + pid);
        }
    }

    @Override
    public synchronized Processes.@Nullable Status reap() throws IOException {
        // The code alone cannot tell: a child may exit with the one that means "still active".
        if (Kernel32.WaitForSingleObject(process, 0) == Win.WAIT_TIMEOUT) {
            return null;
        }
        int[] code = new int[1];
        int error = errorOf(ProcessCalls.GetExitCodeProcess(process, code));
        abandon();
        WinError.check(error, "the exit code of process " + pid);
        return new Processes.Status(code[0], 0);
    }

    @Override
    public synchronized void abandon() {
        if (!released) {
            released = true;
            release(process, job);
        }
    }
}
