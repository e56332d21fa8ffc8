package io.sluice.win32;

import static io.sluice.win32.sys.NativeAccess.handleOf;

import io.sluice.win32.sys.Afd;
import io.sluice.win32.sys.Block;
import io.sluice.win32.sys.Kernel32;
import io.sluice.win32.sys.Layout;
import io.sluice.win32.sys.NativeAccess;
import io.sluice.win32.sys.Ntdll;
import io.sluice.win32.sys.Win;
import io.sluice.win32.sys.Winsock;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/** Windows itself. */
public final class NativeKernel implements Kernel {
    public static final NativeKernel INSTANCE = new NativeKernel();

    private static final int MESSAGE_CHARS = 512;

    private NativeKernel() {}

    @Override
    public String message(int error) {
        char[] text = new char[MESSAGE_CHARS];
        int flags = Win.FORMAT_MESSAGE_FROM_SYSTEM | Win.FORMAT_MESSAGE_IGNORE_INSERTS;
        int length = Kernel32.FormatMessageW(flags, 0, error, 0, text, text.length, 0);
        return length == 0
                ? "error " + error
                : new String(text, 0, length).strip().replaceAll("\\s+", " ").replaceFirst("\\.$", "");
    }

    @Override
    public int errorOf(int status) {
        return Ntdll.errorOf(status);
    }

    @Override
    public void close(long handle, boolean socket) {
        if (!socket) {
            Kernel32.CloseHandle(handle);
        } else if (NativeAccess.socketErrorOf(Winsock.closesocket(handle)) == WinError.WSAEWOULDBLOCK.code) {
            // A non-blocking socket that was told to linger stays open when it has bytes to send.
            SocketOptions.stopLingering(handle);
            Winsock.closesocket(handle);
        }
    }

    @Override
    public long openPort() {
        // A thread counts as running on a port until it waits there again, and a reactor changes threads: no limit.
        return handleOf(Kernel32.CreateIoCompletionPort(Win.INVALID_HANDLE_VALUE, 0, 0, Integer.MAX_VALUE));
    }

    @Override
    public int tie(long handle, long port) {
        long modes = Ntdll.fileFlags(handle, Win.FileIoCompletionNotificationInformation);
        if (modes > 0 && (modes & Win.FILE_SKIP_COMPLETION_PORT_ON_SUCCESS) != 0) {
            // An earlier owner turned packets off for calls that succeed at once, and nothing turns them on again.
            return WinError.ERROR_NOT_SUPPORTED.code;
        }
        return (int) -Math.min(0, handleOf(Kernel32.CreateIoCompletionPort(handle, port, 0, 0)));
    }

    @Override
    public int untie(long handle) {
        long[] noPortAndKey = new long[2];
        return errorOf(Ntdll.NtSetInformationFile(
                handle,
                new byte[Layout.STATUS_BLOCK],
                noPortAndKey,
                2 * Long.BYTES,
                Win.FileReplaceCompletionInformation));
    }

    @Override
    public int post(long port, long key, long overlapped) {
        return NativeAccess.errorOf(Kernel32.PostQueuedCompletionStatus(port, 0, key, overlapped));
    }

    @Override
    public int dequeue(long port, long entries, int room, long count, int timeoutMillis) {
        return NativeAccess.errorOf(Kernel32.GetQueuedCompletionStatusEx(port, entries, room, count, timeoutMillis, 0));
    }

    @Override
    public int read(long handle, long buffer, int length, long overlapped) {
        return NativeAccess.errorOf(Kernel32.ReadFile(handle, buffer, length, 0, overlapped));
    }

    @Override
    public int write(long handle, long buffer, int length, long overlapped) {
        return NativeAccess.errorOf(Kernel32.WriteFile(handle, buffer, length, 0, overlapped));
    }

    @Override
    public long fileLength(long handle) {
        byte[] standard = new byte[Layout.FILE_STANDARD];
        int error = NativeAccess.errorOf(
                Kernel32.GetFileInformationByHandleEx(handle, Win.FileStandardInfo, standard, standard.length));
        return error != 0 ? -error : Block.onHeap(standard.length).put(standard).getLong(Layout.FILE_SIZE);
    }

    @Override
    public long diskLength(long handle) {
        Block length = new Block(Long.BYTES);
        long result = BlockingTransfer.control(handle, Win.IOCTL_DISK_GET_LENGTH_INFO, length.address, Long.BYTES);
        return result < 0 ? result : length.bytes.getLong(0);
    }

    @Override
    public PipeShape shapeOf(long pipe) {
        int[] flags = new int[1];
        int[] outBytes = new int[1];
        int[] inBytes = new int[1];
        if (Kernel32.GetNamedPipeInfo(pipe, flags, outBytes, inBytes, 0) == 0) {
            return PipeShape.UNKNOWN;
        }
        // Both ends get the sizes as the server named them.
        return new PipeShape(
                (flags[0] & Win.PIPE_TYPE_MESSAGE) != 0,
                (flags[0] & Win.PIPE_SERVER_END) != 0 ? outBytes[0] : inBytes[0]);
    }

    @Override
    public int awaitClient(long pipe, long overlapped) {
        return NativeAccess.errorOf(Kernel32.ConnectNamedPipe(pipe, overlapped));
    }

    @Override
    public int cancel(long handle, long overlapped) {
        return NativeAccess.errorOf(Kernel32.CancelIoEx(handle, overlapped));
    }

    @Override
    public long openSocketDriver() {
        String name = Afd.DEVICE;
        int nameAt = Layout.ATTRIBUTES + Layout.STRING;
        short nameBytes = (short) (name.length() * Character.BYTES);
        Block block = new Block(nameAt + nameBytes);
        block.bytes
                .putInt(Layout.ATTRIBUTES_LENGTH, Layout.ATTRIBUTES)
                .putLong(Layout.ATTRIBUTES_NAME, block.address + Layout.ATTRIBUTES)
                .putShort(Layout.ATTRIBUTES + Layout.STRING_LENGTH, nameBytes)
                .putShort(Layout.ATTRIBUTES + Layout.STRING_ROOM, nameBytes)
                .putLong(Layout.ATTRIBUTES + Layout.STRING_BUFFER, block.address + nameAt)
                .position(nameAt)
                .asCharBuffer()
                .put(name);
        long[] handle = new long[1];
        try {
            int error = errorOf(Ntdll.NtCreateFile(
                    handle,
                    Win.SYNCHRONIZE,
                    block.address,
                    new byte[Layout.STATUS_BLOCK],
                    0,
                    0,
                    Win.FILE_SHARE_ALL,
                    Win.FILE_OPEN,
                    0,
                    0,
                    0));
            return error == 0 ? handle[0] : -error;
        } finally {
            Reference.reachabilityFence(block);
        }
    }

    @Override
    public long innerSocket(long socket, int code) {
        return Winsock.query(socket, code, null);
    }

    @Override
    public int pollSocket(long driver, long information, long overlapped) {
        // An OVERLAPPED starts with a status block, and the context is what the packet carries.
        return errorOf(Ntdll.NtDeviceIoControlFile(
                driver, 0, 0, overlapped, overlapped, Afd.IOCTL_POLL, information, Afd.INFO, information, Afd.INFO));
    }

    @Override
    public long openEvent() {
        return handleOf(Kernel32.CreateEventW(0, 0, 0, null));
    }

    @Override
    public int takeSignal(long handle) {
        int outcome = Kernel32.WaitForSingleObject(handle, 0);
        if (outcome == Win.WAIT_OBJECT_0 || outcome == Win.WAIT_TIMEOUT) {
            return outcome;
        }
        return outcome == Win.WAIT_FAILED ? NativeAccess.errorOf(0) : WinError.ERROR_INVALID_HANDLE.code;
    }

    @Override
    public Wait createWait(Runnable callback) {
        return new NativeWait(callback);
    }

    @Override
    public @Nullable Alarm createAlarm(long port, long key) {
        return NativeAlarm.create(port, key);
    }
}
