package io.sluice.streams;

import io.sluice.api.Capabilities;
import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.OperationKind;
import io.sluice.api.OsError;
import io.sluice.api.OwnedHandle;
import io.sluice.api.Reactor;
import io.sluice.api.ReactorException;
import io.sluice.internal.Arguments;
import io.sluice.platform.FileCalls;
import io.sluice.spi.Platform;
import java.io.IOException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the file types share: the size, syncing, the label of what served them, and the rules of direct I/O. */
final class FileAccess {
    private static final Set<String> MISALIGNED = Set.of("EINVAL", "ERROR_INVALID_PARAMETER");

    private final AbstractIoObject owner;
    private volatile Event.@Nullable Source source;
    private volatile boolean direct;

    FileAccess(AbstractIoObject owner) {
        this.owner = owner;
    }

    static ReactorException notAFile(OwnedHandle handle) {
        String advice = handle.type() == OwnedHandle.Type.DIRECTORY ? "" : "; use a stream that suits it";
        return new ReactorException(ErrorCode.UNSUPPORTED_PLATFORM, handle + " is not a file" + advice);
    }

    static long checkPosition(long value, String name) {
        if (value < 0) {
            throw Arguments.invalid(name + " is " + value + "; it must not be negative");
        }
        return value;
    }

    FileCalls calls() {
        return Platform.facetOf(owner.loop().handles(), FileCalls.class);
    }

    void assigned(OwnedHandle handle) {
        direct = handle.type() == OwnedHandle.Type.FILE && calls().needsAlignment(handle);
        source = null;
    }

    boolean isDirect() {
        return direct;
    }

    long size() throws IOException {
        return owner.withHandle(calls()::size);
    }

    void resize(long size) throws IOException {
        checkPosition(size, "size");
        owner.onHandle(handle -> calls().resize(handle, size));
    }

    Event.Source servedBy() {
        Event.Source last = source;
        if (last != null) {
            return last;
        }
        Capabilities backend = owner.loop().reactor().capabilities();
        return backend.has(Capabilities.Feature.NATIVE_FILE_IO) ? Event.Source.COMPLETION : Event.Source.POOL;
    }

    Verb<Boolean> sync(boolean metadata) {
        return new Sync(metadata);
    }

    /** Ends the step that asked for a transfer at {@code position}. */
    void report(Flow flow, Event event, long position) {
        if (event.source() != source && event.source() != Event.Source.REACTOR) {
            source = event.source();
        }
        OsError error = direct ? event.osError() : null;
        if (error == null || !MISALIGNED.contains(error.name())) {
            flow.moved(event.result(), event.failure());
        } else if (event.operation() == OperationKind.READ_AT && isAtEnd(position)) {
            // A file's last block may be short, which leaves the next read off the grid.
            flow.moved(Event.END_OF_STREAM, null);
        } else {
            String rule = "direct I/O needs the position (" + position + "), the length and the memory aligned to the"
                    + " device's blocks; use multiples of 4096 and IoBuffer.allocateAligned: ";
            flow.moved(0, new IOException(rule + error, event.failure()));
        }
    }

    private boolean isAtEnd(long position) {
        try {
            return position >= calls().size(owner.registration().handle());
        } catch (IOException unknown) {
            return false;
        }
    }

    private final class Sync implements Verb<Boolean> {
        private final boolean metadata;

        Sync(boolean metadata) {
            this.metadata = metadata;
        }

        @Override
        public long submit(Reactor reactor, Lane lane) throws IOException {
            return reactor.sync(owner.registration(), metadata, lane);
        }

        @Override
        public Boolean result(Event event) {
            return true;
        }
    }
}
