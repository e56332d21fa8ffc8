package io.sluice.streams;

import io.sluice.loop.EventLoop;
import io.sluice.streams.queue.IoChannel;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The public side of an {@link IoChannel}. */
abstract class AbstractIoObject implements IoObject {
    final IoChannel channel;

    AbstractIoObject(IoChannel channel) {
        this.channel = channel;
    }

    @Override
    public EventLoop loop() {
        return channel.loop();
    }

    @Override
    public boolean isOpen() {
        return channel.isOpen();
    }

    @Override
    public void cancel() {
        channel.cancel();
    }

    @Override
    public void close() {
        channel.close();
    }

    @Override
    public CompletableFuture<@Nullable Void> closeAsync() {
        return channel.closeAsync();
    }

    /** Names the kind of object, and its peer or path. */
    @Override
    public String toString() {
        return channel.toString();
    }
}
