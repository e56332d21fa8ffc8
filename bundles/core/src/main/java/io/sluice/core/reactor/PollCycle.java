package io.sluice.core.reactor;

import io.sluice.api.ErrorCode;
import io.sluice.api.OperationContext;
import io.sluice.api.ReactorException;
import io.sluice.core.timer.Timeline;
import io.sluice.spi.PollContext;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One poll: catch up, ask or await the driver, and fill a batch, until there is something to return. */
final class PollCycle {
    private final Environment environment;
    private final ReactorLock lock;
    private final WakeSignal wakeSignal;
    private final InterruptHook interruptHook;
    private final Runnable nudge;
    private final CurrentDriver current;
    private final Handover handover;
    private final Operations operations;
    private final PoolOffload offload;
    private final Timers timers;
    private final Delivery delivery;
    private final Timeline timeline;
    private final MutableCounters counters;

    /** The context whose cancellation wakes this reactor. It stays so between polls, as most callers reuse one. */
    private @Nullable OperationContext watched;

    PollCycle(
            Environment environment,
            ReactorLock lock,
            WakeSignal wakeSignal,
            CurrentDriver current,
            Handover handover,
            Operations operations,
            PoolOffload offload,
            Timers timers,
            Delivery delivery,
            Timeline timeline,
            MutableCounters counters) {
        this.environment = environment;
        this.lock = lock;
        this.wakeSignal = wakeSignal;
        this.interruptHook = new InterruptHook(wakeSignal);
        this.nudge = wakeSignal::nudgeOrLog;
        this.current = current;
        this.handover = handover;
        this.operations = operations;
        this.offload = offload;
        this.timers = timers;
        this.delivery = delivery;
        this.timeline = timeline;
        this.counters = counters;
    }

    /** Fills the batch; without a context, it does not wait. */
    int poll(@Nullable OperationContext context, ReactorBatch batch) {
        counters.polls++;
        batch.clear();
        long now = timeline.now();
        run(context, context == null ? now : deadline(context, now), batch, now);
        return batch.size();
    }

    void watch(@Nullable OperationContext context) {
        if (watched != context) {
            if (watched != null) {
                ((PollContext) watched).removeCancelListener(nudge);
            }
            watched = context;
            if (context != null) {
                ((PollContext) context).addCancelListener(nudge);
            }
        }
    }

    private long deadline(OperationContext context, long now) {
        checkNotCancelled(context);
        long deadline = context.hasDeadline() ? timeline.fromClock(context.deadlineNanos()) : Timeline.NEVER;
        if (deadline <= now) {
            throw new ReactorException(ErrorCode.TIMEOUT, "the context's deadline passed before the poll began");
        }
        return deadline;
    }

    private void run(@Nullable OperationContext context, long deadline, ReactorBatch batch, long start) {
        long now = start;
        long spinUntil = start + environment.busyPollNanos();
        boolean asked = false;
        while (true) {
            catchUp(now);
            if (!asked && operations.hasExpiryDue(now)) {
                // The owner was busy until past a deadline. What the kernel has ready by now must beat the timeout.
                ask(batch.capacity());
                asked = true;
            }
            operations.advance(now);
            if (operations.isResuming() && delivery.wantsHarvest() && operations.resumeHeld(batch.capacity()) > 0) {
                // These results take the place of the driver's for one round.
                delivery.harvested();
            }
            if (delivery.hasEvents(now) || now >= deadline) {
                asked = asked || askIfDue(batch.capacity());
                current.driver().flush();
                delivery.fill(batch, now);
                if (batch.size() > 0 || (asked && now >= deadline)) {
                    return;
                }
            } else {
                checkNotCancelled(Objects.requireNonNull(context));
                if (now < spinUntil) {
                    ask(batch.capacity());
                } else {
                    sleep(context, deadline, batch.capacity());
                }
                asked = true;
                now = timeline.now();
            }
        }
    }

    private void catchUp(long now) {
        lock.yieldToVisitors();
        if (lock.isClosed()) {
            throw new ReactorException(ErrorCode.CANCELLED, "the reactor was closed during the poll");
        }
        handover.follow(now);
    }

    private boolean askIfDue(int maxEvents) {
        boolean due = delivery.wantsHarvest();
        if (due) {
            ask(maxEvents);
        }
        return due;
    }

    private void ask(int maxEvents) {
        counters.nativeWaits++;
        current.driver().poll(maxEvents);
        delivery.harvested();
    }

    private void sleep(OperationContext context, long deadline, int maxEvents) {
        long until = Math.min(
                Math.min(deadline, timers.nextDeadline()),
                Math.min(operations.nextDeadline(), handover.nextDeadline()));
        watch(context);
        interruptHook.arm();
        wakeSignal.announceSleep();
        try {
            if (hasNews(context)) {
                ask(maxEvents);
            } else {
                counters.nativeWaits++;
                current.driver().await(timeline.toDriverDeadline(until), maxEvents);
                delivery.harvested();
            }
        } finally {
            wakeSignal.announceAwake();
            interruptHook.disarm();
        }
    }

    /** Checks all the state that another thread can change before it calls {@link WakeSignal#nudge}. */
    private boolean hasNews(OperationContext context) {
        return wakeSignal.isWakeupRequested()
                || lock.hasVisitors()
                || offload.hasResults()
                || handover.hasNews()
                || context.isCancelled()
                || Thread.currentThread().isInterrupted();
    }

    private static void checkNotCancelled(OperationContext context) {
        if (context.isCancelled()) {
            throw new ReactorException(ErrorCode.CANCELLED, "the poll's context was cancelled");
        }
        if (Thread.currentThread().isInterrupted()) {
            throw ReactorException.interrupted("the polling thread was interrupted; clear its status to poll again");
        }
    }
}
