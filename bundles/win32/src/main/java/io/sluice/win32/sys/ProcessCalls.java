package io.sluice.win32.sys;

import org.jspecify.annotations.Nullable;

/** The functions of kernel32.dll for child processes, as they are. */
public final class ProcessCalls {
    static {
        NativeAccess.bind(ProcessCalls.class, "kernel32");
    }

    private ProcessCalls() {}

    public static native int CreateProcessW(
            char[] program,
            char[] commandLine,
            long processSecurity,
            long threadSecurity,
            int inherit,
            int flags,
            char[] environment,
            char @Nullable [] directory,
            byte[] startup,
            byte[] information);

    public static native int InitializeProcThreadAttributeList(long list, int count, int flags, long[] size);

    public static native int UpdateProcThreadAttribute(
            long list, int flags, long attribute, long value, long size, long previous, long returnedSize);

    public static native void DeleteProcThreadAttributeList(long list);

    public static native long GetCurrentProcess();

    public static native long GetStdHandle(int which);

    public static native int DuplicateHandle(
            long fromProcess, long handle, long toProcess, long[] copy, int access, int inherit, int options);

    public static native int ResumeThread(long thread);

    public static native int TerminateProcess(long process, int exitCode);

    public static native int GetExitCodeProcess(long process, int[] exitCode);

    public static native long CreateJobObjectW(long security, long name);

    public static native int AssignProcessToJobObject(long job, long process);

    public static native int TerminateJobObject(long job, int exitCode);

    public static native int PeekNamedPipe(
            long pipe, long buffer, int room, long read, int[] available, long leftInMessage);
}
