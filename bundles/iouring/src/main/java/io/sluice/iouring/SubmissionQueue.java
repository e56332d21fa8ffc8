package io.sluice.iouring;

import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.MappedMemory;

/** The ring that carries requests to the kernel. This side owns the tail; the kernel owns the head and the flags. */
final class SubmissionQueue {
    private static final int OVERFLOW = Abi.constant("IORING_SQ_CQ_OVERFLOW");
    private static final int TASK_WORK = Abi.constant("IORING_SQ_TASKRUN");

    private final MappedMemory ring;
    private final SubmissionEntry entry;
    private final int headOffset;
    private final int tailOffset;
    private final int flagsOffset;
    private final int size;
    private int head;
    private int tail;

    SubmissionQueue(Parameters parameters, MappedMemory ring, MappedMemory entries) {
        this.ring = ring;
        entry = new SubmissionEntry(entries.bytes());
        headOffset = parameters.get("sq_off.head");
        tailOffset = parameters.get("sq_off.tail");
        flagsOffset = parameters.get("sq_off.flags");
        size = parameters.submissionEntries();
        int indexes = parameters.get("sq_off.array");
        for (int i = 0; i < size; i++) {
            ring.bytes().putInt(indexes + i * Integer.BYTES, i);
        }
    }

    static int ringBytes(Parameters parameters) {
        return parameters.get("sq_off.array") + parameters.submissionEntries() * Integer.BYTES;
    }

    boolean isEmpty() {
        return head == tail;
    }

    boolean isFull() {
        return tail - head == size;
    }

    /** Returns the next entry, blank. The queue must not be full, and the entry counts only after {@link #commit}. */
    SubmissionEntry next(long key) {
        return entry.reset(tail & (size - 1), key);
    }

    void commit() {
        tail++;
    }

    /** Shows the kernel all committed entries, and returns how many it has yet to take. */
    int publish() {
        ring.releaseInt(tailOffset, tail);
        return tail - head;
    }

    /** Learns which entries the kernel has taken. */
    void reclaim() {
        head = ring.acquireInt(headOffset);
    }

    /** Tells whether the kernel holds completions that did not fit their queue. */
    boolean hasOverflow() {
        return (ring.acquireInt(flagsOffset) & OVERFLOW) != 0;
    }

    /** Tells whether entering the kernel would bring completions. */
    boolean hasDeferredWork() {
        return (ring.acquireInt(flagsOffset) & (OVERFLOW | TASK_WORK)) != 0;
    }
}
