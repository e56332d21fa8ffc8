package io.sluice.core.timer;

import io.sluice.core.id.Ids;
import java.util.Arrays;

/**
 * Timers as rows of one {@code long[]}, which holds no reference for the collector to trace, and circular lists through
 * them. The first rows are list heads. The links have an array of their own, which a node that is in no list never
 * touches.
 */
final class TimerNodes {
    private static final int DEADLINE = 0;
    private static final int ID = 1;
    private static final int TOKEN = 2;
    private static final int WIDTH = 3;

    /** Stands for the previous row of a node that is in the heap; the other link is then its place there. */
    private static final int IN_HEAP = -1;

    /** Set beside the id of a node that is in no list and not in the heap. An id never has this bit. */
    private static final long UNPLACED = Long.MIN_VALUE;

    private static final int NONE = -1;

    private final int heads;
    private long[] rows;
    private int[] links;
    private int used;
    private int firstFree = NONE;

    /** One count for all slots, so that ids also tell which of two timers was started first. */
    private long generation;

    TimerNodes(int heads) {
        this.heads = heads;
        this.rows = new long[(heads + 16) * WIDTH];
        this.links = new int[(heads + 16) * 2];
        this.used = heads;
        for (int head = 0; head < heads; head++) {
            clearList(head);
        }
    }

    /** Returns a number above every node that was ever created. */
    int limit() {
        return used;
    }

    /** Returns a new node, which is unplaced. */
    int create(long deadline, long token) {
        int node = firstFree;
        if (node != NONE) {
            firstFree = (int) token(node);
        } else {
            node = used++;
            if (used * WIDTH > rows.length) {
                int nodes = heads + (node - heads) * 2;
                rows = Arrays.copyOf(rows, nodes * WIDTH);
                links = Arrays.copyOf(links, nodes * 2);
            }
        }
        rows[node * WIDTH + DEADLINE] = deadline;
        rows[node * WIDTH + ID] = Ids.of(Ids.TIMER, node - heads, ++generation) | UNPLACED;
        rows[node * WIDTH + TOKEN] = token;
        return node;
    }

    void destroy(int node) {
        rows[node * WIDTH + ID] = 0;
        rows[node * WIDTH + TOKEN] = firstFree;
        firstFree = node;
    }

    /** Returns the node of a pending timer, or a negative number. */
    int find(long id) {
        int node = heads + Ids.slot(id);
        return id != 0 && node < used && id(node) == id ? node : NONE;
    }

    long id(int node) {
        return rows[node * WIDTH + ID] & ~UNPLACED;
    }

    boolean isUnplaced(int node) {
        return rows[node * WIDTH + ID] < 0;
    }

    void markPlaced(int node) {
        rows[node * WIDTH + ID] = id(node);
    }

    long token(int node) {
        return rows[node * WIDTH + TOKEN];
    }

    long deadline(int node) {
        return rows[node * WIDTH + DEADLINE];
    }

    /** Lowers a list head's deadline, which is at or before that of every node in its list. */
    void lowerDeadline(int head, long deadline) {
        rows[head * WIDTH + DEADLINE] = Math.min(deadline(head), deadline);
    }

    boolean firesBefore(int node, int other) {
        long deadline = deadline(node);
        long otherDeadline = deadline(other);
        return deadline != otherDeadline ? deadline < otherDeadline : Ids.isOlder(id(node), id(other));
    }

    int next(int node) {
        return links[2 * node + 1];
    }

    int previous(int node) {
        return links[2 * node];
    }

    void clearList(int head) {
        rows[head * WIDTH + DEADLINE] = Timeline.NEVER;
        link(head, head, head);
    }

    void append(int head, int node) {
        int last = previous(head);
        join(last, node);
        join(node, head);
    }

    /** Takes a node out of its list, and returns the list's head if that left it empty, or else a negative number. */
    int unlink(int node) {
        int previous = previous(node);
        int next = next(node);
        join(previous, next);
        return previous == next ? previous : NONE;
    }

    boolean isInHeap(int node) {
        return previous(node) == IN_HEAP;
    }

    int heapIndex(int node) {
        return next(node);
    }

    void setHeapIndex(int node, int index) {
        link(node, IN_HEAP, index);
    }

    private void link(int node, int previous, int next) {
        links[2 * node] = previous;
        links[2 * node + 1] = next;
    }

    private void join(int first, int second) {
        links[2 * first + 1] = second;
        links[2 * second] = first;
    }
}
