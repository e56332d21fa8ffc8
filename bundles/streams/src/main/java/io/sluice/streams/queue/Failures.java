package io.sluice.streams.queue;

import io.sluice.api.ErrorCode;
import io.sluice.api.ReactorException;
import io.sluice.loop.memory.BudgetedPool;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import org.jspecify.annotations.Nullable;

/** The ways in which a call is ended early, and how to tell them from a failure of its I/O. */
@SuppressWarnings("StaticAssignmentOfThrowable") // They are immutable and have no stack trace.
public final class Failures {
    /** Ends a call that was cancelled, or whose object was closed. */
    public static final ReactorException CANCELLED =
            ReactorException.shared(ErrorCode.CANCELLED, "the call was cancelled");

    /** Ends a write behind one that was cut short. */
    public static final ReactorException TAKEN_ALONG = ReactorException.shared(
            ErrorCode.CANCELLED, "an earlier call was cancelled, timed out or failed, and took this one along");

    private Failures() {}

    /** Tells whether a failure is a refusal with this code. */
    public static boolean is(ErrorCode code, @Nullable Throwable failure) {
        return failure instanceof ReactorException refusal && refusal.code() == code;
    }

    /** Tells whether a failure is a cancel or a timeout, which leave the object usable. */
    public static boolean isInterruption(@Nullable Throwable failure) {
        return is(ErrorCode.CANCELLED, failure) || is(ErrorCode.TIMEOUT, failure);
    }

    /** Returns the refusal of a call on a loop that takes no new work. */
    public static ReactorException loopClosed() {
        return new ReactorException(ErrorCode.CANCELLED, "the event loop has stopped, or its group was closed");
    }

    /** Returns what a write ends with that waited behind one that ended with {@code first}. */
    static Throwable behind(Throwable first) {
        if (first instanceof ClosedChannelException) {
            return first;
        }
        return first instanceof IOException
                ? new IOException("an earlier write failed: " + first.getMessage(), first)
                : TAKEN_ALONG;
    }

    /** Tells whether the loop's budget had no buffer. A backend may report a copy of that refusal. */
    public static boolean isShortOfMemory(@Nullable Throwable failure) {
        return failure instanceof ReactorException refusal
                && refusal.code() == ErrorCode.LIMIT
                && refusal.reason().equals(BudgetedPool.SHORT.reason());
    }
}
