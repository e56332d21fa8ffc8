package io.sluice.core.timer;

/**
 * Timers in exact deadline order, ties in the order added.
 *
 * <p>A distant timer is only a row, in no list, so cancelling it touches one place in memory. Most are cancelled. When
 * one falls due, a pass over the rows places all that have come near. "Near" grows with the number of rows, which keeps
 * those passes to a small, fixed share of the time.
 *
 * <p>Near timers after the cursor wait unsorted in a hierarchical wheel, where adding and cancelling take constant time. A
 * bucket is spread over the levels below only when its earliest timer is due, so a timer moves at most once per level.
 * Those at or before the cursor are sorted: by appending to a run while they arrive in order, and in a heap otherwise.
 */
public final class TimerQueue {
    private static final int TICK_BITS = 3;
    private static final int LEVEL_BITS = 6;
    private static final int BUCKETS = 1 << LEVEL_BITS;
    private static final int LEVELS = 10;
    private static final int RUN = LEVELS * BUCKETS;

    /** A row takes about 2 ns to pass over. */
    private static final long NEAR_NANOS_PER_ROW = 4096;

    private final TimerNodes nodes = new TimerNodes(RUN + 1);
    private final TimerHeap heap = new TimerHeap(nodes);
    private final long[] occupiedBuckets = new long[LEVELS];
    private int occupiedLevels;
    private long cursor;
    private int size;
    private long lastLook;
    private int distant;

    /** At or before the deadline of every distant timer. */
    private long firstDistant = Timeline.NEVER;

    public int size() {
        return size;
    }

    /** Adds a timer, at or before {@link Timeline#HORIZON}, and returns its id. */
    public long add(long deadline, long token) {
        int node = nodes.create(deadline, token);
        distant++;
        placeIfNear(node, deadline);
        size++;
        return nodes.id(node);
    }

    public boolean cancel(long id) {
        int node = nodes.find(id);
        if (node >= 0) {
            remove(node);
        }
        return node >= 0;
    }

    /** Returns when to look again: the first deadline, or that of a cancelled timer before it. */
    public long nextDeadline() {
        int first = firstSorted();
        if (first < 0 && occupiedLevels == 0) {
            return firstDistant;
        }
        return Math.min(firstDistant, nodes.deadline(first >= 0 ? first : firstBucket()));
    }

    /** Returns the node of the first timer if it is due, or else a negative number. */
    public int due(long now) {
        lastLook = now;
        if (firstDistant <= now) {
            placeAllNear();
        }
        int first = firstSorted();
        while (first < 0 && occupiedLevels != 0 && nodes.deadline(firstBucket()) <= now) {
            spread(firstBucket());
            first = firstSorted();
        }
        return first >= 0 && nodes.deadline(first) <= now ? first : -1;
    }

    public long id(int node) {
        return nodes.id(node);
    }

    public long token(int node) {
        return nodes.token(node);
    }

    public void remove(int node) {
        if (nodes.isUnplaced(node)) {
            if (--distant == 0) {
                firstDistant = Timeline.NEVER;
            }
        } else if (nodes.isInHeap(node)) {
            heap.remove(node);
        } else {
            int emptied = nodes.unlink(node);
            if (emptied >= 0 && emptied != RUN) {
                vacate(emptied);
            }
        }
        nodes.destroy(node);
        size--;
    }

    private void placeAllNear() {
        firstDistant = Timeline.NEVER;
        for (int node = RUN + 1; node < nodes.limit(); node++) {
            if (nodes.isUnplaced(node)) {
                placeIfNear(node, nodes.deadline(node));
            }
        }
    }

    private void placeIfNear(int node, long deadline) {
        if (deadline > lastLook + (nodes.limit() - RUN) * NEAR_NANOS_PER_ROW) {
            firstDistant = Math.min(firstDistant, deadline);
        } else {
            distant--;
            nodes.markPlaced(node);
            place(node);
        }
    }

    private void place(int node) {
        long deadline = nodes.deadline(node);
        long tick = deadline >> TICK_BITS;
        if (tick <= cursor) {
            sort(node);
            return;
        }
        int level = (Long.SIZE - 1 - Long.numberOfLeadingZeros(tick ^ cursor)) / LEVEL_BITS;
        int index = (int) (tick >> (level * LEVEL_BITS)) & (BUCKETS - 1);
        int bucket = level * BUCKETS + index;
        nodes.append(bucket, node);
        nodes.lowerDeadline(bucket, deadline);
        occupiedBuckets[level] |= 1L << index;
        occupiedLevels |= 1 << level;
    }

    private void sort(int node) {
        int last = nodes.previous(RUN);
        if (last == RUN || nodes.firesBefore(last, node)) {
            nodes.append(RUN, node);
        } else {
            heap.add(node);
        }
    }

    private int firstSorted() {
        int first = nodes.next(RUN);
        if (heap.isEmpty()) {
            return first == RUN ? -1 : first;
        }
        return first != RUN && nodes.firesBefore(first, heap.first()) ? first : heap.first();
    }

    private int firstBucket() {
        int level = Integer.numberOfTrailingZeros(occupiedLevels);
        return level * BUCKETS + Long.numberOfTrailingZeros(occupiedBuckets[level]);
    }

    /** The cursor moves within this bucket's span, so every other bucket keeps its place relative to it. */
    private void spread(int bucket) {
        cursor = nodes.deadline(bucket) >> TICK_BITS;
        int node = nodes.next(bucket);
        vacate(bucket);
        while (node != bucket) {
            int next = nodes.next(node);
            place(node);
            node = next;
        }
    }

    private void vacate(int bucket) {
        int level = bucket / BUCKETS;
        nodes.clearList(bucket);
        occupiedBuckets[level] &= ~(1L << (bucket % BUCKETS));
        if (occupiedBuckets[level] == 0) {
            occupiedLevels &= ~(1 << level);
        }
    }
}
