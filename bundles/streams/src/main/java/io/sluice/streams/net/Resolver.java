package io.sluice.streams.net;

import io.sluice.api.ErrorCode;
import io.sluice.api.PoolStatus;
import io.sluice.api.ReactorException;
import io.sluice.internal.Arguments;
import io.sluice.internal.Providers;
import io.sluice.spi.PoolProvider;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Rations the look-ups of host names. One cannot be stopped, and holds its worker for many seconds while a name server is
 * down. So those who ask for the same name share a look-up, and look-ups get no more than half of the blocking pool's
 * workers. Safe from any thread.
 *
 * <pre>
 * a look-up is  until                         if its last asker cancels
 * waiting       it has a turn                 it is dropped
 * offered       an asker gets it to a worker  it is dropped, and its turn passes on
 * running       the system answers            it runs on, and later askers can join it
 * </pre>
 */
public final class Resolver {
    /** The look-up itself, which blocks. */
    public interface Names {
        /** Returns the addresses of a host. */
        InetAddress[] find(String host) throws UnknownHostException;
    }

    /** Is called on any thread, under the resolver's monitor, and so must do no more than post to its loop. */
    interface Asker {
        /** Must have the pool run {@code work}, or else {@link Resolver#cancel}. */
        void run(Runnable work);

        void answered(@Nullable List<InetAddress> found, @Nullable Throwable failure);
    }

    /** Asks the system. */
    public static final Resolver SYSTEM = new Resolver(
            InetAddress::getAllByName,
            () -> Providers.require(PoolProvider.class, "io.sluice.blocking")
                    .shared()
                    .status());

    private final Names names;
    private final Supplier<PoolStatus> pool;
    private final Map<String, Lookup> byHost = new HashMap<>();
    private final Set<Lookup> waiting = new LinkedHashSet<>();
    private int askers;
    private int mostAskers = Arguments.MAX_CAPACITY;
    private int turns = 1;

    /** Creates a resolver that follows the size of a pool. */
    public Resolver(Names names, Supplier<PoolStatus> pool) {
        this.names = names;
        this.pool = pool;
    }

    /** Has {@code asker} answered once. Throws {@code reactor.limit} if as many wait as the pool's queue would hold. */
    synchronized void ask(String host, Asker asker) {
        followPool();
        if (askers >= mostAskers) {
            throw new ReactorException(
                    ErrorCode.LIMIT,
                    askers + " connects wait for a host name already; check the name server, or raise capacity in"
                            + " io.sluice.blocking");
        }
        Lookup lookup = byHost.get(host);
        if (lookup == null) {
            lookup = new Lookup(host);
            byHost.put(host, lookup);
            waiting.add(lookup);
        }
        lookup.askers.add(asker);
        askers++;
        giveTurns();
    }

    /** Gives up an asker's place, if it has not been answered. */
    synchronized void cancel(String host, Asker asker) {
        Lookup lookup = byHost.get(host);
        if (lookup == null || !lookup.askers.remove(asker)) {
            return;
        }
        askers--;
        if (lookup.running) {
            return;
        }
        if (lookup.askers.isEmpty()) {
            drop(lookup);
        } else if (asker.equals(lookup.runner)) {
            offer(lookup);
        }
    }

    private void followPool() {
        try {
            PoolStatus size = pool.get();
            turns = Math.max(1, size.workers() / 2);
            mostAskers = size.capacity();
        } catch (ReactorException poolAway) {
            // The last size holds. The asker's reactor waits for the pool, or says that there is none.
        }
    }

    private void giveTurns() {
        while (!waiting.isEmpty() && byHost.size() - waiting.size() < turns) {
            Lookup next = waiting.iterator().next();
            waiting.remove(next);
            offer(next);
        }
    }

    private void offer(Lookup lookup) {
        Asker runner = lookup.askers.iterator().next();
        lookup.runner = runner;
        runner.run(() -> find(lookup));
    }

    private void drop(Lookup lookup) {
        byHost.remove(lookup.host);
        waiting.remove(lookup);
        giveTurns();
    }

    private void find(Lookup lookup) {
        if (claim(lookup)) {
            try {
                answer(lookup, List.of(names.find(lookup.host)), null);
            } catch (Throwable e) {
                answer(lookup, null, e);
            }
        }
    }

    /** The work of an asker that has cancelled can still reach a worker. */
    private synchronized boolean claim(Lookup lookup) {
        boolean wanted = !lookup.running && !lookup.askers.isEmpty();
        lookup.running = true;
        return wanted;
    }

    private synchronized void answer(Lookup lookup, @Nullable List<InetAddress> found, @Nullable Throwable failure) {
        askers -= lookup.askers.size();
        lookup.askers.forEach(asker -> asker.answered(found, failure));
        drop(lookup);
    }

    private static final class Lookup {
        final String host;
        final Set<Asker> askers = new LinkedHashSet<>();

        @Nullable
        Asker runner;

        boolean running;

        Lookup(String host) {
            this.host = host;
        }
    }
}
