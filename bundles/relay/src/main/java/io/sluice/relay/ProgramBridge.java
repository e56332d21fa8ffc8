package io.sluice.relay;

import io.sluice.api.ReactorException;
import io.sluice.streams.ChildProcess;
import io.sluice.streams.SinkException;
import io.sluice.streams.TransferOptions;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Joins a client to a child process. A client that has left looks just like one that has ended its output and waits, so
 * silence is no reason to end the child. The next reply tells the two apart, or else the system's keep-alive.
 */
final class ProgramBridge {
    private static final int DISCARD_BYTES = 16 << 10;

    private final Session session;
    private final ChildProcess child;
    private final ExecEndpoint endpoint;
    private boolean requestsEnded;
    private boolean repliesEnded;
    private boolean discarding;

    ProgramBridge(Session session, ChildProcess child, ExecEndpoint endpoint) {
        this.session = session;
        this.child = child;
        this.endpoint = endpoint;
    }

    void start() {
        session.own(child.stdin(), this::close);
        TransferOptions options = TransferOptions.DEFAULT.withShutdown();
        session.copy(
                new Direction(session, session.client(), child.stdin(), options, this::requestsStopped),
                new Direction(session, child.stdout(), session.client(), options, this::repliesStopped));
    }

    /** Closes the pipes. A program that has closed its output may still be at work on its input, so it gets its time. */
    private CompletableFuture<?> close() {
        child.stdin().close();
        child.stdout().close();
        return child.awaitExit(endpoint.grace())
                .handle((status, failure) -> {
                    if (failure != null) {
                        session.relay.complain(
                                "killed " + endpoint + ", which outlived its client by graceMillis", failure);
                    }
                    return child;
                })
                .thenCompose(ChildProcess::closeAsync);
    }

    private void requestsStopped(@Nullable Throwable failure) {
        if (failure == null) {
            requestsEnded = true;
            closeIfDone();
        } else if (failure instanceof SinkException) {
            discarding = true;
            closeIfDone();
            discard(ByteBuffer.allocate(DISCARD_BYTES));
        } else if (failure instanceof ReactorException) {
            session.drop(failure);
        } else {
            session.reset();
        }
    }

    private void repliesStopped(@Nullable Throwable failure) {
        if (failure == null) {
            repliesEnded = true;
            closeIfDone();
        } else if (failure instanceof SinkException) {
            repliesEnded = true;
            // What the client sent before it left has yet to reach the program.
            session.resetSoon();
            closeIfDone();
        } else {
            session.drop(failure);
        }
    }

    /** Drops the input that the program has left unread, since the client may not read before it has sent everything. */
    private void discard(ByteBuffer scrap) {
        session.guarded(() -> {
            var unused = session.client().readSome(scrap.clear()).whenComplete((bytes, failure) -> {
                if (failure == null && bytes >= 0) {
                    discard(scrap);
                } else if (!session.retries(failure, () -> discard(scrap))) {
                    requestsStopped(failure);
                }
            });
        });
    }

    private void closeIfDone() {
        if (repliesEnded && requestsEnded) {
            session.close();
        } else if (repliesEnded && discarding) {
            // Closing resets only a client that is still sending.
            session.endWithin(endpoint.grace(), session::close);
        }
    }
}
