package io.sluice.win32.process;

import static io.sluice.win32.sys.NativeAccess.errorOf;
import static io.sluice.win32.sys.NativeAccess.handleOf;
import static io.sluice.win32.sys.NativeAccess.wide;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import io.sluice.api.HandlePair;
import io.sluice.api.OwnedHandle;
import io.sluice.platform.Processes.Launch;
import io.sluice.win32.WinError;
import io.sluice.win32.pipe.NamedPipes;
import io.sluice.win32.sys.Block;
import io.sluice.win32.sys.Kernel32;
import io.sluice.win32.sys.Layout;
import io.sluice.win32.sys.ProcessCalls;
import io.sluice.win32.sys.Win;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** One call of {@code CreateProcess}, and what it needs. */
@SuppressWarnings("ByteBufferBackingArray") // Each is a whole array, from Block.onHeap.
final class WinSpawn {
    private static final List<Integer> STANDARD =
            List.of(Win.STD_INPUT_HANDLE, Win.STD_OUTPUT_HANDLE, Win.STD_ERROR_HANDLE);

    /**
     * A child's handles must be inheritable while it starts, and {@link ProcessBuilder} passes on every such handle. The
     * JDK calls {@code CreateProcess} with this class's monitor held, so holding it keeps the two apart.
     */
    private static final Class<?> START_LOCK = jdkProcessClass();

    private final Launch launch;
    private final String program;
    private final @Nullable OwnedHandle[] ours = new OwnedHandle[STANDARD.size()];
    private final List<Long> theirs = new ArrayList<>();
    private boolean sharesConsole;

    WinSpawn(Launch launch) {
        this.launch = launch;
        this.program = launch.words().get(0);
    }

    WinChild start() throws IOException {
        String line = CommandLine.join(launch.words());
        SortedMap<String, String> variables = CommandLine.environment(launch, System.getenv());
        String searchPath = variables.getOrDefault("PATH", Objects.requireNonNullElse(System.getenv("PATH"), ""));
        String file = ProgramSearch.find(program, launch.directory(), searchPath);
        synchronized (START_LOCK) {
            return wireAndCreate(file, line, CommandLine.block(variables));
        }
    }

    private WinChild wireAndCreate(String file, String line, char[] environment) throws IOException {
        try {
            for (int number = 0; number < ours.length; number++) {
                theirs.add(wire(number));
            }
            return adopt(create(file, line, environment));
        } catch (IOException | RuntimeException e) {
            Arrays.stream(ours).filter(Objects::nonNull).forEach(OwnedHandle::close);
            throw e;
        } finally {
            theirs.forEach(Kernel32::CloseHandle);
        }
    }

    /** Returns a new handle that the child can inherit. */
    private long wire(int number) throws IOException {
        return switch (launch.streams().get(number)) {
            case PIPE -> {
                HandlePair pipe = NamedPipes.forChild(number == 0);
                ours[number] = pipe.first();
                try (OwnedHandle end = pipe.second()) {
                    yield inheritable(end.value());
                }
            }
            case INHERIT -> inherited(ProcessCalls.GetStdHandle(STANDARD.get(number)));
            case DISCARD -> nullDevice();
            case OUTPUT -> inheritable(theirs.get(1));
        };
    }

    /** A service has no standard streams. */
    private long inherited(long own) throws IOException {
        if (own == 0 || own == Win.INVALID_HANDLE_VALUE || Kernel32.GetHandleInformation(own, new int[1]) == 0) {
            return nullDevice();
        }
        sharesConsole |= Kernel32.GetConsoleMode(own, new int[1]) != 0;
        return inheritable(own);
    }

    private long nullDevice() throws IOException {
        int access = Win.FILE_GENERIC_READ | Win.FILE_GENERIC_WRITE;
        long device = WinError.orThrow(
                handleOf(Kernel32.CreateFileW(wide("NUL"), access, Win.FILE_SHARE_ALL, 0, Win.OPEN_EXISTING, 0, 0)),
                "NUL");
        try {
            return inheritable(device);
        } finally {
            Kernel32.CloseHandle(device);
        }
    }

    private long inheritable(long handle) throws IOException {
        return WinChild.duplicate(handle, true, "a standard stream for " + program);
    }

    /** Returns the {@code PROCESS_INFORMATION}. Without the list, the child would get every inheritable handle. */
    private ByteBuffer create(String file, String line, char[] environment) throws IOException {
        long[] size = new long[1];
        ProcessCalls.InitializeProcThreadAttributeList(0, 1, 0, size);
        try (Memory attributes = new Memory(size[0]);
                Memory handles = new Memory((long) theirs.size() * Long.BYTES)) {
            long list = Pointer.nativeValue(attributes);
            check(ProcessCalls.InitializeProcThreadAttributeList(list, 1, 0, size));
            try {
                handles.write(0, theirs.stream().mapToLong(Long::longValue).toArray(), 0, theirs.size());
                check(ProcessCalls.UpdateProcThreadAttribute(
                        list,
                        0,
                        Win.PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                        Pointer.nativeValue(handles),
                        handles.size(),
                        0,
                        0));
                ByteBuffer information = Block.onHeap(Layout.PROCESS);
                char[] directory = launch.directory() == null
                        ? null
                        : wide(launch.directory().toString());
                check(ProcessCalls.CreateProcessW(
                        wide(file),
                        wide(line),
                        0,
                        0,
                        1,
                        flags(),
                        environment,
                        directory,
                        startup(list),
                        information.array()));
                return information;
            } finally {
                ProcessCalls.DeleteProcThreadAttributeList(list);
            }
        }
    }

    private int flags() {
        return Win.CREATE_UNICODE_ENVIRONMENT
                | Win.EXTENDED_STARTUPINFO_PRESENT
                | (sharesConsole ? 0 : Win.CREATE_NO_WINDOW)
                | (launch.group() ? Win.CREATE_SUSPENDED : 0);
    }

    private byte[] startup(long attributes) {
        return Block.onHeap(Layout.STARTUP)
                .putInt(Layout.STARTUP_SIZE, Layout.STARTUP)
                .putInt(Layout.STARTUP_FLAGS, Win.STARTF_USESTDHANDLES)
                .putLong(Layout.STARTUP_INPUT, theirs.get(0))
                .putLong(Layout.STARTUP_OUTPUT, theirs.get(1))
                .putLong(Layout.STARTUP_ERROR, theirs.get(2))
                .putLong(Layout.STARTUP_ATTRIBUTES, attributes)
                .array();
    }

    /** A child joins its job before its first instruction, so that no descendant can start outside. */
    private WinChild adopt(ByteBuffer information) throws IOException {
        long process = information.getLong(Layout.PROCESS_HANDLE);
        long thread = information.getLong(Layout.PROCESS_THREAD);
        long job = 0;
        try {
            if (launch.group()) {
                job = WinError.orThrow(handleOf(ProcessCalls.CreateJobObjectW(0, 0)), "a job for " + program);
                check(ProcessCalls.AssignProcessToJobObject(job, process));
                check(ProcessCalls.ResumeThread(thread) == -1 ? 0 : 1);
            }
            return new WinChild(Integer.toUnsignedLong(information.getInt(Layout.PROCESS_ID)), process, job, ours);
        } catch (IOException | RuntimeException e) {
            ProcessCalls.TerminateProcess(process, 1);
            WinChild.release(process, job);
            throw e;
        } finally {
            Kernel32.CloseHandle(thread);
        }
    }

    private void check(int succeeded) throws IOException {
        WinError.check(errorOf(succeeded), program);
    }

    private static Class<?> jdkProcessClass() {
        return Objects.requireNonNullElse(
                Class.forName(Process.class.getModule(), "java.lang.ProcessImpl"), WinSpawn.class);
    }
}
