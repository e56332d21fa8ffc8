package io.sluice.streams.queue;

import io.sluice.internal.Arguments;
import io.sluice.streams.IoCallback;
import org.jspecify.annotations.Nullable;

/** A direction whose calls a close delivers, and whose producers can see how much waits. */
public class OutputQueue extends CallQueue {
    /** Creates an idle queue. */
    public OutputQueue(IoChannel channel) {
        super(channel);
    }

    /** Returns how many calls wait behind the one in progress. Any thread. */
    public final int queuedCalls() {
        Backlog backlog = backlogIfAny();
        return backlog == null ? 0 : Math.max(0, backlog.count() - (isIdle() ? 1 : 0));
    }

    /** Returns how many bytes those calls have. Any thread. */
    public final long queuedBytes() {
        Backlog backlog = backlogIfAny();
        return backlog == null ? 0 : backlog.load.bytes();
    }

    /** Tells a producer when at most half of each limit waits. Any thread. */
    public final void awaitRoom(IoCallback producer) {
        Arguments.present(producer, "callback");
        if (!channel.loop().isOpen() || !channel.command(() -> backlog().load.awaitRoom(producer))) {
            throw Failures.loopClosed();
        }
    }

    @Override
    protected final boolean carriesOutput() {
        return true;
    }

    /** Returns why the last write was cut short, if it was. */
    protected @Nullable Throwable lastFailure() {
        return null;
    }
}
