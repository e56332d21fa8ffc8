package io.sluice.relay;

import io.sluice.api.ErrorCode;
import io.sluice.api.ReactorException;
import io.sluice.config.Config;
import io.sluice.config.Refusals;
import io.sluice.internal.Log;
import java.io.IOException;
import java.net.BindException;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Has a relay listen where its latest settings say, and again after its listener's loop has failed. Whatever has to wait
 * does so on a thread of its own and without the lock, so that it holds up no other update, of this relay or another.
 */
final class Binder implements AutoCloseable {
    private static final Log LOG = new Log("io.sluice.relay");
    private static final long FIRST_PAUSE_MILLIS = 250;
    private static final long LONGEST_PAUSE_MILLIS = 2_000;

    /** Settings that are not in force yet. */
    private static final class Update {
        final RelaySettings settings;
        boolean refused;

        /** Whether a later configuration has come, whose refusal is the one to show. */
        boolean outdated;

        Update(RelaySettings settings) {
            this.settings = settings;
        }
    }

    final Relay relay;

    private final String pid;
    private final Relays relays;
    private final Runnable attempted;
    private volatile @Nullable Update pending;

    /** {@code attempted} is called after each attempt, without the lock. */
    Binder(String pid, Relays relays, Runnable attempted) {
        this.pid = pid;
        this.relays = relays;
        this.attempted = attempted;
        this.relay = relays.create(pid);
        relay.whenListenerIsLost(this::restoreSoon);
    }

    /** Takes a configuration. If it is refused, the attempts for the last good one go on. */
    void update(Map<String, ?> properties) {
        outdate();
        Config.accept(pid, properties, RelaySettings.KEYS, RelaySettings::read).ifPresent(this::bind);
    }

    /** Applies settings: at once, unless a name must be looked up or the address cannot be had yet. */
    void bind(RelaySettings settings) {
        Update update = new Update(settings);
        setPending(update);
        boolean named = settings.entrance().needsLookUp();
        if (!named) {
            attempt(update);
        }
        try {
            if (pending == update) {
                repeatWhile(() -> pending == update, named ? 0 : FIRST_PAUSE_MILLIS, () -> attempt(update));
            }
        } catch (OutOfMemoryError noThread) {
            refuse(update, noThread, false);
        }
    }

    /** Gives up on settings that are not in force yet. */
    void cancel() {
        setPending(null);
    }

    /** Tells whether the latest settings have had no outcome yet. */
    synchronized boolean isStarting() {
        Update update = pending;
        return update != null && !update.refused;
    }

    /** Has the relay drain. */
    @Override
    public synchronized void close() {
        cancel();
        relays.retire(relay);
    }

    private synchronized void outdate() {
        Update update = pending;
        if (update != null) {
            update.outdated = true;
        }
    }

    private synchronized void setPending(@Nullable Update update) {
        pending = update;
        relays.await(relay, null);
        notifyAll();
    }

    private void attempt(Update update) {
        try {
            apply(update, update.settings.resolved());
        } catch (IOException | RuntimeException | Error e) {
            refuse(update, e, mayPass(e));
        }
        attempted.run();
    }

    private synchronized void apply(Update update, RelaySettings resolved) throws IOException {
        if (pending != update) {
            return;
        }
        try {
            relay.configure(resolved);
        } catch (BindException busy) {
            relays.await(relay, resolved.entrance());
            // Two relays that exchange their addresses would otherwise wait for each other.
            if (relays.isInTheWay(relay)) {
                relay.stopListening();
            }
            throw busy;
        }
        setPending(null);
        if (!update.outdated) {
            Refusals.clear(pid);
        }
    }

    private synchronized void refuse(Update update, Throwable cause, boolean forNow) {
        if (pending != update) {
            return;
        }
        if (!forNow) {
            setPending(null);
        }
        boolean news = !forNow || !update.refused;
        update.refused = true;
        if (news && !update.outdated) {
            String outlook = forNow ? " yet, and will keep trying: " : ": ";
            Refusals.add(pid, "cannot listen on " + update.settings.entrance() + outlook + cause);
        }
    }

    /** Tells whether the same settings may work later. A loop that has failed refuses with {@code reactor.cancelled}. */
    private static boolean mayPass(Throwable failure) {
        if (failure instanceof ReactorException refusal) {
            return refusal.retryable() || refusal.code() == ErrorCode.LIMIT || refusal.code() == ErrorCode.CANCELLED;
        }
        return failure instanceof BindException || !(failure instanceof IOException);
    }

    /** Called on the failed loop, for which the holder of the lock may be waiting. */
    private void restoreSoon() {
        repeatWhile(relay::hasLostItsListener, 0, () -> {
            synchronized (this) {
                relay.restoreListener();
            }
            attempted.run();
        });
    }

    private void repeatWhile(BooleanSupplier wanted, long firstPauseMillis, Runnable step) {
        Runnable steps = () -> {
            boolean logged = false;
            long pauseMillis = firstPauseMillis;
            while (pause(wanted, pauseMillis)) {
                try {
                    step.run();
                } catch (RuntimeException | Error e) {
                    if (!logged) {
                        logged = true;
                        LOG.error("an attempt of a relay to listen has failed, and it will keep trying", e);
                    }
                }
                pauseMillis = Math.min(Math.max(2 * pauseMillis, FIRST_PAUSE_MILLIS), LONGEST_PAUSE_MILLIS);
            }
        };
        Thread thread = new Thread(null, steps, "sluice-relay-binder", 0, false);
        thread.setDaemon(true);
        thread.start();
    }

    /** Returns false as soon as the next step is no longer wanted. */
    private synchronized boolean pause(BooleanSupplier wanted, long millis) {
        long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
        while (wanted.getAsBoolean() && end - System.nanoTime() > 0) {
            try {
                TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
            } catch (InterruptedException e) {
                // Only the relay's own state ends this thread.
            }
        }
        return wanted.getAsBoolean();
    }
}
