package io.sluice.streams;

import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.ReactorException;
import io.sluice.internal.Arguments;
import io.sluice.loop.Completion;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One direction of one object: admits a call at a time, and sees it to its one result. Its state belongs to the loop's
 * thread; calls from other threads get there through {@link #contend}.
 *
 * <pre>
 * state      meaning                              a new call
 * free       nothing is going on                  begins
 * taken      an operation or a future has it      is refused
 * draining   taken, but cancelled or abandoned    waits for its turn
 * </pre>
 */
class Lane extends Completion {
    static final long NO_DEADLINE = Long.MAX_VALUE;

    @SuppressWarnings("StaticAssignmentOfThrowable") // It is immutable and has no stack trace.
    static final ReactorException CANCELLED = ReactorException.shared(ErrorCode.CANCELLED, "the call was cancelled");

    final AbstractIoObject owner;

    /** The lane that the owner had before this one. */
    @Nullable
    Lane sibling;

    private boolean busy;
    private boolean cancelled;
    private long operation;
    private long deadlineNanos;
    private @Nullable Verb<Object> verb;
    private @Nullable Callback<Object> callback;
    private @Nullable IoFuture<?> future;
    private @Nullable List<Runnable> waiting;

    Lane(AbstractIoObject owner) {
        super(owner.loop());
        this.owner = owner;
        owner.link(this);
    }

    /** Turns a timeout into a deadline. */
    @SuppressWarnings("ReferenceEquality") // Spares the clock; an equal duration gives a deadline that never comes.
    static long deadline(Duration timeout) {
        return timeout == IoObject.FOREVER ? NO_DEADLINE : System.nanoTime() + Arguments.nanos(timeout, "timeout");
    }

    /** Tells whether there is a deadline, and it has come. */
    static boolean hasPassed(long deadline) {
        return deadline != NO_DEADLINE && System.nanoTime() - deadline >= 0;
    }

    /** The callback form of a verb. Any thread. */
    final <T> void request(Verb<T> next, long deadline, Callback<T> done) {
        Arguments.present(done, "callback");
        if (isFree()) {
            perform(next, deadline, done);
        } else {
            contend(() -> request(next, deadline, done), failure -> done.done(null, failure));
        }
    }

    /** The future form of a verb. Any thread. */
    final <T> IoFuture<T> request(Verb<T> next, long deadline) {
        return new VerbFuture<>(this, next, deadline).launch();
    }

    /** Cancels this direction. Any thread. */
    final void requestCancel() {
        owner.command(new Cancel(this));
    }

    /** Tells whether the calling thread can begin a call right now. */
    final boolean isFree() {
        return owner.loop().inLoop() && !busy && future == null && owner.loop().isOpen();
    }

    /** Deals with a call that found the lane not free: has it tried again at the right time and place, or refuses it. */
    final void contend(Runnable retry, Consumer<Throwable> refuse) {
        Runnable guarded = () -> {
            try {
                retry.run();
            } catch (ReactorException e) {
                owner.loop().post(() -> refuse.accept(e));
            }
        };
        if (!owner.loop().inLoop() || !owner.loop().isOpen()) {
            owner.loop().execute(guarded);
        } else if (cancelled || (future != null && future.isAbandoned())) {
            if (waiting == null) {
                waiting = new ArrayList<>();
            }
            waiting.add(guarded);
        } else {
            Throwable refusal =
                    Arguments.invalid("a call is pending in this direction; let it end first, or cancel it");
            owner.loop().post(() -> refuse.accept(refusal));
        }
    }

    /** Begins a verb on a lane that is free, or that the calling future has. */
    @SuppressWarnings("unchecked") // The two are stored together, and only ever used together.
    final <T> void perform(Verb<T> next, long deadline, Callback<T> done) {
        occupy(deadline);
        verb = (Verb<Object>) next;
        callback = (Callback<Object>) done;
        try {
            T ready = next.ready();
            if (ready == null) {
                track(next.submit(owner.loop().reactor(), this));
            } else {
                owner.loop().post(() -> conclude(ready, null));
            }
        } catch (IOException | RuntimeException e) {
            owner.loop().post(() -> conclude(null, e));
        }
    }

    /** Gives the lane to a future, which may make several calls before it {@link #leave}s. */
    final void enter(IoFuture<?> holder) {
        future = holder;
    }

    /** Returns false if the future never had the lane. Otherwise {@link #resume} must follow. */
    final boolean leave(IoFuture<?> holder) {
        if (!isHeldBy(holder)) {
            return false;
        }
        future = null;
        vacate();
        return true;
    }

    final boolean isHeldBy(IoFuture<?> holder) {
        return future == holder;
    }

    final boolean isTaken() {
        return busy || future != null;
    }

    final boolean isCancelled() {
        return cancelled;
    }

    /** Returns the deadline of the call in progress, or {@link #NO_DEADLINE}. */
    final long deadlineNanos() {
        return deadlineNanos;
    }

    final void occupy(long deadline) {
        owner.busyLanes += busy ? 0 : 1;
        busy = true;
        deadlineNanos = deadline;
    }

    /** Notes the operation that serves the call in progress. */
    final void track(long id) {
        operation = id;
        if (deadlineNanos != NO_DEADLINE) {
            owner.loop().reactor().expireAt(id, deadlineNanos);
        }
    }

    /** Tells whether an operation's event is still to come. */
    final boolean isTracking() {
        return operation != 0;
    }

    /** Notes that the operation has ended, for one whose event went to another attachment. */
    final void untrack() {
        operation = 0;
    }

    /** Ends the call in progress. The caller then runs its callback, and then {@link #resume}. */
    final void vacate() {
        owner.busyLanes -= busy ? 1 : 0;
        busy = false;
        if (future == null) {
            cancelled = false;
            freed();
        }
    }

    /** Lets the calls that were waiting for their turn try again. */
    final void resume() {
        List<Runnable> turns = waiting;
        if (turns != null) {
            waiting = null;
            turns.forEach(Runnable::run);
        }
        owner.settle();
    }

    /** Cancels the call in progress and those that wait for their turn. */
    final void cancel() {
        if (waiting != null) {
            waiting.add(new Cancel(this));
        }
        cancelCurrent();
    }

    final void cancelCurrent() {
        if (cancelled || !isTaken()) {
            return;
        }
        cancelled = true;
        if (operation != 0 && owner.loop().reactor().isOpen()) {
            owner.loop().reactor().cancel(operation);
        } else if (operation == 0 && busy && verb == null) {
            abort();
        }
        if (future != null) {
            future.interrupt();
        }
    }

    /** Has the pending operation end now, without cancelling the call that it serves. */
    final void recall() {
        if (operation != 0 && owner.loop().reactor().isOpen()) {
            owner.loop().reactor().cancel(operation);
        }
    }

    /** Ends an operation whose event will never come, because the reactor is closed. */
    final void lose(ReactorException cause) {
        if (operation != 0) {
            operation = 0;
            owner.loop().post(verb == null ? () -> moved(0, cause) : () -> conclude(null, cause));
        }
    }

    @Override
    protected final void completed(Event event) {
        operation = 0;
        Verb<Object> ended = verb;
        if (ended == null) {
            transferred(event);
            return;
        }
        Throwable failure = event.failure();
        Object value = null;
        try {
            if (failure == null) {
                value = ended.result(event);
            } else {
                ended.failed(event);
            }
        } catch (IOException | RuntimeException e) {
            failure = e;
        }
        conclude(value, failure);
    }

    /** Takes the event of an operation that is not a verb's. */
    void transferred(Event event) {
        moved(event.result(), event.failure());
    }

    /** Takes the outcome of one step of a transfer. */
    void moved(long bytes, @Nullable Throwable failure) {}

    /** Cancels a transfer that no reactor operation serves. */
    void abort() {}

    /** Called when the lane becomes free. */
    void freed() {}

    private void conclude(@Nullable Object value, @Nullable Throwable failure) {
        Callback<Object> done = Objects.requireNonNull(callback);
        verb = null;
        callback = null;
        vacate();
        try {
            done.done(value, failure);
        } finally {
            resume();
        }
    }

    private record Cancel(Lane lane) implements Runnable {
        @Override
        public void run() {
            lane.cancel();
        }
    }
}
