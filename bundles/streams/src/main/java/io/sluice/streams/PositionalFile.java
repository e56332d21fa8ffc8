package io.sluice.streams;

import io.sluice.api.Handles;
import io.sluice.api.OwnedHandle;
import io.sluice.internal.Arguments;
import io.sluice.loop.EventLoop;
import java.io.IOException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * A file or a disk for random access, on any system. The kernel completes its transfers on io_uring and IOCP, and the
 * blocking pool does elsewhere; {@link #servedBy} tells which. {@link #assign} refuses a handle that appends with {@code
 * reactor.invalid}, and what is neither a file nor a device with {@code reactor.unsupported_platform}.
 */
public final class PositionalFile extends PositionalHandle {
    /** Creates a file that is closed until a handle is {@link #assign}ed to it. */
    public PositionalFile(EventLoop loop) {
        super(loop);
    }

    /** Opens a path on the calling thread, with the options of {@link Handles#open}. The caller must close the file. */
    public static PositionalFile open(EventLoop loop, Path path, OpenOption... options) throws IOException {
        return FileOpening.now(new PositionalFile(loop), path, options);
    }

    /** Opens a path on the blocking pool. Cancelling the future gives up, and leaves nothing open. */
    public static CompletableFuture<PositionalFile> openAsync(
            EventLoop loop, Path path, Duration timeout, OpenOption... options) {
        return new FileOpening<>(new PositionalFile(loop), path, timeout, options).start();
    }

    /** Takes over a raw handle, as {@link #assign(OwnedHandle)} does. If that throws, it stays the caller's. */
    public void assign(long handle) {
        holdRaw(handle);
    }

    @Override
    void check(OwnedHandle handle) {
        // FreeBSD's disks are character devices.
        if (handle.type() != OwnedHandle.Type.FILE && handle.type() != OwnedHandle.Type.DEVICE) {
            throw FileAccess.notAFile(handle);
        }
        if (access.calls().isAppending(handle)) {
            throw Arguments.invalid(handle + " appends, so its writes would ignore their position; use a StreamFile");
        }
    }
}
