package io.sluice.streams.queue;

import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.ReactorException;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What one call does. It takes steps until it is {@link #complete} or has a reason to stop; its {@link CallQueue} decides
 * when it takes them, and sees to it that it reports exactly once.
 */
public abstract class Call {
    /** The most time that a call gets to pick up a result which was ready while the loop was held up. */
    private static final long MAX_GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    /** Enough for the polls that bring up what the kernel has ready. */
    private static final long MIN_GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    long deadline = Deadlines.NONE;
    boolean complete;

    /** What the call ends with, unless it is complete by the end of the step in progress. */
    @Nullable
    Throwable stop;

    private boolean hadGrace;

    /**
     * Begins a step. It must do exactly one of these: throw; {@link CallQueue#track} an operation; {@link CallQueue#park};
     * or see to it that {@link CallQueue#stepEnded} or {@link CallQueue#stepEndedSoon} follows, the former not from here.
     */
    protected abstract void step(CallQueue queue) throws IOException;

    /** Gives the caller the result. The object may be reused by the callback, so read its fields first. */
    protected abstract void report(CallQueue queue, @Nullable Throwable failure);

    /** Takes the event of a step's operation, and ends the step. */
    protected void completed(CallQueue queue, Event event) throws IOException {
        queue.stepEnded(event.failure());
    }

    /** Has a step end soon that no operation serves. */
    protected void interrupt(CallQueue queue) {
        queue.stepEndedSoon(null);
    }

    /** Returns why the call stops at its deadline, or null if it has set itself another. */
    protected @Nullable Throwable overdue(CallQueue queue) {
        return ReactorException.shared(ErrorCode.TIMEOUT, "a call on " + queue.channel + " did not end in time");
    }

    /** Takes the caller's buffers, on the calling thread, once the call has been admitted. */
    protected void reserve() {}

    /** Gives the buffers back. It is called before {@link #report}, and for a call that the loop has refused. */
    protected void unreserve() {}

    /** Returns how many bytes count against the queue's limit. Calling thread. */
    protected long bytes() {
        return 0;
    }

    /** Tells whether the queue's limits apply. They need not to a caller that makes one call at a time. */
    protected boolean isLimited() {
        return true;
    }

    /** Tells whether the calls that wait behind this one end if it is cut short. */
    protected boolean takesAlong() {
        return false;
    }

    /** Tells whether a close lets the call finish. */
    protected boolean outlivesClose() {
        return false;
    }

    /** Tells whether nothing refers to the object once it has reported, so that it can serve another call. */
    protected boolean isReusable() {
        return false;
    }

    /** Called on the cancelling thread, under this object's monitor, when the call's future is ended from outside. */
    protected void abandoned() {}

    /** Called when a close has stopped the call, whose step may yet take long. */
    protected void closed(CallQueue queue) {}

    /** Makes the object ready for a call. */
    protected final void reset(long deadlineNanos) {
        complete = false;
        stop = null;
        setDeadline(deadlineNanos);
    }

    /** Sets the deadline for the next step and those after it. */
    protected final void setDeadline(long deadlineNanos) {
        deadline = deadlineNanos;
        hadGrace = false;
    }

    /** Tells whether the deadline has passed, and the call only picks up a result that came in time. */
    protected final boolean isInGrace() {
        return hadGrace;
    }

    /** Rules out a further step after the deadline, for an operation that cannot be repeated. */
    protected final void forgoGrace() {
        hadGrace = true;
    }

    /** Says that the call has its result, which then beats any cancel or timeout. */
    protected final void complete() {
        complete = true;
    }

    /** Has the call end with {@code reason} once the step in progress has ended. */
    protected final void fail(Throwable reason) {
        stop = reason;
    }

    /** Tells whether the call takes no further step. */
    public final boolean isEnding() {
        return complete || stop != null;
    }

    /** Returns the deadline, or {@link Deadlines#NONE}. */
    public final long deadline() {
        return deadline;
    }

    /**
     * Moves a deadline that is seen at least {@code lateNanos} late by as much as it is late, once. A loop that was held up
     * needs that long to get through the results that came in time.
     */
    final boolean grantGrace(long lateNanos) {
        long now = System.nanoTime();
        if (hadGrace || deadline == Deadlines.NONE || now - deadline < lateNanos) {
            return false;
        }
        hadGrace = true;
        deadline = now + Math.max(MIN_GRACE_NANOS, Math.min(now - deadline, MAX_GRACE_NANOS));
        return true;
    }
}
