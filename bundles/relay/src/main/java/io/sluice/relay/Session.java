package io.sluice.relay;

import io.sluice.api.ReactorException;
import io.sluice.loop.EventLoop;
import io.sluice.loop.Timer;
import io.sluice.streams.IoObject;
import io.sluice.streams.SerialPort;
import io.sluice.streams.SocketStream;
import io.sluice.streams.TcpStream;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The life of one client and its target, on one loop. It ends once: closed if the copying is finished, and otherwise
 * reset, so that nobody takes a part of a stream for all of it.
 */
final class Session {
    /** How long a target may take to answer. */
    static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(30);

    /** How long one direction may go on after the other has failed. */
    private static final Duration LINGER = Duration.ofSeconds(30);

    /** No event tells when a socket has sent everything. */
    private static final Duration DELIVERY_LOOK = Duration.ofMillis(10);

    final Relay relay;
    final SessionMonitor monitor;

    /** Completes when the session is over and its far side is free: a port can be opened, and a program has exited. */
    final CompletableFuture<@Nullable Void> farSideFreed = new CompletableFuture<>();

    private final SocketStream client;
    private final Target target;
    private @Nullable IoObject farSide;
    private Supplier<CompletableFuture<?>> closeFarSide = () -> CompletableFuture.completedFuture(null);
    private @Nullable Timer linger;
    private boolean resetting;
    private boolean over;

    Session(Relay relay, SocketStream client, Target target, Limits limits) {
        this.relay = relay;
        this.client = client;
        this.target = target;
        this.monitor = new SessionMonitor(this, limits, target);
    }

    EventLoop loop() {
        return client.loop();
    }

    SocketStream client() {
        return client;
    }

    boolean isOver() {
        return over;
    }

    void open() {
        guarded(() -> target.open(this));
    }

    /** Takes the end of an attempt to connect to a socket. */
    void connected(@Nullable SocketStream server, @Nullable Throwable failure) {
        if (server == null) {
            fail(failure);
        } else {
            own(server, server::closeAsync);
            SocketBridge.join(this, server);
        }
    }

    /** Has the far side, which is written through {@code opened}, closed with the session: at once if that is over. */
    void own(IoObject opened, Supplier<CompletableFuture<?>> close) {
        farSide = opened;
        closeFarSide = close;
        if (over) {
            var unused = close.get();
        }
    }

    /** Starts the copies. */
    void copy(Direction... directions) {
        guarded(() -> monitor.start(List.of(directions)));
    }

    /** Gives up on a target that could not be opened, unless a backend may come back and open it. */
    void fail(@Nullable Throwable failure) {
        if (!over && !retries(failure, () -> target.open(this))) {
            relay.complain("cannot reach " + target, failure);
            close();
        }
    }

    /** Takes a step again later if the failure only says that the backend is away, and tells whether it will. */
    boolean retries(@Nullable Throwable failure, Runnable step) {
        boolean away = failure instanceof ReactorException refusal && refusal.retryable();
        if (away) {
            after(Delay.RETRY, step);
        }
        return away;
    }

    /** Takes a step, unless the session is over. If it throws, or the loop refuses it, the session is reset. */
    void guarded(Runnable step) {
        try {
            if (!over) {
                step.run();
            }
        } catch (ReactorException e) {
            reset();
        } catch (RuntimeException | Error e) {
            reset();
            throw e;
        }
    }

    /** Takes a {@link #guarded} step later. If the loop closes first, the session is reset. */
    @Nullable
    Timer after(Duration delay, Runnable step) {
        if (!loop().isOpen()) {
            reset();
            return null;
        }
        return Delay.after(loop(), delay, () -> guarded(loop().isOpen() ? step : this::reset));
    }

    /** Resets the session for a failure that is neither peer's. */
    void drop(Throwable failure) {
        relay.complain("dropped a connection", failure);
        reset();
    }

    /** Bounds what is left of a session in which one direction has failed. */
    void resetSoon() {
        endWithin(LINGER, this::reset);
    }

    /** Sets the end of a session that lasts too long, unless one has been set. */
    void endWithin(Duration time, Runnable ending) {
        if (linger == null && !over) {
            linger = after(time, ending);
        }
    }

    /** Resets the session once the bytes that were passed on have arrived, which a reset would drop. */
    void resetAfterDelivery() {
        if (!resetting) {
            resetting = true;
            resetSoon();
            resetIfDelivered();
        }
    }

    /** Ends the session now. A TCP peer that has not been given its whole stream sees a reset, and loses what is unsent. */
    void reset() {
        if (!over) {
            abort(client);
            abort(farSide);
            close();
        }
    }

    /** Resets the session, or if it is over leaves to the system what its sockets still have to deliver. */
    void cutOff() {
        reset();
        client.cancel();
        if (farSide != null) {
            farSide.cancel();
        }
    }

    void close() {
        if (over) {
            return;
        }
        over = true;
        monitor.stop();
        if (linger != null) {
            loop().cancelTimer(linger);
        }
        CompletableFuture<?> clientClosed = client.closeAsync();
        var unused = closeFarSide.get().whenComplete((none, failure) -> farSideFreed.complete(null));
        relay.sessionEnded(this, CompletableFuture.allOf(clientClosed, farSideFreed));
    }

    /** Tells whether the system holds bytes that a TCP peer may still take. */
    boolean isDelivering() {
        return isDelivering(client) || isDelivering(farSide);
    }

    /** Returns how many bytes the system has yet to deliver to a TCP peer or a port, or 0 if it does not tell. */
    static int unsent(@Nullable IoObject side) {
        try {
            if (side instanceof TcpStream tcp) {
                return tcp.unsent().orElse(0);
            }
            return side instanceof SerialPort port ? port.unsent() : 0;
        } catch (IOException closed) {
            return 0;
        }
    }

    private static boolean isDelivering(@Nullable IoObject side) {
        return side instanceof TcpStream tcp && unsent(tcp) > 0 && tcp.isConnected();
    }

    private void resetIfDelivered() {
        if (isDelivering()) {
            after(DELIVERY_LOOK, this::resetIfDelivered);
        } else {
            reset();
        }
    }

    /** Sees to it that the close of a side waits for nothing. */
    private void abort(@Nullable IoObject side) {
        if (side == null || !side.isOpen()) {
            return;
        }
        side.cancel();
        try {
            if (side instanceof TcpStream tcp && monitor.hasGivenAllTo(tcp)) {
                // The system goes on sending, even after this process has ended.
                tcp.release().close();
            } else if (side instanceof TcpStream tcp) {
                tcp.setOption(StandardSocketOptions.SO_LINGER, 0);
            }
        } catch (IOException | ReactorException gone) {
            // It has been reset by its peer, or its reactor has closed.
        }
    }
}
