package io.sluice.relay;

import io.sluice.api.ErrorCode;
import io.sluice.api.ReactorException;
import io.sluice.streams.IoCallback;
import io.sluice.streams.ReadStream;
import io.sluice.streams.SinkException;
import io.sluice.streams.TransferOptions;
import io.sluice.streams.WriteStream;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One of a session's copies. It goes on after a time without a backend, and after each idle timeout. Those add up to the
 * time for which it has been still.
 */
final class Direction implements IoCallback {
    /** What a bridge is told. */
    interface Observer {
        /** Takes null at the source's end, or the failure of either side. */
        void ended(@Nullable Throwable failure);

        /** Called when the sink has taken bytes. */
        default void moved() {}

        /** Called at each idle timeout of a silent source. */
        default void silent() {}
    }

    private static final int UNKNOWN = -1;

    /** A peer that has been sending, or was held back, can have more to send and wait for its retransmission timer. */
    private static final Duration RESUME = Duration.ofSeconds(1);

    final ReadStream from;
    final WriteStream to;

    private final Session session;
    private final Observer observer;
    private TransferOptions options;
    private long stillNanos;
    private long endedAtNanos;
    private int lastUnsent = UNKNOWN;
    private boolean copying;
    private boolean restarting;

    /** Whether the copy has timed out and the monitor has yet to let it go on. */
    private boolean paused;

    private boolean stalled;
    private boolean busy;
    private boolean ended;
    private boolean whole;

    Direction(Session session, ReadStream from, WriteStream to, TransferOptions options, Observer observer) {
        this.session = session;
        this.from = from;
        this.to = to;
        this.observer = observer;
        this.options = options.withProgress(bytes -> moved());
    }

    void start() {
        session.guarded(() -> {
            from.transferTo(to, options, this);
            copying = true;
        });
    }

    /** Has a copy go on that is paused. */
    void resume() {
        if (paused) {
            paused = false;
            start();
        }
    }

    /** Counts the time without movement anew, in steps of at most {@code step}. */
    void measureStillness(Duration step) {
        if (step.compareTo(options.idleTimeout()) < 0) {
            options = options.withIdleTimeout(step);
        }
        stillNanos = 0;
        lastUnsent = Session.unsent(to);
        if (copying) {
            restarting = true;
            from.cancelRead();
        }
    }

    /** Begins to measure for {@link #isEmpty}. */
    void drain(Duration step) {
        busy = stalled || Session.unsent(to) > 0;
        measureStillness(step);
    }

    /** Tells whether no byte has moved for so long. */
    boolean isStillFor(Duration time) {
        return (ended ? System.nanoTime() - endedAtNanos : stillNanos) >= time.toNanos();
    }

    /** Tells whether its source has ended, or had been silent for long enough when the copy last timed out. */
    boolean isEmpty(Duration silence) {
        return ended || (!stalled && isStillFor(busy ? RESUME : silence));
    }

    /** Tells whether no copy runs, which could have taken bytes since the last timeout. */
    boolean isAtRest() {
        return ended || paused;
    }

    boolean hasEnded() {
        return ended;
    }

    /** Tells whether the sink has been given all that the source sent, and its end. */
    boolean isWhole() {
        return whole;
    }

    @Override
    public void done(long bytes, @Nullable Throwable failure) {
        session.guarded(() -> stopped(failure));
    }

    private void stopped(@Nullable Throwable failure) {
        boolean restart = restarting && is(ErrorCode.CANCELLED, failure);
        copying = false;
        restarting = false;
        stalled = failure instanceof SinkException && is(ErrorCode.TIMEOUT, failure.getCause());
        if (session.retries(failure, this::start)) {
            return;
        }
        if (restart) {
            start();
        } else if (stalled || is(ErrorCode.TIMEOUT, failure)) {
            paused = true;
            timedOut();
        } else {
            ended = true;
            endedAtNanos = System.nanoTime();
            whole = failure == null && options.shutsDown();
            observer.ended(failure);
            session.guarded(session.monitor::changed);
        }
    }

    private void moved() {
        stillNanos = 0;
        busy = true;
        lastUnsent = UNKNOWN;
        observer.moved();
        session.monitor.changed();
    }

    /** A slow peer can go on taking what the system holds for long after the last write. */
    private void timedOut() {
        int before = lastUnsent;
        lastUnsent = Session.unsent(to);
        boolean sending = before == UNKNOWN ? lastUnsent > 0 : lastUnsent < before;
        stillNanos = sending ? 0 : stillNanos + options.idleTimeout().toNanos();
        busy |= stalled;
        if (!stalled) {
            observer.silent();
        }
        session.guarded(session.monitor::review);
    }

    private static boolean is(ErrorCode code, @Nullable Throwable failure) {
        return failure instanceof ReactorException refusal && refusal.code() == code;
    }
}
