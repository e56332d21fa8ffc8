package io.sluice.core.reactor;

import io.sluice.core.id.Ids;
import java.util.Arrays;

/**
 * The ids whose events wait to be returned, oldest first. A registration, an operation or a notice stands here at most
 * once, so the tables bound the queue.
 */
final class ReadyQueue {
    static final long WAKEUP = 4;
    static final long BACKEND_CHANGED = 8;

    private long[] ring = new long[64];
    private int head;
    private int size;
    private long notices;

    void add(long id) {
        if (size == ring.length) {
            grow();
        }
        ring[(head + size++) & (ring.length - 1)] = id;
    }

    /** Adds {@link #WAKEUP} or {@link #BACKEND_CHANGED}, unless it is waiting already. */
    void addNotice(long notice) {
        if ((notices & notice) == 0) {
            notices |= notice;
            add(notice);
        }
    }

    long remove() {
        long id = ring[head];
        head = (head + 1) & (ring.length - 1);
        size--;
        if (Ids.tag(id) == 0) {
            notices &= ~id;
        }
        return id;
    }

    int size() {
        return size;
    }

    boolean isEmpty() {
        return size == 0;
    }

    private void grow() {
        long[] larger = Arrays.copyOf(ring, size * 2);
        System.arraycopy(ring, 0, larger, size, head);
        ring = larger;
    }
}
