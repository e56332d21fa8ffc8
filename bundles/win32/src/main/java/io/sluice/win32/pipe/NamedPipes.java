package io.sluice.win32.pipe;

import static io.sluice.win32.sys.NativeAccess.handleOf;

import io.sluice.api.HandlePair;
import io.sluice.api.OsError;
import io.sluice.api.OwnedHandle;
import io.sluice.internal.Arguments;
import io.sluice.win32.WinError;
import io.sluice.win32.WinHandle;
import io.sluice.win32.sys.Kernel32;
import io.sluice.win32.sys.NativeAccess;
import io.sluice.win32.sys.Win;
import java.io.IOException;
import java.util.UUID;
import java.util.regex.Pattern;

/** Opens the ends of local named pipes, for overlapped I/O. Only this process's user can connect to those it serves. */
public final class NamedPipes {
    private static final String PREFIX = "\\\\.\\pipe\\";
    private static final int MAX_NAME_CHARS = 256;
    private static final int BUFFER_BYTES = 65_536;
    private static final Pattern ANY_PIPE = Pattern.compile("(?i)[\\\\/]{2}[^\\\\/]+[\\\\/]pipe[\\\\/]");

    /** With these a server may learn who its client is, but not act as it. */
    private static final int IDENTIFY_ONLY = Win.SECURITY_SQOS_PRESENT | Win.SECURITY_IDENTIFICATION;

    private NamedPipes() {}

    /** Returns the flags to add when opening a path that the user gave for a file or a port, since it may be a pipe's. */
    public static int clientFlags(String path) {
        return ANY_PIPE.matcher(path).lookingAt() ? IDENTIFY_ONLY : 0;
    }

    /** Opens a one-way pipe under a name that nobody can guess. A {@code CreatePipe} pipe cannot do overlapped I/O. */
    public static HandlePair anonymous() throws IOException {
        return oneWay(Win.FILE_FLAG_OVERLAPPED, Win.FILE_FLAG_OVERLAPPED);
    }

    /** Opens a pipe to or from a child, and returns this side first. The child's side blocks, as programs expect. */
    public static HandlePair forChild(boolean childReads) throws IOException {
        if (!childReads) {
            return oneWay(Win.FILE_FLAG_OVERLAPPED, 0);
        }
        HandlePair pipe = oneWay(0, Win.FILE_FLAG_OVERLAPPED);
        return new HandlePair(pipe.second(), pipe.first());
    }

    public static WinHandle server(String name, boolean first, boolean messages) throws IOException {
        return create(
                name,
                Win.PIPE_ACCESS_DUPLEX | Win.FILE_FLAG_OVERLAPPED | (first ? Win.FILE_FLAG_FIRST_PIPE_INSTANCE : 0),
                messages ? Win.PIPE_TYPE_MESSAGE | Win.PIPE_READMODE_MESSAGE : 0,
                Win.PIPE_UNLIMITED_INSTANCES);
    }

    public static WinHandle client(String name) throws IOException {
        WinHandle pipe = open(name, Win.FILE_GENERIC_READ | Win.FILE_GENERIC_WRITE, Win.FILE_FLAG_OVERLAPPED);
        // A client starts out reading bytes, whatever the pipe carries.
        int[] mode = {Win.PIPE_READMODE_MESSAGE};
        int error = pipe.carriesMessages()
                ? NativeAccess.errorOf(Kernel32.SetNamedPipeHandleState(pipe.raw(), mode, 0, 0))
                : 0;
        if (error != 0) {
            pipe.close();
            WinError.check(error, path(name));
        }
        return pipe;
    }

    /** Returns the reading end first. Each mode is {@code FILE_FLAG_OVERLAPPED}, or 0 for an end that blocks. */
    private static HandlePair oneWay(int readerMode, int writerMode) throws IOException {
        String name = "sluice-" + UUID.randomUUID();
        WinHandle reader = create(name, Win.PIPE_ACCESS_INBOUND | Win.FILE_FLAG_FIRST_PIPE_INSTANCE | readerMode, 0, 1);
        try {
            return new HandlePair(reader, open(name, Win.FILE_GENERIC_WRITE | Win.FILE_READ_ATTRIBUTES, writerMode));
        } catch (IOException | RuntimeException e) {
            reader.close();
            throw e;
        }
    }

    private static WinHandle create(String name, int openMode, int pipeMode, int instances) throws IOException {
        String path = path(name);
        long value = handleOf(Kernel32.CreateNamedPipeW(
                NativeAccess.wide(path),
                openMode,
                pipeMode | Win.PIPE_REJECT_REMOTE_CLIENTS,
                instances,
                BUFFER_BYTES,
                BUFFER_BYTES,
                0,
                UserOnly.attributes()));
        boolean taken = value == -WinError.ERROR_ACCESS_DENIED.code || value == -WinError.ERROR_PIPE_BUSY.code;
        if (taken && (openMode & Win.FILE_FLAG_FIRST_PIPE_INSTANCE) != 0) {
            throw WinError.reworded((int) -value, "another server has this name", OsError.Kind.ADDRESS_UNAVAILABLE)
                    .toException(path);
        }
        return WinHandle.opened(WinError.orThrow(value, path), OwnedHandle.Type.PIPE);
    }

    private static WinHandle open(String name, int access, int mode) throws IOException {
        String path = path(name);
        int flags = mode | IDENTIFY_ONLY;
        long value = handleOf(Kernel32.CreateFileW(NativeAccess.wide(path), access, 0, 0, Win.OPEN_EXISTING, flags, 0));
        return WinHandle.opened(WinError.orThrow(value, path), OwnedHandle.Type.PIPE);
    }

    /** Returns the verbatim form, in which Windows gives no meaning to a slash or to two dots. */
    private static String path(String name) {
        boolean whole = Arguments.present(name, "the name").regionMatches(true, 0, PREFIX, 0, PREFIX.length());
        String own = whole ? name.substring(PREFIX.length()) : name;
        if (own.isEmpty() || own.startsWith("\\") || PREFIX.length() + own.length() > MAX_NAME_CHARS) {
            throw Arguments.invalid("\"" + name + "\" is not the name of a local pipe; use NAME or " + PREFIX
                    + "NAME, of up to " + MAX_NAME_CHARS + " characters in all");
        }
        return "\\\\?\\pipe\\" + own;
    }
}
