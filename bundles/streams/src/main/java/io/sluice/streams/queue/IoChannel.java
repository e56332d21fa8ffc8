package io.sluice.streams.queue;

import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.Interest;
import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorException;
import io.sluice.api.Registration;
import io.sluice.internal.Arguments;
import io.sluice.loop.EventLoop;
import io.sluice.loop.LoopResource;
import io.sluice.spi.NativeHandle;
import io.sluice.streams.HandleHolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedChannelException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What stands behind each public object: its queues, its handle if it has one, and its close.
 *
 * <pre>
 * from           when                                                     to
 * CLOSED         a handle is assigned, or it opens without one            OPEN
 * OPEN           close, with output to deliver                            CLOSING
 * OPEN           close, with none; release; it closes itself              CLOSED
 * CLOSING        the output is delivered, has failed or is out of time    CLOSED
 * OPEN, CLOSING  another handle is assigned                               OPEN
 * </pre>
 *
 * <p>It leaves its loop once it is closed and its last call has reported.
 */
public abstract class IoChannel extends LoopResource implements HandleHolder, CloseRules {
    /** A system call on the handle. */
    public interface HandleCall<T> {
        /** Makes the call. */
        T apply(OwnedHandle handle) throws IOException;
    }

    /** A system call on the handle that has no result. */
    public interface HandleAction {
        /** Makes the call. */
        void apply(OwnedHandle handle) throws IOException;
    }

    private static final AtomicIntegerFieldUpdater<IoChannel> CALLS_POSTED =
            AtomicIntegerFieldUpdater.newUpdater(IoChannel.class, "callsPosted");

    private static final byte CLOSED = 0;
    private static final byte OPEN = 1;
    private static final byte CLOSING = 2;

    /** What other threads see. They clear it when they ask for a close. */
    private volatile boolean open;

    /** Stays after the close, since its handle knows the peer or path. */
    private volatile @Nullable Registration registration;

    /** Counts the calls that have been sent through the loop's queue. */
    private volatile int callsPosted;

    private @Nullable Closing closing;
    private byte state = CLOSED;
    private boolean transport;

    /** Whether it has closed itself, so that the user's close has yet to tell how the last write ended. */
    private boolean outcomeUntold;

    /** Creates a closed channel. */
    protected IoChannel(EventLoop loop) {
        super(loop);
    }

    /** Applies {@code test} to the queues until it holds for one, and tells whether it did. */
    protected abstract boolean anyQueue(Predicate<CallQueue> test);

    /** Says what this is, such as "TCP stream". Any thread. */
    protected abstract String kind();

    /** Throws if this type does not serve such a handle. It must change nothing. */
    protected void check(OwnedHandle handle) {}

    /** Called when another handle has taken the place of the last one. */
    protected void replaced() {}

    /** Called whenever a handle has been taken over, after any {@link #replaced}. It must not throw. */
    protected void assigned(OwnedHandle handle) {}

    /** Sends a cancel through the loop's queue. */
    protected void postCancel(Runnable cancel) {
        loop().post(cancel);
    }

    /** Called when the handle has been given back. */
    protected void released(OwnedHandle handle) {}

    @Override
    public final boolean isOpen() {
        return open;
    }

    @Override
    public final void cancel() {
        if (loop().inLoop()) {
            cancel(true);
        } else {
            postCancel(new Cancel(this, callsPosted));
        }
    }

    @Override
    public final void close() {
        if (loop().inLoop()) {
            beginClose();
        } else {
            CloseRequest request = requestClose();
            if (loop().mayBlock()) {
                request.await(this, waitsForOutput());
            }
        }
    }

    @Override
    public final CompletableFuture<@Nullable Void> closeAsync() {
        return requestClose();
    }

    /** Closes and delivers nothing. A connection is reset if {@code cut}, or if a write was pending. Any thread. */
    public final CompletableFuture<@Nullable Void> abort(boolean cut) {
        command(() -> {
            if (state != CLOSED) {
                endClose(cut || hasOutput(), Failures.CANCELLED);
            }
        });
        return requestClose();
    }

    @Override
    public final void assign(OwnedHandle handle) {
        Arguments.present(handle, "handle");
        var unused = loop().call(() -> replace(handle));
    }

    /** Like {@link #assign}, for a native value that stays the caller's if this throws. Any thread. */
    public final void assignRaw(long value) {
        OwnedHandle handle = loop().handles().adopt(value);
        try {
            assign(handle);
        } catch (RuntimeException e) {
            handle.release();
            throw e;
        }
    }

    @Override
    public final OwnedHandle release() {
        return loop().call(() -> {
            OwnedHandle handle = loop().reactor().release(held());
            open = false;
            state = CLOSED;
            cancelAll(true);
            dropHandles();
            released(handle);
            settle();
            return handle;
        });
    }

    @Override
    public final long nativeHandle() {
        return loop().call(() -> held().handle().value());
    }

    @Override
    public String toString() {
        Registration last = registration;
        Object name = name();
        if (last == null) {
            return kind();
        }
        return kind() + " " + (name != null ? name : ((NativeHandle) last.handle()).raw());
    }

    /** Returns the peer or path of the handle that is held, or was held last. Any thread. */
    public final @Nullable Object name() {
        Registration last = registration;
        return last == null ? null : ((NativeHandle) last.handle()).name();
    }

    /** Runs a command: now on the loop's thread, and otherwise behind this thread's earlier calls. Any thread. */
    public final boolean command(Runnable command) {
        if (!loop().inLoop()) {
            return loop().post(command);
        }
        command.run();
        return true;
    }

    /** Makes a system call on the loop's thread, where the handle cannot be closed meanwhile. Any thread. */
    public final <T> T withHandle(HandleCall<T> call) throws IOException {
        if (!open) {
            throw new ClosedChannelException();
        }
        try {
            return loop().call(() -> {
                try {
                    return call.apply(registration().handle());
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
        } catch (UncheckedIOException e) {
            throw Objects.requireNonNull(e.getCause());
        }
    }

    /** Like {@link #withHandle}, for a call that has no result. */
    public final void onHandle(HandleAction action) throws IOException {
        var unused = withHandle(handle -> {
            action.apply(handle);
            return handle;
        });
    }

    /** Tells whether the channel is open, in the order of the commands that the loop has run. */
    public final boolean isLive() {
        return state == OPEN;
    }

    /** Tells whether it has been closed and still delivers. */
    public final boolean isClosing() {
        return state == CLOSING;
    }

    /** Returns the registration of an open channel. */
    public final Registration registration() throws ClosedChannelException {
        if (state != OPEN) {
            throw new ClosedChannelException();
        }
        return outputRegistration();
    }

    /** Returns the registration of a channel that is open or still delivers. */
    public final Registration outputRegistration() throws ClosedChannelException {
        Registration current = registration;
        if (state == CLOSED || current == null) {
            throw new ClosedChannelException();
        }
        return current;
    }

    /** Returns the handle of a channel that is open or still delivers. */
    public final @Nullable NativeHandle heldHandle() {
        Registration current = registration;
        return state == CLOSED || current == null ? null : (NativeHandle) current.handle();
    }

    /** Tells whether an event is from the handle that was assigned last. */
    public final boolean isCurrent(Event event) {
        Registration last = registration;
        Registration its = event.registration();
        return last == null || its == null || its.handle().equals(last.handle());
    }

    /** Makes this the transport of a stream that closes it, so that it still carries that one's bytes in a stop. */
    public final void becomeTransport() {
        transport = true;
    }

    /** Has a close that this channel's owner is about to ask for end no later than the owner's. */
    public final void closeAlongWith(IoChannel owner) {
        if (owner.closing != null && state == OPEN) {
            closing().limitTo(owner.closing.deadline());
        }
    }

    /** Tells a close that the peer has taken bytes. */
    public final void progressed() {
        if (closing != null) {
            closing.progressed();
        }
    }

    /** Returns the state of the close, which exists once somebody waits for it or it has to wait itself. */
    public final Closing closing() {
        if (closing == null) {
            closing = new Closing(this);
        }
        return closing;
    }

    /** Takes the close a step further, and leaves the loop once the channel is closed and its last call has reported. */
    public final void settle() {
        if (state == OPEN) {
            return;
        }
        // A closed reactor has closed the handle, and the loop is about to evict this.
        if (state == CLOSING && loop().reactor().isOpen()) {
            advanceClose();
        }
        Closing ended = closing;
        if (state == CLOSED && !anyQueue(queue -> !queue.isFree()) && (ended == null || ended.isQuiet())) {
            if (outcomeUntold && ended != null) {
                outcomeUntold = false;
                anyQueue(this::isCutShort);
            }
            delist();
            closing = null;
            if (ended != null) {
                ended.report();
            }
        }
    }

    /** Opens a channel that has no handle, and that the loop has yet to be told of. */
    protected final void markOpen() {
        state = OPEN;
        open = true;
        outcomeUntold = false;
    }

    /** Closes the handle because nothing more can come of it. The calls are not cancelled: each meets the close itself. */
    protected final void closeItself() {
        if (state != CLOSED) {
            outcomeUntold = true;
            endClose(false, null);
        }
    }

    /** Gives up a handle that has no operation pending for another, and cancels no call. */
    protected final OwnedHandle exchange(OwnedHandle next) throws ClosedChannelException {
        OwnedHandle previous = loop().reactor().release(registration());
        try {
            registration = loop().reactor().register(next, Interest.NONE);
        } catch (RuntimeException e) {
            previous.close();
            closeItself();
            throw e;
        }
        return previous;
    }

    /** Refuses a handle of any other type, for {@link #check}. {@code what} ends the sentence "it is not ...". */
    protected static void require(OwnedHandle.Type type, OwnedHandle handle, String what) {
        if (handle.type() != type) {
            throw new ReactorException(ErrorCode.UNSUPPORTED_PLATFORM, handle + " is not " + what);
        }
    }

    @Override
    protected final void evict(ReactorException cause) {
        if (!loop().reactor().isOpen()) {
            if (state != CLOSED) {
                failClose(hasOutput() ? cause : null);
            }
            forEachQueue(queue -> queue.abandonOperation(cause));
            settle();
        } else if (state == OPEN && hasLoopFailed() && isInMidCopy()) {
            failClose(cause);
        } else if (transport && state == OPEN) {
            // Its owner closes it.
            closing().hurry();
        } else {
            beginClose();
            if (state == CLOSING) {
                closing().hurry();
            }
        }
    }

    /** Sends a call through the loop's queue, and returns false if the loop has ended. Any thread. */
    final boolean post(QueuedCall call) {
        boolean posted = loop().post(call);
        CALLS_POSTED.incrementAndGet(this);
        return posted;
    }

    final int callsPosted() {
        return callsPosted;
    }

    final boolean isTransport() {
        return transport;
    }

    /** Logs what a callback threw. */
    public final void callbackThrew(Throwable thrown) {
        reportThrown(thrown);
    }

    /** Tells whether a write is in progress, waits or is on its way. */
    final boolean hasOutput() {
        return anyQueue(queue -> queue.carriesOutput() && queue.hasLiveCalls());
    }

    final boolean hasUnreportedOutput() {
        return anyQueue(queue -> queue.carriesOutput() && !queue.isFree());
    }

    /** Gives up on the output: its calls, and the close, end with {@code failure}. */
    final void failClose(@Nullable Throwable failure) {
        if (failure != null) {
            closing().fail(failure);
        }
        endClose(failure != null, Objects.requireNonNullElse(failure, Failures.CANCELLED));
    }

    /** Closes the handle, after stopping the calls if there is a reason to give them. */
    final void endClose(boolean cut, @Nullable Throwable reason) {
        open = false;
        state = CLOSED;
        if (reason != null) {
            forEachQueue(queue -> queue.stopAll(queue.carriesOutput() ? reason : Failures.CANCELLED));
        }
        if (closing != null) {
            closing.stopWaiting();
        }
        dropHandles();
        Registration old = registration;
        closeHandle(loop().reactor(), old != null && old.isValid() ? old : null, cut);
        // A call that closes its own channel is not free yet, so this reports nothing in the middle of a step.
        settle();
    }

    private CloseRequest requestClose() {
        open = false;
        CloseRequest request = new CloseRequest(loop());
        boolean queued = command(() -> {
            closing().add(request);
            beginClose();
        });
        if (!queued) {
            request.end(null);
        }
        return request;
    }

    private void beginClose() {
        open = false;
        if (state == OPEN) {
            state = CLOSING;
            forEachQueue(queue -> {
                if (queue.stopForClose()) {
                    closing().fail(Failures.CANCELLED);
                }
            });
            tellProducers();
        }
        settle();
    }

    private void advanceClose() {
        // A close that has waited for its writes lets them report, so as to learn how they ended.
        boolean writing = (closing != null && closing.hasBegun()) ? hasUnreportedOutput() : hasOutput();
        if (!writing && anyQueue(this::isCutShort)) {
            endClose(true, null);
        } else if (!writing && !lingers()) {
            endClose(false, null);
        } else if (closing().begin() && deliversNothing()) {
            endClose(true, Failures.CANCELLED);
        } else if (!writing) {
            boolean first = !closing().isLingering();
            closing().linger();
            if (first && !lingers()) {
                endClose(false, null);
            }
        }
    }

    /** Tells whether a queue's last write has failed or is being stopped, and passes a failure on to the close. */
    private boolean isCutShort(CallQueue queue) {
        if (!(queue instanceof OutputQueue output)) {
            return false;
        }
        Throwable failure = output.lastFailure();
        boolean delivering = closing != null && closing.hasBegun();
        if (failure != null && (delivering || !Failures.isInterruption(failure))) {
            closing().fail(failure);
        }
        return failure != null || !queue.isFree();
    }

    private Registration held() {
        Registration current = registration;
        if (state != OPEN || current == null) {
            throw Arguments.invalid("the " + kind() + " is closed and holds no handle");
        }
        return current;
    }

    private Registration replace(OwnedHandle handle) {
        Registration last = registration;
        Registration old = state != CLOSED && last != null && last.isValid() ? last : null;
        if (old != null && old.handle().value() == handle.value()) {
            throw Arguments.invalid("the " + kind() + " already holds " + handle);
        }
        check(handle);
        enlist();
        Registration fresh;
        try {
            fresh = loop().reactor().register(handle, Interest.NONE);
        } catch (RuntimeException e) {
            settle();
            throw e;
        }
        if (last != null) {
            forEachQueue(CallQueue::revokeFastPath);
        }
        boolean cut = old != null
                && anyQueue(queue ->
                        queue instanceof OutputQueue output && (!output.isFree() || output.lastFailure() != null));
        if (old != null) {
            cancelAll(true);
            closeHandle(loop().reactor(), old, cut);
        }
        Closing earlier = closing;
        closing = null;
        registration = fresh;
        markOpen();
        if (last != null && last.handle() != handle) {
            forEachQueue(CallQueue::forgetHandle);
            replaced();
        }
        assigned(handle);
        if (earlier != null) {
            earlier.supersede(cut);
        }
        return fresh;
    }

    private void cancel(boolean now) {
        if (state == CLOSING && closing != null && closing.isLingering() && !waitsForOutput()) {
            if (isUndelivered()) {
                closing().fail(Failures.CANCELLED);
            }
            endClose(false, null);
        } else {
            cancelAll(now);
        }
    }

    private void cancelAll(boolean now) {
        anyQueue(queue -> {
            queue.cancelAll(now);
            return false;
        });
    }

    /** Closes the handles that were kept for a next call, and ends the waits for room. */
    private void dropHandles() {
        forEachQueue(queue -> {
            KeptResult kept = queue.kept();
            if (kept != null) {
                kept.closeValue();
            }
        });
        tellProducers();
    }

    private void tellProducers() {
        forEachQueue(queue -> {
            Backlog backlog = queue.backlogIfAny();
            if (backlog != null) {
                backlog.load.tellIfRoom();
            }
        });
    }

    private void forEachQueue(Consumer<CallQueue> action) {
        anyQueue(queue -> {
            action.accept(queue);
            return false;
        });
        if (closing != null && closing.discards != null) {
            action.accept(closing.discards);
        }
    }

    /** A record, so that repeats of it with no call between them merge while the loop's queue is full. */
    private record Cancel(IoChannel channel, int callsPosted) implements Runnable {
        @Override
        public void run() {
            channel.cancel(false);
        }
    }
}
