package io.sluice.streams;

import io.sluice.api.Handles;
import io.sluice.api.OwnedHandle;
import io.sluice.loop.EventLoop;
import io.sluice.streams.file.FileAccess;
import io.sluice.streams.file.PositionalChannel;
import io.sluice.streams.queue.PoolOpen;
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
        this(new PositionalChannel(loop));
    }

    private PositionalFile(PositionalChannel file) {
        super(file);
    }

    /** Opens a path on the calling thread, with the options of {@link Handles#open}. The caller must close the file. */
    public static PositionalFile open(EventLoop loop, Path path, OpenOption... options) throws IOException {
        return new PositionalFile(
                FileAccess.opening(new PositionalChannel(loop), path, options).now());
    }

    /** Opens a path on the blocking pool. Cancelling the future gives up, and leaves nothing open. */
    public static CompletableFuture<PositionalFile> openAsync(
            EventLoop loop, Path path, Duration timeout, OpenOption... options) {
        return new PoolOpen<>(loop, path, timeout, FileAccess.opening(new PositionalChannel(loop), path, options))
                .start(PositionalFile::new, false);
    }

    /** Takes over a raw handle, as {@link #assign(OwnedHandle)} does. If that throws, it stays the caller's. */
    public void assign(long handle) {
        channel.assignRaw(handle);
    }
}
