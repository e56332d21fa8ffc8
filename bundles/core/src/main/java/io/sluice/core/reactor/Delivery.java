package io.sluice.core.reactor;

import io.sluice.api.Event;
import io.sluice.core.id.Ids;

/** Fills a batch from the due timers and the ready queue in turn, and says when the queue needs refilling. */
final class Delivery {
    private final ReadyQueue queue;
    private final Timers timers;
    private final Registrations registrations;
    private final Operations operations;
    private final WakeSignal wakeSignal;
    private final MutableCounters counters;

    /** Kept across polls, so that a budget of one event is still fair. */
    private boolean timersTurn;

    /** How many queued events go out before the driver is asked again. */
    private int round;

    private boolean roundExtended;

    Delivery(
            ReadyQueue queue,
            Timers timers,
            Registrations registrations,
            Operations operations,
            WakeSignal wakeSignal,
            MutableCounters counters) {
        this.queue = queue;
        this.timers = timers;
        this.registrations = registrations;
        this.operations = operations;
        this.wakeSignal = wakeSignal;
        this.counters = counters;
    }

    boolean hasEvents(long now) {
        if (wakeSignal.isWakeupRequested()) {
            queue.addNotice(ReadyQueue.WAKEUP);
        }
        return !queue.isEmpty() || timers.isDue(now);
    }

    /** Starts a round with all that is queued now that the driver has been asked. */
    void harvested() {
        round = queue.size();
        roundExtended = false;
    }

    /**
     * Tells whether to ask the driver before filling a batch. Results that came at once, such as writes made in answer to
     * the last round, get one round of their own: that saves a system call and lets the next reads be in place before it.
     * A second such round would let a chain of immediate results starve everyone else.
     */
    boolean wantsHarvest() {
        if (round == 0 && !roundExtended) {
            round = queue.size();
            roundExtended = true;
        }
        return round == 0;
    }

    void fill(ReactorBatch batch, long now) {
        while (batch.size() < batch.capacity() && next(batch.next(), now)) {
            batch.commit();
        }
        counters.events += batch.size();
    }

    private boolean next(ReactorEvent event, long now) {
        if (!timersTurn && nextQueued(event)) {
            timersTurn = true;
            return true;
        }
        if (timers.deliver(now, event)) {
            timersTurn = false;
            return true;
        }
        return nextQueued(event);
    }

    private boolean nextQueued(ReactorEvent event) {
        while (!queue.isEmpty()) {
            round = Math.max(0, round - 1);
            if (deliver(queue.remove(), event)) {
                return true;
            }
        }
        return false;
    }

    private boolean deliver(long id, ReactorEvent event) {
        if (Ids.tag(id) == Ids.REGISTRATION) {
            return registrations.deliver(id, event);
        }
        if (Ids.tag(id) == Ids.OPERATION) {
            OperationEntry operation = operations.table.at(Ids.slot(id));
            RegistrationEntry registration = operation.registration;
            FileRange range = operation.range;
            operations.deliver(operation, event);
            if (range != null) {
                registrations.closeIfFinished(range.file());
            }
            if (registration != null) {
                registrations.closeIfFinished(registration);
            }
        } else if (id == ReadyQueue.WAKEUP) {
            wakeSignal.clearWakeup();
            counters.wakeups++;
            event.setNotice(Event.Kind.WAKEUP);
        } else {
            event.setNotice(Event.Kind.BACKEND_CHANGED);
        }
        return true;
    }
}
