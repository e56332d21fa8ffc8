package io.sluice.streams.queue;

import io.sluice.loop.EventLoop;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A call's place in a {@link Backlog}: the command that takes it to the loop, its link in the list, and its alarm.
 *
 * <pre>
 * from        when                                        to
 * IN_TRANSIT  it reaches the loop                         WAITING, or STOPPED if it must not run
 * WAITING     its turn comes                              GONE
 * WAITING     it is cancelled, overdue or taken along     STOPPED
 * STOPPED     the calls before it allow it to report      GONE
 * </pre>
 */
public final class QueuedCall extends Alarm implements Runnable {
    enum State {
        IN_TRANSIT,
        WAITING,
        STOPPED,
        GONE
    }

    private final Backlog backlog;

    State state = State.GONE;

    @Nullable
    Call call;

    @Nullable
    QueuedCall previous;

    @Nullable
    QueuedCall next;

    /** What it adds to the backlog's load. */
    long charge;

    /** The order in which calls reached the loop. */
    long sequence;

    /** The backlog's count of cuts when the call was made. */
    long cutsSeen;

    /** The number of the cut that cancelled it on its way, or 0. */
    long ownCut;

    boolean madeWhileOpen;

    QueuedCall(Backlog backlog, EventLoop loop) {
        super(loop);
        this.backlog = backlog;
    }

    /** Returns the call. */
    public Call call() {
        return Objects.requireNonNull(call);
    }

    /** Returns the call that waits behind this one. */
    public @Nullable QueuedCall next() {
        return next;
    }

    @Override
    public void run() {
        backlog.arrive(this);
    }

    @Override
    void ring() {
        backlog.deadlinePassed(this);
    }
}
