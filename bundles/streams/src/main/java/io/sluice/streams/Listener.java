package io.sluice.streams;

import io.sluice.api.OwnedHandle;
import io.sluice.loop.EventLoop;
import io.sluice.streams.blocking.Blocking;
import io.sluice.streams.net.ListenerChannel;
import io.sluice.streams.net.SocketCalls;
import io.sluice.streams.queue.CallQueue;
import io.sluice.streams.queue.Deadlines;
import io.sluice.streams.queue.SingleOperation;
import java.io.IOException;
import java.net.SocketAddress;
import java.net.SocketOption;
import java.net.StandardSocketOptions;
import java.time.Duration;

/**
 * A listening socket. A connection that arrives for a cancelled future goes to the next accept, and is closed if the
 * listener is closed or released first. Out of descriptors, an accept ends with {@code reactor.limit} and the client keeps
 * waiting.
 *
 * @param <S> the kind of stream that it accepts
 */
public abstract class Listener<S extends SocketStream> extends HandleObject {
    /** The system shortens this to its own limit. */
    static final int LONGEST_BACKLOG = 65_535;

    private final CallQueue accepts;
    private final SingleOperation<OwnedHandle, S> acceptStream;
    private final SingleOperation<OwnedHandle, OwnedHandle> acceptHandle;

    Listener(ListenerChannel listener) {
        super(listener);
        accepts = listener.accepts;
        acceptStream = listener.accept(this::wrap);
        acceptHandle = listener.accept(connection -> connection);
    }

    /** Creates a closed stream of the kind that this accepts, for a handle from {@link #acceptHandle}. */
    public abstract S newStream(EventLoop loop);

    /**
     * Accepts one connection, as a stream on this loop that the callback must close. If the reactor is full, the
     * connection is closed and the call ends with {@code reactor.limit}.
     */
    public void accept(Duration timeout, Callback<S> callback) {
        acceptStream.start(accepts, Deadlines.after(timeout), callback);
    }

    /** Accepts as {@link #accept(Duration, Callback)} does. */
    public IoFuture<S> accept(Duration timeout) {
        return acceptStream.start(accepts, Deadlines.after(timeout), false);
    }

    /** Accepts without a timeout. */
    public IoFuture<S> accept() {
        return accept(FOREVER);
    }

    /** Blocks until a client comes, with the exceptions of {@link ReadStream#inputStream(Duration)}. */
    public S acceptBlocking(Duration timeout) throws IOException {
        Blocking.check(loop());
        return Blocking.await(this, acceptStream.start(accepts, Deadlines.after(timeout), true));
    }

    /** Accepts one connection as a bare handle, which the callback must close or assign to a stream on any loop. */
    public void acceptHandle(Duration timeout, Callback<OwnedHandle> callback) {
        acceptHandle.start(accepts, Deadlines.after(timeout), callback);
    }

    /** Returns the address that is listened on, with the port that the system chose. */
    public SocketAddress localAddress() throws IOException {
        return SocketCalls.localAddress(channel);
    }

    /** Reads one of the options that {@link #setOption} takes. */
    public <T> T getOption(SocketOption<T> option) throws IOException {
        return SocketCalls.getOption(channel, option);
    }

    /** Sets one of the {@link StandardSocketOptions}, or a keep-alive option of {@code jdk.net.ExtendedSocketOptions}. */
    public <T> void setOption(SocketOption<T> option, T value) throws IOException {
        SocketCalls.setOption(channel, option, value);
    }

    private S wrap(OwnedHandle connection) {
        S stream = newStream(loop());
        stream.assign(connection);
        return stream;
    }
}
