package io.sluice.win32.platform;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.DSYNC;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;

import io.sluice.api.ErrorCode;
import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorException;
import io.sluice.internal.Arguments;
import io.sluice.platform.OpenOptions;
import io.sluice.win32.HandleInspection;
import io.sluice.win32.NativeKernel;
import io.sluice.win32.WinError;
import io.sluice.win32.WinHandle;
import io.sluice.win32.pipe.NamedPipes;
import io.sluice.win32.sys.Kernel32;
import io.sluice.win32.sys.NativeAccess;
import io.sluice.win32.sys.Win;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;

/** Opens a path for overlapped I/O, sharing it with everyone as the JDK does. */
final class FileOpener {
    /** From this length on, Windows takes a path only in its verbatim form. */
    private static final int LONG_PATH = 248;

    private FileOpener() {}

    static WinHandle open(Path path, OpenOptions options) throws IOException {
        String spelling = spell(path);
        char[] name = NativeAccess.wide(spelling);
        boolean noLinks = options.has(LinkOption.NOFOLLOW_LINKS) || options.has(DELETE_ON_CLOSE);
        if (noLinks && Files.isSymbolicLink(path)) {
            throw new FileSystemException(path.toString(), null, "it is a symbolic link");
        }
        // Only with backup semantics can a directory be opened.
        int flags = Win.FILE_FLAG_OVERLAPPED
                | NamedPipes.clientFlags(spelling)
                | (options.writes() ? 0 : Win.FILE_FLAG_BACKUP_SEMANTICS)
                | (noLinks || options.has(CREATE_NEW) ? Win.FILE_FLAG_OPEN_REPARSE_POINT : 0)
                | (options.has(DELETE_ON_CLOSE) ? Win.FILE_FLAG_DELETE_ON_CLOSE : 0)
                | (options.has(SYNC) || options.has(DSYNC) ? Win.FILE_FLAG_WRITE_THROUGH : 0)
                | (options.isDirect() ? Win.FILE_FLAG_NO_BUFFERING : 0);
        long value = WinError.orThrow(
                NativeAccess.handleOf(Kernel32.CreateFileW(
                        name, access(options), Win.FILE_SHARE_ALL, 0, disposition(options), flags, 0)),
                path);
        WinHandle.Mode mode = options.isDirect() ? WinHandle.Mode.UNBUFFERED : WinHandle.Mode.ASYNCHRONOUS;
        WinHandle handle = new WinHandle(NativeKernel.INSTANCE, value, HandleInspection.fileType(value), mode, false);
        if (options.writes() && options.has(TRUNCATE_EXISTING) && handle.type() == OwnedHandle.Type.FILE) {
            // CREATE_ALWAYS would also reset the file's attributes, and refuses a hidden file.
            int error = WinFiles.setEnd(value, 0);
            if (error != 0) {
                handle.close();
                WinError.check(error, path);
            }
        }
        return handle;
    }

    /** Windows refuses the right to append together with unbuffered I/O. The right to write extends a file too. */
    private static int access(OpenOptions options) {
        if (options.isDirect() && options.has(APPEND)) {
            throw new ReactorException(
                    ErrorCode.UNSUPPORTED_PLATFORM,
                    "Windows cannot open a file with both APPEND and DIRECT; use WRITE, and write at the file's size");
        }
        int writing = Win.FILE_GENERIC_WRITE
                & ~(options.has(APPEND) ? Win.FILE_WRITE_DATA : 0)
                & ~(options.isDirect() ? Win.FILE_APPEND_DATA : 0);
        return (options.writes() ? writing : 0) | (options.has(READ) || !options.writes() ? Win.FILE_GENERIC_READ : 0);
    }

    private static int disposition(OpenOptions options) {
        if (options.writes() && options.has(CREATE_NEW)) {
            return Win.CREATE_NEW;
        }
        return options.writes() && options.has(CREATE) ? Win.OPEN_ALWAYS : Win.OPEN_EXISTING;
    }

    private static String spell(Path path) {
        Arguments.nativePath(path, "the path");
        String text = path.toAbsolutePath().normalize().toString();
        if (text.length() < LONG_PATH || text.startsWith("\\\\.\\")) {
            return text;
        }
        return text.startsWith("\\\\") ? "\\\\?\\UNC" + text.substring(1) : "\\\\?\\" + text;
    }
}
