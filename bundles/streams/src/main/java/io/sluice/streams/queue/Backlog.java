package io.sluice.streams.queue;

import io.sluice.api.ErrorCode;
import io.sluice.api.ReactorException;
import java.nio.channels.ClosedChannelException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The calls behind a queue's call in progress: those on their way from another thread, those that wait, and those that
 * were stopped and have yet to report. Each operation takes constant time for each call that it moves.
 *
 * <p>A call on its way was made before whatever the loop does meanwhile. So each cancel or failure that concerns such
 * calls is numbered as a cut, and a call that arrives without having seen the latest cut is stopped.
 */
final class Backlog {
    private static final int MAX_SPARES = 64;

    /** How often an overdue call looks whether the step that moves its bytes has ended. */
    private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

    final Load load;
    final Runnable resume;

    /** Only the loop's thread writes it. */
    volatile @Nullable FastPath fastPath;

    private final CallQueue queue;
    private final Alarm currentAlarm;
    private final Runnable flush = this::flush;
    private @Nullable QueuedCall first;
    private @Nullable QueuedCall last;
    private int waiting;
    private List<QueuedCall> stopped = List.of();

    /** How many stopped calls are due to report after the one that does so now. */
    private int dueAfter;

    private long sequence;
    private long currentSequence;
    private volatile long cuts;
    private long latestCut;

    // Kept only once the loop's own thread has queued a call, since other threads cannot take from them.
    private @Nullable ArrayDeque<QueuedCall> spareEntries;
    private @Nullable ArrayDeque<Call> spareCalls;

    Backlog(CallQueue queue) {
        this.queue = queue;
        this.load = new Load(queue.channel);
        this.resume = queue::resume;
        this.currentAlarm = new Alarm(queue.channel.loop()) {
            @Override
            void ring() {
                queue.deadlinePassed();
            }
        };
    }

    /** Takes a call that cannot begin at once, or throws. Any thread. */
    QueuedCall admit(Call call, boolean inLoop) {
        // Calls on their way were made first, so even the loop's own thread has to go behind them.
        boolean direct = inLoop && load.count() == waiting;
        QueuedCall entry = inLoop ? spareEntry(call) : new QueuedCall(this, queue.channel.loop());
        entry.charge = load.add(call, queue, stopped.size());
        // After the count has risen, so that a write which is under way queues its rest ahead of this call.
        revokeFastPath();
        entry.call = call;
        entry.state = QueuedCall.State.IN_TRANSIT;
        entry.cutsSeen = cuts;
        entry.ownCut = 0;
        entry.madeWhileOpen = queue.channel.isOpen();
        call.reserve();
        if (direct) {
            enter(entry);
            if (queue.isIdle() && first == entry) {
                // No call is in progress whose end would give it its turn.
                queue.channel.loop().post(flush);
            }
        } else if (!queue.channel.post(entry)) {
            load.remove(entry.charge);
            call.unreserve();
            throw Failures.loopClosed();
        }
        return entry;
    }

    /** Takes a call that has come through the loop's queue. */
    void arrive(QueuedCall entry) {
        revokeFastPath();
        enter(entry);
        if (queue.isIdle() && promote()) {
            queue.run();
        }
    }

    void revokeFastPath() {
        FastPath path = fastPath;
        if (path != null) {
            path.revoke();
        }
    }

    /** Notes a call that begins without waiting. */
    void bypass() {
        currentSequence = ++sequence;
    }

    /** Has none of the calls so far count as the last. */
    void outdateAll() {
        sequence++;
    }

    /** Makes the first call that waits the one in progress, and returns false if none does. */
    boolean promote() {
        QueuedCall entry = first;
        if (entry == null) {
            return false;
        }
        unlink(entry);
        entry.clear();
        entry.state = QueuedCall.State.GONE;
        currentSequence = entry.sequence;
        Call call = entry.call();
        Call previous = queue.makeCurrent(call);
        load.remove(entry.charge);
        entry.call = null;
        if (spareEntries != null && call.isReusable() && spareEntries.size() < MAX_SPARES) {
            spareEntries.add(entry);
        }
        if (spareCalls != null && previous != null && spareCalls.size() < MAX_SPARES) {
            spareCalls.add(previous);
        }
        return true;
    }

    @Nullable
    QueuedCall first() {
        return first;
    }

    @Nullable
    Call spareCall() {
        return spareCalls == null ? null : spareCalls.pollLast();
    }

    /** Counts the calls that wait or are on their way. */
    int count() {
        return load.count();
    }

    boolean isClear() {
        return load.count() == 0 && stopped.isEmpty() && dueAfter == 0;
    }

    boolean isCurrentLast() {
        return currentSequence == sequence;
    }

    void watchCurrent(long deadline) {
        currentAlarm.set(deadline);
    }

    void unwatchCurrent(boolean parked) {
        currentAlarm.clear();
        if (parked) {
            queue.allocator().stopWaiting(resume);
        }
    }

    /** Cancels the call of {@code entry}, and whatever that call or the one in progress takes along. */
    void cancel(Call call, @Nullable QueuedCall entry, boolean inProgress, boolean now) {
        if (entry != null && entry.state == QueuedCall.State.IN_TRANSIT) {
            call.stop = Failures.CANCELLED;
            entry.ownCut = call.takesAlong() ? nextCut() : 0;
            return;
        }
        boolean waits = entry != null && entry.state == QueuedCall.State.WAITING && !call.complete;
        // The cut that has stopped this call already must still stop those behind it.
        boolean takenAlong = Failures.is(ErrorCode.CANCELLED, call.stop);
        if (call.takesAlong() && (now ? waits || inProgress : !takenAlong)) {
            markCancel(now);
        }
        if (entry != null && waits) {
            QueuedCall behind = entry.next;
            if (queue.isInStep(call)) {
                queue.recall();
            }
            stop(entry, Failures.CANCELLED);
            stopFrom(call.takesAlong() ? behind : null, Failures.CANCELLED);
        } else if (inProgress && call.takesAlong()) {
            stopFrom(first, Failures.CANCELLED);
        }
    }

    /** A cancel from this thread comes after the calls on their way; one that came through the queue, before them. */
    void markCancel(boolean now) {
        latestCut = now ? nextCut() : 0;
    }

    /** Stops {@code from} and every call behind it or on its way, because the one before them has failed. */
    void takeAlong(@Nullable QueuedCall from, Throwable failure) {
        latestCut = nextCut();
        stopFrom(from, failure);
    }

    void stopAll(Throwable reason) {
        while (first != null) {
            stop(first, reason);
        }
    }

    /** Implements {@link CallQueue#stopForClose} for the calls that wait. */
    boolean stopForClose() {
        boolean cut = false;
        for (QueuedCall entry = first; entry != null && !cut; ) {
            Call call = entry.call();
            QueuedCall behind = entry.next;
            if (!call.outlivesClose() && !call.complete) {
                cancel(call, entry, false, true);
                cut = call.takesAlong();
            }
            entry = behind;
        }
        List.copyOf(stopped).stream()
                .filter(entry -> entry.state == QueuedCall.State.STOPPED)
                .forEach(entry -> entry.call().closed(queue));
        return cut;
    }

    void deadlinePassed(QueuedCall entry) {
        Call call = entry.call();
        if (call.grantGrace(0)) {
            entry.set(call.deadline);
        } else if (queue.isInStep(call)) {
            // How much of it has gone out is known only at the end of the step.
            call.stop = Objects.requireNonNullElse(call.stop, call.overdue(queue));
            queue.recall();
            entry.set(System.nanoTime() + RETRY_NANOS);
        } else if (!call.complete) {
            if (entry.state == QueuedCall.State.WAITING) {
                QueuedCall behind = entry.next;
                Throwable reason = Objects.requireNonNullElse(call.overdue(queue), Failures.CANCELLED);
                stop(entry, reason);
                if (call.takesAlong()) {
                    takeAlong(behind, reason);
                }
            }
            report(entry);
        }
    }

    /** Lets the calls that were stopped report, in order, and tells whether there were any. */
    boolean reportStopped() {
        List<QueuedCall> due = stopped;
        if (due.isEmpty()) {
            return false;
        }
        stopped = List.of();
        due.sort(Comparator.comparingLong(entry -> entry.sequence));
        dueAfter = due.size();
        for (QueuedCall entry : due) {
            dueAfter--;
            report(entry);
        }
        return true;
    }

    private void enter(QueuedCall entry) {
        Call call = entry.call();
        IoChannel channel = queue.channel;
        boolean tooLate = channel.isClosing() && queue.carriesOutput() && !entry.madeWhileOpen;
        entry.sequence = tooLate ? sequence : ++sequence;
        link(entry);
        if (tooLate) {
            stop(entry, new ClosedChannelException());
        } else if (call.stop != null || entry.cutsSeen < latestCut) {
            latestCut = Math.max(latestCut, entry.ownCut);
            stop(entry, Failures.TAKEN_ALONG);
        } else if (channel.isClosing() && queue.carriesOutput() && !call.outlivesClose()) {
            cancel(call, entry, false, true);
        } else if (!queue.isIdle() || entry.previous != null) {
            watch(entry);
        }
    }

    private void watch(QueuedCall entry) {
        try {
            entry.set(entry.call().deadline);
        } catch (ReactorException noTimerLeft) {
            stop(entry, noTimerLeft);
            latestCut = entry.call().takesAlong() ? nextCut() : latestCut;
        }
    }

    private void stopFrom(@Nullable QueuedCall from, Throwable cause) {
        for (QueuedCall entry = from; entry != null; ) {
            QueuedCall behind = entry.next;
            stop(entry, Failures.behind(cause));
            entry = behind;
        }
    }

    /** The alarm stays set, since the call in progress can be stuck in a worker and hold up the report. */
    private void stop(QueuedCall entry, Throwable reason) {
        Call call = entry.call();
        if (call.stop == null) {
            call.stop = reason;
        }
        unlink(entry);
        load.remove(entry.charge);
        entry.state = QueuedCall.State.STOPPED;
        if (stopped.isEmpty()) {
            stopped = new ArrayList<>();
            queue.channel.loop().post(flush);
        }
        stopped.add(entry);
    }

    private void report(QueuedCall entry) {
        if (entry.state == QueuedCall.State.STOPPED) {
            entry.state = QueuedCall.State.GONE;
            entry.clear();
            Call call = entry.call();
            entry.call = null;
            queue.deliver(call, entry.sequence == sequence);
        }
    }

    private void flush() {
        boolean reported = !queue.isStopping() && reportStopped();
        if (queue.isIdle() && promote()) {
            queue.run();
        } else if (reported) {
            queue.afterReports();
        }
    }

    private void link(QueuedCall entry) {
        entry.state = QueuedCall.State.WAITING;
        entry.previous = last;
        if (last == null) {
            first = entry;
        } else {
            last.next = entry;
        }
        last = entry;
        waiting++;
    }

    private void unlink(QueuedCall entry) {
        if (entry.previous == null) {
            first = entry.next;
        } else {
            entry.previous.next = entry.next;
        }
        if (entry.next == null) {
            last = entry.previous;
        } else {
            entry.next.previous = entry.previous;
        }
        entry.previous = null;
        entry.next = null;
        waiting--;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Only the loop's thread writes it.
    private long nextCut() {
        return ++cuts;
    }

    /** A future keeps its entry, to cancel by, so only a reusable call gets a used one. */
    private QueuedCall spareEntry(Call call) {
        if (spareEntries == null && call.isReusable()) {
            spareEntries = new ArrayDeque<>(1);
            spareCalls = new ArrayDeque<>(1);
        }
        QueuedCall spare = spareEntries == null || !call.isReusable() ? null : spareEntries.pollLast();
        return spare != null ? spare : new QueuedCall(this, queue.channel.loop());
    }
}
