package io.sluice.streams.queue;

import io.sluice.api.Event;
import io.sluice.loop.Completion;
import io.sluice.loop.EventLoop;

/** A timer of the reactor that takes none from its capacity, so that no deadline and no close fails for lack of room. */
abstract class Alarm extends Completion {
    final EventLoop loop;
    private long timer;

    Alarm(EventLoop loop) {
        super(loop);
        this.loop = loop;
    }

    /** Called once for each {@link #set} that was neither replaced nor cleared. */
    abstract void ring();

    final void set(long deadline) {
        clear();
        if (deadline != Deadlines.NONE && loop.reactor().isOpen()) {
            timer = loop.reactor().scheduleDeadline(deadline, this);
        }
    }

    final void clear() {
        if (timer != 0 && loop.reactor().isOpen()) {
            loop.reactor().cancelTimer(timer);
        }
        timer = 0;
    }

    @Override
    protected final void completed(Event event) {
        // An earlier callback of the same batch may have set or cleared the alarm.
        if (event.id() == timer) {
            timer = 0;
            ring();
        }
    }
}
