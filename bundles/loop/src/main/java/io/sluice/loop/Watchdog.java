package io.sluice.loop;

import io.sluice.internal.Log;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Reports a callback that does not return. One daemon thread watches all loops, from the first one's opening to the last
 * one's end. It samples their {@link Activity}, so that no loop reads a clock for it, and sleeps while they all do. It
 * is also the clock of their allocators, since a timer would cost each of a loop's waits a timeout.
 */
final class Watchdog {
    private static final String THRESHOLD = "sluice.stallMillis";
    private static final int DEFAULT_THRESHOLD_MILLIS = 2000;
    private static final long JOIN_MILLIS = 1000;
    private static final long REVIEW_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    /** Looks are counted, not time, so that a pause of the whole process does not pass for a stall. */
    private static final int LOOKS_PER_THRESHOLD = 4;

    /** The thread that the next callback must wake. */
    private static volatile @Nullable Thread dozing;

    private static @Nullable Watchdog current;

    /** The latest callback of one loop. */
    private static final class Sighting {
        final long callbacks;
        final long firstSeenNanos = System.nanoTime();
        int looks;

        Sighting(long callbacks) {
            this.callbacks = callbacks;
        }

        Duration age() {
            return Duration.ofNanos(System.nanoTime() - firstSeenNanos);
        }
    }

    /** Weak, because a loop that ends while the watchdog sleeps still holds its last callbacks' buffers and classes. */
    private final Map<Dispatcher, Sighting> sightings = new WeakHashMap<>();

    private final long pauseNanos = TimeUnit.MILLISECONDS.toNanos(thresholdMillis()) / LOOKS_PER_THRESHOLD;
    private final Thread thread = LoopThread.createDaemon(this::run, "sluice-watchdog");
    private volatile boolean dismissed;
    private boolean holdsMemory;
    private boolean troubled;

    private Watchdog() {}

    /** Lists a loop as live, and watches it. */
    static synchronized void add(Dispatcher loop) {
        if (current == null) {
            Watchdog fresh = new Watchdog();
            fresh.thread.start();
            current = fresh;
        }
        Dispatcher.LIVE.add(loop);
    }

    /** Takes a loop off the list. After the last one it waits for the watchdog's thread, which only a log can hold up. */
    static void remove(Dispatcher loop) {
        Watchdog last = unlist(loop);
        if (last != null) {
            LockSupport.unpark(last.thread);
            try {
                last.thread.join(JOIN_MILLIS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Called once a turn, after its first callback has been counted, and when an allocator grows. */
    static void alert() {
        Thread sleeper = dozing;
        if (sleeper != null) {
            dozing = null;
            LockSupport.unpark(sleeper);
        }
    }

    private static synchronized @Nullable Watchdog unlist(Dispatcher loop) {
        Dispatcher.LIVE.remove(loop);
        Watchdog last = Dispatcher.LIVE.isEmpty() ? current : null;
        if (last != null) {
            last.dismissed = true;
            current = null;
            dozing = null;
        }
        return last;
    }

    private static int thresholdMillis() {
        String typed =
                System.getProperty(THRESHOLD, "" + DEFAULT_THRESHOLD_MILLIS).strip();
        if (typed.matches("[1-9]\\d{1,8}")) {
            return Integer.parseInt(typed);
        }
        Dispatcher.LOG.error(
                THRESHOLD + " is \"" + typed + "\"; use 10 to 999999999. " + DEFAULT_THRESHOLD_MILLIS + " applies",
                null);
        return DEFAULT_THRESHOLD_MILLIS;
    }

    private void run() {
        while (!dismissed) {
            try {
                if (look()) {
                    pause();
                } else {
                    doze();
                }
            } catch (Throwable e) {
                // A look changes nothing that the next one depends on.
                if (!troubled) {
                    troubled = true;
                    Dispatcher.LOG.error("the watchdog missed a look at the loops, and carries on", e);
                }
                park(REVIEW_NANOS);
            }
        }
    }

    /**
     * A loop pays for no fence between counting a callback and reading {@link #dozing}, so it can miss the announcement
     * while its count is still on its way. The pause lets that count arrive before the last look.
     */
    private void doze() {
        synchronized (Watchdog.class) {
            if (!dismissed) {
                dozing = thread;
            }
        }
        pause();
        if (!look()) {
            while (dozing == thread) {
                park(Long.MAX_VALUE);
            }
        } else {
            alert();
            pause();
        }
    }

    private void pause() {
        long end = System.nanoTime() + pauseNanos;
        for (long left = pauseNanos; left > 0 && !dismissed; left = end - System.nanoTime()) {
            park(Math.min(left, REVIEW_NANOS));
            holdsMemory = false;
            Dispatcher.LIVE.forEach(loop -> holdsMemory |= loop.allocator.review());
        }
    }

    private static void park(long nanos) {
        LockSupport.parkNanos(nanos);
        var unused = Thread.interrupted(); // Left set, it would turn every park into a spin.
    }

    /** Tells whether any loop is in a callback, has begun one since the last look, or holds buffers. */
    private boolean look() {
        boolean busy = holdsMemory;
        for (Dispatcher loop : Dispatcher.LIVE) {
            busy |= look(loop);
        }
        return busy;
    }

    private boolean look(Dispatcher loop) {
        long callbacks = loop.activity.callbacks();
        Optional<String> owner = loop.activity.owner();
        Sighting last = sightings.get(loop);
        if (last != null && last.callbacks == callbacks && owner.isPresent()) {
            if (++last.looks >= LOOKS_PER_THRESHOLD) {
                loop.activity.stalled(callbacks, last.age());
            }
            if (last.looks == LOOKS_PER_THRESHOLD) {
                reportStall(loop, owner.get(), last);
            }
            return true;
        }
        if (last != null && last.looks >= LOOKS_PER_THRESHOLD) {
            Dispatcher.LOG.info(loop.thread().getName() + " runs again after about "
                    + last.age().toMillis() + " ms");
        }
        sightings.put(loop, new Sighting(callbacks));
        return owner.isPresent() || callbacks != (last == null ? 0 : last.callbacks);
    }

    private static void reportStall(Dispatcher loop, String owner, Sighting stall) {
        Thread blocked = loop.thread();
        String message = blocked.getName() + " has been blocked for "
                + stall.age().toMillis() + " ms by a callback of " + owner + "; everything on reactor "
                + loop.reactor.status().id() + " waits. Move work that blocks to the BlockingPool";
        Dispatcher.LOG.warn(Log.withStack(message, blocked));
    }
}
