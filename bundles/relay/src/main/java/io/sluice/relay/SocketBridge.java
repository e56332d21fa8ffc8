package io.sluice.relay;

import io.sluice.api.ReactorException;
import io.sluice.streams.SinkException;
import io.sluice.streams.SocketStream;
import io.sluice.streams.TransferOptions;
import org.jspecify.annotations.Nullable;

/**
 * Joins two sockets, and passes on how each one ended.
 *
 * <pre>
 * when            then
 * a source ends   its sink's output is ended; the session closes with its last direction
 * a source fails  the session is reset, once the sink has sent what it was given
 * a sink fails    the opposite direction delivers what that socket had sent, and its reset if it was one
 * </pre>
 */
final class SocketBridge implements Direction.Observer {
    private final Session session;
    private int running;

    private SocketBridge(Session session) {
        this.session = session;
    }

    /** Copies both ways between the client and a server. If the server is the client, that is an echo. */
    static void join(Session session, SocketStream server) {
        SocketBridge bridge = new SocketBridge(session);
        SocketStream client = session.client();
        if (server == client) {
            session.copy(bridge.direction(client, client));
        } else {
            session.copy(bridge.direction(client, server), bridge.direction(server, client));
        }
    }

    private Direction direction(SocketStream from, SocketStream to) {
        running++;
        return new Direction(session, from, to, TransferOptions.DEFAULT.withShutdown(), this);
    }

    @Override
    public void ended(@Nullable Throwable failure) {
        if (failure instanceof ReactorException) {
            session.drop(failure);
        } else if (failure != null && !(failure instanceof SinkException)) {
            session.resetAfterDelivery();
        } else if (--running == 0) {
            session.close();
        } else if (failure != null) {
            session.resetSoon();
        }
    }
}
