package io.sluice.streams.net;

import io.sluice.api.Event;
import io.sluice.api.OwnedHandle;
import io.sluice.loop.EventLoop;
import io.sluice.streams.queue.CallQueue;
import io.sluice.streams.queue.IoChannel;
import io.sluice.streams.queue.SingleOperation;
import java.io.IOException;
import java.util.function.Function;
import java.util.function.Predicate;

/** A listening socket. */
public class ListenerChannel extends IoChannel {
    /** The accepts. */
    public final CallQueue accepts;

    /** Creates a closed listener. */
    @SuppressWarnings("this-escape") // The queue only stores the reference.
    public ListenerChannel(EventLoop loop) {
        super(loop);
        accepts = new CallQueue(this);
    }

    /** Returns the accept whose value {@code take} makes of a connection, which is closed if that throws. */
    public final <T> SingleOperation<OwnedHandle, T> accept(Function<OwnedHandle, T> take) {
        return new SingleOperation<>() {
            @Override
            protected long submit(CallQueue queue) throws IOException {
                return queue.reactor().accept(registration(), queue);
            }

            @Override
            protected OwnedHandle result(Event event) {
                return event.accepted();
            }

            @Override
            protected T value(OwnedHandle connection) {
                try {
                    return take.apply(connection);
                } catch (RuntimeException e) {
                    connection.close();
                    throw e;
                }
            }
        };
    }

    @Override
    protected final boolean anyQueue(Predicate<CallQueue> test) {
        return test.test(accepts);
    }

    @Override
    protected final String kind() {
        return "listener";
    }

    @Override
    protected final void check(OwnedHandle handle) {
        require(OwnedHandle.Type.STREAM_SOCKET, handle, "a STREAM_SOCKET");
    }

    @Override
    protected void assigned(OwnedHandle handle) {
        SocketCalls.nameByLocalAddress(this, handle);
    }
}
