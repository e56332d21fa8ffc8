package io.sluice.contract.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.streams.IoCallback;
import java.util.concurrent.CompletableFuture;

/** A callback that a test can wait for. It completes with the bytes moved, whatever the failure. */
public final class Ending extends CompletableFuture<Long> implements IoCallback {
    private volatile Throwable failure;

    @Override
    public void done(long bytes, Throwable thrown) {
        failure = thrown;
        if (!complete(bytes)) {
            throw new AssertionError("the call ended twice");
        }
    }

    /** Returns a future that fails as the call does. */
    public CompletableFuture<Long> orFailure() {
        return thenCompose(bytes -> failure == null ? completedFuture(bytes) : failedFuture(failure));
    }

    /** Waits for a success. */
    public long count() {
        assertThat(failure()).isNull();
        return Patience.join(this);
    }

    /** Waits for the end. */
    public Throwable failure() {
        Patience.join(this);
        return failure;
    }
}
