package io.sluice.contract.streams;

import static io.sluice.contract.support.Patience.join;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.api.ReactorException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.nio.channels.ClosedChannelException;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/** A call that has been made in some {@link Form}. The methods that tell its result wait for its end. */
final class Call {
    /** How a call ended, whichever exception its form has for that. */
    enum End {
        DONE,
        TIMEOUT,
        CANCELLED,
        /** It met a closed stream, or its thread was blocked in a view at the close. */
        CLOSED,
        /** Any other {@link IOException}. */
        FAILED,
        /** An exception that its form should not give for any of the above. */
        OTHER
    }

    private static final AtomicLong RANKS = new AtomicLong();

    private final Form form;
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private final AtomicLong rank = new AtomicLong();
    private volatile BooleanSupplier abandon = () -> false;
    private volatile long count;
    private volatile byte[] bytes = {};
    private volatile Throwable failure;

    Call(Form form) {
        this.form = form;
    }

    /** Notes the moment at which the caller learnt of the end. */
    void reported() {
        if (!rank.compareAndSet(0, RANKS.incrementAndGet())) {
            throw new AssertionError("the call ended twice");
        }
    }

    void finish(long moved, byte[] read, Throwable thrown) {
        count = moved;
        bytes = read;
        failure = thrown instanceof CompletionException ? thrown.getCause() : thrown;
        ended.complete(null);
    }

    void abandonBy(BooleanSupplier action) {
        abandon = action;
    }

    /** Cancels the call's future or interrupts its thread, and tells whether there was one to do that to. */
    boolean abandon() {
        return abandon.getAsBoolean();
    }

    Form form() {
        return form;
    }

    boolean isDone() {
        return ended.isDone();
    }

    /** Returns a number that orders the ends of all calls. */
    long rank() {
        join(ended);
        return rank.get();
    }

    /** Returns how many bytes moved, or -1 at the end of the stream. A view tells none for an I/O failure or a close. */
    long count() {
        join(ended);
        return count;
    }

    /** Returns what a read got. */
    byte[] bytes() {
        join(ended);
        return bytes;
    }

    String text() {
        return new String(assertEnds(End.DONE).bytes(), UTF_8);
    }

    Throwable failure() {
        join(ended);
        return failure;
    }

    End end() {
        Throwable thrown = failure();
        if (thrown == null) {
            return End.DONE;
        } else if (thrown instanceof ClosedChannelException) {
            return End.CLOSED;
        } else if (thrown instanceof InterruptedIOException) {
            End early = thrown instanceof SocketTimeoutException ? End.TIMEOUT : End.CANCELLED;
            return form == Form.VIEW ? early : End.OTHER;
        } else if (thrown instanceof IOException) {
            return End.FAILED;
        } else if (form == Form.VIEW) {
            return End.OTHER;
        } else if (thrown instanceof ReactorException refusal) {
            return switch (refusal.code()) {
                case TIMEOUT -> End.TIMEOUT;
                case CANCELLED -> End.CANCELLED;
                default -> End.OTHER;
            };
        }
        return thrown instanceof CancellationException ? End.CANCELLED : End.OTHER;
    }

    Call assertEnds(End... allowed) {
        if (!List.of(allowed).contains(end())) {
            throw new AssertionError("expected " + List.of(allowed) + " but got " + this, failure);
        }
        return this;
    }

    @Override
    public String toString() {
        return form
                + (isDone()
                        ? " " + end() + " after " + count + " bytes" + (failure == null ? "" : ": " + failure)
                        : " pending");
    }
}
