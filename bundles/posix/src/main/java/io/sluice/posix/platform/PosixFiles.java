package io.sluice.posix.platform;

import static io.sluice.posix.sys.NativeAccess.result;

import io.sluice.api.OwnedHandle;
import io.sluice.platform.FileCalls;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Descriptors;
import io.sluice.posix.sys.Errno;
import io.sluice.posix.sys.FileStatus;
import io.sluice.posix.sys.Libc;
import java.io.IOException;

/** The length, offset and mode of an open file. */
final class PosixFiles implements FileCalls {

    @Override
    public long size(OwnedHandle file) throws IOException {
        FileStatus status = FileStatus.of((int) file.value());
        if (status.format() != Abi.constant("S_IFBLK")) {
            return status.size();
        }
        // A block device's status has no length.
        long position = position(file);
        long end = lseek(file, 0, "SEEK_END");
        seek(file, position);
        return end;
    }

    @Override
    public void resize(OwnedHandle file, long size) throws IOException {
        int outcome;
        do {
            outcome = result(Libc.ftruncate((int) file.value(), size));
        } while (outcome == -Errno.EINTR);
        Errno.orThrow(outcome, file);
    }

    @Override
    public long position(OwnedHandle file) throws IOException {
        return lseek(file, 0, "SEEK_CUR");
    }

    @Override
    public void seek(OwnedHandle file, long position) throws IOException {
        lseek(file, position, "SEEK_SET");
    }

    @Override
    public void close(OwnedHandle file) throws IOException {
        int fd = (int) file.release();
        int outcome = file.isBorrowed() ? 0 : result(Libc.close(fd));
        Errno.orThrow(outcome == -Errno.EINTR ? 0 : outcome, file);
    }

    @Override
    public boolean isAppending(OwnedHandle file) {
        return Descriptors.hasFlag((int) file.value(), "O_APPEND");
    }

    @Override
    public boolean needsAlignment(OwnedHandle file) {
        return Abi.current().has("O_DIRECT") && Descriptors.hasFlag((int) file.value(), "O_DIRECT");
    }

    private static long lseek(OwnedHandle file, long offset, String whence) throws IOException {
        long position = result(Libc.lseek((int) file.value(), offset, Abi.constant(whence)));
        Errno.orThrow((int) Math.min(position, 0), file);
        return position;
    }
}
