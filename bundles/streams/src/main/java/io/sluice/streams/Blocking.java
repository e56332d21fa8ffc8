package io.sluice.streams;

import io.sluice.api.ReactorException;
import io.sluice.internal.Arguments;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.nio.channels.AsynchronousCloseException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Waits for a future on behalf of a blocking view. It holds no monitor, so a virtual thread is never pinned. */
final class Blocking {
    private Blocking() {}

    /** Refuses to begin a call that could not be waited for. */
    static void check(IoObject object) throws InterruptedIOException {
        if (!object.loop().mayBlock()) {
            throw Arguments.invalid("a blocking view would stall this event loop; use a callback or a future here");
        }
        if (Thread.currentThread().isInterrupted()) {
            throw new InterruptedIOException("the thread is interrupted");
        }
    }

    /** Waits for a read. Nothing that an interrupted one moves is the caller's, so it need not wait for the loop. */
    static int read(IoObject object, IoFuture<Integer> read) throws IOException {
        return await(object, read, () -> 0);
    }

    static int write(IoObject object, IoFuture<Integer> write) throws IOException {
        return await(object, write, () -> write.progress().join());
    }

    /** Waits for a call that has no count to report if it is cut short. */
    static <T> T value(IoObject object, CompletableFuture<T> call) throws IOException {
        return await(object, call, () -> 0);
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
            return io;
        }
        if (!(failure instanceof ReactorException refusal)) {
            return new IOException(failure);
        }
        IOException translated = switch (refusal.code()) {
            case TIMEOUT -> after(progress, new SocketTimeoutException(refusal.getMessage()));
            case CANCELLED ->
                object.isOpen() && object.loop().isOpen()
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
