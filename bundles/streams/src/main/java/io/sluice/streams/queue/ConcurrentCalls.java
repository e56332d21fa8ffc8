package io.sluice.streams.queue;

import io.sluice.api.ErrorCode;
import io.sluice.api.ReactorException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Calls that run side by side. Each gets a queue to itself, which is reused afterwards. Safe from any thread.
 *
 * @param <Q> the kind of queue, which must {@link #giveBack} itself when it has drained
 */
public final class ConcurrentCalls<Q extends CallQueue> {
    private final Supplier<Q> factory;
    private final List<Q> all = new ArrayList<>();
    private final ArrayDeque<Q> idle = new ArrayDeque<>();

    /** Where the last search ended. A close searches after each call, and would otherwise take quadratic time. */
    private int cursor;

    /** Creates an empty set. */
    public ConcurrentCalls(Supplier<Q> factory) {
        this.factory = factory;
    }

    /** Returns a queue for one call, or throws {@code reactor.limit}. */
    public synchronized Q take() {
        Q queue = idle.pollLast();
        if (queue == null) {
            queue = factory.get();
            if (all.size() >= Math.max(Load.MAX_CALLS, 2 * queue.reactor().capacity())) {
                throw new ReactorException(
                        ErrorCode.LIMIT,
                        all.size() + " calls are pending on " + queue.channel + "; let some end first");
            }
            all.add(queue);
        }
        return queue;
    }

    /** Takes back a queue whose call has reported or was refused. */
    public synchronized void giveBack(Q queue) {
        idle.addLast(queue);
    }

    /** Implements {@link IoChannel#anyQueue}. */
    public synchronized boolean any(Predicate<CallQueue> test) {
        for (int left = all.size(); left > 0; left--) {
            if (test.test(all.get(cursor))) {
                return true;
            }
            cursor = (cursor + 1) % all.size();
        }
        return false;
    }
}
