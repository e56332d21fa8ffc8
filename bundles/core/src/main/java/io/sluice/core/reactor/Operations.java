package io.sluice.core.reactor;

import io.sluice.api.BlockingPool;
import io.sluice.api.Capabilities;
import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.OperationKind;
import io.sluice.api.ReactorException;
import io.sluice.core.id.Ids;
import io.sluice.core.timer.Timeline;
import io.sluice.core.timer.TimerQueue;
import io.sluice.internal.Arguments;
import io.sluice.spi.Driver;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/** Takes each operation from its request to its one event, through whichever driver or pool is there. */
@SuppressWarnings("StaticAssignmentOfThrowable") // They are immutable and have no trace, so a cancel allocates nothing.
final class Operations {
    static final ReactorException CANCELLED =
            ReactorException.shared(ErrorCode.CANCELLED, "the operation was cancelled");
    private static final ReactorException EXPIRED =
            ReactorException.shared(ErrorCode.TIMEOUT, "the operation's deadline passed");
    private static final ReactorException ABANDONED = ReactorException.shared(
            ErrorCode.UNAVAILABLE,
            "the backend stopped and the kernel never gave the operation back; its buffer is quarantined, and bytes may"
                    + " have been transferred");
    private static final int NOT_RESUMING = -1;
    private static final ReactorException POOL_OUT_OF_MEMORY =
            ReactorException.shared(ErrorCode.LIMIT, "the pool had no memory to take the work");
    /** A longer copy would hold up the owner, and beside it a worker's wake-up costs little. */
    private static final int MAX_CACHED_BYTES = 1 << 20;

    private static final long CANCEL_RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    final OperationTable table;
    private final TimerQueue expiries = new TimerQueue();
    private final Environment environment;
    private final CurrentDriver current;
    private final PoolOffload offload;
    private final ReadyQueue queue;
    private final Timeline timeline;
    private final MutableCounters counters;
    private int inDriver;

    /** When to look again at operations that are held, or whose cancel failed. */
    private long reviewAt = Timeline.NEVER;

    /** The first slot that the walk over the held operations has yet to reach. */
    private int resumeSlot = NOT_RESUMING;

    Operations(
            int capacity,
            Environment environment,
            CurrentDriver current,
            PoolOffload offload,
            ReadyQueue queue,
            Timeline timeline,
            MutableCounters counters) {
        this.table = new OperationTable(capacity, counters, () -> new OperationEntry(this));
        this.environment = environment;
        this.current = current;
        this.offload = offload;
        this.queue = queue;
        this.timeline = timeline;
        this.counters = counters;
    }

    int inDriver() {
        return inDriver;
    }

    long start(OperationEntry operation) {
        if (operation.registration != null) {
            operation.registration.unfinished++;
        }
        boolean writes = operation.kind() == OperationKind.WRITE || operation.kind() == OperationKind.WRITE_AT;
        if (writes && operation.lent.bytes() == 0) {
            finish(operation, Event.Source.REACTOR);
        } else {
            dispatch(operation);
        }
        return operation.id;
    }

    /** Throws if a gap has outlasted the grace period. */
    void checkGrace() {
        if (!current.isServing() && graceEnd(current.gapStart()) <= timeline.now()) {
            throw outOfGrace(missingBackend());
        }
    }

    boolean cancel(long id) {
        OperationEntry operation = table.find(id);
        return operation != null && cancel(operation, CANCELLED);
    }

    boolean expireAt(long id, long deadline) {
        OperationEntry operation = table.find(id);
        if (operation == null || !operation.isUnfinished()) {
            return false;
        }
        expiries.cancel(operation.expiryTimer);
        operation.expiryTimer = expiries.add(deadline, id);
        return true;
    }

    void cancelAll(RegistrationEntry registration) {
        if (registration.unfinished > 0) {
            table.forEachUsing(registration, operation -> cancel(operation, CANCELLED));
        }
    }

    /** Makes an operation end soon, with {@code reason} unless it has made progress. */
    boolean cancel(OperationEntry operation, ReactorException reason) {
        if (!operation.isUnfinished()) {
            return false;
        }
        if (operation.cancelReason == null) {
            operation.cancelReason = reason;
        }
        if (operation.state() == OperationEntry.State.HELD) {
            end(operation, reason);
        } else if (operation.state() == OperationEntry.State.IN_DRIVER) {
            cancelInDriver(operation);
        } else if (Objects.requireNonNull(operation.future).cancel(false)) {
            collectPoolResults();
        }
        return true;
    }

    /** Asks the driver to cancel an operation. Unless it has a cancel reason, it is then submitted again. */
    void cancelInDriver(OperationEntry operation) {
        if (!operation.cancelling) {
            operation.cancelling = true;
            try {
                current.driver().cancel(operation);
            } catch (RuntimeException e) {
                CoreReactor.LOG.error("The backend failed to cancel an operation", e);
                operation.cancelling = false;
                reviewBy(timeline.now() + CANCEL_RETRY_NANOS);
            } catch (Error e) {
                // The close that follows asks again.
                operation.cancelling = false;
                throw e;
            }
        }
    }

    /** Ends an operation that the kernel still has, without ever touching its memory again. */
    void abandon(OperationEntry operation) {
        leaveDriver(operation);
        operation.lent.abandon();
        counters.quarantined++;
        end(operation, ABANDONED);
    }

    void reported(OperationEntry operation) {
        boolean completed = current.capabilities().model() == Capabilities.Model.COMPLETION
                && operation.kind() != OperationKind.WAIT
                && !operation.nonBlockingCall;
        leaveDriver(operation);
        finish(operation, completed ? Event.Source.COMPLETION : Event.Source.READINESS);
    }

    void cancelled(OperationEntry operation) {
        leaveDriver(operation);
        if (operation.cancelReason != null) {
            end(operation, operation.cancelReason);
        } else {
            operation.moveTo(OperationEntry.State.HELD);
            reviewBy(Timeline.AT_ONCE);
        }
    }

    void reviewBy(long time) {
        reviewAt = Math.min(reviewAt, time);
    }

    long nextDeadline() {
        return isResuming() ? Timeline.AT_ONCE : Math.min(reviewAt, expiries.nextDeadline());
    }

    boolean hasExpiryDue(long now) {
        return expiries.due(now) >= 0;
    }

    /** Does what has fallen due: pool results, expiries, and another try for operations that wait. */
    void advance(long now) {
        collectPoolResults();
        for (int node = expiries.due(now); node >= 0; node = expiries.due(now)) {
            OperationEntry operation = table.at(Ids.slot(expiries.token(node)));
            expiries.remove(node);
            cancel(operation, EXPIRED);
        }
        if (reviewAt <= now) {
            reviewAt = Timeline.NEVER;
            table.forEach(OperationEntry.State.HELD, this::dispatchIfConnect);
            table.forEach(OperationEntry.State.IN_DRIVER, this::review);
            resumeSlot = 0;
        }
    }

    /** Tells whether held operations wait for {@link #resumeHeld}. */
    boolean isResuming() {
        return resumeSlot != NOT_RESUMING;
    }

    /**
     * Gives held operations another try, until {@code maxResults} of them have ended, and returns how many did. Each that
     * ends may have taken a buffer, and after a swap every connection can have bytes waiting.
     */
    int resumeHeld(int maxResults) {
        int before = queue.size();
        while (resumeSlot < table.limit() && queue.size() - before < maxResults) {
            OperationEntry operation = table.at(resumeSlot++);
            if (operation.state() == OperationEntry.State.HELD) {
                dispatch(operation);
            }
        }
        if (resumeSlot == table.limit()) {
            resumeSlot = NOT_RESUMING;
        }
        return queue.size() - before;
    }

    void collectPoolResults() {
        for (OperationEntry operation = offload.takeFinished(); operation != null; operation = offload.takeFinished()) {
            finish(operation, Event.Source.POOL);
        }
    }

    /** Moves a finished operation into {@code event}, returns its buffers and frees its slot. */
    void deliver(OperationEntry operation, ReactorEvent event) {
        event.setCompleted(operation);
        long moved = Math.max(0, operation.result);
        switch (operation.kind()) {
            case READ, READ_AT, RECEIVE -> counters.bytesRead += moved;
            case COPY -> {
                counters.bytesRead += moved;
                counters.bytesWritten += moved;
            }
            default -> counters.bytesWritten += moved;
        }
        expiries.cancel(operation.expiryTimer);
        operation.lent.giveBack(moved);
        table.release(operation);
    }

    /** Repeats a cancel that failed, and holds a keeper's operations to the same grace period as all others. */
    private void review(OperationEntry operation) {
        if (operation.cancelReason != null) {
            cancelInDriver(operation);
        } else if (!current.isServing()) {
            hold(operation, current.gapStart(), missingBackend());
        }
    }

    /** A socket's error can be taken only once, so a connect goes ahead of a read that would take it. */
    private void dispatchIfConnect(OperationEntry operation) {
        if (operation.kind() == OperationKind.CONNECT) {
            dispatch(operation);
        }
    }

    private void dispatch(OperationEntry operation) {
        RegistrationEntry registration = operation.registration;
        if (registration != null && !current.isServing()) {
            hold(operation, current.gapStart(), missingBackend());
        } else if (registration != null && registration.refusal != null) {
            end(operation, registration.refusal);
        } else if (operation.kind() == OperationKind.READ_AT && readCached(operation)) {
            finish(operation, Event.Source.CACHE);
        } else if (Admission.needsPool(current.capabilities(), operation.kind())) {
            submitToPool(operation);
        } else {
            submit(operation);
        }
    }

    /** Tells whether the read has its result. */
    private boolean readCached(OperationEntry operation) {
        long bytes = operation.length(0) > MAX_CACHED_BYTES
                ? Driver.NOT_CACHED
                : current.driver().readCached(operation);
        if (bytes != Driver.NOT_CACHED) {
            operation.result = bytes == 0 ? Event.END_OF_STREAM : bytes;
        }
        return bytes != Driver.NOT_CACHED;
    }

    private void submit(OperationEntry operation) {
        operation.moveTo(OperationEntry.State.IN_DRIVER);
        inDriver++;
        try {
            current.driver().submit(operation);
        } catch (RuntimeException e) {
            leaveDriver(operation);
            end(operation, e);
        } catch (Error e) {
            // Nobody can tell whether the kernel has it.
            if (operation.state() == OperationEntry.State.IN_DRIVER) {
                abandon(operation);
            }
            throw e;
        }
    }

    private void submitToPool(OperationEntry operation) {
        BlockingPool pool = operation.workers != null ? operation.workers : environment.pool();
        if (pool == null) {
            hold(operation, timeline.fromClock(environment.poolGoneAtNanos()), "the io.sluice.blocking bundle");
            return;
        }
        try {
            offload.submit(pool, operation);
        } catch (OutOfMemoryError e) {
            end(operation, POOL_OUT_OF_MEMORY);
            return;
        } catch (RuntimeException e) {
            if (operation.workers == null && !pool.equals(environment.pool())) {
                // The shared pool was replaced between the lookup and the call.
                submitToPool(operation);
            } else {
                end(operation, e);
            }
            return;
        }
        operation.moveTo(OperationEntry.State.IN_POOL);
        offload.collectWhenDone(operation);
    }

    private void hold(OperationEntry operation, long since, String missing) {
        if (graceEnd(since) <= timeline.now()) {
            cancel(operation, outOfGrace(missing));
        } else {
            reviewBy(graceEnd(since));
        }
    }

    private long graceEnd(long since) {
        return since + Arguments.nanos(environment.settings().swapGrace(), "swapGrace");
    }

    private String missingBackend() {
        return "the " + current.capabilities().backend() + " backend";
    }

    private ReactorException outOfGrace(String missing) {
        return new ReactorException(
                ErrorCode.UNAVAILABLE,
                missing + " has been away for longer than swapGraceMillis ("
                        + environment.settings().swapGrace().toMillis() + "); start it and try again");
    }

    private void leaveDriver(OperationEntry operation) {
        if (operation.state() != OperationEntry.State.IN_DRIVER) {
            throw new IllegalStateException("the driver reported an operation that is " + operation.state());
        }
        operation.cancelling = false;
        operation.nonBlockingCall = false;
        inDriver--;
    }

    private void end(OperationEntry operation, Throwable failure) {
        operation.failure = failure;
        finish(operation, Event.Source.REACTOR);
    }

    private void finish(OperationEntry operation, Event.Source source) {
        operation.moveTo(OperationEntry.State.DONE);
        operation.setSource(source);
        if (operation.registration != null) {
            operation.registration.unfinished--;
        }
        if (operation.range != null) {
            operation.range.file().unfinished--;
        }
        queue.add(operation.id);
    }
}
