package io.sluice.core.id;

/** The layout of an id, from the top: a clear sign bit, 39 bits of generation, 22 of slot, and 2 that tell its table. */
public final class Ids {
    public static final int REGISTRATION = 1;
    public static final int OPERATION = 2;
    public static final int TIMER = 3;

    private static final int TAG_BITS = 2;
    private static final int SLOT_BITS = 22;
    private static final int GENERATION_SHIFT = TAG_BITS + SLOT_BITS;

    private Ids() {}

    public static long of(int tag, int slot, long generation) {
        return ((generation << GENERATION_SHIFT) & Long.MAX_VALUE) | ((long) slot << TAG_BITS) | tag;
    }

    public static int tag(long id) {
        return (int) id & ((1 << TAG_BITS) - 1);
    }

    public static int slot(long id) {
        return (int) (id >>> TAG_BITS) & ((1 << SLOT_BITS) - 1);
    }

    public static long generation(long id) {
        return id >>> GENERATION_SHIFT;
    }

    /** Compares the generations of two ids, allowing for the count wrapping round. */
    public static boolean isOlder(long id, long other) {
        return (id - other) << 1 < 0;
    }
}
