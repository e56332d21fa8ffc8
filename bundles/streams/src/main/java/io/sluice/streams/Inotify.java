package io.sluice.streams;

import io.sluice.api.Event;
import io.sluice.api.IoBuffer;
import io.sluice.api.OwnedHandle;
import io.sluice.api.Reactor;
import io.sluice.internal.Arguments;
import io.sluice.loop.EventLoop;
import io.sluice.platform.PosixOpeners;
import io.sluice.spi.Platform;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A Linux inotify instance with decoded events. Events that arrive for a cancelled future go to the next read. Watching
 * and unwatching wait for the loop as {@link EventLoop#call} does.
 */
public final class Inotify extends HandleObject {
    /** A read fails unless the next event fits, and one is at most 272 bytes. */
    private static final int BUFFER_BYTES = 16 << 10;

    private final PosixOpeners posix;
    private final Lane lane;
    private final Read read = new Read();
    private final Map<Integer, Path> watched = new HashMap<>();
    private @Nullable List<InotifyEvent> kept;

    private Inotify(EventLoop loop) {
        super(loop);
        posix = Platform.facetOf(loop.handles(), PosixOpeners.class);
        lane = new Lane(this);
    }

    /** Opens an instance that the caller must close. Elsewhere than on Linux: {@code reactor.unsupported_platform}. */
    public static Inotify open(EventLoop loop) throws IOException {
        Inotify inotify = new Inotify(loop);
        try (OwnedHandle handle = inotify.posix.inotify()) {
            inotify.assign(handle);
        }
        return inotify;
    }

    /**
     * Watches a file, or a directory and its entries, and returns the watch's number. Watching the same file again keeps
     * the number and replaces the kinds. Past the kernel's limit on watches it throws {@code reactor.limit}.
     */
    public int watch(Path path, InotifyEvent.Kind... kinds) throws IOException {
        Path absolute = Arguments.present(path, "path").toAbsolutePath();
        if (Arguments.present(kinds, "kinds").length == 0) {
            throw Arguments.invalid("name at least one kind of event to watch " + path + " for");
        }
        int mask = Arrays.stream(kinds).mapToInt(this::bit).reduce(0, (some, more) -> some | more);
        return withHandle(handle -> {
            int watch = posix.addWatch(handle, absolute, mask);
            watched.put(watch, path);
            return watch;
        });
    }

    /** Ends a watch, if it has not ended. Its last event is {@link InotifyEvent.Kind#IGNORED}. */
    public void unwatch(int watch) throws IOException {
        onHandle(handle -> posix.removeWatch(handle, watch));
    }

    /** Waits for at least one event, and gives those that are there, in order. */
    public void read(Duration timeout, Callback<List<InotifyEvent>> callback) {
        lane.request(read, Lane.deadline(timeout), callback);
    }

    /** Reads as {@link #read(Duration, Callback)} does. */
    public IoFuture<List<InotifyEvent>> read(Duration timeout) {
        return lane.request(read, Lane.deadline(timeout));
    }

    /** Reads without a timeout. */
    public IoFuture<List<InotifyEvent>> read() {
        return read(FOREVER);
    }

    @Override
    void check(OwnedHandle handle) {
        require(OwnedHandle.Type.OTHER, handle, "an inotify instance");
    }

    @Override
    void replaced() {
        watched.clear();
        kept = null;
    }

    private int bit(InotifyEvent.Kind kind) {
        return posix.inotifyBit(Arguments.present(kind, "a kind").name());
    }

    private final class Read implements Verb<List<InotifyEvent>> {
        private final IoBuffer buffer = IoBuffer.allocate(BUFFER_BYTES);

        @Override
        public long submit(Reactor reactor, Lane attachment) throws IOException {
            return reactor.read(registration(), buffer.clear(), attachment);
        }

        @Override
        public List<InotifyEvent> result(Event event) {
            List<InotifyEvent> events = new ArrayList<>();
            posix.decodeInotify(buffer.readable()).forEach(record -> expand(record, events));
            return List.copyOf(events);
        }

        @Override
        public void keep(List<InotifyEvent> events) {
            kept = events;
        }

        @Override
        public @Nullable List<InotifyEvent> ready() {
            List<InotifyEvent> events = kept;
            kept = null;
            return events;
        }

        /** One record can hold several kinds, as when a call changes both a file's size and its mode. */
        private void expand(PosixOpeners.InotifyRecord record, List<InotifyEvent> events) {
            Optional<Path> path = Optional.ofNullable(watched.get(record.watch()));
            boolean directory = (record.mask() & posix.inotifyBit("ISDIR")) != 0;
            for (InotifyEvent.Kind kind : InotifyEvent.Kind.values()) {
                if ((record.mask() & bit(kind)) != 0) {
                    events.add(new InotifyEvent(record.watch(), kind, path, record.name(), directory, record.cookie()));
                }
            }
            if ((record.mask() & bit(InotifyEvent.Kind.IGNORED)) != 0) {
                watched.remove(record.watch());
            }
        }
    }
}
