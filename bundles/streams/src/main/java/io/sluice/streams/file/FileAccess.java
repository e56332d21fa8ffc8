package io.sluice.streams.file;

import io.sluice.api.Capabilities;
import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.OsError;
import io.sluice.api.OwnedHandle;
import io.sluice.api.Reactor;
import io.sluice.api.ReactorException;
import io.sluice.api.Registration;
import io.sluice.internal.Arguments;
import io.sluice.platform.FileCalls;
import io.sluice.spi.Platform;
import io.sluice.streams.IoCallback;
import io.sluice.streams.queue.CallQueue;
import io.sluice.streams.queue.Deadlines;
import io.sluice.streams.queue.IoChannel;
import io.sluice.streams.queue.PoolOpen;
import io.sluice.streams.queue.SingleOperation;
import io.sluice.streams.transfer.IoBuffers;
import io.sluice.streams.transfer.KernelWrite;
import io.sluice.streams.transfer.WriteQueue;
import java.io.IOException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the file types share: the size, syncing, closing, the label of what served them, and the rules of direct I/O. */
public final class FileAccess {
    private static final Set<String> MISALIGNED = Set.of("EINVAL", "ERROR_INVALID_PARAMETER");

    private final IoChannel owner;
    private volatile Event.@Nullable Source source;
    private volatile boolean direct;

    FileAccess(IoChannel owner) {
        this.owner = owner;
    }

    /** Returns the value, or throws {@code reactor.invalid} if it is negative. */
    public static long checkPosition(long value, String name) {
        if (value < 0) {
            throw Arguments.invalid(name + " is " + value + "; it must not be negative");
        }
        return value;
    }

    /** Returns the steps that open a path for {@code file}. */
    public static <C extends IoChannel> PoolOpen.Steps<OwnedHandle, C> opening(
            C file, Path path, OpenOption[] options) {
        Arguments.present(path, "path");
        OpenOption[] copy = Arguments.copyOf(options, "options");
        return new PoolOpen.HandleSteps<>(file, () -> file.loop().handles().open(path, copy));
    }

    /** Returns the length. Any thread. */
    public long size() throws IOException {
        return owner.withHandle(calls()::size);
    }

    /** Sets the length. Any thread. */
    public void resize(long size) throws IOException {
        checkPosition(size, "size");
        owner.onHandle(handle -> calls().resize(handle, size));
    }

    /** Says what served the latest transfer, or would serve the first. Any thread. */
    public Event.Source servedBy() {
        Event.Source last = source;
        if (last != null) {
            return last;
        }
        Capabilities backend = owner.loop().reactor().capabilities();
        return backend.has(Capabilities.Feature.NATIVE_FILE_IO) ? Event.Source.COMPLETION : Event.Source.POOL;
    }

    /** Syncs, as a call of {@code queue}. Any thread. */
    public void sync(CallQueue queue, boolean metadata, Duration timeout, IoCallback callback) {
        Arguments.present(callback, "callback");
        new Sync(metadata).start(queue, Deadlines.after(timeout), (done, failure) -> callback.done(0, failure));
    }

    static ReactorException notAFile(OwnedHandle handle) {
        String advice = handle.type() == OwnedHandle.Type.DIRECTORY ? "" : "; use a stream that suits it";
        return new ReactorException(ErrorCode.UNSUPPORTED_PLATFORM, handle + " is not a file" + advice);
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

    /** Begins a write's step at a position. */
    void write(WriteQueue queue, long position) throws IOException {
        Registration file = owner.outputRegistration();
        if (queue.current() instanceof KernelWrite copy) {
            copy.begin(queue, file, position);
            return;
        }
        Object buffers = queue.source();
        if (buffers != null) {
            queue.track(queue.reactor().writeAt(file, IoBuffers.first(buffers, false), position, queue));
        }
    }

    /** Notes what served a transfer at {@code position}, and returns its failure. */
    @Nullable
    Throwable failure(Event event, long position) {
        if (event.source() != source && event.source() != Event.Source.REACTOR) {
            source = event.source();
        }
        if (!isMisaligned(event)) {
            return event.failure();
        }
        return new IOException(
                "direct I/O on " + owner + " needs the position (" + position
                        + "), the length and the memory aligned to"
                        + " the device's blocks; use multiples of 4096 and IoBuffer.allocateAligned: "
                        + event.osError(),
                event.failure());
    }

    /** A file's last block may be short, which leaves the next direct read off the grid. */
    boolean isPastLastBlock(Event read, long position) {
        try {
            return isMisaligned(read)
                    && position >= calls().size(owner.registration().handle());
        } catch (IOException unknown) {
            return false;
        }
    }

    /** Closes the file, and fails the close with an error that the file system has kept. A worker is not waited for. */
    void close(Reactor reactor, @Nullable Registration registration, boolean inUse) {
        if (registration != null && inUse) {
            reactor.deregister(registration);
        } else if (registration != null) {
            try {
                calls().close(reactor.release(registration));
            } catch (IOException e) {
                owner.closing().fail(e);
            }
        }
    }

    private boolean isMisaligned(Event event) {
        OsError error = direct ? event.osError() : null;
        return error != null && MISALIGNED.contains(error.name());
    }

    private final class Sync extends SingleOperation<Boolean, Boolean> {
        private final boolean metadata;

        Sync(boolean metadata) {
            this.metadata = metadata;
        }

        @Override
        protected long submit(CallQueue queue) throws IOException {
            return queue.reactor().sync(owner.outputRegistration(), metadata, queue);
        }

        @Override
        protected Boolean result(Event event) {
            return true;
        }

        @Override
        protected Boolean value(Boolean result) {
            return result;
        }

        @Override
        protected boolean outlivesClose() {
            return true;
        }
    }
}
