package io.sluice.streams.queue;

import io.sluice.api.ErrorCode;
import io.sluice.api.ReactorException;
import io.sluice.loop.EventLoop;
import io.sluice.loop.LoopFuture;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The outcome of one {@code closeAsync}, and the wait of a {@code close} off the loop. */
final class CloseRequest extends LoopFuture<@Nullable Void> {
    /** How long a close waits for a loop that is held up. It takes effect when the loop gets to it. */
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** Completes when the close has ended, or waits only for the peer. */
    private final CompletableFuture<Boolean> released = new CompletableFuture<>();

    CloseRequest(EventLoop loop) {
        super(loop);
    }

    void releaseCaller() {
        released.complete(true);
    }

    void whenReleased(Runnable action) {
        var unused = released.thenRun(action);
    }

    void end(@Nullable Throwable failure) {
        if (failure == null) {
            complete(null);
        } else {
            completeExceptionally(failure);
        }
        releaseCaller();
    }

    /** Waits through interrupts, and if {@code forOutput} throws unless the output is known to be written. */
    void await(IoChannel channel, boolean forOutput) {
        long deadline = System.nanoTime() + PATIENCE_NANOS + (forOutput ? Closing.LIMIT_NANOS : 0);
        boolean interrupted = false;
        while (!released.isDone() && !Deadlines.hasPassed(deadline)) {
            try {
                released.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            } catch (InterruptedException e) {
                interrupted = true;
            } catch (ExecutionException | TimeoutException e) {
                break;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        if (!forOutput) {
            return;
        }
        Throwable failure = isDone()
                ? handle((value, cause) -> cause).join()
                : new ReactorException(ErrorCode.TIMEOUT, "the close has not ended yet");
        if (failure != null) {
            throw new UncheckedIOException(new IOException(
                    "what was written to " + channel + " may be lost: " + failure.getMessage(), failure));
        }
    }
}
