package io.sluice.streams;

import io.sluice.api.ErrorCode;
import io.sluice.api.ReactorException;
import io.sluice.internal.Arguments;
import io.sluice.loop.EventLoop;
import io.sluice.loop.Timer;
import io.sluice.loop.Waker;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The opening of an object that takes time to open. It ends once: with the object, with a failure, at its deadline, or
 * when it is closed. Unless it succeeds it leaves nothing open, and it does not wait for work that it gives up.
 *
 * @param <S> what it opens
 */
abstract class Attempt<S extends IoObject> extends AbstractIoObject implements Waker {
    final long deadlineNanos;
    private @Nullable Callback<S> callback;
    private @Nullable Timer timer;

    Attempt(EventLoop loop, Duration timeout) {
        super(loop);
        deadlineNanos = Lane.deadline(timeout);
    }

    /** Starts the work on the loop's thread, to end in {@link #succeed} or {@link #fail}. What it throws ends it too. */
    abstract void begin() throws IOException;

    /** Stops the work, which may not have begun, and closes what it has opened. */
    abstract void abandon();

    /** Says what did not happen by the deadline. */
    abstract String overdue();

    /** The callback form. Any thread. */
    final IoObject start(Callback<S> done) {
        callback = Arguments.present(done, "callback");
        if (loop().inLoop() && loop().isOpen()) {
            launch();
            return this;
        }
        try {
            loop().execute(this::launch);
        } catch (ReactorException e) {
            callback = null;
            abandon();
            throw e;
        }
        return this;
    }

    /** The future form. Ending the future from outside gives up. Any thread. */
    final CompletableFuture<S> start() {
        Promise<S> promise = new Promise<>();
        Callback<S> deliver = (opened, failure) -> {
            if (!promise.done(opened, failure) && opened != null) {
                opened.close();
            }
        };
        var unused = promise.of(() -> start(deliver)).whenComplete((opened, failure) -> cancel());
        return promise;
    }

    /** Tells the loop's thread whether the attempt has yet to end. */
    final boolean isPending() {
        return callback != null;
    }

    final void succeed(S opened) {
        if (!end(opened, null)) {
            opened.close();
        }
    }

    final void fail(@Nullable Throwable failure) {
        end(null, Objects.requireNonNullElse(failure, Lane.CANCELLED));
    }

    @Override
    public final void cancel() {
        command(() -> fail(Lane.CANCELLED));
    }

    @Override
    public final void wake() {
        fail(new ReactorException(ErrorCode.TIMEOUT, overdue()));
    }

    @Override
    public final void failed(ReactorException cause) {
        fail(cause);
    }

    @Override
    final void closed() {
        fail(Lane.CANCELLED);
    }

    private void launch() {
        if (!isPending()) {
            return;
        }
        try {
            opened();
            if (deadlineNanos != Lane.NO_DEADLINE) {
                timer = loop().registerTimer(deadlineNanos, this);
            }
            begin();
        } catch (IOException | RuntimeException e) {
            fail(e);
        }
    }

    private boolean end(@Nullable S opened, @Nullable Throwable failure) {
        Callback<S> done = callback;
        if (done == null) {
            return false;
        }
        callback = null;
        if (timer != null) {
            loop().cancelTimer(timer);
        }
        if (failure != null) {
            abandon();
        }
        loop().post(() -> done.done(opened, failure));
        close();
        return true;
    }
}
