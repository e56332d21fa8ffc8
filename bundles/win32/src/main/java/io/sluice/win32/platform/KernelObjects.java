package io.sluice.win32.platform;

import static io.sluice.win32.sys.NativeAccess.errorOf;
import static io.sluice.win32.sys.NativeAccess.handleOf;

import io.sluice.api.ErrorCode;
import io.sluice.api.OsError;
import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorException;
import io.sluice.internal.Arguments;
import io.sluice.platform.OpenOptions;
import io.sluice.platform.WindowsObjects;
import io.sluice.win32.NativeAlarm;
import io.sluice.win32.WinError;
import io.sluice.win32.WinHandle;
import io.sluice.win32.pipe.NamedPipes;
import io.sluice.win32.sys.Block;
import io.sluice.win32.sys.Kernel32;
import io.sluice.win32.sys.NativeAccess;
import io.sluice.win32.sys.Win;
import java.io.IOException;
import java.lang.ref.Reference;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Opens and signals Windows' named pipes and waitable objects. */
final class KernelObjects implements WindowsObjects {

    @Override
    public OwnedHandle pipeServer(String name, boolean first, boolean messages) throws IOException {
        return NamedPipes.server(name, first, messages);
    }

    @Override
    public OwnedHandle pipeClient(String name) throws IOException {
        return NamedPipes.client(name);
    }

    @Override
    public OwnedHandle device(String name, OpenOptions options) throws IOException {
        return FileOpener.openDevice(name, options);
    }

    @Override
    public boolean carriesMessages(OwnedHandle handle) {
        return handle.isOpen() && WinHandle.of(handle).carriesMessages();
    }

    @Override
    public OwnedHandle event(@Nullable String name, boolean manualReset) throws IOException {
        return waitable(handleOf(Kernel32.CreateEventW(0, manualReset ? 1 : 0, 0, wide(name))), "event", name);
    }

    @Override
    public void setEvent(OwnedHandle event, boolean signalled) throws IOException {
        long value = valueOf(event);
        WinError.check(errorOf(signalled ? Kernel32.SetEvent(value) : Kernel32.ResetEvent(value)), event);
        if (!signalled) {
            WinHandle.of(event).keptSignals.set(0);
        }
    }

    @Override
    public OwnedHandle semaphore(@Nullable String name, int units, int maximum) throws IOException {
        Arguments.range(units, 0, Arguments.range(maximum, 1, Integer.MAX_VALUE, "maximum"), "units");
        return waitable(handleOf(Kernel32.CreateSemaphoreW(0, units, maximum, wide(name))), "semaphore", name);
    }

    @Override
    public int releaseSemaphore(OwnedHandle semaphore, int units) throws IOException {
        int[] previous = new int[1];
        Arguments.range(units, 1, Integer.MAX_VALUE, "units");
        WinError.check(errorOf(Kernel32.ReleaseSemaphore(valueOf(semaphore), units, previous)), semaphore);
        return previous[0];
    }

    @Override
    public void keepSignal(OwnedHandle object) {
        WinHandle.of(object).keptSignals.incrementAndGet();
    }

    @Override
    public OwnedHandle timer() throws IOException {
        return waitable(handleOf(Kernel32.CreateWaitableTimerExW(0, 0, 0, Win.TIMER_ALL_ACCESS)), "timer", null);
    }

    @Override
    public void setTimer(OwnedHandle timer, Duration delay, Duration period) throws IOException {
        long periodMillis = Math.floorDiv(Arguments.nanos(period, "period") - 1, 1_000_000) + 1;
        if (periodMillis > Integer.MAX_VALUE) {
            throw new ReactorException(ErrorCode.LIMIT, "period is " + period + "; Windows allows up to 24 days");
        }
        Block due = new Block(Long.BYTES);
        due.bytes.putLong(0, NativeAlarm.dueTime(Arguments.nanos(delay, "delay")));
        // A new schedule takes back an expiry that nobody has waited for.
        WinHandle.of(timer).keptSignals.set(0);
        try {
            int set = Kernel32.SetWaitableTimer(valueOf(timer), due.address, (int) periodMillis, 0, 0, 0);
            WinError.check(errorOf(set), timer);
        } finally {
            Reference.reachabilityFence(due);
        }
    }

    @Override
    public OwnedHandle process(long pid) throws IOException {
        if (pid <= 0 || pid > 0xFFFF_FFFFL) {
            throw Arguments.invalid(pid + " is not a process id");
        }
        int access = Win.SYNCHRONIZE | Win.PROCESS_QUERY_LIMITED_INFORMATION;
        long process = handleOf(Kernel32.OpenProcess(access, 0, (int) pid));
        // Windows ignores the two lowest bits of an id, and would open a neighbour.
        boolean neighbour = process > 0 && Kernel32.GetProcessId(process) != (int) pid;
        if (neighbour) {
            Kernel32.CloseHandle(process);
        }
        if (neighbour || process == -WinError.ERROR_INVALID_PARAMETER.code) {
            throw WinError.reworded(WinError.ERROR_INVALID_PARAMETER.code, "no such process", OsError.Kind.NOT_FOUND)
                    .toException("process " + pid);
        }
        return waitable(process, "process", Long.toString(pid));
    }

    private static OwnedHandle waitable(long result, String kind, @Nullable String name) throws IOException {
        String subject = name == null ? "an unnamed " + kind : kind + " " + name;
        if (result == -WinError.ERROR_INVALID_HANDLE.code && name != null) {
            throw WinError.reworded(
                            (int) -result, "an object of another kind has this name", OsError.Kind.ALREADY_EXISTS)
                    .toException(subject);
        }
        return WinHandle.opened(WinError.orThrow(result, subject), OwnedHandle.Type.WAITABLE);
    }

    private static long valueOf(OwnedHandle object) {
        if (WinHandle.of(object).type() != OwnedHandle.Type.WAITABLE) {
            throw Arguments.invalid(object + " is not a waitable kernel object");
        }
        return object.value();
    }

    private static char @Nullable [] wide(@Nullable String name) {
        // Windows would take an empty name for none.
        if (name != null && (name.isEmpty() || name.length() >= Win.MAX_PATH)) {
            throw Arguments.invalid("the name has " + name.length() + " characters; use 1 to " + (Win.MAX_PATH - 1)
                    + ", or null for an object without a name");
        }
        return name == null ? null : NativeAccess.wide(name);
    }
}
