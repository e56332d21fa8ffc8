package io.sluice.streams.net;

import io.sluice.api.Registration;
import io.sluice.internal.Arguments;
import io.sluice.spi.DirectBuffer;
import io.sluice.streams.DatagramCallback;
import io.sluice.streams.queue.CallQueue;
import io.sluice.streams.transfer.IoBuffers;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The callback form of a receive. */
final class BufferReceive extends Receive {
    private @Nullable DirectBuffer buffer;
    private @Nullable DatagramCallback callback;
    private boolean reserved;

    BufferReceive prepare(DirectBuffer destination, long deadline, DatagramCallback done) {
        reset(deadline);
        buffer = destination;
        callback = done;
        length = 0;
        truncated = false;
        return this;
    }

    @Override
    void checkRoom() {
        if (!reserved) {
            IoBuffers.reserveOrThrow(buffer());
            reserved = true;
        }
        if (IoBuffers.total(buffer(), true) == 0) {
            throw Arguments.invalid("the buffer has no room to receive into; consume, compact or clear it first");
        }
    }

    @Override
    void take(Kept datagram) {
        length = buffer().append(datagram.bytes());
        truncated = datagram.bytes().hasRemaining();
    }

    @Override
    void ask(CallQueue queue, Registration socket) {
        queue.track(queue.reactor().receive(socket, buffer(), queue));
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
        Objects.requireNonNull(callback).done(length, failure == null ? sender : null, truncated, failure);
    }

    private DirectBuffer buffer() {
        return Objects.requireNonNull(buffer);
    }
}
