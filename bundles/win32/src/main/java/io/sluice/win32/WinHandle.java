package io.sluice.win32;

import io.sluice.api.ErrorCode;
import io.sluice.api.OperationKind;
import io.sluice.api.OsError;
import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorException;
import io.sluice.internal.Arguments;
import io.sluice.spi.NativeHandle;
import io.sluice.spi.Operation;
import io.sluice.win32.sys.Block;
import io.sluice.win32.sys.Kernel32;
import io.sluice.win32.sys.Layout;
import io.sluice.win32.sys.NativeAccess;
import io.sluice.win32.sys.ProcessCalls;
import io.sluice.win32.sys.Win;
import io.sluice.win32.sys.Winsock;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A Windows handle or socket, with what Sluice has learnt about it. That state outlives any port. */
public final class WinHandle extends NativeHandle {

    /** No disk has smaller sectors. */
    private static final int SECTOR_BYTES = 512;

    /** Whether and how a handle can be served without blocking a thread. */
    public enum Mode {
        /** It does overlapped I/O, or is an object that can be waited for. */
        ASYNCHRONOUS(null),
        /** It does overlapped I/O past the cache, in whole sectors. */
        UNBUFFERED(null),
        /** It is a console. */
        CONSOLE("is a console, which cannot do overlapped I/O; read and write it on a thread of its own"),
        /** Its calls block. */
        SYNCHRONOUS(
                "was opened for synchronous I/O; open it with FILE_FLAG_OVERLAPPED, and use Handles.pipe in place of CreatePipe"),
        /** It is a mutex. */
        MUTEX("is a mutex, which a wait would acquire on a thread that is not the caller's; use a semaphore"),
        /** It is an object, but the handle does not allow waiting. */
        UNSYNCHRONIZED("lacks the SYNCHRONIZE right; open the object with it"),
        /** It is some other kind of object. */
        FOREIGN("is not a file, pipe, socket, device, process, thread, job, event, semaphore or timer");

        private final @Nullable String refusal;

        Mode(@Nullable String refusal) {
            this.refusal = refusal;
        }
    }

    /** Signals that a wait consumed after it was given up. They belong to the next wait, in whichever reactor. */
    public final AtomicInteger keptSignals = new AtomicInteger();

    /** What stands for the port that Sluice tied the handle to. */
    @Nullable
    Object tiedTo;

    /** Whether the socket may have a linger time, for which closing it would wait. */
    boolean mayLinger;

    /** What {@code SO_REUSEADDR} was set to on a stream socket, which Windows is not told. */
    boolean reusesAddress;

    /** Which of a COM port's DTR and RTS the user has dropped. Windows cannot be asked. */
    public int droppedLines;

    private final Kernel kernel;
    private final Mode mode;
    private int family;
    private @Nullable PipeShape shape;
    private boolean nonBlocking;

    /** Wraps an open handle of {@code kernel}. */
    public WinHandle(Kernel kernel, long value, Type type, Mode mode, boolean borrowed) {
        super(value, type, borrowed);
        this.kernel = kernel;
        this.mode = mode;
    }

    /** Wraps what Sluice has just opened for overlapped I/O or for waiting. */
    public static WinHandle opened(long value, Type type) {
        return new WinHandle(NativeKernel.INSTANCE, value, type, Mode.ASYNCHRONOUS, false);
    }

    /** Wraps a socket that {@link Winsock#open} made. */
    public static WinHandle ofSocket(long value, Type type, int family) {
        WinHandle socket = opened(value, type);
        socket.family = family;
        return socket;
    }

    /** Returns the handle as what it is, or throws {@code reactor.invalid} if another platform made it. */
    public static WinHandle of(OwnedHandle handle) {
        if (Arguments.present(handle, "the handle") instanceof WinHandle windows) {
            return windows;
        }
        throw Arguments.invalid(handle + " is not a Windows handle");
    }

    /** Returns the handle that an operation works on. */
    public static WinHandle of(Operation operation) {
        return (WinHandle) operation.target().handle();
    }

    public boolean isUnbuffered() {
        return mode == Mode.UNBUFFERED;
    }

    /** Returns the length of a file, a volume or a drive, or the negated error. */
    public long length() {
        long length = kernel.fileLength(value());
        // A file system may pass the disk's question on, so a file must not be asked it.
        long disk = length < 0 ? kernel.diskLength(raw()) : length;
        return disk < 0 ? length : disk;
    }

    /** Lets a volume's last sectors be reached, which lie past its file system. Any other device refuses. */
    public void allowWholeVolume() {
        var unused = BlockingTransfer.control(raw(), Win.FSCTL_ALLOW_EXTENDED_DASD_IO, 0, 0);
    }

    /** Returns the error for a positional transfer that unbuffered I/O cannot do, or 0. */
    public int checkAlignment(Operation operation) {
        boolean aligned = mode != Mode.UNBUFFERED || (operation.position() | operation.length(0)) % SECTOR_BYTES == 0;
        return aligned ? 0 : WinError.ERROR_INVALID_PARAMETER.code;
    }

    @Override
    public long perform(Operation operation) {
        if (operation.kind() == OperationKind.SYNC) {
            return -flush();
        }
        int error = checkAlignment(operation);
        return error != 0 ? -error : BlockingTransfer.perform(raw(), operation);
    }

    @Override
    public OsError error(int code) {
        return WinError.describe(kernel, code);
    }

    @Override
    public int available() {
        int[] count = new int[1];
        if (type().isSocket()) {
            return Winsock.ioctlsocket(raw(), Win.FIONREAD, count) == 0 ? count[0] : 0;
        }
        if (type() == Type.PIPE) {
            // It fails for a pipe that is empty and has lost its writer.
            return ProcessCalls.PeekNamedPipe(raw(), 0, 0, 0, count, 0) == 0 ? 0 : count[0];
        }
        return -1;
    }

    @Override
    protected void closeNative() {
        if (mayLinger) {
            SocketOptions.stopLingering(raw());
        }
        kernel.close(raw(), type().isSocket());
    }

    /** Throws {@code reactor.unsupported_platform} unless a port can serve the handle. */
    void requireAsynchronous() {
        if (mode.refusal != null) {
            throw new ReactorException(ErrorCode.UNSUPPORTED_PLATFORM, this + " " + mode.refusal);
        }
    }

    /** Returns the shape of a pipe, which never changes, or null for any other handle. */
    @Nullable
    PipeShape pipeShape() {
        if (shape == null && type() == Type.PIPE) {
            shape = kernel.shapeOf(raw());
        }
        return shape;
    }

    @Override
    public boolean carriesMessages() {
        PipeShape pipe = pipeShape();
        return pipe != null && pipe.messages();
    }

    /** Returns a socket's address family. */
    public int family() {
        if (family == 0) {
            ByteBuffer protocol = Block.onHeap(Layout.PROTOCOL);
            int error = Winsock.getOption(raw(), Win.SOL_SOCKET, Win.SO_PROTOCOL_INFOW, protocol);
            WinError.orRefuse(kernel, -error, "learn the address family of " + this);
            family = protocol.getInt(Layout.PROTOCOL_FAMILY);
        }
        return family;
    }

    /** Windows flushes only through a handle that may write. Any other has written nothing. */
    private int flush() {
        boolean readOnly = type() == Type.FILE
                && (HandleInspection.access(raw()) & (Win.FILE_WRITE_DATA | Win.FILE_APPEND_DATA)) == 0;
        return readOnly ? 0 : NativeAccess.errorOf(Kernel32.FlushFileBuffers(raw()));
    }

    /** Makes a socket non-blocking the first time. Overlapped calls are not affected. */
    int makeNonBlocking() {
        int error =
                nonBlocking ? 0 : NativeAccess.socketErrorOf(Winsock.ioctlsocket(raw(), Win.FIONBIO, new int[] {1}));
        nonBlocking = error == 0;
        return error;
    }
}
