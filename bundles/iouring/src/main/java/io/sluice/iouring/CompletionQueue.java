package io.sluice.iouring;

import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.MappedMemory;
import java.nio.ByteBuffer;

/** The ring of {@code struct io_uring_cqe}. The kernel owns the tail; this side owns the head. */
final class CompletionQueue {
    private static final int SIZE = Abi.constant("sizeof(struct io_uring_cqe)");
    private static final int KEY = Abi.constant("offsetof(struct io_uring_cqe, user_data)");
    private static final int RESULT = Abi.constant("offsetof(struct io_uring_cqe, res)");
    private static final int FLAGS = Abi.constant("offsetof(struct io_uring_cqe, flags)");

    /** Takes completions. */
    interface Listener {
        void completed(long key, int result, int flags);
    }

    private final MappedMemory ring;
    private final int headOffset;
    private final int tailOffset;
    private final int entriesOffset;
    private final int mask;
    private int head;

    CompletionQueue(Parameters parameters, MappedMemory ring) {
        this.ring = ring;
        headOffset = parameters.get("cq_off.head");
        tailOffset = parameters.get("cq_off.tail");
        entriesOffset = parameters.get("cq_off.cqes");
        mask = parameters.completionEntries() - 1;
    }

    static int ringBytes(Parameters parameters) {
        return parameters.get("cq_off.cqes") + parameters.completionEntries() * SIZE;
    }

    /** Passes on each completion that is there now, once even if the listener throws. Tells whether there was any. */
    boolean drain(Listener listener) {
        int tail = ring.acquireInt(tailOffset);
        if (head == tail) {
            return false;
        }
        ByteBuffer memory = ring.bytes();
        try {
            while (head != tail) {
                int entry = entriesOffset + (head++ & mask) * SIZE;
                listener.completed(
                        memory.getLong(entry + KEY), memory.getInt(entry + RESULT), memory.getInt(entry + FLAGS));
            }
        } finally {
            ring.releaseInt(headOffset, head);
        }
        return true;
    }
}
