package io.sluice.relay;

import io.sluice.loop.Timer;
import io.sluice.streams.SocketStream;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Ends a session that its copies would not end.
 *
 * <pre>
 * when                                                       the session is reset
 * no byte moves in either direction                          after the idle limit
 * a peer has gone, and all that it sent has been passed on   once that has arrived
 * a peer has gone, and the other side takes none of the rest after the stall limit
 * the relay drains                                           once it holds no byte
 * </pre>
 */
final class SessionMonitor {
    /** No read meets the reset of a peer that has ended its output, or whose bytes wait for the other side. */
    private static final Duration LOOK = Duration.ofSeconds(10);

    /** How long a source must be silent for a drain to take it as empty. */
    private static final Duration DRAIN_STEP = Duration.ofMillis(250);

    private final Session session;
    private final Limits limits;
    private final Duration patience;
    private List<Direction> directions = List.of();
    private @Nullable Timer look;
    private @Nullable Direction orphan;
    private boolean draining;

    SessionMonitor(Session session, Limits limits, Target target) {
        this.session = session;
        this.limits = limits;
        this.patience = target instanceof ExecEndpoint exec ? min(exec.grace(), limits.stall()) : limits.stall();
    }

    /** Starts the session's copies. */
    void start(List<Direction> copies) {
        directions = copies;
        for (Direction direction : copies) {
            if (!limits.idle().isZero()) {
                direction.measureStillness(limits.idle());
            }
            if (draining) {
                direction.drain(DRAIN_STEP);
            }
            direction.start();
        }
        // An echo always has a read or a write on its one socket.
        if (copies.size() > 1) {
            lookLater();
        }
    }

    void drain() {
        draining = true;
        directions.forEach(direction -> direction.drain(DRAIN_STEP));
    }

    void stop() {
        if (look != null) {
            session.loop().cancelTimer(look);
        }
    }

    /** Tells whether a side has been given its whole stream. */
    boolean hasGivenAllTo(SocketStream side) {
        return directions.stream().anyMatch(direction -> direction.to == side && direction.isWhole());
    }

    /** Called when a direction has moved bytes or has ended. */
    void changed() {
        if (draining) {
            review();
        }
    }

    /**
     * Called when a direction has been still for another step. Once a drain finds all empty, each stays paused at its next
     * timeout, so that none holds bytes when the last one ends the session.
     */
    void review() {
        Duration idle = limits.idle();
        if ((!idle.isZero() && directions.stream().allMatch(direction -> direction.isStillFor(idle)))
                || (orphan != null && !orphan.hasEnded() && orphan.isStillFor(stallLimit()))) {
            session.reset();
        } else if (!draining
                || !directions.stream().allMatch(direction -> direction.isEmpty(DRAIN_STEP))
                || session.isDelivering()) {
            directions.forEach(Direction::resume);
        } else if (directions.stream().allMatch(Direction::isAtRest)) {
            session.reset();
        }
    }

    private void lookLater() {
        if (!session.isOver()) {
            look = session.after(min(LOOK, patience), this::look);
        }
    }

    private void look() {
        for (Direction direction : directions) {
            if (direction.from instanceof SocketStream peer && !peer.isConnected()) {
                if (direction.hasEnded()) {
                    session.resetAfterDelivery();
                } else if (orphan == null || orphan.hasEnded()) {
                    orphan = direction;
                    direction.measureStillness(stallLimit());
                }
            }
        }
        lookLater();
    }

    /** After the end of the replies, a client may have finished in good order, and a short grace must not cut its bytes. */
    private Duration stallLimit() {
        return directions.stream().anyMatch(Direction::hasEnded) ? limits.stall() : patience;
    }

    private static Duration min(Duration one, Duration other) {
        return one.compareTo(other) < 0 ? one : other;
    }
}
