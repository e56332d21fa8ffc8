package io.sluice.streams;

import io.sluice.api.Event;
import io.sluice.api.Handles;
import io.sluice.api.IoBuffer;
import io.sluice.api.OwnedHandle;
import io.sluice.api.Reactor;
import io.sluice.internal.Arguments;
import io.sluice.loop.Completion;
import io.sluice.loop.EventLoop;
import java.io.IOException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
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
    private final FileAccess access = new FileAccess(this);
    private final Step step;

    /** Where the next transfer starts. Bytes kept from a cancelled read lie before it. */
    private long position;

    /** The direction that waits for the other's transfer to end. */
    private @Nullable Flow waiting;

    /** Creates a file that is closed until a handle is {@link #assign}ed to it. */
    public StreamFile(EventLoop loop) {
        super(loop);
        step = new Step(loop);
    }

    /** Opens a path on the calling thread, with the options of {@link Handles#open}. The caller must close the file. */
    public static StreamFile open(EventLoop loop, Path path, OpenOption... options) throws IOException {
        return FileOpening.now(new StreamFile(loop), path, options);
    }

    /** Opens a path on the blocking pool. Cancelling the future gives up, and leaves nothing open. */
    public static CompletableFuture<StreamFile> openAsync(
            EventLoop loop, Path path, Duration timeout, OpenOption... options) {
        return new FileOpening<>(new StreamFile(loop), path, timeout, options).start();
    }

    /** Takes over a raw handle, as {@link #assign(OwnedHandle)} does. If that throws, it stays the caller's. */
    public void assign(long handle) {
        holdRaw(handle);
    }

    /** Gives the handle back with its offset at {@link #position()}. */
    @Override
    public OwnedHandle release() {
        return loop().call(() -> {
            OwnedHandle handle = super.release();
            moveTo(position - input.keptBytes());
            try {
                access.calls().seek(handle, position);
            } catch (IOException cannotSeek) {
                // Windows keeps an unbuffered handle's offset on a sector boundary. The caller still needs the handle.
            }
            return handle;
        });
    }

    /** Returns where the next read or write starts. In a file that appends, other writers can make it fall behind. */
    public long position() throws IOException {
        return withHandle(handle -> position - input.keptBytes());
    }

    /** Sets the position, which may lie past the end. Throws {@code reactor.invalid} while a call is pending. */
    public void position(long next) throws IOException {
        FileAccess.checkPosition(next, "position");
        onHandle(handle -> {
            if (isPending(input) || isPending(output)) {
                throw Arguments.invalid("a call is pending on this file; let it end first, or cancel it");
            }
            moveTo(next);
        });
    }

    /** Returns the length in bytes. */
    public long size() throws IOException {
        return access.size();
    }

    /** Cuts the file at a length, or extends it with zeros. The loop waits while the file system does so. */
    public void resize(long size) throws IOException {
        access.resize(size);
        onHandle(handle -> dropKept());
    }

    /** Forces what was written to storage, and the metadata too if asked. It takes the place of a write. */
    public void sync(boolean metadata, Duration timeout, IoCallback callback) {
        Arguments.present(callback, "callback");
        output.request(access.sync(metadata), Lane.deadline(timeout), (done, failure) -> callback.done(0, failure));
    }

    /** Forces what was written to storage. */
    public CompletableFuture<@Nullable Void> sync(boolean metadata) {
        Promise<@Nullable Void> done = new Promise<>();
        return done.of(() -> sync(metadata, FOREVER, (bytes, failure) -> done.done(null, failure)));
    }

    /** Says what served the latest transfer, as {@link PositionalHandle#servedBy} does. */
    public Event.Source servedBy() {
        return access.servedBy();
    }

    @Override
    void check(OwnedHandle handle) {
        if (handle.type() != OwnedHandle.Type.FILE) {
            throw FileAccess.notAFile(handle);
        }
    }

    @Override
    void assigned(OwnedHandle handle) {
        access.assigned(handle);
        try {
            moveTo(
                    access.calls().isAppending(handle)
                            ? access.calls().size(handle)
                            : access.calls().position(handle));
        } catch (IOException hasNoOffset) {
            moveTo(0);
        }
    }

    @Override
    boolean needsAlignment() {
        return access.isDirect();
    }

    /** A file can grow, so each read must look for itself. */
    @Override
    boolean reportsItsEndOnce() {
        return false;
    }

    @Override
    void beginRead(Input read) throws IOException {
        beginInTurn(read);
    }

    @Override
    void beginWrite(Output write) throws IOException {
        beginInTurn(write);
    }

    @Override
    void beginShutdown(Output shutdown) throws IOException {
        var unused = registration();
        shutdown.movedLater(0, null);
    }

    @Override
    void abort(Flow flow) {
        if (waiting == flow) {
            waiting = null;
            flow.movedLater(0, Lane.CANCELLED);
        }
    }

    private static boolean isPending(Flow flow) {
        return flow.isTaken() && !flow.isCancelled();
    }

    /** Also keeps a cancelled transfer that is still on its way from moving the position. */
    private void moveTo(long next) {
        input.forget();
        position = next;
        step.counts = false;
    }

    /** Goes back over the bytes that were read for nobody, since a change to the file may outdate them. */
    private void dropKept() {
        if (input.hasKept()) {
            moveTo(position - input.keptBytes());
        }
    }

    private void beginInTurn(Flow flow) throws IOException {
        if (step.flow != null) {
            waiting = flow;
            return;
        }
        // The other direction has waited through the transfer whose callback makes this call.
        Flow earlier = waiting;
        if (earlier != null) {
            waiting = flow;
            beginOrFail(earlier);
            beginWaiting();
        } else {
            step.begin(flow);
        }
    }

    private void beginWaiting() {
        Flow next = waiting;
        if (next != null && step.flow == null) {
            waiting = null;
            beginOrFail(next);
        }
    }

    private void beginOrFail(Flow flow) {
        try {
            step.begin(flow);
        } catch (IOException | RuntimeException e) {
            flow.movedLater(0, e);
        }
    }

    /** The one transfer that the reactor has. */
    private final class Step extends Completion {
        private @Nullable Flow flow;
        private long start;
        private boolean counts;

        /** The buffer of a pooled read. */
        private @Nullable IoBuffer pooled;

        /** What a pooled read goes through if it is direct, since a pool's memory is not aligned. */
        private @Nullable IoBuffer aligned;

        Step(EventLoop loop) {
            super(loop);
        }

        void begin(Flow next) throws IOException {
            Reactor reactor = loop().reactor();
            if (next == output) {
                dropKept();
            }
            IoBuffer buffer = next.current();
            try {
                next.track(
                        next == output
                                ? reactor.writeAt(registration(), Objects.requireNonNull(buffer), position, this)
                                : reactor.readAt(registration(), buffer == null ? borrow() : buffer, position, this));
            } catch (IOException | RuntimeException e) {
                repay(0);
                throw e;
            }
            flow = next;
            start = position;
            counts = true;
        }

        @Override
        protected void completed(Event event) {
            Flow ended = Objects.requireNonNull(flow);
            flow = null;
            if (counts) {
                position += Math.max(event.result(), 0);
            }
            repay(event.result());
            ended.untrack();
            try {
                access.report(ended, event, start);
            } finally {
                beginWaiting();
            }
        }

        private IoBuffer borrow() {
            IoBuffer taken = Objects.requireNonNull(input.pool).take();
            pooled = taken;
            if (!access.isDirect()) {
                return taken;
            }
            int bytes = Math.min(taken.capacity(), Staging.STEP_BYTES);
            IoBuffer stage = Staging.take(bytes, true);
            aligned = stage;
            return stage.produce(stage.capacity() - bytes);
        }

        private void repay(long bytes) {
            IoBuffer taken = pooled;
            if (taken == null) {
                return;
            }
            IoBuffer stage = aligned;
            pooled = null;
            aligned = null;
            if (stage != null) {
                if (bytes > 0) {
                    taken.fillFrom(stage.consume(stage.size() - (int) bytes).readable());
                }
                Staging.give(stage, true);
            }
            if (bytes > 0) {
                input.took(taken);
            } else {
                LoopBuffers.give(taken);
            }
        }
    }
}
