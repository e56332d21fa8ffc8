package io.sluice.streams;

import io.sluice.api.Event;
import io.sluice.api.Handles;
import io.sluice.api.OwnedHandle;
import io.sluice.loop.EventLoop;
import io.sluice.streams.file.FileAccess;
import io.sluice.streams.file.StreamFileChannel;
import io.sluice.streams.queue.PoolOpen;
import io.sluice.streams.queue.Promise;
import java.io.IOException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A file that is read and written as a stream, on any system. It has one position, which starts at the handle's offset
 * and which reads and writes both move; a read and a write that are pending together take turns. The kernel completes its
 * transfers on io_uring and IOCP, and the blocking pool does elsewhere; {@link #servedBy} tells which.
 *
 * <p>{@link #assign} refuses all but regular files and block devices with {@code reactor.unsupported_platform}. {@link
 * #shutdownOutput} does nothing. The methods that return a value wait for the loop as {@link EventLoop#call} does.
 */
public final class StreamFile extends HandleStream {
    private final StreamFileChannel file;

    /** Creates a file that is closed until a handle is {@link #assign}ed to it. */
    public StreamFile(EventLoop loop) {
        this(new StreamFileChannel(loop));
    }

    private StreamFile(StreamFileChannel file) {
        super(file);
        this.file = file;
    }

    /** Opens a path on the calling thread, with the options of {@link Handles#open}. The caller must close the file. */
    public static StreamFile open(EventLoop loop, Path path, OpenOption... options) throws IOException {
        return new StreamFile(
                FileAccess.opening(new StreamFileChannel(loop), path, options).now());
    }

    /** Opens a path on the blocking pool. Cancelling the future gives up, and leaves nothing open. */
    public static CompletableFuture<StreamFile> openAsync(
            EventLoop loop, Path path, Duration timeout, OpenOption... options) {
        return new PoolOpen<>(loop, path, timeout, FileAccess.opening(new StreamFileChannel(loop), path, options))
                .start(StreamFile::new, false);
    }

    /** Takes over a raw handle, as {@link #assign(OwnedHandle)} does. If that throws, it stays the caller's. */
    public void assign(long handle) {
        file.assignRaw(handle);
    }

    /** Gives the handle back with its offset at {@link #position()}. */
    @Override
    public OwnedHandle release() {
        return file.release();
    }

    /** Returns where the next read or write starts. In a file that appends, other writers can make it fall behind. */
    public long position() throws IOException {
        return file.position();
    }

    /** Sets the position, which may lie past the end. Throws {@code reactor.invalid} while a call is pending. */
    public void position(long next) throws IOException {
        file.position(next);
    }

    /** Returns the length in bytes. */
    public long size() throws IOException {
        return file.access.size();
    }

    /** Cuts the file at a length, or extends it with zeros. The loop waits while the file system does so. */
    public void resize(long size) throws IOException {
        file.resize(size);
    }

    /** Forces what was written to storage, and the metadata too if asked. It comes after the writes so far. */
    public void sync(boolean metadata, Duration timeout, IoCallback callback) {
        file.access.sync(file.writes, metadata, timeout, callback);
    }

    /** Forces what was written to storage. */
    public CompletableFuture<@Nullable Void> sync(boolean metadata) {
        return Promise.of(loop(), done -> sync(metadata, FOREVER, done));
    }

    /** Says what served the latest transfer, as {@link PositionalHandle#servedBy} does. */
    public Event.Source servedBy() {
        return file.access.servedBy();
    }
}
