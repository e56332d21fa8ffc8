package io.sluice.streams.process;

import io.sluice.api.Event;
import io.sluice.loop.EventLoop;
import io.sluice.platform.Processes;
import io.sluice.streams.queue.CallQueue;
import io.sluice.streams.transfer.HandleStreamChannel;
import io.sluice.streams.transfer.ReadCall;
import io.sluice.streams.transfer.ReadQueue;
import io.sluice.streams.transfer.WriteQueue;
import java.io.IOException;
import java.util.Locale;

/**
 * This side of a child's pipe or terminal. It ends with the child, even if a descendant still holds the other side, and
 * gives up its handle as soon as nothing more can come of it.
 *
 * <p>Everything that the child wrote is in the kernel by the time that it has exited. So from then on a read never waits:
 * it takes what the kernel held at that point, and then reports the end.
 */
sealed class ChildStream extends HandleStreamChannel permits ReadAheadTerminal {
    /** What the child uses it for. */
    enum Role {
        STDIN,
        STDOUT,
        STDERR,
        TERMINAL
    }

    /** A terminal does not tell how much it holds, and no system's holds this much. */
    static final int TERMINAL_BYTES = 1 << 20;

    private static final long UNCOUNTED = Long.MAX_VALUE;

    final Processes processes;
    private final Role role;
    private final boolean outlivesChild;
    private long bytesLeft = UNCOUNTED;
    private boolean exited;
    private boolean ended;
    private boolean closedItself;

    ChildStream(EventLoop loop, Processes processes, Role role, boolean outlivesChild) {
        super(loop);
        this.processes = processes;
        this.role = role;
        this.outlivesChild = outlivesChild;
    }

    /** Called once the loop serves the child. */
    void childStarted() {}

    /** Called when the child has been sent a signal that may end it. */
    void childSignalled() {}

    /** Called when the child has been reaped. A step that waits is taken again, under the rules that hold from now on. */
    void childExited() {
        exited = true;
        if (endsWithChild()) {
            anyQueue(queue -> {
                if (queue.hasOperation()) {
                    queue.recall();
                }
                return false;
            });
        }
        closeIfDone();
    }

    @Override
    protected String kind() {
        return role.name().toLowerCase(Locale.ROOT) + " of";
    }

    @Override
    protected void read(ReadQueue queue, ReadCall call) throws IOException {
        if (endsWithChild() && !hasBytesLeft()) {
            supplyEnd(queue);
        } else {
            super.read(queue, call);
        }
    }

    @Override
    protected void readAfterClose(ReadQueue queue) throws IOException {
        if (closedItself) {
            queue.supplyEnd();
        } else {
            super.readAfterClose(queue);
        }
    }

    @Override
    protected void write(WriteQueue queue) throws IOException {
        if (closedItself || (endsWithChild() && (isLive() || isClosing()))) {
            throw new IOException(name() + " has exited");
        }
        super.write(queue);
    }

    @Override
    protected void shutdown(WriteQueue queue) throws IOException {
        if (closedItself) {
            queue.shutDown();
        } else {
            super.shutdown(queue);
        }
    }

    @Override
    protected void readEnded(ReadQueue queue, Event event) {
        if (event.result() == Event.END_OF_STREAM) {
            ended = true;
            closeIfDone();
        } else {
            countRead(event.result());
        }
        super.readEnded(queue, event);
    }

    @Override
    protected void callEnding(CallQueue queue) {
        if (queue == writes) {
            closeIfDone();
        }
    }

    @Override
    protected int available() throws IOException {
        return closedItself ? 0 : super.available();
    }

    @Override
    protected boolean isDuplex() {
        return role == Role.TERMINAL;
    }

    final void supplyEnd(ReadQueue queue) {
        ended = true;
        closeIfDone();
        queue.supplyEnd();
    }

    final void countRead(long bytes) {
        if (bytesLeft != UNCOUNTED) {
            bytesLeft -= bytes;
        }
    }

    final boolean hasExited() {
        return exited;
    }

    final boolean endsWithChild() {
        return exited && !outlivesChild;
    }

    final boolean hasBytesLeft() throws IOException {
        int unread = processes.unread(registration().handle());
        if (bytesLeft == UNCOUNTED) {
            bytesLeft = role == Role.TERMINAL ? TERMINAL_BYTES : unread;
        }
        return bytesLeft > 0 && unread > 0;
    }

    /**
     * Closing a terminal sends SIGHUP, so that waits for the exit even if the child has closed its side. It also waits for
     * the event of a write, which would otherwise end as cancelled and hide the exit.
     */
    private void closeIfDone() {
        boolean done = switch (role) {
            case STDIN -> endsWithChild();
            case STDOUT, STDERR -> ended;
            case TERMINAL -> ended && exited;
        };
        if (done && isLive() && !writes.hasOperation()) {
            closedItself = true;
            closeItself();
        }
    }
}
