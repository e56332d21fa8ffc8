package io.sluice.relay;

import io.sluice.api.ReactorException;
import io.sluice.loop.EventLoop;
import io.sluice.loop.Timer;
import io.sluice.loop.Waker;
import io.sluice.streams.IoObject;
import io.sluice.streams.SocketStream;
import io.sluice.streams.TcpStream;
import java.io.Closeable;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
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
    private static final long DELIVERY_LOOK_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private final Relay relay;
    private final SocketStream client;
    private final Target target;
    private @Nullable Closeable farSide;
    private @Nullable Timer linger;
    private boolean over;

    Session(Relay relay, SocketStream client, Target target) {
        this.relay = relay;
        this.client = client;
        this.target = target;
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
            own(server);
            SocketBridge.join(this, server);
        }
    }

    /** Has the far side closed with the session. If that is over, it is closed at once. */
    void own(Closeable opened) {
        farSide = opened;
        if (over) {
            closeFarSide();
        }
    }

    /** Gives up on a target that could not be opened, unless a backend may come back and open it. */
    void fail(@Nullable Throwable failure) {
        if (!over && !retries(failure, this::open)) {
            complain("cannot reach " + target, failure);
            close();
        }
    }

    /** Takes a step again later if the failure only says that the backend is away, and tells whether it will. */
    boolean retries(@Nullable Throwable failure, Runnable step) {
        return Retry.later(loop(), failure, step, this::reset);
    }

    /** Takes a step, unless the session is over. If the loop refuses it, the session is reset. */
    void guarded(Runnable step) {
        try {
            if (!over) {
                step.run();
            }
        } catch (ReactorException e) {
            reset();
        }
    }

    void complain(String problem, @Nullable Throwable cause) {
        relay.complain(problem, cause);
    }

    /** Resets the session for a failure that is neither peer's. */
    void drop(Throwable failure) {
        complain("dropped a connection", failure);
        reset();
    }

    /** Bounds what is left of a session in which one direction has failed. */
    void resetSoon() {
        endWithin(LINGER, this::reset);
    }

    /** Sets the end of a session that lasts too long, unless one has been set. */
    void endWithin(Duration time, Waker ending) {
        if (linger == null) {
            guarded(() -> linger = loop().registerTimer(System.nanoTime() + time.toNanos(), ending));
        }
    }

    /** Resets the session once the bytes that were passed on have arrived, which a reset would drop. */
    void resetAfterDelivery() {
        guarded(() -> {
            if (isDelivering(client) || isDelivering(farSide)) {
                resetSoon();
                loop().registerTimer(System.nanoTime() + DELIVERY_LOOK_NANOS, this::resetAfterDelivery);
            } else {
                reset();
            }
        });
    }

    /** Closes so that each TCP peer sees a reset. What has yet to be sent to either side is dropped. */
    void reset() {
        resetOnClose(client);
        resetOnClose(farSide);
        close();
    }

    void close() {
        if (over) {
            return;
        }
        over = true;
        client.close();
        closeFarSide();
        if (linger != null) {
            loop().cancelTimer(linger);
        }
        relay.sessionEnded(this);
    }

    private void closeFarSide() {
        try {
            if (farSide != null) {
                farSide.close();
            }
        } catch (IOException e) {
            complain("cannot close " + target, e);
        }
    }

    private static boolean isDelivering(@Nullable Closeable side) {
        try {
            return side instanceof TcpStream tcp && tcp.unsent().orElse(0) > 0 && tcp.isConnected();
        } catch (IOException closed) {
            return false;
        }
    }

    private static void resetOnClose(@Nullable Closeable side) {
        if (side instanceof IoObject stream) {
            stream.cancel();
        }
        try {
            if (side instanceof TcpStream tcp) {
                tcp.setOption(StandardSocketOptions.SO_LINGER, 0);
            }
        } catch (IOException gone) {
            // It is closed, or has been reset by its peer.
        }
    }
}
