package io.sluice.core.timer;

import java.util.Arrays;

/** A binary heap of timer nodes. Adding and removing take logarithmic time. */
final class TimerHeap {
    private final TimerNodes nodes;
    private int[] heap = new int[16];
    private int size;

    TimerHeap(TimerNodes nodes) {
        this.nodes = nodes;
    }

    boolean isEmpty() {
        return size == 0;
    }

    int first() {
        return heap[0];
    }

    void add(int node) {
        if (size == heap.length) {
            heap = Arrays.copyOf(heap, size * 2);
        }
        rise(size++, node);
    }

    /** Moves the hole down to a leaf and lets the last node rise from there, which halves the comparisons. */
    void remove(int node) {
        int hole = nodes.heapIndex(node);
        int last = heap[--size];
        if (hole == size) {
            return;
        }
        for (int child = 2 * hole + 1; child < size; child = 2 * hole + 1) {
            if (child + 1 < size && nodes.firesBefore(heap[child + 1], heap[child])) {
                child++;
            }
            put(hole, heap[child]);
            hole = child;
        }
        rise(hole, last);
    }

    private void rise(int from, int node) {
        int hole = from;
        while (hole > 0 && nodes.firesBefore(node, heap[(hole - 1) / 2])) {
            put(hole, heap[(hole - 1) / 2]);
            hole = (hole - 1) / 2;
        }
        put(hole, node);
    }

    private void put(int index, int node) {
        heap[index] = node;
        nodes.setHeapIndex(node, index);
    }
}
