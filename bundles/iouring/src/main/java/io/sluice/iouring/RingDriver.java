package io.sluice.iouring;

import io.sluice.internal.Slots;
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
    private static final long CLOSE_PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final DriverHost host;
    private final Ring ring;
    private final Agenda agenda;
    private final Doorbell doorbell;
    private final Stocks stocks;
    private final Slots<Watch> watches = new Slots<>();
    private final Slots<Flight> flights = new Slots<>();

    /** Takes over the ring, and closes it if this throws. */
    RingDriver(DriverHost host, Ring ring) {
        this.host = host;
        this.ring = ring;
        agenda = new Agenda(ring);
        Doorbell opened = null;
        try {
            opened = new Doorbell(agenda);
            stocks = new Stocks(ring, agenda);
        } catch (RuntimeException e) {
            if (opened != null) {
                opened.close();
            }
            ring.close();
            throw e;
        }
        doorbell = opened;
    }

    @Override
    public void attach(Target target) {
        Watch watch = watches.get(target.slot());
        if (watch == null) {
            watch = new Watch(agenda, host);
            watches.set(target.slot(), watch);
        }
        watch.assign(target);
    }

    @Override
    public void watch(Target target) {
        watchOf(target).interestChanged();
    }

    /** A poll holds the open file, so until it is cancelled, closing the handle would not reach the peer. */
    @Override
    public void detach(Target target) {
        Watch watch = watchOf(target);
        watch.assign(null);
        if (watch.isInKernel()) {
            flush();
        }
    }

    @Override
    public void submit(Operation operation) {
        Flight flight = flights.get(operation.slot());
        if (flight == null) {
            flight = new Flight(agenda, stocks);
            flights.set(operation.slot(), flight);
        }
        flight.begin(operation, watchOf(operation.target()));
    }

    @Override
    public void cancel(Operation operation) {
        Objects.requireNonNull(flights.get(operation.slot()), "the operation was not submitted")
                .cancel();
    }

    @Override
    public void flush() {
        agenda.write();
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
        turn(!doorbell.hasRung(), deadlineNanos, maxEvents);
        doorbell.reset();
    }

    @Override
    public void wake() {
        doorbell.ring();
    }

    @Override
    public void close() {
        boolean drained = true;
        for (Flight flight : agenda.all(Flight.class)) {
            drained &= !flight.abandon(host);
        }
        try {
            releaseHandles();
        } finally {
            stocks.close(host, drained);
            doorbell.close();
            ring.close();
        }
    }

    /**
     * Every completion is reported, whatever {@code maxEvents} says: its work is done, and the reactor queues the event.
     * The limit applies to reads that have yet to take a buffer, so a pool need be no larger than on other backends.
     */
    private void turn(boolean mayWait, long deadlineNanos, int maxEvents) {
        boolean idle = !agenda.beginTurn();
        stocks.refill();
        int allowance = maxEvents - stocks.feed(maxEvents);
        if (agenda.write() && mayWait && idle && !stocks.hasQueue()) {
            ring.await(deadlineNanos);
        } else {
            ring.enter();
        }
        agenda.reap();
        for (int round = 1; round < MAX_ROUNDS; round++) {
            allowance -= stocks.feed(allowance);
            if (agenda.isEmpty()) {
                return;
            }
            flush();
            agenda.reap();
        }
    }

    /** The kernel takes a closed ring apart later, and until then its polls would keep closed handles open. */
    private void releaseHandles() {
        List<Watch> all = agenda.all(Watch.class);
        all.forEach(watch -> watch.assign(null));
        long deadline = System.nanoTime() + CLOSE_PATIENCE_NANOS;
        while (all.stream().anyMatch(Watch::isInKernel) && deadline - System.nanoTime() > 0) {
            agenda.write();
            ring.await(deadline);
            agenda.reap();
        }
    }

    private Watch watchOf(Target target) {
        return Objects.requireNonNull(watches.get(target.slot()), "the target is not attached");
    }
}
