package io.sluice.streams;

import io.sluice.api.OwnedHandle;
import io.sluice.loop.EventLoop;
import io.sluice.streams.posix.InotifyChannel;
import io.sluice.streams.queue.Deadlines;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * A Linux inotify instance with decoded events. Events that arrive for a cancelled future go to the next read. Watching
 * and unwatching wait for the loop as {@link EventLoop#call} does.
 */
public final class Inotify extends HandleObject {
    private final InotifyChannel inotify;

    private Inotify(InotifyChannel inotify) {
        super(inotify);
        this.inotify = inotify;
    }

    /** Opens an instance that the caller must close. Elsewhere than on Linux: {@code reactor.unsupported_platform}. */
    public static Inotify open(EventLoop loop) throws IOException {
        InotifyChannel inotify = new InotifyChannel(loop);
        try (OwnedHandle handle = inotify.posix.inotify()) {
            inotify.assign(handle);
        }
        return new Inotify(inotify);
    }

    /**
     * Watches a file, or a directory and its entries, and returns the watch's number. Watching the same file again keeps
     * the number and replaces the kinds. Past the kernel's limit on watches it throws {@code reactor.limit}.
     */
    public int watch(Path path, InotifyEvent.Kind... kinds) throws IOException {
        return inotify.watch(path, kinds);
    }

    /** Ends a watch, if it has not ended. Its last event is {@link InotifyEvent.Kind#IGNORED}. */
    public void unwatch(int watch) throws IOException {
        inotify.onHandle(handle -> inotify.posix.removeWatch(handle, watch));
    }

    /** Waits for at least one event, and gives those that are there, in order. */
    public void read(Duration timeout, Callback<List<InotifyEvent>> callback) {
        inotify.read.start(inotify.reads, Deadlines.after(timeout), callback);
    }

    /** Reads as {@link #read(Duration, Callback)} does. */
    public IoFuture<List<InotifyEvent>> read(Duration timeout) {
        return inotify.read.start(inotify.reads, Deadlines.after(timeout), false);
    }

    /** Reads without a timeout. */
    public IoFuture<List<InotifyEvent>> read() {
        return read(FOREVER);
    }
}
