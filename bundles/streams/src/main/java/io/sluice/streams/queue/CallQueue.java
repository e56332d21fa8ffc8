package io.sluice.streams.queue;

import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.Reactor;
import io.sluice.api.ReactorException;
import io.sluice.loop.Completion;
import io.sluice.loop.EventLoop;
import io.sluice.loop.memory.BudgetedPool;
import io.sluice.loop.memory.BufferAllocator;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One direction of one object. Its calls take turns, and each ends exactly once. This is the only place where a call is
 * admitted, timed out, cancelled or ended.
 *
 * <pre>
 * from     when                                                  to
 * IDLE     a call is made                                        RUNNING
 * RUNNING  its step has to wait for a turn, or for memory        PARKED; SHORT, which behaves the same
 * RUNNING  its step ends                                         BETWEEN
 * RUNNING  it is cancelled or overdue                            RUNNING, until the step has been ended
 * PARKED   it is resumed, cancelled or overdue                   BETWEEN
 * BETWEEN  the call has more to do                               RUNNING
 * BETWEEN  it is complete or stopped, and reports; none waits    IDLE
 * BETWEEN  the same, and the {@link Backlog} has another         BETWEEN, with that call
 * </pre>
 *
 * <p>A queue whose calls are made on the loop and never overlap has no backlog, and reuses one call object.
 */
public class CallQueue extends Completion implements Runnable {
    /** The engine looks at the kernel before it expires an operation, which is enough unless the loop is behind. */
    private static final long BEHIND_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    // Not an enum: the state changes several times for each message, and storing a reference costs a collector barrier.
    private static final byte IDLE = 0;
    private static final byte RUNNING = 1;
    private static final byte BETWEEN = 2;
    private static final byte PARKED = 3;
    private static final byte SHORT = 4;

    /** The object that the queue belongs to. */
    public final IoChannel channel;

    private volatile @Nullable Backlog backlog;
    private @Nullable KeptResult kept;

    /** The call in progress; while idle, the last one if it is reusable. */
    private @Nullable Call current;

    private long operation;
    private byte state = IDLE;

    /** Whether the step is being ended early for a reason that does not end the call. */
    private boolean recalled;

    /** Whether the user has cancelled the call in progress, so that later calls do not depend on it. */
    private boolean cancelled;

    /** Creates an idle queue. */
    public CallQueue(IoChannel channel) {
        super(channel.loop());
        this.channel = channel;
    }

    /**
     * Makes a call, from any thread, and returns its place in the backlog if it needed one.
     *
     * @throws ReactorException {@code reactor.limit} if too much waits; {@code reactor.cancelled} if the loop is closed
     */
    public final @Nullable QueuedCall submit(Call call) {
        EventLoop loop = channel.loop();
        boolean inLoop = loop.inLoop();
        if (!loop.isOpen() && !(inLoop && channel.isTransport())) {
            throw Failures.loopClosed();
        }
        if (inLoop) {
            revokeFastPath();
        }
        if (inLoop && isFree() && !channel.isClosing()) {
            call.reserve();
            if (backlog != null) {
                backlog.bypass();
            }
            makeCurrent(call);
            step(call);
            return null;
        }
        if (inLoop && call == current) {
            current = null;
        }
        return backlog().admit(call, inLoop);
    }

    /** Makes a call of the library's own on a free queue, on the loop's thread, even while the loop stops. */
    public final void submitInternal(Call call) {
        makeCurrent(call);
        step(call);
    }

    /** Returns a call object that has reported, if the caller is the loop's thread and there is one. Any thread. */
    public final @Nullable Call reusable() {
        if (!channel.loop().inLoop()) {
            return null;
        }
        Backlog waiting = backlog;
        return isFree() ? current : waiting == null ? null : waiting.spareCall();
    }

    /** Cancels every call that has been made. Any thread. */
    public final void requestCancel() {
        if (channel.loop().inLoop()) {
            cancelAll(true);
        } else {
            postCancel(new CancelAll(this, channel.callsPosted()));
        }
    }

    /** Sends a cancel to the loop. In the same step it ends a read on the {@link FastPath}, which is no call yet. */
    public final void postCancel(Runnable cancel) {
        FastPath path = FastPath.of(this);
        if (path == null) {
            channel.loop().post(cancel);
            return;
        }
        synchronized (path.handle) {
            channel.loop().post(cancel);
            path.cancelRead();
        }
    }

    /** Notes the operation that serves the step. */
    public final void track(long id) {
        operation = id;
        long deadline = current().deadline;
        if (deadline != Deadlines.NONE) {
            reactor().expireAt(id, deadline);
        }
    }

    /** Puts the step off until {@link #resume}. */
    public final void park() {
        state = PARKED;
    }

    /** Puts the step off until the pool has a buffer. */
    public final void parkForMemory(BudgetedPool pool) {
        state = SHORT;
        pool.await(backlog().resume);
    }

    /** Like {@link #parkForMemory}, for a step whose operation has found the pool empty. */
    public final void stepEndedShort(BudgetedPool pool) {
        if (recalled || current().isEnding()) {
            stepEnded(null);
        } else {
            parkForMemory(pool);
            backlog().watchCurrent(current().deadline);
        }
    }

    /** Has a step that was put off begin again. Does nothing if there is none. */
    public final void resume() {
        if (isParked()) {
            stepEndedSoon(null);
        }
    }

    /** Ends the step in progress early. The call takes another, unless it has ended by then. */
    public final void recall() {
        if (state == RUNNING && !recalled) {
            recalled = true;
            interruptStep();
        }
    }

    /** Ends the step, and goes on at once. Callbacks run in here, so it must not be reached from a user's call. */
    public final void stepEnded(@Nullable Throwable failure) {
        leaveStep(failure);
        run();
    }

    /** Ends the step, and goes on when the loop gets to it. */
    public final void stepEndedSoon(@Nullable Throwable failure) {
        leaveStep(failure);
        channel.loop().post(this);
    }

    /** Goes on from {@code BETWEEN}. */
    @Override
    public final void run() {
        while (true) {
            Call call = current();
            if (call.isEnding()) {
                finish(call);
                if (state != IDLE || backlog == null || !backlog.promote()) {
                    break;
                }
            } else if (backlog == null || !backlog.reportStopped()) {
                step(call);
                break;
            }
        }
        if (backlog != null && !isStopping()) {
            backlog.reportStopped();
        }
        afterReports();
    }

    /** Returns the call in progress. */
    public final Call current() {
        return Objects.requireNonNull(current);
    }

    /** Tells whether a call is in progress or waits that has not been cancelled. */
    public final boolean hasLiveCalls() {
        return (state != IDLE && current().stop == null) || (backlog != null && backlog.count() > 0);
    }

    /** Tells whether an operation's event is still to come. */
    public final boolean hasOperation() {
        return operation != 0;
    }

    /** Tells whether every call has reported. */
    public final boolean isFree() {
        Backlog waiting = backlog;
        return state == IDLE && (waiting == null || waiting.isClear());
    }

    /** Returns what came for a call that nobody wanted any more, or null if nothing has yet. */
    public final @Nullable KeptResult kept() {
        return kept;
    }

    /** Returns where {@code call} can leave what it has no taker for. */
    public KeptResult keepFor(Call call) {
        if (kept == null) {
            kept = new KeptResult();
        }
        return kept.isOutdated(call) ? new KeptResult() : kept;
    }

    /** Drops the kept result, and whatever the call in progress may still add to it. */
    public final void dropKept() {
        Call pending = state == IDLE || current().isReusable() ? null : current;
        if (kept != null) {
            kept.closeValue();
        }
        kept = pending == null ? null : new KeptResult(pending);
        if (!isFree()) {
            backlog().outdateAll();
        }
    }

    /** Returns the loop's reactor. */
    public final Reactor reactor() {
        return channel.loop().reactor();
    }

    /** Returns the loop's allocator. */
    public final BufferAllocator allocator() {
        return BufferAllocator.of(channel.loop());
    }

    @Override
    protected final void completed(Event event) {
        operation = 0;
        try {
            current().completed(this, event);
        } catch (IOException | RuntimeException e) {
            stepEnded(e);
        }
    }

    /** Tells whether a close waits for this queue's calls. */
    protected boolean carriesOutput() {
        return false;
    }

    /** Tells whether the step in progress moves bytes of a call that waits. */
    protected boolean isInStep(Call waiting) {
        return false;
    }

    /** Sees a call just before it reports. {@code last} says that no later call stands. */
    protected void ending(Call call, @Nullable Throwable failure, boolean last) {}

    /** Called when the last call has reported. */
    protected void drained() {}

    /** Returns the first call that waits. */
    protected final @Nullable QueuedCall firstWaiting() {
        return backlog == null ? null : backlog.first();
    }

    /** Cancels the call that {@code test} accepts, if it has reached the loop. Any thread. */
    protected final void cancelMatching(Predicate<Call> test) {
        channel.loop().post(() -> {
            QueuedCall entry = firstWaiting();
            while (entry != null && !test.test(entry.call())) {
                entry = entry.next();
            }
            if (entry != null) {
                cancel(entry.call(), entry, true);
            } else if (state != IDLE && test.test(current())) {
                cancel(current(), null, true);
            }
        });
    }

    /** Takes back the leave of blocking views to make their own system calls. */
    protected final void revokeFastPath() {
        Backlog waiting = backlog;
        if (waiting != null) {
            waiting.revokeFastPath();
        }
    }

    /** Drops what concerned a handle that has been replaced. */
    final void forgetHandle() {
        dropKept();
        if (backlog != null) {
            backlog.fastPath = null;
        }
    }

    final @Nullable Backlog backlogIfAny() {
        return backlog;
    }

    final Backlog backlog() {
        Backlog waiting = backlog;
        return waiting != null ? waiting : createBacklog();
    }

    /** Tells whether no call is in progress. Other threads may see an earlier answer. */
    public final boolean isIdle() {
        return state == IDLE;
    }

    /** Tells whether the step in progress has been put off for lack of memory. */
    public final boolean waitsForMemory() {
        return state == SHORT;
    }

    /** Tells whether the step in progress has been asked to end, so that calls stopped behind it must wait for that. */
    public final boolean isStopping() {
        return state != IDLE && (recalled || state == BETWEEN || current().stop != null);
    }

    /** Makes a call of the backlog the one in progress, and returns the object that served the last. */
    final @Nullable Call makeCurrent(Call call) {
        Call previous = current;
        if (previous != call) {
            current = call;
        }
        state = BETWEEN;
        return previous == call ? null : previous;
    }

    /** Cancels one call. {@code now} says that the user asks on this thread, ahead of calls that are on their way. */
    final void cancel(Call call, @Nullable QueuedCall entry, boolean now) {
        boolean inProgress = state != IDLE && current == call;
        if (backlog != null) {
            backlog.cancel(call, inProgress ? null : entry, inProgress, now);
        }
        if (inProgress) {
            cancelled = true;
            stopCurrent(Failures.CANCELLED);
        }
    }

    /** Cancels every call, with {@code now} as in {@link #cancel}. */
    final void cancelAll(boolean now) {
        revokeFastPath();
        FastPath path = FastPath.of(this);
        if (now && path != null) {
            path.cancelRead();
        }
        if (backlog != null) {
            backlog.markCancel(now);
        }
        stopAll(Failures.CANCELLED);
    }

    /** Stops every call that has reached the loop. */
    final void stopAll(Throwable reason) {
        if (backlog != null) {
            backlog.stopAll(reason);
        }
        if (state != IDLE) {
            cancelled = true;
            stopCurrent(reason);
        }
    }

    /** Stops the calls that a close does not wait for, and tells whether that cuts a write short. */
    final boolean stopForClose() {
        revokeFastPath();
        boolean cut = false;
        if (state != IDLE && !current().complete && !current().outlivesClose()) {
            Call call = current();
            cut = call.stop == null && call.takesAlong();
            if (call.stop == null) {
                cancel(call, null, true);
            }
            call.closed(this);
        }
        return (backlog != null && backlog.stopForClose()) || cut;
    }

    /** Ends an operation whose event will never come, because the reactor is closed. */
    final void abandonOperation(ReactorException cause) {
        if (operation != 0) {
            operation = 0;
            stepEndedSoon(cause);
        }
    }

    /** Called when the deadline of a step passes that no operation serves. */
    final void deadlinePassed() {
        Call call = current();
        if (call.grantGrace(0)) {
            backlog().watchCurrent(call.deadline);
            return;
        }
        Throwable reason = call.overdue(this);
        if (reason != null) {
            stopCurrent(reason);
        } else if (isParked()) {
            resume();
        } else {
            recall();
        }
    }

    /** Gives a call's caller its result. */
    final void deliver(Call call, boolean last) {
        Throwable failure = call.complete ? null : call.stop;
        try {
            call.unreserve();
            ending(call, failure, last);
            call.report(this, failure);
        } catch (Throwable thrown) {
            channel.callbackThrew(thrown);
        }
    }

    final void afterReports() {
        if (isFree()) {
            drained();
        }
        channel.settle();
    }

    private boolean isParked() {
        return state >= PARKED;
    }

    private void step(Call call) {
        state = RUNNING;
        try {
            call.step(this);
            if (operation == 0 && state != BETWEEN && call.deadline != Deadlines.NONE) {
                backlog().watchCurrent(call.deadline);
            }
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            if (state == BETWEEN || operation != 0) {
                call.stop = e;
            } else {
                stepEndedSoon(e);
            }
        }
    }

    private void leaveStep(@Nullable Throwable failure) {
        if (backlog != null) {
            backlog.unwatchCurrent(isParked());
        }
        state = BETWEEN;
        if (failure != null) {
            note(current(), failure);
        }
        recalled = false;
    }

    private void note(Call call, Throwable failure) {
        if (!Failures.isInterruption(failure)) {
            call.stop = failure;
        } else if (call.stop != null) {
            return;
        } else if (Failures.is(ErrorCode.CANCELLED, failure)) {
            call.stop = recalled ? null : failure;
        } else if (!call.grantGrace(BEHIND_NANOS)) {
            call.stop = call.overdue(this);
        }
    }

    private void stopCurrent(Throwable reason) {
        Call call = current();
        if (call.stop == null) {
            call.stop = reason;
            if (isParked()) {
                resume();
            } else if (state == RUNNING && !recalled) {
                interruptStep();
            }
        }
    }

    private void interruptStep() {
        if (operation == 0) {
            current().interrupt(this);
        } else if (reactor().isOpen()) {
            reactor().cancel(operation);
        }
    }

    private void finish(Call call) {
        boolean last = true;
        Backlog waiting = backlog;
        if (waiting != null) {
            Throwable failure = call.complete ? null : call.stop;
            if (failure != null && !cancelled && call.takesAlong()) {
                waiting.takeAlong(waiting.first(), failure);
            } else {
                last = waiting.isCurrentLast();
            }
        }
        state = IDLE;
        cancelled = false;
        if (!call.isReusable()) {
            current = null;
        }
        deliver(call, last);
    }

    private synchronized Backlog createBacklog() {
        Backlog waiting = backlog;
        if (waiting == null) {
            waiting = new Backlog(this);
            backlog = waiting;
        }
        return waiting;
    }

    /** A record, so that repeats of it with no call between them merge while the loop's queue is full. */
    private record CancelAll(CallQueue queue, int callsPosted) implements Runnable {
        @Override
        public void run() {
            queue.cancelAll(false);
        }
    }
}
