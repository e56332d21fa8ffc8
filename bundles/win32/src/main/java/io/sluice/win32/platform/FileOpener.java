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
import java.util.regex.Pattern;

/** Opens a path for overlapped I/O, sharing it with everyone as the JDK does. */
final class FileOpener {
    /** From this length on, Windows takes a path only in its verbatim form. */
    private static final int LONG_PATH = 248;

    private static final String DEVICES = "\\\\.\\";

    /** A {@link Path} takes a device for the root of a share, and so ends it with a backslash. */
    private static final Pattern DEVICE_ROOT = Pattern.compile(Pattern.quote(DEVICES) + "[^\\\\]+\\\\");

    private FileOpener() {}

    static WinHandle open(Path path, OpenOptions options) throws IOException {
        String spelling = spell(path);
        if (spelling.startsWith(DEVICES) && spelling.indexOf('\\', DEVICES.length()) < 0) {
            return openDevice(spelling, options);
        }
        boolean noLinks = options.has(LinkOption.NOFOLLOW_LINKS) || options.has(DELETE_ON_CLOSE);
        if (noLinks && Files.isSymbolicLink(path)) {
            throw new FileSystemException(path.toString(), null, "it is a symbolic link");
        }
        // Only with backup semantics can a directory be opened.
        int flags = NamedPipes.clientFlags(spelling)
                | (options.writes() ? 0 : Win.FILE_FLAG_BACKUP_SEMANTICS)
                | (noLinks || options.has(CREATE_NEW) ? Win.FILE_FLAG_OPEN_REPARSE_POINT : 0)
                | (options.has(DELETE_ON_CLOSE) ? Win.FILE_FLAG_DELETE_ON_CLOSE : 0);
        WinHandle handle = create(spelling, options, disposition(options), flags, path);
        if (options.writes() && options.has(TRUNCATE_EXISTING) && handle.type() == OwnedHandle.Type.FILE) {
            // CREATE_ALWAYS would also reset the file's attributes, and refuses a hidden file.
            int error = WinFiles.setEnd(handle.raw(), 0);
            if (error != 0) {
                handle.close();
                WinError.check(error, path);
            }
        }
        return handle;
    }

    /** Opens {@code NAME} or {@code \\.\NAME}. As on POSIX systems, a device is neither created nor truncated. */
    static WinHandle openDevice(String name, OpenOptions options) throws IOException {
        String bare = Arguments.present(name, "the name").startsWith(DEVICES) ? name.substring(DEVICES.length()) : name;
        if (bare.isEmpty() || bare.contains("\\") || bare.contains("/")) {
            throw Arguments.invalid("\"" + name + "\" is not a device's name, such as C: or PhysicalDrive0");
        }
        String spelling = DEVICES + bare;
        if (options.writes() && options.has(CREATE_NEW)) {
            throw new FileSystemException(spelling, null, "a device cannot be created");
        }
        WinHandle device = create(spelling, options, Win.OPEN_EXISTING, 0, spelling);
        if (device.type() == OwnedHandle.Type.FILE) {
            device.allowWholeVolume();
        }
        device.name(spelling);
        return device;
    }

    private static WinHandle create(String spelling, OpenOptions options, int disposition, int flags, Object subject)
            throws IOException {
        int allFlags = flags
                | Win.FILE_FLAG_OVERLAPPED
                | (options.has(SYNC) || options.has(DSYNC) ? Win.FILE_FLAG_WRITE_THROUGH : 0)
                | (options.isDirect() ? Win.FILE_FLAG_NO_BUFFERING : 0);
        long value = WinError.orThrow(
                NativeAccess.handleOf(Kernel32.CreateFileW(
                        NativeAccess.wide(spelling), access(options), Win.FILE_SHARE_ALL, 0, disposition, allFlags, 0)),
                subject);
        WinHandle.Mode mode = options.isDirect() ? WinHandle.Mode.UNBUFFERED : WinHandle.Mode.ASYNCHRONOUS;
        return new WinHandle(NativeKernel.INSTANCE, value, HandleInspection.fileType(value), mode, false);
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
        return spell(path.toAbsolutePath().normalize().toString());
    }

    static String spell(String text) {
        if (DEVICE_ROOT.matcher(text).matches()) {
            return text.substring(0, text.length() - 1);
        }
        if (text.length() < LONG_PATH || text.startsWith(DEVICES)) {
            return text;
        }
        return text.startsWith("\\\\") ? "\\\\?\\UNC" + text.substring(1) : "\\\\?\\" + text;
    }
}
