package io.sluice.internal;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * An array by slot that grows as slots come into use, so that a large capacity costs nothing up front.
 *
 * @param <T> what is kept for each slot
 */
public final class Slots<T> {
    private @Nullable Object[] values = new Object[16];

    /** Creates an empty table. */
    public Slots() {}

    /** Returns what a slot holds, or null. */
    @SuppressWarnings("unchecked") // Only set stores, and it takes a T.
    public @Nullable T get(int slot) {
        return slot < values.length ? (T) values[slot] : null;
    }

    /** Fills or empties a slot. */
    public void set(int slot, @Nullable T value) {
        if (slot >= values.length) {
            values = Arrays.copyOf(values, Integer.highestOneBit(slot) << 1);
        }
        values[slot] = value;
    }

    /** Returns a number above every slot that holds something. */
    public int limit() {
        return values.length;
    }
}
