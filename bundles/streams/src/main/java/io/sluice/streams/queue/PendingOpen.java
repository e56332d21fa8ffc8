package io.sluice.streams.queue;

import io.sluice.api.ErrorCode;
import io.sluice.api.ReactorException;
import io.sluice.internal.Arguments;
import io.sluice.loop.EventLoop;
import io.sluice.streams.Callback;
import io.sluice.streams.IoObject;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The opening of an object that takes time to open, as a channel with one call. Closing it gives up. Unless it succeeds
 * it leaves nothing open, and it does not wait for work that it has given up.
 *
 * @param <C> what it opens
 */
public abstract class PendingOpen<C extends IoObject> extends IoChannel {
    /** The deadline of the whole opening. */
    protected final long deadline;

    private final CallQueue queue = new CallQueue(this);
    private @Nullable Opening<?> opening;
    private boolean abandoned;

    /** Creates an opening whose timeout runs from now. */
    protected PendingOpen(EventLoop loop, Duration timeout) {
        super(loop);
        deadline = Deadlines.after(timeout);
    }

    /** Starts the work, to end in {@link #succeed} or {@link #fail}. What it throws ends it too. */
    protected abstract void begin() throws IOException;

    /** Stops the work, which may not have begun, and closes what it has opened. */
    protected abstract void abandon();

    /** The callback form. Any thread. */
    public final <T> IoObject start(Function<C, T> facade, Callback<T> callback) {
        Opening<T> call = prepare(facade, Arguments.present(callback, "callback"), null);
        try {
            queue.submit(call);
        } catch (ReactorException e) {
            abandonOnce();
            throw e;
        }
        return this;
    }

    /** The future form, or the call behind a blocking one. Ending the future from outside gives up. Any thread. */
    public final <T> CallFuture<T> start(Function<C, T> facade, boolean blocking) {
        CallFuture<T> future = new CallFuture<>(loop(), blocking);
        Opening<T> call = prepare(facade, null, future);
        if (future.submit(queue, call).isDone() && !call.reported) {
            abandonOnce();
        }
        return future;
    }

    /** Tells whether the work is still wanted. */
    protected final boolean isPending() {
        return opening != null && !opening.isEnding();
    }

    /** Ends the opening with what it has opened, or closes that if it is not wanted any more. */
    protected final void succeed(C opened) {
        if (opening != null && isPending()) {
            opening.succeed(opened);
            queue.stepEndedSoon(null);
        } else {
            opened.close();
        }
    }

    /** Ends the opening with a failure, unless it has ended. */
    protected final void fail(@Nullable Throwable failure) {
        if (opening != null && isPending()) {
            opening.fail(Objects.requireNonNullElse(failure, Failures.CANCELLED));
            queue.stepEndedSoon(null);
            abandonOnce();
        }
    }

    /** Takes a further try after a pause, if the work is still wanted then. Without a timer the opening fails. */
    protected final void retryAfter(long pauseNanos, Runnable again) {
        try {
            loop().registerTimer(System.nanoTime() + pauseNanos, () -> {
                if (isPending()) {
                    again.run();
                }
            });
        } catch (ReactorException e) {
            fail(e);
        }
    }

    @Override
    protected final boolean anyQueue(Predicate<CallQueue> test) {
        return test.test(queue);
    }

    private <T> Opening<T> prepare(
            Function<C, T> facade, @Nullable Callback<T> callback, @Nullable CallFuture<T> future) {
        Opening<T> call = new Opening<>(facade, callback, future);
        opening = call;
        markOpen();
        return call;
    }

    private void abandonOnce() {
        if (!abandoned) {
            abandoned = true;
            abandon();
        }
    }

    private final class Opening<T> extends Call {
        private final Function<C, T> facade;
        private final @Nullable Callback<T> callback;
        private final @Nullable CallFuture<T> future;
        private @Nullable C opened;
        private boolean reported;

        Opening(Function<C, T> facade, @Nullable Callback<T> callback, @Nullable CallFuture<T> future) {
            this.facade = facade;
            this.callback = callback;
            this.future = future;
            reset(PendingOpen.this.deadline);
        }

        void succeed(C result) {
            opened = result;
            complete();
        }

        @Override
        protected void step(CallQueue unused) throws IOException {
            if (!isLive()) {
                throw Failures.CANCELLED;
            }
            enlist();
            begin();
        }

        @Override
        protected void interrupt(CallQueue unused) {
            queue.stepEndedSoon(null);
            abandonOnce();
        }

        @Override
        protected Throwable overdue(CallQueue unused) {
            return new ReactorException(ErrorCode.TIMEOUT, PendingOpen.this + " did not end in time");
        }

        @Override
        protected void report(CallQueue unused, @Nullable Throwable failure) {
            reported = true;
            C result = opened;
            if (result == null) {
                abandonOnce();
            }
            closeItself();
            T value = result == null ? null : facade.apply(result);
            if (future == null) {
                Objects.requireNonNull(callback).done(value, failure);
                return;
            }
            if (!future.decide() && result != null) {
                result.close();
            }
            future.finish(value, failure, 0);
        }
    }
}
