package io.sluice.streams;

import io.sluice.loop.EventLoop;
import io.sluice.loop.LoopFuture;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The future of a call. Cancelling it, or completing it from outside as {@link #orTimeout} does, takes effect at once
 * and cancels the call; the next call may follow straight away. A read then leaves its buffer alone. A write may still
 * move its buffer's position, by what it had sent, until {@link #progress} completes.
 *
 * @param <T> the result
 */
@ProviderType
public abstract class IoFuture<T extends @Nullable Object> extends LoopFuture<T> {
    /** For Sluice's own futures. */
    protected IoFuture(EventLoop loop) {
        super(loop);
    }

    /**
     * Returns a future of how many bytes the call moved, however it ended. It never fails, and unless the call was
     * cancelled it is done when this future's dependents run.
     */
    public abstract CompletableFuture<Long> progress();
}
