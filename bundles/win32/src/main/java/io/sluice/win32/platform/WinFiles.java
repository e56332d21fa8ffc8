package io.sluice.win32.platform;

import static io.sluice.win32.sys.NativeAccess.errorOf;

import io.sluice.api.OwnedHandle;
import io.sluice.platform.FileCalls;
import io.sluice.win32.HandleInspection;
import io.sluice.win32.WinError;
import io.sluice.win32.WinHandle;
import io.sluice.win32.sys.Kernel32;
import io.sluice.win32.sys.NativeAccess;
import io.sluice.win32.sys.Ntdll;
import io.sluice.win32.sys.Win;
import java.io.IOException;

/** The length, offset and mode of an open file. Overlapped transfers never move the offset, but it can be set. */
final class WinFiles implements FileCalls {

    @Override
    public long size(OwnedHandle file) throws IOException {
        return WinError.orThrow(WinHandle.of(file).length(), file);
    }

    @Override
    public void close(OwnedHandle file) throws IOException {
        long value = file.release();
        WinError.check(file.isBorrowed() ? 0 : errorOf(Kernel32.CloseHandle(value)), file);
    }

    @Override
    public void resize(OwnedHandle file, long size) throws IOException {
        if (!isAppending(file)) {
            WinError.check(setEnd(file.value(), size), file);
            return;
        }
        // The right to append does not include moving the end, so that takes a second handle.
        long reopened = Kernel32.ReOpenFile(file.value(), Win.FILE_GENERIC_WRITE, Win.FILE_SHARE_ALL, 0);
        long writer = WinError.orThrow(NativeAccess.handleOf(reopened), file);
        int error = setEnd(writer, size);
        Kernel32.CloseHandle(writer);
        WinError.check(error, file);
    }

    @Override
    public long position(OwnedHandle file) throws IOException {
        long[] position = new long[1];
        WinError.check(errorOf(Kernel32.SetFilePointerEx(file.value(), 0, position, Win.FILE_CURRENT)), file);
        return position[0];
    }

    @Override
    public void seek(OwnedHandle file, long position) throws IOException {
        WinError.check(errorOf(Kernel32.SetFilePointerEx(file.value(), position, new long[1], Win.FILE_BEGIN)), file);
    }

    @Override
    public boolean isAppending(OwnedHandle file) {
        return (HandleInspection.access(file.value()) & (Win.FILE_APPEND_DATA | Win.FILE_WRITE_DATA))
                == Win.FILE_APPEND_DATA;
    }

    @Override
    public boolean needsAlignment(OwnedHandle file) {
        long mode = Ntdll.fileFlags(file.value(), Win.FileModeInformation);
        return WinHandle.of(file).isUnbuffered() || (mode > 0 && (mode & Win.FILE_NO_INTERMEDIATE_BUFFERING) != 0);
    }

    static int setEnd(long handle, long size) {
        long[] end = {size};
        return errorOf(Kernel32.SetFileInformationByHandle(handle, Win.FileEndOfFileInfo, end, Long.BYTES));
    }
}
