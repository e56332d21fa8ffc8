package io.sluice.iouring;

import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.NativeBlock;

/** A {@code struct io_uring_params}: what a ring is asked to be, and then where the kernel put its parts. */
final class Parameters {
    private static final int MIN_ENTRIES = 16;
    private static final int MAX_SUBMISSIONS = 1024;
    private static final int MAX_COMPLETIONS = 8192;

    private final NativeBlock block = new NativeBlock(Abi.constant("sizeof(struct io_uring_params)"));

    /** Neither size limits the operations in flight: a full queue of either kind only costs further calls. */
    Parameters(int capacity) {
        put("sq_entries", powerOfTwo(2 * capacity, MAX_SUBMISSIONS));
        put("cq_entries", powerOfTwo(4 * capacity, MAX_COMPLETIONS));
        // COOP_TASKRUN spares a running thread the interrupt for each completion; TASKRUN_FLAG tells it to come in.
        put(
                "flags",
                Abi.constant("IORING_SETUP_CQSIZE")
                        | Abi.constant("IORING_SETUP_SUBMIT_ALL")
                        | Abi.constant("IORING_SETUP_COOP_TASKRUN")
                        | Abi.constant("IORING_SETUP_TASKRUN_FLAG"));
    }

    long address() {
        return block.address();
    }

    int submissionEntries() {
        return get("sq_entries");
    }

    int completionEntries() {
        return get("cq_entries");
    }

    /** Returns a member of 32 bits, such as {@code sq_off.tail}. */
    int get(String member) {
        return block.bytes().getInt(offset(member));
    }

    private void put(String member, int value) {
        block.bytes().putInt(offset(member), value);
    }

    private static int offset(String member) {
        return Abi.constant("offsetof(struct io_uring_params, " + member + ")");
    }

    private static int powerOfTwo(int wanted, int max) {
        return Math.min(max, Integer.highestOneBit(Math.max(MIN_ENTRIES, wanted) - 1) << 1);
    }
}
