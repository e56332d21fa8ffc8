package io.sluice.streams.queue;

import io.sluice.api.ErrorCode;
import io.sluice.api.ReactorException;
import io.sluice.loop.EventLoop;
import io.sluice.loop.LoopFuture;
import io.sluice.streams.IoCallback;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The future form of a call that cannot be cancelled alone, made from its callback form.
 */
public final class Promise extends LoopFuture<@Nullable Void> implements IoCallback {
    private Promise(EventLoop loop) {
        super(loop);
    }

    /** Makes the call. As with {@link CallFuture#submit}, a closed loop fails the future. Any thread. */
    public static CompletableFuture<@Nullable Void> of(EventLoop loop, Consumer<IoCallback> call) {
        Promise promise = new Promise(loop);
        try {
            call.accept(promise);
        } catch (ReactorException refusal) {
            if (refusal.code() != ErrorCode.CANCELLED) {
                throw refusal;
            }
            promise.done(0, refusal);
        }
        return promise;
    }

    @Override
    public void done(long bytes, @Nullable Throwable failure) {
        if (failure == null) {
            complete(null);
        } else {
            completeExceptionally(failure);
        }
    }
}
