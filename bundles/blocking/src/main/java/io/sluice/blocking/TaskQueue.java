package io.sluice.blocking;

import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The tasks that wait for a worker, first in, first out, and never more than the capacity.
 *
 * <p>They normally pass through the ring without a lock. A cancelled task leaves a hole there until a worker passes it.
 * When holes are all that makes the ring full, it is sealed and new tasks line up behind it, under the lock, until the
 * workers have caught up. So a cancel frees a place at once, and memory stays bounded even if every worker is stuck.
 */
final class TaskQueue {
    /** Results of {@link #offer} that are not a position in the ring. */
    static final long BEHIND_RING = Long.MAX_VALUE;

    static final long FULL = -1;
    static final long CLOSED = -2;

    private final int capacity;
    private final TaskRing ring;
    private final Queue<Long> holes = new PriorityQueue<>();
    private final Set<Runnable> behindRing = new LinkedHashSet<>();
    private volatile boolean anyBehindRing;
    private volatile boolean closed;
    private long refused;

    TaskQueue(int capacity) {
        this.capacity = capacity;
        ring = new TaskRing(capacity);
    }

    /** Returns the task's place, {@link #FULL} or {@link #CLOSED}. */
    long offer(Runnable task) {
        long position = ring.offer(task);
        return position == TaskRing.NO_ROOM ? offerBehindRing(task) : position;
    }

    private synchronized long offerBehindRing(Runnable task) {
        if (closed) {
            return CLOSED;
        }
        long position = ring.offer(task);
        if (position != TaskRing.NO_ROOM) {
            return position;
        }
        if (anyBehindRing || !holes.isEmpty()) {
            ring.seal();
            if (size() < capacity) {
                // The same Runnable may be queued twice, so each needs an identity of its own.
                behindRing.add(task instanceof Job<?> ? task : () -> task.run());
                anyBehindRing = true;
                return BEHIND_RING;
            }
            unsealIfCaughtUp();
        }
        refused++;
        return FULL;
    }

    /** Returns the next task, which may be a cancelled job, or null if none can be had right now. */
    @Nullable
    Runnable poll() {
        Runnable task = ring.poll();
        return task == null && anyBehindRing ? pollBehindRing() : task;
    }

    private synchronized @Nullable Runnable pollBehindRing() {
        if (!anyBehindRing || !ring.isEmpty()) {
            return null;
        }
        Iterator<Runnable> first = behindRing.iterator();
        Runnable task = first.next();
        first.remove();
        unsealIfCaughtUp();
        return task;
    }

    /** Frees the place that {@link #offer} gave to a job that will not run. */
    synchronized void remove(Job<?> job, long place) {
        if (place != BEHIND_RING) {
            holes.add(place);
            forgetHolesBefore(ring.head());
        } else if (behindRing.remove(job)) {
            unsealIfCaughtUp();
        }
    }

    private void unsealIfCaughtUp() {
        anyBehindRing = !behindRing.isEmpty();
        if (!anyBehindRing && !closed) {
            ring.unseal();
        }
    }

    private void forgetHolesBefore(long head) {
        while (!holes.isEmpty() && holes.element() < head) {
            holes.remove();
        }
    }

    synchronized int size() {
        // The tail is read first, so that a task added meanwhile cannot be counted beside one that has left.
        long tail = ring.tail();
        long head = ring.head();
        forgetHolesBefore(head);
        return (int) Math.max(0, tail - head - holes.size()) + behindRing.size();
    }

    synchronized long refused() {
        return refused;
    }

    /** Once this is visible, every task that will ever be accepted is counted by {@link #isEmpty}. */
    boolean isClosed() {
        return closed;
    }

    boolean isEmpty() {
        return ring.isEmpty() && !anyBehindRing;
    }

    synchronized void close() {
        ring.seal();
        closed = true;
    }
}
