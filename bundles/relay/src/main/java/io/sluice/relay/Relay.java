package io.sluice.relay;

import io.sluice.api.ErrorCode;
import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorException;
import io.sluice.internal.Log;
import io.sluice.loop.EventLoop;
import io.sluice.loop.EventLoopGroup;
import io.sluice.streams.Listener;
import java.io.IOException;
import java.net.BindException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One configured relay: a listener that can be replaced, and the sessions that outlive it. */
final class Relay implements AutoCloseable {
    private static final Log LOG = new Log("io.sluice.relay");
    private static final long QUIET_NANOS = TimeUnit.MINUTES.toNanos(1);
    private static final int MOST_ATTEMPTS_FOR_A_GAP = 32;

    final PortQueue ports = new PortQueue();

    private final String name;
    private final EventLoopGroup group;
    private final Set<Session> open = ConcurrentHashMap.newKeySet();

    /** Sessions that are over, and whose sockets or program have yet to end. */
    private final Set<Session> closing = ConcurrentHashMap.newKeySet();

    private final AtomicLong served = new AtomicLong();
    private final AtomicLong turnedAway = new AtomicLong();
    private final Map<String, Long> complaints = new ConcurrentHashMap<>();
    private final CompletableFuture<@Nullable Void> drained = new CompletableFuture<>();

    /** Counts a client from its accept until its sockets are closed and its program has exited. */
    private final AtomicInteger clients = new AtomicInteger();

    private volatile Target target = new Target.Echo();
    private volatile Limits limits = Limits.of(target);
    private volatile boolean draining;
    private volatile boolean closed;
    private volatile @Nullable Acceptor acceptor;
    private volatile Runnable onLoss = () -> {};

    /** Where the relay last failed to move because its own listener may be in the way, and how often. */
    private @Nullable Entrance contested;

    private int collisions;

    /** Creates a relay that does not listen yet. */
    Relay(String name, EventLoopGroup loops) {
        this.name = name;
        this.group = loops.scope(name);
    }

    /**
     * Has new clients use these resolved settings, and leaves open sessions alone. If it throws, the old ones stay in force.
     * One thread at a time.
     */
    void configure(RelaySettings settings) throws IOException {
        Entrance entrance = settings.entrance();
        Acceptor old = acceptor;
        Acceptor current =
                old != null && !old.isLost() && old.entrance().equals(entrance) ? old : listen(entrance, old);
        contested = null;
        target = settings.target();
        limits = settings.limits();
        if (current != old) {
            use(current);
        }
        LOG.info(name + " listens on " + current.address() + " for " + target);
    }

    /** Returns where the relay listens, if it does. */
    Optional<String> address() {
        return Optional.ofNullable(acceptor)
                .filter(current -> !current.isLost())
                .map(Acceptor::address);
    }

    /** Has {@code action} run, on any thread, each time that the listener's loop fails. */
    void whenListenerIsLost(Runnable action) {
        onLoss = action;
    }

    void listenerLost() {
        onLoss.run();
    }

    boolean hasLostItsListener() {
        Acceptor current = acceptor;
        return current != null && current.isLost();
    }

    /** Replaces a listener that was lost, if that can be done now. Not at the same time as {@link #configure}. */
    void restoreListener() {
        Acceptor lost = acceptor;
        if (lost == null || !lost.isLost()) {
            return;
        }
        try {
            Acceptor fresh = new Acceptor(this, group, lost.entrance());
            use(fresh);
            LOG.info(name + " listens again on " + fresh.address() + " for " + target);
        } catch (IOException | ReactorException e) {
            warn("lost its listener with its loop, and will keep trying to listen", e.toString());
        }
    }

    Target target() {
        return target;
    }

    /** Returns the counts that the status service shows. */
    Map<String, Long> counts() {
        return Map.of("open", (long) open.size(), "served", served.get(), "turnedAway", turnedAway.get());
    }

    /** Gives up the address, and leaves open sessions alone. */
    void stopListening() {
        use(null);
    }

    /** Stops listening, and ends each session once it holds no bytes. The future completes when the last is gone. */
    CompletableFuture<@Nullable Void> drain() {
        draining = true;
        stopListening();
        open.forEach(session -> session.loop().post(() -> session.guarded(session.monitor::drain)));
        if (clients.get() == 0) {
            drained.complete(null);
        }
        return drained;
    }

    /** Resets every session, also one that is just beginning, and ends the closes that wait for a peer. */
    void resetSessions() {
        closed = true;
        open.forEach(session -> session.loop().post(session::cutOff));
        closing.forEach(session -> session.loop().post(session::cutOff));
    }

    /** Stops listening, resets every session and kills every program. */
    @Override
    public void close() {
        stopListening();
        resetSessions();
        group.close();
    }

    /** Hands a client to the next loop that has room, or closes it. */
    void admit(OwnedHandle client, Listener<?> listener) {
        int max = limits.maxClients();
        if (clients.incrementAndGet() > max) {
            turnedAway("it has the " + max + " that maxClients allows");
            refuse(client);
            return;
        }
        try {
            offer(client, listener, inTurn(group));
        } catch (ReactorException groupClosed) {
            refuse(client);
        } catch (RuntimeException | Error e) {
            refuse(client);
            throw e;
        }
    }

    /** Returns every loop once, beginning with the one whose turn it is. */
    static Iterator<EventLoop> inTurn(EventLoopGroup group) {
        List<EventLoop> loops = new ArrayList<>(group.loops());
        Collections.rotate(loops, -loops.indexOf(group.next()));
        return loops.iterator();
    }

    /** {@code freed} ends when the session holds nothing any more. */
    void sessionEnded(Session session, CompletableFuture<?> freed) {
        closing.add(session);
        var unused = freed.whenComplete((none, failure) -> {
            closing.remove(session);
            clientLeft();
        });
        open.remove(session);
    }

    void turnedAway(String reason) {
        turnedAway.incrementAndGet();
        warn("turns new clients away", reason);
    }

    void complain(String problem, @Nullable Throwable cause) {
        if (!(cause instanceof ReactorException refusal && refusal.code() == ErrorCode.CANCELLED)) {
            warn(problem, String.valueOf(cause));
        }
    }

    /** Logs each kind of problem at most once a minute, however many clients meet it. */
    private void warn(String problem, String reason) {
        long now = System.nanoTime();
        complaints.values().removeIf(then -> now - then > QUIET_NANOS);
        if (complaints.putIfAbsent(problem, now) == null) {
            LOG.warn(name + " " + problem + ": " + reason);
        }
    }

    private synchronized void use(@Nullable Acceptor next) {
        Acceptor old = acceptor;
        acceptor = next;
        if (next != null) {
            next.start();
        }
        if (old != null) {
            old.close();
        }
    }

    private Acceptor listen(Entrance entrance, @Nullable Acceptor old) throws IOException {
        try {
            return new Acceptor(this, group, entrance);
        } catch (BindException e) {
            if (old == null || !entrance.mayCollide(Entrance.parse(old.address())) || !isWorthAGap(entrance)) {
                throw e;
            }
            return listenInPlaceOf(old, entrance);
        }
    }

    /** Closing the listener for an attempt costs the clients in its backlog, so such attempts grow ever rarer. */
    private boolean isWorthAGap(Entrance entrance) {
        collisions = Objects.equals(entrance, contested) ? collisions + 1 : 1;
        contested = entrance;
        return Integer.bitCount(collisions) == 1 || collisions % MOST_ATTEMPTS_FOR_A_GAP == 0;
    }

    /** For a move such as from one interface to all of them, where the relay's own listener is what is in the way. */
    private Acceptor listenInPlaceOf(Acceptor old, Entrance entrance) throws IOException {
        use(null);
        try {
            return new Acceptor(this, group, entrance);
        } catch (IOException | ReactorException e) {
            use(new Acceptor(this, group, Entrance.parse(old.address())));
            throw e;
        }
    }

    private void offer(OwnedHandle client, Listener<?> listener, Iterator<EventLoop> loops) {
        EventLoop loop = loops.next();
        Runnable elsewhere = () -> {
            if (loops.hasNext()) {
                offer(client, listener, loops);
                return;
            }
            if (loop.isOpen()) {
                turnedAway(
                        "every event loop is full, or the heap is short; raise capacity in io.sluice.reactor, or -Xmx");
            }
            refuse(client);
        };
        try {
            loop.execute(() -> {
                if (!serve(client, listener, loop)) {
                    elsewhere.run();
                }
            });
        } catch (RejectedExecutionException e) {
            elsewhere.run();
        }
    }

    private void refuse(OwnedHandle client) {
        clientLeft();
        client.close();
    }

    private void clientLeft() {
        if (clients.decrementAndGet() == 0 && draining) {
            drained.complete(null);
        }
    }

    private boolean serve(OwnedHandle client, Listener<?> listener, EventLoop loop) {
        Session session;
        try {
            session = new Session(this, listener.newStream(loop), target, limits);
            session.client().assign(client);
        } catch (ReactorException e) {
            return false;
        } catch (RuntimeException | Error e) {
            refuse(client);
            throw e;
        }
        open.add(session);
        served.incrementAndGet();
        if (closed) {
            session.reset();
        } else if (draining) {
            session.monitor.drain();
        }
        session.open();
        return true;
    }
}
