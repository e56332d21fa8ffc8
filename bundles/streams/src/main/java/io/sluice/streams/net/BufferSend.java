package io.sluice.streams.net;

import io.sluice.api.IoBuffer;
import io.sluice.spi.DirectBuffer;
import io.sluice.streams.IoCallback;
import io.sluice.streams.queue.CallQueue;
import io.sluice.streams.transfer.IoBuffers;
import java.net.InetSocketAddress;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The callback form of a send. */
final class BufferSend extends Send {
    private @Nullable DirectBuffer buffer;
    private @Nullable IoCallback callback;
    private boolean reserved;

    BufferSend prepare(DirectBuffer source, @Nullable InetSocketAddress peer, long deadline, IoCallback done) {
        reset(deadline);
        buffer = source;
        to = peer;
        callback = done;
        sent = 0;
        return this;
    }

    @Override
    IoBuffer datagram(CallQueue queue) {
        if (!reserved) {
            IoBuffers.reserveOrThrow(buffer());
            reserved = true;
        }
        return buffer();
    }

    @Override
    protected long bytes() {
        return IoBuffers.total(buffer(), false);
    }

    @Override
    protected void reserve() {
        reserved = buffer().reserve();
    }

    @Override
    protected void unreserve() {
        if (reserved) {
            buffer().unreserve();
        }
    }

    @Override
    protected boolean isReusable() {
        return true;
    }

    @Override
    protected void report(CallQueue queue, @Nullable Throwable failure) {
        buffer = null;
        Objects.requireNonNull(callback).done(sent, failure);
    }

    private DirectBuffer buffer() {
        return Objects.requireNonNull(buffer);
    }
}
