package io.sluice.internal;

import java.lang.ref.WeakReference;
import java.util.concurrent.TimeUnit;

/**
 * Tells when the heap is nearly full, so that new work can be refused while open work still has room. Safe from any
 * thread.
 *
 * <p>The JVM's figure counts garbage as used. So when it is low, this asks for a collection, as the JDK does before it
 * refuses direct memory. Collections stay rare: a shortage stands for a while, and a pass needs more room than it takes
 * to ask again.
 */
public final class Heap {
    private static final Log LOG = new Log("io.sluice.core");
    private static final Runtime RUNTIME = Runtime.getRuntime();
    private static final long MAX_BYTES = RUNTIME.maxMemory();
    private static final long RESERVE_BYTES = Math.min(MAX_BYTES / 4, 10 << 20);
    private static final long LOW_BYTES = RESERVE_BYTES / 5 * 4;
    private static final long MIN_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final int PAUSE_PER_COLLECTION = 20;

    private static volatile boolean shortage;
    private static volatile long nextLookNanos = System.nanoTime();

    private Heap() {}

    /** Tells whether live objects leave less than the reserve. It can take as long as a full collection. */
    public static boolean isShort() {
        return freeBytes() < (shortage ? RESERVE_BYTES : LOW_BYTES) && staysShort();
    }

    private static synchronized boolean staysShort() {
        long start = System.nanoTime();
        if (start - nextLookNanos >= 0) {
            boolean collected = freeBytes() >= RESERVE_BYTES || collect();
            boolean known = shortage;
            shortage = collected && freeBytes() < RESERVE_BYTES;
            long end = System.nanoTime();
            long pause = Math.max(MIN_PAUSE_NANOS, PAUSE_PER_COLLECTION * (end - start));
            nextLookNanos = shortage || !collected ? end + pause : end;
            if (shortage && !known) {
                LOG.warn("the heap is nearly full, so new handles are refused until there is room; raise -Xmx");
            }
        }
        return shortage;
    }

    /** Returns false if the JVM ignores the request. Garbage cannot then be told from a shortage. */
    private static boolean collect() {
        WeakReference<Object> garbage = new WeakReference<>(new Object());
        System.gc();
        return garbage.refersTo(null);
    }

    private static long freeBytes() {
        return MAX_BYTES - RUNTIME.totalMemory() + RUNTIME.freeMemory();
    }
}
