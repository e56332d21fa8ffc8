package io.sluice.streams.blocking;

import io.sluice.api.ReactorException;
import io.sluice.internal.Arguments;
import io.sluice.loop.EventLoop;
import io.sluice.streams.IoFuture;
import io.sluice.streams.IoObject;
import io.sluice.streams.queue.PendingOpen;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.net.SocketTimeoutException;
import java.nio.channels.AsynchronousCloseException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Waits for a call on behalf of a blocking view. It holds no monitor, so a virtual thread is never pinned. */
public final class Blocking {
    private Blocking() {}

    /** Refuses to begin a call that could not be waited for. */
    public static void check(EventLoop loop) throws InterruptedIOException {
        if (!Arguments.present(loop, "loop").mayBlock()) {
            throw Arguments.invalid("a blocking view would stall this event loop; use a callback or a future here");
        }
        if (Thread.currentThread().isInterrupted()) {
            throw new InterruptedIOException("the thread is interrupted");
        }
    }

    /** Waits for a call that has no count to report if it is cut short, so that an interrupt need not wait for the loop. */
    public static <T> T await(IoObject object, CompletableFuture<T> call) throws IOException {
        return await(object, call, () -> 0);
    }

    /** Waits for a write, or for its rest after {@code sent} bytes. An {@link InterruptedIOException} has the total. */
    public static int awaitWrite(IoObject object, IoFuture<Integer> write, int sent) throws IOException {
        return sent + await(object, write, () -> sent + write.progress().join());
    }

    /** Runs an opening and waits for it. */
    public static <C extends IoObject, T> T open(PendingOpen<C> opening, Function<C, T> facade) throws IOException {
        check(opening.loop());
        return await(opening, opening.start(facade, true));
    }

    /** Closes as {@link IoObject#close} does, and throws a file's failure as it is. */
    static void close(IoObject object) throws IOException {
        try {
            object.close();
        } catch (UncheckedIOException e) {
            throw Objects.requireNonNull(e.getCause());
        }
    }

    private static <T> T await(IoObject object, CompletableFuture<T> call, LongSupplier progress) throws IOException {
        try {
            try {
                return call.get();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                if (call.cancel(false)) {
                    throw after(progress, new InterruptedIOException("the thread was interrupted"));
                }
                return call.join();
            }
        } catch (ExecutionException | CompletionException e) {
            throw translate(object, e.getCause(), progress);
        }
    }

    private static IOException translate(IoObject object, @Nullable Throwable failure, LongSupplier progress) {
        if (failure instanceof IOException io) {
            // It was made on the loop, whose stack says nothing to the caller.
            io.fillInStackTrace();
            return io;
        }
        if (!(failure instanceof ReactorException refusal)) {
            return new IOException(failure);
        }
        boolean open = object.isOpen() && object.loop().isOpen();
        IOException translated = switch (refusal.code()) {
            case TIMEOUT -> after(progress, new SocketTimeoutException(refusal.getMessage()));
            case CANCELLED ->
                open
                        ? after(progress, new InterruptedIOException(refusal.getMessage()))
                        : new AsynchronousCloseException();
            default -> new IOException(refusal.getMessage());
        };
        translated.initCause(refusal);
        return translated;
    }

    private static InterruptedIOException after(LongSupplier progress, InterruptedIOException stop) {
        stop.bytesTransferred = (int) progress.getAsLong();
        return stop;
    }
}
