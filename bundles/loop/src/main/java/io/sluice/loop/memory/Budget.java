package io.sluice.loop.memory;

/** The accounts that one allocator's pools share. Its monitor guards them and the pools. */
final class Budget {
    long limitBytes;

    /** A higher limit from before, or 0. Stalled peers may hold half of it, which can be all of the new one. */
    private long formerLimitBytes;

    /** Out of the pools. */
    long usedBytes;

    /** Out of the pools, or idle in them. */
    long heldBytes;

    /** Whether the JVM has lately refused direct memory, so that only idle buffers are to be had. */
    boolean exhausted;

    /** Whether the next release must have the loop wake those that wait. */
    boolean awaited;

    Budget(long limitBytes) {
        this.limitBytes = limitBytes;
    }

    /** A lower limit takes hold as the buffers come back, so that there is always room beside them. */
    void setLimit(long bytes) {
        formerLimitBytes = usedBytes > bytes / 2 ? sharedBytes() : 0;
        limitBytes = bytes;
    }

    /** Forgets the former limit once the new one has room enough. */
    void review() {
        if (usedBytes <= limitBytes / 2) {
            formerLimitBytes = 0;
        }
    }

    /** Returns how many more bytes may be used before {@code eighths} of the limit are. */
    long room(int eighths) {
        return sharedBytes() / 8 * eighths - usedBytes;
    }

    private long sharedBytes() {
        return Math.max(limitBytes, Math.min(formerLimitBytes, 2 * usedBytes));
    }
}
