package io.sluice.loop;

import io.sluice.api.ReactorException;
import io.sluice.internal.Arguments;

/**
 * Identifies a timer from {@link EventLoop#registerTimer}, and can start it again. Safe from any thread; a call from
 * another thread takes effect when the loop gets to it, so the timer may still fire first.
 */
public final class Timer extends LoopResource {
    private final Waker waker;
    private long id;

    /** Counts the starts that other threads have queued. */
    private volatile int queuedStarts;

    /** The count at the last call on the loop's thread. That call came after those starts, so they are void. */
    private int overtakenStarts;

    /** Whether a queued cancel still counts. It has no number, so that repeats of it can merge in a full queue. */
    private volatile boolean cancelQueued;

    Timer(EventLoop loop, Waker waker) {
        super(loop);
        this.waker = Arguments.present(waker, "waker");
    }

    /**
     * Sets a new deadline, whether the timer is pending, has fired or was cancelled. On the loop's thread this allocates
     * nothing. It fails as {@link EventLoop#registerTimer} does.
     */
    public void restart(long deadlineNanos) {
        if (loop().inLoop()) {
            arm(deadlineNanos);
            overtakenStarts = queuedStarts;
            if (cancelQueued) {
                cancelQueued = false;
            }
        } else {
            int start = countStart();
            loop().offer(() -> {
                if (start - overtakenStarts > 0) {
                    armOrFail(deadlineNanos);
                }
            });
        }
    }

    void cancel() {
        if (loop().inLoop()) {
            overtakenStarts = queuedStarts;
            disarm();
        } else {
            cancelQueued = true;
            loop().post(new Cancel(this));
        }
    }

    void fire(long firedId) {
        // An earlier callback of the same batch may have cancelled or restarted the timer.
        if (firedId == id) {
            id = 0;
            delist();
            waker.wake();
        }
    }

    @Override
    protected void evict(ReactorException cause) {
        disarm();
        waker.failed(cause);
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // The monitor orders the writers.
    private synchronized int countStart() {
        return ++queuedStarts;
    }

    private void arm(long deadlineNanos) {
        enlist();
        boolean firesInThisBatch = id != 0 && !loop().reactor().cancelTimer(id);
        try {
            id = loop().reactor().scheduleAt(deadlineNanos, slot);
        } catch (ReactorException e) {
            if (!firesInThisBatch) {
                disarm();
            }
            throw e;
        }
    }

    private void armOrFail(long deadlineNanos) {
        try {
            arm(deadlineNanos);
        } catch (ReactorException e) {
            waker.failed(e);
        }
    }

    private void disarm() {
        if (id != 0 && loop().reactor().isOpen()) {
            loop().reactor().cancelTimer(id);
        }
        id = 0;
        delist();
    }

    private record Cancel(Timer timer) implements Runnable {
        @Override
        public void run() {
            if (timer.cancelQueued) {
                timer.disarm();
            }
        }
    }
}
