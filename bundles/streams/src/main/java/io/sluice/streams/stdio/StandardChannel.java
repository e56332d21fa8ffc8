package io.sluice.streams.stdio;

import io.sluice.loop.EventLoop;
import io.sluice.platform.StandardHandles;
import io.sluice.spi.Platform;
import io.sluice.streams.transfer.StreamChannel;
import java.util.concurrent.CompletableFuture;

/** A channel on a standard descriptor. Its steps wait until the channels that had the descriptor before have ended. */
abstract class StandardChannel extends StreamChannel {
    final StandardDescriptor descriptor;
    final StandardHandles system;
    final boolean file;

    private final CompletableFuture<Boolean> turnEnded = new CompletableFuture<>();
    private boolean hasTurn;

    StandardChannel(EventLoop loop, StandardDescriptor descriptor) {
        super(loop);
        this.descriptor = descriptor;
        system = Platform.facetOf(loop.handles(), StandardHandles.class);
        file = system.isFile(descriptor.number);
    }

    @Override
    public final String toString() {
        return kind();
    }

    @Override
    protected final String kind() {
        return descriptor.name;
    }

    /** Opens the channel, or throws and leaves nothing open. Any thread. */
    final StreamChannel begin() {
        return loop().call(() -> {
            CompletableFuture<?> before = descriptor.claim(this, turnEnded);
            hasTurn = before.isDone();
            if (!hasTurn) {
                var unused = before.thenRun(() -> loop().post(this::takeTurn));
            }
            return this;
        });
    }

    /** Makes the channel known to its loop, and open. */
    void attach() {
        enlist();
        markOpen();
    }

    final boolean hasTurn() {
        return hasTurn;
    }

    /** Lets the next channel begin. Any thread. */
    final void endTurn() {
        descriptor.forget(this);
        turnEnded.complete(true);
    }

    private void takeTurn() {
        hasTurn = true;
        reads.resume();
        writes.resume();
    }
}
