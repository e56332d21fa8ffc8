package io.sluice.iouring;

import io.sluice.internal.Slots;
import io.sluice.posix.CachedReads;
import io.sluice.spi.Driver;
import io.sluice.spi.DriverHost;
import io.sluice.spi.Operation;
import io.sluice.spi.Target;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/**
 * Serves one reactor from one ring. Requests gather between polls, and a turn submits them, waits and takes the results
 * with one {@code io_uring_enter}. It enters again only for requests that those results gave rise to.
 */
final class RingDriver implements Driver {
    private static final int MAX_ROUNDS = 4;
    private static final long CLOSE_TIMEOUT_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final DriverHost host;
    private final Ring ring;
    private final RequestScheduler scheduler;
    private final WakeRequest wakeRequest;
    private final PooledReads pooledReads;
    private final CachedReads cachedReads;
    private final Slots<InterestPoll> interestPolls = new Slots<>();
    private final Slots<OperationRequest> requests = new Slots<>();

    /** Takes over the ring, and closes it if this throws. */
    RingDriver(DriverHost host, Ring ring) {
        this.host = host;
        this.ring = ring;
        scheduler = new RequestScheduler(ring);
        WakeRequest opened = null;
        try {
            cachedReads = new CachedReads();
            opened = new WakeRequest(scheduler);
            pooledReads = new PooledReads(ring, scheduler);
        } catch (RuntimeException e) {
            if (opened != null) {
                opened.close();
            }
            ring.close();
            throw e;
        }
        wakeRequest = opened;
    }

    @Override
    public void attach(Target target) {
        InterestPoll interestPoll = interestPolls.get(target.slot());
        if (interestPoll == null) {
            interestPoll = new InterestPoll(scheduler, host);
            interestPolls.set(target.slot(), interestPoll);
        }
        interestPoll.assign(target);
    }

    @Override
    public void watch(Target target) {
        interestPollOf(target).interestChanged();
    }

    /** A poll holds the open file, so until it is cancelled, closing the handle would not reach the peer. */
    @Override
    public void detach(Target target) {
        InterestPoll interestPoll = interestPollOf(target);
        interestPoll.assign(null);
        if (interestPoll.isInKernel()) {
            flush();
        }
    }

    @Override
    public void submit(Operation operation) {
        OperationRequest request = requests.get(operation.slot());
        if (request == null) {
            request = new OperationRequest(scheduler, pooledReads);
            requests.set(operation.slot(), request);
        }
        request.begin(operation, interestPollOf(operation.target()));
    }

    /** A plain call costs less than a request, and its result needs no turn of the ring. */
    @Override
    public long readCached(Operation operation) {
        return cachedReads.read(operation);
    }

    @Override
    public void cancel(Operation operation) {
        Objects.requireNonNull(requests.get(operation.slot()), "the operation was not submitted")
                .cancel();
    }

    @Override
    public void flush() {
        scheduler.write();
        if (!ring.submissions.isEmpty()) {
            ring.enter();
        }
    }

    @Override
    public void poll(int maxEvents) {
        turn(false, 0, maxEvents);
    }

    @Override
    public void await(long deadlineNanos, int maxEvents) {
        turn(!wakeRequest.wasSignalled(), deadlineNanos, maxEvents);
        wakeRequest.reset();
    }

    @Override
    public void wake() {
        wakeRequest.signal();
    }

    @Override
    public void close() {
        boolean drained = true;
        for (OperationRequest request : scheduler.all(OperationRequest.class)) {
            drained &= !request.abandon(host);
        }
        try {
            releaseHandles();
        } finally {
            pooledReads.close(host, drained);
            wakeRequest.close();
            ring.close();
        }
    }

    /**
     * Every completion is reported, whatever {@code maxEvents} says: its work is done, and the reactor queues the event.
     * The limit applies to reads that have yet to take a buffer, so a pool need be no larger than on other backends.
     */
    private void turn(boolean mayWait, long deadlineNanos, int maxEvents) {
        boolean idle = !scheduler.beginTurn();
        pooledReads.refill();
        int allowance = maxEvents - pooledReads.resumeQueued(maxEvents);
        if (scheduler.write() && mayWait && idle && !pooledReads.hasQueue()) {
            ring.await(deadlineNanos);
        } else {
            ring.enter();
        }
        scheduler.reap();
        for (int round = 1; round < MAX_ROUNDS; round++) {
            allowance -= pooledReads.resumeQueued(allowance);
            if (scheduler.isEmpty()) {
                return;
            }
            flush();
            scheduler.reap();
        }
    }

    /** The kernel takes a closed ring apart later, and until then its polls would keep closed handles open. */
    private void releaseHandles() {
        List<InterestPoll> all = scheduler.all(InterestPoll.class);
        all.forEach(interestPoll -> interestPoll.assign(null));
        long deadline = System.nanoTime() + CLOSE_TIMEOUT_NANOS;
        while (all.stream().anyMatch(InterestPoll::isInKernel) && deadline - System.nanoTime() > 0) {
            scheduler.write();
            ring.await(deadline);
            scheduler.reap();
        }
    }

    private InterestPoll interestPollOf(Target target) {
        return Objects.requireNonNull(interestPolls.get(target.slot()), "the target is not attached");
    }
}
