package io.sluice.relay;

import io.sluice.streams.PortDisconnectedException;
import io.sluice.streams.SerialPort;
import io.sluice.streams.SinkException;
import io.sluice.streams.TransferOptions;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Joins a client to a serial port. A port cannot be told that the client's output has ended, and never ends its own. So
 * once the client has ended, replies are passed on until the line falls quiet, and then the port is freed.
 */
final class SerialBridge {
    /** How long the line must be quiet if the device has not answered, or if no other client waits. */
    private static final Duration LINGER = Duration.ofMillis(SerialEndpoint.MAX_QUIET_MILLIS);

    private final Session session;
    private final SerialPort port;
    private final SerialEndpoint endpoint;
    private final Direction requests;
    private final Direction replies;

    /** Whether the device has spoken since the client's last byte went out. */
    private boolean answered;

    private int lastUnsent;

    SerialBridge(Session session, SerialPort port, SerialEndpoint endpoint) {
        this.session = session;
        this.port = port;
        this.endpoint = endpoint;
        requests = new Direction(session, session.client(), port, TransferOptions.DEFAULT, new Requests());
        replies = new Direction(session, port, session.client(), TransferOptions.DEFAULT, new Replies());
    }

    void start() {
        try {
            // What has come so far was meant for an earlier client.
            port.discardInput();
            session.copy(requests, replies);
        } catch (IOException e) {
            session.fail(e);
        }
    }

    private void awaitQuiet() {
        lastUnsent = Session.unsent(port);
        replies.measureStillness(endpoint.quiet());
    }

    private void report(@Nullable Throwable failure) {
        if (failure instanceof PortDisconnectedException) {
            session.relay.complain("lost its serial port", failure);
        }
    }

    private final class Requests implements Direction.Observer {
        @Override
        public void moved() {
            answered = false;
        }

        @Override
        public void ended(@Nullable Throwable failure) {
            report(failure instanceof SinkException ? failure.getCause() : null);
            if (replies.hasEnded()) {
                session.close();
            } else {
                awaitQuiet();
            }
        }
    }

    private final class Replies implements Direction.Observer {
        @Override
        public void moved() {
            answered = Session.unsent(port) == 0;
        }

        @Override
        public void silent() {
            if (!requests.hasEnded()) {
                return;
            }
            boolean yields = answered && session.relay.ports.hasWaiter(endpoint.name());
            if (!answered && Session.unsent(port) < lastUnsent) {
                awaitQuiet();
            } else if (replies.isStillFor(yields ? endpoint.quiet() : LINGER)) {
                session.close();
            }
        }

        @Override
        public void ended(@Nullable Throwable failure) {
            if (failure instanceof SinkException && !requests.hasEnded()) {
                // What the client sent before it left has yet to reach the port.
                session.resetSoon();
            } else {
                report(failure);
                session.close();
            }
        }
    }
}
