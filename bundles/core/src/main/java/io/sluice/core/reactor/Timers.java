package io.sluice.core.reactor;

import io.sluice.core.id.Ids;
import io.sluice.core.timer.TimerQueue;
import io.sluice.internal.Arguments;
import io.sluice.internal.Slots;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** The caller's timers. Only the owner thread touches them, so they need no lock, and a swap does not affect them. */
final class Timers {
    /** With the largest capacity, this still fits the slots of an id. */
    private static final int MAX_UNCOUNTED = 2 * Arguments.MAX_CAPACITY;

    private final TimerQueue queue = new TimerQueue();
    private final Slots<Object> attachments = new Slots<>();
    private final int capacity;
    private final MutableCounters counters;

    /** The slots of the timers that the capacity does not bound. */
    private final BitSet uncountedSlots = new BitSet();

    private int uncounted;

    Timers(int capacity, MutableCounters counters) {
        this.capacity = capacity;
        this.counters = counters;
    }

    int size() {
        return queue.size() - uncounted;
    }

    long add(long deadline, long token, @Nullable Object attachment) {
        if (size() == capacity) {
            throw counters.full(capacity, "timers");
        }
        long id = queue.add(deadline, token);
        if (attachment != null) {
            attachments.set(Ids.slot(id), attachment);
        }
        return id;
    }

    long addUncounted(long deadline, Object attachment) {
        if (uncounted == MAX_UNCOUNTED) {
            throw counters.full(MAX_UNCOUNTED, "deadlines");
        }
        long id = queue.add(deadline, 0);
        attachments.set(Ids.slot(id), attachment);
        uncountedSlots.set(Ids.slot(id));
        uncounted++;
        return id;
    }

    boolean cancel(long id) {
        boolean pending = queue.cancel(id);
        if (pending) {
            takeAttachment(id);
        }
        return pending;
    }

    long nextDeadline() {
        return queue.nextDeadline();
    }

    boolean isDue(long now) {
        return queue.due(now) >= 0;
    }

    /** Moves the first timer into {@code event} if it is due. */
    boolean deliver(long now, ReactorEvent event) {
        int node = queue.due(now);
        if (node < 0) {
            return false;
        }
        long id = queue.id(node);
        event.setTimer(id, queue.token(node), takeAttachment(id));
        queue.remove(node);
        return true;
    }

    private @Nullable Object takeAttachment(long id) {
        Object attachment = attachments.get(Ids.slot(id));
        if (attachment != null) {
            attachments.set(Ids.slot(id), null);
            if (uncountedSlots.get(Ids.slot(id))) {
                uncountedSlots.clear(Ids.slot(id));
                uncounted--;
            }
        }
        return attachment;
    }
}
