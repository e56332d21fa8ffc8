package io.sluice.win32;

import io.sluice.api.OwnedHandle;
import io.sluice.internal.Arguments;
import io.sluice.win32.WinHandle.Mode;
import io.sluice.win32.sys.Block;
import io.sluice.win32.sys.Kernel32;
import io.sluice.win32.sys.Layout;
import io.sluice.win32.sys.Ntdll;
import io.sluice.win32.sys.Win;
import io.sluice.win32.sys.Winsock;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Set;

/** Finds out what a handle refers to, and changes nothing about it. */
public final class HandleInspection {
    private static final Set<String> WAITABLE =
            Set.of("Process", "Thread", "Job", "Event", "Semaphore", "Timer", "IRTimer");
    private static final int TYPE_INFORMATION_BYTES = 1024;

    private HandleInspection() {}

    /** Wraps a value, or throws {@code reactor.invalid} if it is not an open handle. */
    public static WinHandle wrap(long value, boolean borrowed) {
        // Windows ignores a handle's two lowest bits and its upper half, and negative values stand for "this process".
        if (value <= 0
                || value > Integer.MAX_VALUE
                || value % 4 != 0
                || Kernel32.GetHandleInformation(value, new int[1]) == 0) {
            throw Arguments.invalid(value + " is not an open handle");
        }
        String kind = objectKind(value);
        // Consoles come first: what they answer to the questions about files says nothing of how they behave.
        if (isConsole(value, kind)) {
            return new WinHandle(NativeKernel.INSTANCE, value, OwnedHandle.Type.DEVICE, Mode.CONSOLE, borrowed);
        } else if (kind.equals("File")) {
            WinHandle handle = new WinHandle(NativeKernel.INSTANCE, value, fileType(value), fileMode(value), borrowed);
            handle.mayLinger = handle.type() == OwnedHandle.Type.STREAM_SOCKET;
            return handle;
        } else if (kind.equals("Mutant")) {
            return new WinHandle(NativeKernel.INSTANCE, value, OwnedHandle.Type.WAITABLE, Mode.MUTEX, borrowed);
        } else if (WAITABLE.contains(kind)) {
            return new WinHandle(NativeKernel.INSTANCE, value, OwnedHandle.Type.WAITABLE, waitMode(value), borrowed);
        }
        return new WinHandle(NativeKernel.INSTANCE, value, OwnedHandle.Type.OTHER, Mode.FOREIGN, borrowed);
    }

    public static OwnedHandle.Type fileType(long handle) {
        return switch (Kernel32.GetFileType(handle)) {
            case Win.FILE_TYPE_DISK -> isDirectory(handle) ? OwnedHandle.Type.DIRECTORY : OwnedHandle.Type.FILE;
            case Win.FILE_TYPE_CHAR -> OwnedHandle.Type.DEVICE;
            case Win.FILE_TYPE_PIPE -> pipeOrSocket(handle);
            default -> OwnedHandle.Type.OTHER;
        };
    }

    /** {@code GetConsoleMode} needs the right to read, so the device is asked as well. */
    private static boolean isConsole(long handle, String kind) {
        if (Kernel32.GetConsoleMode(handle, new int[1]) != 0) {
            return true;
        }
        int[] device = new int[Layout.DEVICE / Integer.BYTES];
        byte[] status = new byte[Layout.STATUS_BLOCK];
        return kind.equals("File")
                && Kernel32.GetFileType(handle) == Win.FILE_TYPE_CHAR
                && Ntdll.NtQueryVolumeInformationFile(
                                handle, status, device, Layout.DEVICE, Win.FileFsDeviceInformation)
                        == 0
                && device[Layout.DEVICE_TYPE / Integer.BYTES] == Win.FILE_DEVICE_CONSOLE;
    }

    private static OwnedHandle.Type pipeOrSocket(long handle) {
        ByteBuffer type = Block.onHeap(Integer.BYTES);
        if (Winsock.getOption(handle, Win.SOL_SOCKET, Win.SO_TYPE, type) != 0) {
            return OwnedHandle.Type.PIPE;
        }
        return type.getInt(0) == Win.SOCK_STREAM ? OwnedHandle.Type.STREAM_SOCKET : OwnedHandle.Type.DATAGRAM_SOCKET;
    }

    private static boolean isDirectory(long handle) {
        byte[] standard = new byte[Layout.FILE_STANDARD];
        return Kernel32.GetFileInformationByHandleEx(handle, Win.FileStandardInfo, standard, standard.length) != 0
                && standard[Layout.FILE_IS_DIRECTORY] != 0;
    }

    /** Asks for the mode, since it is not documented that a completion port refuses a synchronous handle. */
    private static Mode fileMode(long handle) {
        long mode = WinError.orRefuse(
                NativeKernel.INSTANCE,
                Ntdll.fileFlags(handle, Win.FileModeInformation),
                "learn the mode of handle " + handle);
        if ((mode & (Win.FILE_SYNCHRONOUS_IO_ALERT | Win.FILE_SYNCHRONOUS_IO_NONALERT)) != 0) {
            return Mode.SYNCHRONOUS;
        }
        return (mode & Win.FILE_NO_INTERMEDIATE_BUFFERING) != 0 ? Mode.UNBUFFERED : Mode.ASYNCHRONOUS;
    }

    /** A thread-pool wait has no way to return an error, so a handle that it could not wait for must not get there. */
    private static Mode waitMode(long handle) {
        return (access(handle) & Win.SYNCHRONIZE) != 0 ? Mode.ASYNCHRONOUS : Mode.UNSYNCHRONIZED;
    }

    /** Returns the rights that a handle was granted. */
    public static int access(long handle) {
        return query(handle, Win.ObjectBasicInformation, Layout.OBJECT_BASICS)
                .bytes
                .getInt(Layout.OBJECT_ACCESS);
    }

    private static String objectKind(long handle) {
        Block type = query(handle, Win.ObjectTypeInformation, TYPE_INFORMATION_BYTES);
        int start = (int) (type.bytes.getLong(Layout.OBJECT_TYPE_NAME + Layout.STRING_BUFFER) - type.address);
        int length = type.bytes.getChar(Layout.OBJECT_TYPE_NAME + Layout.STRING_LENGTH);
        return length == 0
                ? ""
                : type.bytes
                        .slice(start, length)
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .asCharBuffer()
                        .toString();
    }

    private static Block query(long handle, int kind, int size) {
        Block answer = new Block(size);
        int error = Ntdll.errorOf(Ntdll.NtQueryObject(handle, kind, answer.address, size, 0));
        WinError.orRefuse(NativeKernel.INSTANCE, -error, "learn what handle " + handle + " is");
        return answer;
    }
}
