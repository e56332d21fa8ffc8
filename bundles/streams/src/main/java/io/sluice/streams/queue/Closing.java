package io.sluice.streams.queue;

import io.sluice.api.ErrorCode;
import io.sluice.api.ReactorException;
import io.sluice.internal.Log;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A close that has to wait, or that somebody waits for: its time limits and its outcome. No event tells when a peer takes
 * bytes that the kernel holds, so it looks at growing intervals.
 */
public final class Closing extends Alarm {
    static final long LIMIT_NANOS = TimeUnit.SECONDS.toNanos(30);

    private static final Log LOG = new Log("io.sluice.streams");
    private static final long STALL_NANOS = TimeUnit.SECONDS.toNanos(5);

    /** A stop has three seconds, and the last results need some of that. */
    private static final long STOP_NANOS = TimeUnit.MILLISECONDS.toNanos(2_500);

    private static final long FIRST_LOOK_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
    private static final long LONGEST_LOOK_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    @Nullable
    CallQueue discards;

    private final IoChannel channel;
    private final List<CloseRequest> requests = new ArrayList<>(1);
    private @Nullable Throwable failure;
    private long deadline = Deadlines.NONE;
    private long progressedAtNanos;
    private long lookNanos;
    private long unsent;
    private long discardedBytes;
    private int holds;
    private boolean lingering;
    private boolean callersReleased;

    Closing(IoChannel channel) {
        super(channel.loop());
        this.channel = channel;
    }

    /** Has the close end with a failure, unless it has one. */
    public void fail(Throwable cause) {
        if (failure == null) {
            failure = cause;
        }
    }

    /** Returns the queue for the reads that drop input, which must not hold up the user's. */
    public CallQueue discards() {
        if (discards == null) {
            discards = new CallQueue(channel);
        }
        return discards;
    }

    /** Counts input that was dropped. */
    public void discarded(long bytes) {
        discardedBytes += lingering ? bytes : 0;
    }

    /** Returns how much input has been dropped since the last write ended. */
    public long discardedBytes() {
        return discardedBytes;
    }

    /** Keeps the close from ending before {@code other} has, and takes its failure if that {@code counts}. */
    public void awaitAlso(CompletableFuture<?> other, boolean counts) {
        holds++;
        if (other instanceof CloseRequest request) {
            request.whenReleased(() -> loop.post(this::releaseCallers));
        }
        var unused = other.whenComplete((value, cause) -> loop.post(() -> {
            if (cause != null && counts) {
                fail(cause);
            }
            holds--;
            channel.settle();
        }));
    }

    void add(CloseRequest request) {
        requests.add(request);
        if (callersReleased) {
            request.releaseCaller();
        }
    }

    /** Starts the clocks, and returns false if they run already. */
    boolean begin() {
        if (hasBegun()) {
            return false;
        }
        progressed();
        limitTo(progressedAtNanos + LIMIT_NANOS);
        lookNanos = FIRST_LOOK_NANOS;
        set(progressedAtNanos + lookNanos);
        return true;
    }

    boolean hasBegun() {
        return lookNanos != 0;
    }

    /** Notes that only the peer is still waited for. */
    void linger() {
        if (!lingering) {
            lingering = true;
            channel.beginLinger();
        }
        channel.discardInput();
        releaseCallers();
    }

    boolean isLingering() {
        return lingering;
    }

    long deadline() {
        return deadline;
    }

    void limitTo(long latest) {
        deadline = Deadlines.earlier(deadline, latest);
    }

    /** Fits the close into a stop. */
    void hurry() {
        limitTo(System.nanoTime() + STOP_NANOS);
    }

    void progressed() {
        progressedAtNanos = System.nanoTime();
    }

    void stopWaiting() {
        clear();
        if (discards != null) {
            discards.stopAll(Failures.CANCELLED);
        }
    }

    boolean isQuiet() {
        return holds == 0 && (discards == null || discards.isFree());
    }

    /** Ends the close because another handle has been assigned. */
    void supersede(boolean cut) {
        stopWaiting();
        if (cut) {
            fail(Failures.CANCELLED);
        }
        loop.post(this::report);
    }

    void report() {
        if (failure != null && requests.isEmpty() && channel.waitsForOutput()) {
            LOG.warn(channel + " was closed, and what was written to it may be lost: " + failure);
        }
        requests.forEach(request -> request.end(failure));
    }

    @Override
    void ring() {
        long left = channel.unsent();
        if (left != unsent || channel.waitsForOutput() || isInGap()) {
            unsent = left;
            progressed();
        }
        long now = System.nanoTime();
        boolean stalled = now - progressedAtNanos >= STALL_NANOS;
        if (stalled || now - deadline >= 0) {
            giveUp(stalled ? "took nothing for 5 s" : "had not taken everything in time");
            return;
        }
        lookNanos = Math.min(2 * lookNanos, LONGEST_LOOK_NANOS);
        set(Deadlines.earlier(deadline, now + lookNanos));
        channel.discardInput();
        channel.settle();
        releaseCallers();
    }

    /** Bytes that the kernel has are left to it: it delivers them all or resets the connection. */
    private void giveUp(String reason) {
        ReactorException timeout =
                new ReactorException(ErrorCode.TIMEOUT, channel + " was closed, and the other side " + reason);
        if (channel.hasUnreportedOutput()) {
            channel.failClose(timeout);
            return;
        }
        if (channel.isUndelivered()) {
            fail(timeout);
        }
        channel.endClose(false, null);
    }

    /** Without a backend nothing can move, which is not the peer's doing. */
    private boolean isInGap() {
        return lookNanos == LONGEST_LOOK_NANOS
                && loop.reactor().status().backend().isEmpty();
    }

    private void releaseCallers() {
        if (!callersReleased && !channel.waitsForOutput()) {
            callersReleased = true;
            requests.forEach(CloseRequest::releaseCaller);
        }
    }
}
