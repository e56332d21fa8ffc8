package io.sluice.win32.sys;

import org.jspecify.annotations.Nullable;

/** The functions of kernel32.dll, as they are. Hot calls take addresses, and the others arrays, which JNA copies. */
public final class Kernel32 {
    static {
        NativeAccess.bind(Kernel32.class, "kernel32");
    }

    private Kernel32() {}

    /** Has the class initialized. */
    static void load() {}

    public static native int CloseHandle(long handle);

    public static native int GetHandleInformation(long handle, int[] flags);

    public static native int SetHandleInformation(long handle, int mask, int flags);

    public static native int GetFileType(long handle);

    public static native int GetConsoleMode(long handle, int[] mode);

    public static native int FormatMessageW(
            int flags, long source, int code, int language, char[] text, int room, long inserts);

    public static native long CreateIoCompletionPort(long handle, long port, long key, int threads);

    public static native int GetQueuedCompletionStatusEx(
            long port, long entries, int room, long count, int millis, int alertable);

    public static native int PostQueuedCompletionStatus(long port, int bytes, long key, long overlapped);

    public static native int CancelIoEx(long handle, long overlapped);

    public static native int GetOverlappedResult(long handle, long overlapped, int[] bytes, int wait);

    public static native long CreateFileW(
            char[] path, int access, int share, long security, int disposition, int flags, long template);

    public static native long ReOpenFile(long handle, int access, int share, int flags);

    public static native int ReadFile(long handle, long buffer, int length, long moved, long overlapped);

    public static native int WriteFile(long handle, long buffer, int length, long moved, long overlapped);

    public static native int DeviceIoControl(
            long handle, int code, long input, int inputLength, long output, int room, long moved, long overlapped);

    public static native int SetFilePointerEx(long handle, long distance, long[] position, int origin);

    public static native int FlushFileBuffers(long handle);

    public static native int GetFileInformationByHandleEx(long handle, int kind, byte[] information, int length);

    public static native int SetFileInformationByHandle(long handle, int kind, long[] information, int length);

    public static native long CreateNamedPipeW(
            char[] name,
            int openMode,
            int pipeMode,
            int instances,
            int outBytes,
            int inBytes,
            int millis,
            long security);

    public static native int ConnectNamedPipe(long pipe, long overlapped);

    public static native int GetNamedPipeInfo(long pipe, int[] flags, int[] outBytes, int[] inBytes, long instances);

    public static native int SetNamedPipeHandleState(long pipe, int[] mode, long collect, long collectMillis);

    public static native int WaitForSingleObject(long handle, int millis);

    public static native long CreateEventW(long security, int manualReset, int signalled, char @Nullable [] name);

    public static native int SetEvent(long event);

    public static native int ResetEvent(long event);

    public static native long CreateSemaphoreW(long security, int units, int maximum, char @Nullable [] name);

    public static native int ReleaseSemaphore(long semaphore, int units, int[] previous);

    public static native long CreateWaitableTimerExW(long security, long name, int flags, int access);

    public static native int SetWaitableTimer(
            long timer, long due, int periodMillis, long routine, long argument, int resume);

    public static native long OpenProcess(int access, int inherit, int pid);

    public static native int GetProcessId(long process);

    public static native long CreateThreadpoolWait(long callback, long context, long environment);

    public static native void SetThreadpoolWait(long wait, long handle, long timeout);

    public static native void WaitForThreadpoolWaitCallbacks(long wait, int cancelPending);

    public static native void CloseThreadpoolWait(long wait);
}
