package io.sluice.streams.process;

import io.sluice.api.Event;
import io.sluice.internal.Arguments;
import io.sluice.loop.LoopFuture;
import io.sluice.streams.Callback;
import io.sluice.streams.ExitStatus;
import io.sluice.streams.queue.CallQueue;
import io.sluice.streams.queue.ConcurrentCalls;
import io.sluice.streams.queue.Deadlines;
import io.sluice.streams.queue.IoChannel;
import io.sluice.streams.queue.KeptResult;
import io.sluice.streams.queue.SingleOperation;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The waits for one child's exit, which run side by side. The forms are safe from any thread. */
public final class ExitWaits extends IoChannel {
    /** Completed on the loop. */
    final CompletableFuture<ExitStatus> exit = new CompletableFuture<>();

    private final Child child;
    private final ConcurrentCalls<CallQueue> waits = new ConcurrentCalls<>(WaitQueue::new);
    private final Wait wait = new Wait();
    private @Nullable Throwable failure;

    ExitWaits(Child child) {
        super(child.loop());
        this.child = child;
    }

    /** Tells whether the exit has been seen. */
    public boolean hasExited() {
        return exit.isDone();
    }

    /** The callback form. */
    public void await(Duration timeout, Callback<ExitStatus> callback) {
        Arguments.present(callback, "callback");
        long deadline = Deadlines.after(timeout);
        wait.start(waits.take(), deadline, callback);
    }

    /** The future form, or the call behind a blocking one. After the exit it needs no loop. */
    public CompletableFuture<ExitStatus> await(Duration timeout, boolean blocking) {
        long deadline = Deadlines.after(timeout);
        if (!exit.isDone() && loop().isOpen()) {
            CompletableFuture<ExitStatus> waiting = wait.start(waits.take(), deadline, blocking);
            // The loop may have closed since it was asked, and refused the call.
            if (!waiting.isCompletedExceptionally() || loop().isOpen()) {
                return waiting;
            }
        }
        // A loop that stops kills the child, so the exit is near.
        CompletableFuture<ExitStatus> known = new LoopFuture<>(loop());
        var unused = exit.whenComplete((status, cause) -> {
            if (cause == null) {
                known.complete(status);
            } else {
                known.completeExceptionally(cause);
            }
        });
        return known;
    }

    @Override
    protected boolean anyQueue(Predicate<CallQueue> test) {
        return waits.any(test);
    }

    @Override
    protected String kind() {
        return child.toString();
    }

    void exited(@Nullable ExitStatus status, @Nullable Throwable cause) {
        failure = cause;
        anyQueue(queue -> {
            queue.resume();
            return false;
        });
        if (cause == null) {
            exit.complete(status);
        } else {
            exit.completeExceptionally(cause);
        }
    }

    private final class Wait extends SingleOperation<ExitStatus, ExitStatus> {
        @Override
        protected @Nullable ExitStatus ready(CallQueue queue) {
            return failure == null ? exit.getNow(null) : null;
        }

        @Override
        protected long submit(CallQueue queue) {
            if (failure == null) {
                queue.park();
            } else {
                queue.stepEndedSoon(failure);
            }
            return 0;
        }

        @Override
        protected ExitStatus result(Event event) {
            throw new AssertionError("a wait for an exit has no operation");
        }

        @Override
        protected ExitStatus value(ExitStatus status) {
            return status;
        }

        @Override
        protected void keep(KeptResult kept, ExitStatus status) {}
    }

    private final class WaitQueue extends CallQueue {
        WaitQueue() {
            super(ExitWaits.this);
        }

        @Override
        protected void drained() {
            waits.giveBack(this);
        }
    }
}
