package io.sluice.streams.posix;

import io.sluice.api.Event;
import io.sluice.api.IoBuffer;
import io.sluice.api.OwnedHandle;
import io.sluice.internal.Arguments;
import io.sluice.loop.EventLoop;
import io.sluice.platform.PosixOpeners;
import io.sluice.spi.Platform;
import io.sluice.streams.InotifyEvent;
import io.sluice.streams.queue.CallQueue;
import io.sluice.streams.queue.IoChannel;
import io.sluice.streams.queue.SingleOperation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** An inotify instance, and the paths of its watches. Its public methods are safe from any thread. */
public final class InotifyChannel extends IoChannel {
    /** The system's calls. */
    public final PosixOpeners posix;

    /** The reads. */
    public final CallQueue reads = new CallQueue(this);

    /** A read of the events that are there. */
    public final SingleOperation<List<InotifyEvent>, List<InotifyEvent>> read = new Read();

    private final Map<Integer, Path> watched = new HashMap<>();

    /** Creates a closed instance. */
    public InotifyChannel(EventLoop loop) {
        super(loop);
        posix = Platform.facetOf(loop.handles(), PosixOpeners.class);
    }

    /** Adds or replaces a watch, and returns its number. */
    public int watch(Path path, InotifyEvent.Kind[] kinds) throws IOException {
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

    @Override
    protected boolean anyQueue(Predicate<CallQueue> test) {
        return test.test(reads);
    }

    @Override
    protected String kind() {
        return "inotify instance";
    }

    @Override
    protected void check(OwnedHandle handle) {
        require(OwnedHandle.Type.OTHER, handle, "an inotify instance");
    }

    @Override
    protected void replaced() {
        watched.clear();
    }

    private int bit(InotifyEvent.Kind kind) {
        return posix.inotifyBit(Arguments.present(kind, "a kind").name());
    }

    private final class Read extends SingleOperation<List<InotifyEvent>, List<InotifyEvent>> {
        @Override
        protected long submit(CallQueue queue) throws IOException {
            return queue.reactor().read(registration(), queue.allocator().reads, queue);
        }

        @Override
        protected List<InotifyEvent> result(Event event) {
            IoBuffer records = event.buffer();
            try {
                List<InotifyEvent> events = new ArrayList<>();
                posix.decodeInotify(records.readable()).forEach(record -> expand(record, events));
                return List.copyOf(events);
            } finally {
                records.release();
            }
        }

        @Override
        protected List<InotifyEvent> value(List<InotifyEvent> events) {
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
