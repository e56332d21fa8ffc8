package io.sluice.streams;

import io.sluice.api.OwnedHandle;
import io.sluice.internal.Arguments;
import io.sluice.loop.EventLoop;
import io.sluice.streams.blocking.Blocking;
import io.sluice.streams.queue.CallQueue;
import io.sluice.streams.queue.Deadlines;
import io.sluice.streams.queue.SingleOperation;
import io.sluice.streams.windows.WinPipeServer;
import java.io.IOException;
import java.time.Duration;

/**
 * The server of a local Windows named pipe. It always keeps one end free, so the name stays its own until it is closed.
 * Only processes of this user on this machine can connect. A client that connects for a cancelled future goes to the next
 * accept.
 */
public final class WinPipeListener extends AbstractIoObject {

    /** What a pipe carries. */
    public enum Framing {
        /** A stream of bytes. */
        BYTES,
        /** Messages: each write is one, and a read does not go past the end of one. */
        MESSAGES
    }

    private final CallQueue accepts;
    private final SingleOperation<OwnedHandle, WinStreamHandle> accept;

    private WinPipeListener(WinPipeServer server) {
        super(server);
        accepts = server.accepts;
        accept = server.accept(pipe -> WinStreamHandle.of(server.loop(), pipe));
    }

    /**
     * Starts serving {@code NAME} or {@code \\.\pipe\NAME}. The caller must close the listener. A failure, such as a
     * {@link java.net.BindException} for a name in use, leaves nothing open. Any thread.
     */
    public static WinPipeListener open(EventLoop loop, String name, Framing framing) throws IOException {
        return new WinPipeListener(
                new WinPipeServer(loop, name, Arguments.present(framing, "framing") == Framing.MESSAGES));
    }

    /**
     * Accepts one client, as a stream on this loop that the callback must close. If the reactor is full, the client is
     * disconnected and the call ends with {@code reactor.limit}.
     */
    public void accept(Duration timeout, Callback<WinStreamHandle> callback) {
        accept.start(accepts, Deadlines.after(timeout), callback);
    }

    /** Accepts as {@link #accept(Duration, Callback)} does. */
    public IoFuture<WinStreamHandle> accept(Duration timeout) {
        return accept.start(accepts, Deadlines.after(timeout), false);
    }

    /** Accepts without a timeout. */
    public IoFuture<WinStreamHandle> accept() {
        return accept(FOREVER);
    }

    /** Blocks until a client comes, with the exceptions of {@link ReadStream#inputStream(Duration)}. */
    public WinStreamHandle acceptBlocking(Duration timeout) throws IOException {
        Blocking.check(loop());
        return Blocking.await(this, accept.start(accepts, Deadlines.after(timeout), true));
    }
}
