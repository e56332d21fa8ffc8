package io.sluice.relay;

import io.sluice.api.ErrorCode;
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
    private static final Duration QUIET = Duration.ofSeconds(1);

    private final Session session;
    private final SerialPort port;
    private final Direction replies;
    private boolean oneEnded;
    private int lastUnsent;

    SerialBridge(Session session, SerialPort port) {
        this.session = session;
        this.port = port;
        replies = new Direction(session, port, session.client(), TransferOptions.DEFAULT, this::repliesStopped);
    }

    void start() {
        new Direction(session, session.client(), port, TransferOptions.DEFAULT, this::requestsStopped).start();
        replies.start();
    }

    private void requestsStopped(@Nullable Throwable failure) {
        report(failure instanceof SinkException ? failure.getCause() : null);
        if (oneEnded) {
            session.close();
        } else {
            oneEnded = true;
            lastUnsent = unsent();
            replies.limitSilence(QUIET);
        }
    }

    private void repliesStopped(@Nullable Throwable failure) {
        if (Direction.is(ErrorCode.TIMEOUT, failure) && isStillSending()) {
            replies.start();
        } else if (failure instanceof SinkException && !oneEnded) {
            // What the client sent before it left has yet to reach the port.
            oneEnded = true;
            session.resetSoon();
        } else {
            report(failure);
            session.close();
        }
    }

    private boolean isStillSending() {
        int before = lastUnsent;
        lastUnsent = unsent();
        return lastUnsent < before;
    }

    private int unsent() {
        try {
            return port.unsent();
        } catch (IOException gone) {
            return 0;
        }
    }

    private void report(@Nullable Throwable failure) {
        if (failure instanceof PortDisconnectedException) {
            session.complain("lost its serial port", failure);
        }
    }
}
