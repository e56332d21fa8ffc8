package io.sluice.loop;

import io.sluice.internal.Arguments;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A future that a loop completes. The loop's own thread would wait for it for ever, so there {@code join} and {@code get}
 * throw {@code reactor.invalid} while it is unfinished. Every stage derived from it does the same.
 *
 * @param <T> the result
 */
public class LoopFuture<T extends @Nullable Object> extends CompletableFuture<T> {
    private final EventLoop loop;

    /** Creates an unfinished future. */
    public LoopFuture(EventLoop loop) {
        this.loop = Arguments.present(loop, "loop");
    }

    @Override
    public T join() {
        checkWait();
        return super.join();
    }

    @Override
    public T get() throws InterruptedException, ExecutionException {
        checkWait();
        return super.get();
    }

    @Override
    public T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        checkWait();
        return super.get(timeout, unit);
    }

    @Override
    public final <U> CompletableFuture<U> newIncompleteFuture() {
        return new LoopFuture<>(loop);
    }

    /** Runs before each wait, and throws if the wait could never end. */
    protected void checkWait() {
        if (!isDone() && loop.inLoop()) {
            throw Arguments.invalid("this thread is the loop that completes the future, so the wait would never end;"
                    + " go on in thenCompose or a callback, or wait on another thread");
        }
    }
}
