package io.sluice.win32;

import io.sluice.internal.Log;
import io.sluice.win32.sys.Win;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Turns an object's signal into a packet, on one thread-pool wait that is set again each time.
 *
 * <p>The kernel consumes a signal, such as a semaphore's unit, when it satisfies the wait, before any callback runs. The
 * callback is then the only witness, so it is drained and never cancelled. A signal whose callback finds nobody waiting
 * is counted in {@code kept}, and ends the next wait.
 */
final class SignalRelay {
    /** What {@link #arm} returns when there is no signal yet. */
    static final int ARMED = Win.WAIT_TIMEOUT;

    private static final Log LOG = new Log("io.sluice.win32");

    private final Kernel kernel;
    private final long port;
    private final long object;
    private final AtomicInteger kept;
    private final Kernel.Wait wait;

    /** The OVERLAPPED that the next signal is reported with, or 0. Whoever clears it decides the outcome. */
    private long claim;

    SignalRelay(Kernel kernel, long port, long object, AtomicInteger kept) {
        this.kernel = kernel;
        this.port = port;
        this.object = object;
        this.kept = kept;
        this.wait = kernel.createWait(this::signalled);
    }

    /** Returns {@link #ARMED} if a packet will report the next signal, and 0 if one was there and has been consumed. */
    int arm(long overlapped) {
        synchronized (this) {
            if (kept.get() > 0) {
                kept.decrementAndGet();
                return 0;
            }
            // A bad handle must show here: the thread pool has no way to return an error, and raises an exception.
            int outcome = kernel.takeSignal(object);
            if (outcome != ARMED) {
                return outcome;
            }
            claim = overlapped;
        }
        wait.set(object);
        return ARMED;
    }

    /** Stops waiting. Returns true if no signal came, and false if its packet is in the port. */
    boolean runDown() {
        wait.set(0);
        wait.drain();
        synchronized (this) {
            boolean unclaimed = claim != 0;
            claim = 0;
            return unclaimed;
        }
    }

    /** Frees the wait. Nothing is posted afterwards, so the port can be closed. */
    void close() {
        runDown();
        wait.close();
    }

    private synchronized void signalled() {
        int error = claim == 0 ? 0 : kernel.post(port, 0, claim);
        if (claim == 0 || error != 0) {
            kept.incrementAndGet();
        } else {
            claim = 0;
        }
        if (error != 0) {
            LOG.error("A signal is kept for the next wait: " + WinError.describe(kernel, error), null);
        }
    }
}
