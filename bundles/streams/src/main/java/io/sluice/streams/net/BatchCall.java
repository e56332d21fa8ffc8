package io.sluice.streams.net;

import io.sluice.spi.Datagrams;
import io.sluice.streams.IoCallback;
import io.sluice.streams.transfer.IoBuffers;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a send and a receive of a batch both hold: the batch, its reservation, the count and the callback. */
final class BatchCall {
    int moved;

    private @Nullable Datagrams datagrams;
    private @Nullable IoCallback callback;
    private boolean reserved;

    void prepare(Datagrams batch, IoCallback done) {
        datagrams = batch;
        callback = done;
        moved = 0;
    }

    Datagrams datagrams() {
        return Objects.requireNonNull(datagrams);
    }

    /** Returns the batch for a step, or throws {@code reactor.invalid} if another call still has it. */
    Datagrams take() {
        if (!reserved) {
            IoBuffers.reserveOrThrow(datagrams().buffers);
            reserved = true;
        }
        return datagrams();
    }

    void reserve() {
        reserved = IoBuffers.reserve(datagrams().buffers);
    }

    void unreserve() {
        if (reserved) {
            IoBuffers.unreserve(datagrams().buffers);
        }
    }

    void report(@Nullable Throwable failure) {
        datagrams = null;
        Objects.requireNonNull(callback).done(moved, failure);
    }
}
