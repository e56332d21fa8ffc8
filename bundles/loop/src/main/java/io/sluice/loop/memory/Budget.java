package io.sluice.loop.memory;

/** The accounts that one allocator's pools share. Its monitor guards them and the pools. */
final class Budget {
    long limitBytes;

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

    /** Returns how many more bytes may be used before {@code eighths} of the limit are. */
    long room(int eighths) {
        return limitBytes / 8 * eighths - usedBytes;
    }
}
