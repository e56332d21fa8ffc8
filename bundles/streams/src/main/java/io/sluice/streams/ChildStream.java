package io.sluice.streams;

import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorException;
import io.sluice.loop.EventLoop;
import io.sluice.platform.Processes;
import java.io.IOException;

/**
 * This side of a child's pipe or terminal. It ends with the child, even if a descendant still holds the other side, and
 * gives up its handle as soon as nothing more can come of it.
 *
 * <p>Everything that the child wrote is in the kernel by the time that it has exited. So from then on a read never waits:
 * it takes what the kernel held at that point, and then reports the end.
 */
final class ChildStream extends HandleStream {
    /** What the child uses it for. */
    enum Role {
        STDIN,
        OUTPUT,
        TERMINAL
    }

    /** A terminal does not tell how much it holds, and no system's holds this much. */
    private static final long TERMINAL_BYTES = 1 << 20;

    private static final long UNCOUNTED = Long.MAX_VALUE;

    private final Processes processes;
    private final Role role;
    private final boolean outlivesChild;
    private long bytesLeft = UNCOUNTED;
    private boolean exited;
    private boolean ended;
    private boolean spent;

    ChildStream(EventLoop loop, Processes processes, Role role, boolean outlivesChild) {
        super(loop);
        this.processes = processes;
        this.role = role;
        this.outlivesChild = outlivesChild;
    }

    /** Called on the loop's thread when the child has been reaped. */
    void childExited() {
        exited = true;
        if (isCut()) {
            input.recall();
            output.recall();
        }
        spendIfDone();
    }

    @Override
    void beginRead(Input read) throws IOException {
        if (spent || (isCut() && !hasBytesLeft())) {
            reachEnd();
            read.movedLater(Event.END_OF_STREAM, null);
        } else {
            super.beginRead(read);
        }
    }

    @Override
    void beginWrite(Output write) throws IOException {
        if (spent || (isCut() && isLive())) {
            throw new IOException("the child process has exited");
        }
        super.beginWrite(write);
    }

    @Override
    void beginShutdown(Output shutdown) throws IOException {
        if (spent) {
            shutdown.movedLater(0, null);
        } else {
            super.beginShutdown(shutdown);
        }
    }

    @Override
    void stepEnded(Flow flow, Event event) {
        long bytes = event.result();
        Throwable failure = event.failure();
        boolean recalled = failure instanceof ReactorException refusal && refusal.code() == ErrorCode.CANCELLED;
        if (bytes == 0 && recalled && isCut() && (spent || !flow.isCancelled())) {
            // The exit ended the wait. The step is taken again, under the rules that hold from now on.
            flow.beginAgain();
            spendIfDone();
            return;
        }
        if (flow == input && bytes == Event.END_OF_STREAM) {
            reachEnd();
        } else if (flow == input && bytesLeft != UNCOUNTED) {
            bytesLeft -= bytes;
        }
        try {
            flow.moved(bytes, failure);
        } finally {
            spendIfDone();
        }
    }

    private boolean isCut() {
        return exited && !outlivesChild;
    }

    private boolean hasBytesLeft() throws IOException {
        OwnedHandle handle = registration().handle();
        int unread = processes.unread(handle);
        if (bytesLeft == UNCOUNTED) {
            bytesLeft = role == Role.TERMINAL ? TERMINAL_BYTES : unread;
        }
        return bytesLeft > 0 && unread > 0;
    }

    private void reachEnd() {
        ended = true;
        spendIfDone();
    }

    /**
     * Closing a terminal sends SIGHUP, so that waits for the exit even if the child has closed its side. It also waits for
     * the event of a write, whose next step would otherwise end as cancelled and hide the exit.
     */
    private void spendIfDone() {
        boolean done = switch (role) {
            case STDIN -> isCut();
            case OUTPUT -> ended;
            case TERMINAL -> ended && exited;
        };
        if (done && isLive() && !output.isTracking()) {
            spent = true;
            close();
        }
    }
}
