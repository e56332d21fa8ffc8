package io.sluice.core.reactor;

import io.sluice.internal.Arguments;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Orders the owner's calls against visitors: threads that close the reactor or drain its driver. The owner is inside
 * even while it sleeps, so a visitor wakes it and the owner steps aside.
 *
 * <p>The owner marks itself inside and then looks for visitors; a visitor counts itself and then looks for the owner.
 * Both steps are volatile, so at least one side sees the other, and a call costs the owner one fence.
 */
final class ReactorLock {
    private static final long FIRST_PAUSE_NANOS = TimeUnit.MICROSECONDS.toNanos(100);
    private static final long MAX_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final AtomicBoolean inside = new AtomicBoolean();
    private final AtomicInteger visitors = new AtomicInteger();

    /** Held by the visitor that is at work. The owner takes it only to wait or to signal. */
    private final ReentrantLock visit = new ReentrantLock();

    private final Condition someoneLeft = visit.newCondition();
    private final Ownership ownership;
    private final WakeSignal wakeSignal;
    private volatile boolean closed;
    private volatile @Nullable Throwable failure;

    /** A log handler or a caller's own pool can call back into the reactor. */
    private int depth;

    ReactorLock(Ownership ownership, WakeSignal wakeSignal) {
        this.ownership = ownership;
        this.wakeSignal = wakeSignal;
    }

    boolean isClosed() {
        return closed || failure != null;
    }

    void markClosed() {
        closed = true;
    }

    /** Lets another visitor finish a close that was cut short. The failure keeps the owner out. */
    void markCloseUnfinished() {
        closed = false;
    }

    @Nullable
    Throwable failure() {
        return failure;
    }

    /** Keeps the owner out from now on. The first cause stands, and this allocates nothing. */
    void markFailed(Throwable cause) {
        if (failure == null) {
            failure = cause;
        }
    }

    /** Admits the owner to state that no visitor touches. */
    void checkOwner() {
        checkOpen();
        ownership.check();
    }

    /** Admits the owner to all state, until {@link #exit}. */
    void enter() {
        checkOwner();
        if (depth++ == 0) {
            inside.set(true);
            try {
                yieldToVisitors();
            } catch (Error noRoomToWait) {
                exit();
                throw noRoomToWait;
            }
        }
        if (isClosed()) {
            exit();
            checkOpen();
        }
    }

    /** Signals nobody: a visitor that waits looks again after a pause, or when the owner next enters. */
    void exit() {
        if (--depth == 0) {
            inside.setRelease(false);
        }
    }

    boolean hasVisitors() {
        return visitors.get() > 0;
    }

    void yieldToVisitors() {
        while (hasVisitors() && !visit.isHeldByCurrentThread()) {
            inside.set(false);
            awaitNoVisitors();
            inside.set(true);
        }
    }

    /** Runs {@code action} with the state to itself, on any thread, unless the reactor is closed. */
    void visit(Runnable action) {
        boolean interrupted = false;
        // Taking the lock can run out of memory, and a count that stayed raised would hold the owner for ever.
        visit.lock();
        visitors.incrementAndGet();
        try {
            interrupted = awaitOwnerOutside();
            if (!closed) {
                action.run();
            }
        } finally {
            visitors.decrementAndGet();
            someoneLeft.signalAll();
            visit.unlock();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void awaitNoVisitors() {
        visit.lock();
        try {
            someoneLeft.signalAll();
            while (hasVisitors()) {
                someoneLeft.awaitUninterruptibly();
            }
        } finally {
            visit.unlock();
        }
    }

    /** Tells whether the thread was interrupted, and leaves that status clear for the visit's own waits. */
    private boolean awaitOwnerOutside() {
        boolean interrupted = Thread.interrupted();
        long pause = FIRST_PAUSE_NANOS;
        while (inside.get() && !ownership.isMine()) {
            wakeSignal.nudgeOrLog();
            try {
                someoneLeft.awaitNanos(pause);
            } catch (InterruptedException e) {
                interrupted = true;
            }
            pause = Math.min(2 * pause, MAX_PAUSE_NANOS);
        }
        return interrupted;
    }

    private void checkOpen() {
        if (isClosed()) {
            throw Arguments.invalid(
                    "the reactor is closed" + (failure == null ? "" : ", as it failed with " + failure));
        }
    }
}
