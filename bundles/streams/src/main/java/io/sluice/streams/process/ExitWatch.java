package io.sluice.streams.process;

import io.sluice.api.Event;
import io.sluice.api.Interest;
import io.sluice.api.OwnedHandle;
import io.sluice.api.Reactor;
import io.sluice.api.ReactorException;
import io.sluice.api.Registration;
import io.sluice.internal.Log;
import io.sluice.loop.Completion;
import io.sluice.loop.EventLoop;
import io.sluice.platform.Processes;
import io.sluice.streams.Callback;
import io.sluice.streams.ExitStatus;
import io.sluice.streams.queue.Deadlines;
import io.sluice.streams.queue.Failures;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Sees one child to its end: waits for the exit, kills at the deadline and reaps. It works on the reactor directly, so
 * that it can finish while its loop is closing. Loop's thread only.
 *
 * <p>Only a status that the system hands over counts as an exit. Whenever a wait ends without one, as when the exit is
 * announced early or the backend is away, the watch pauses and looks again.
 */
final class ExitWatch extends Completion {
    private static final Log LOG = new Log("io.sluice.streams");
    private static final long FIRST_PAUSE_NANOS = TimeUnit.MICROSECONDS.toNanos(200);
    private static final long LONGEST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final EventLoop loop;
    private final Processes.Child child;
    private final Runnable onOverdue;
    private final Callback<ExitStatus> callback;
    private @Nullable Registration registration;
    private long deadlineNanos;
    private long pauseNanos = FIRST_PAUSE_NANOS;
    private long operation;
    private boolean killed;
    private boolean overdue;
    private boolean over;

    ExitWatch(
            EventLoop loop,
            Processes.Child child,
            long deadlineNanos,
            Runnable onOverdue,
            Callback<ExitStatus> callback) {
        super(loop);
        this.loop = loop;
        this.child = child;
        this.deadlineNanos = deadlineNanos;
        this.onOverdue = onOverdue;
        this.callback = callback;
    }

    /** Kills and reaps a child that no reactor can wait for, on any thread. It blocks for a second at the most. */
    static Processes.@Nullable Status killAndReap(Processes.Child child) throws IOException {
        kill(child);
        long limit = System.nanoTime() + PATIENCE_NANOS;
        do {
            Processes.Status status = child.reap();
            if (status != null) {
                return status;
            }
            LockSupport.parkNanos(FIRST_PAUSE_NANOS);
        } while (System.nanoTime() - limit < 0);
        child.abandon();
        return null;
    }

    /** Takes over the handle from {@link Processes.Child#openExit}, unless the reactor refuses it. */
    void start(OwnedHandle exit) {
        registration = loop.reactor().register(exit, Interest.NONE);
        await();
    }

    /** Kills the child. The callback follows when it has been reaped. */
    void end() {
        if (over) {
            return;
        }
        killed = true;
        kill(child);
        if (!loop.reactor().isOpen()) {
            try {
                Processes.Status status = killAndReap(child);
                finish(status, status == null ? Failures.CANCELLED : null);
            } catch (IOException e) {
                finish(null, e);
            }
        } else if (operation != 0) {
            expire();
        }
    }

    @Override
    protected void completed(Event event) {
        operation = 0;
        look(event.kind() == Event.Kind.TIMER);
    }

    private void look(boolean paused) {
        if (over || reap()) {
            return;
        }
        if (!killed && Deadlines.hasPassed(deadlineNanos)) {
            overdue = true;
            killed = true;
            kill(child);
            onOverdue.run();
            await();
        } else if (paused) {
            await();
        } else {
            pause();
        }
    }

    private boolean reap() {
        try {
            Processes.Status status = child.reap();
            if (status != null) {
                finish(status, null);
            }
        } catch (IOException e) {
            finish(null, e);
        }
        return over;
    }

    private void await() {
        try {
            operation = child.awaitExit(loop.reactor(), Objects.requireNonNull(registration), this);
            expire();
        } catch (ReactorException backendAway) {
            pause();
        }
    }

    /** A killed child is looked for even while no backend reports its exit, so that a close ends during a gap. */
    private void expire() {
        if (killed) {
            deadlineNanos = System.nanoTime() + LONGEST_PAUSE_NANOS;
        }
        if (deadlineNanos != Deadlines.NONE) {
            loop.reactor().expireAt(operation, deadlineNanos);
        }
    }

    private void pause() {
        Reactor reactor = loop.reactor();
        try {
            reactor.scheduleAt(System.nanoTime() + pauseNanos, this);
            pauseNanos = Math.min(2 * pauseNanos, LONGEST_PAUSE_NANOS);
        } catch (ReactorException noTimerLeft) {
            loop.post(reactor.isOpen() ? () -> look(true) : this::end);
        }
    }

    private void finish(Processes.@Nullable Status status, @Nullable Throwable failure) {
        over = true;
        if (registration != null && registration.isValid()) {
            loop.reactor().deregister(registration);
        }
        callback.done(
                status == null
                        ? null
                        : new ExitStatus(status.code(), status.signal(), overdue && status.code() == Processes.KILLED),
                failure);
    }

    private static void kill(Processes.Child child) {
        try {
            child.stop(true);
        } catch (IOException e) {
            LOG.warn("child process " + child.pid() + " cannot be killed, and runs on: " + e.getMessage());
        }
    }
}
