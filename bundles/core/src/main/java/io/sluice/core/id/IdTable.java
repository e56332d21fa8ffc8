package io.sluice.core.id;

import java.util.Arrays;

/** Hands out the slots of one table. The slot freed last is used first, and each use gets a new generation. */
public final class IdTable {
    private final int tag;
    private long[] ids = new long[16];
    private int[] free = new int[16];
    private int freeCount;
    private int used;

    public IdTable(int tag) {
        this.tag = tag;
    }

    /** Returns a new id. The caller enforces the capacity. */
    public long acquire() {
        int slot = freeCount > 0 ? free[--freeCount] : freshSlot();
        ids[slot] = Ids.of(tag, slot, Ids.generation(ids[slot]) + 1);
        return ids[slot];
    }

    public void release(long id) {
        free[freeCount++] = Ids.slot(id);
    }

    public int size() {
        return used - freeCount;
    }

    /** Returns a number above every slot that was ever handed out. */
    public int limit() {
        return used;
    }

    private int freshSlot() {
        if (used == ids.length) {
            ids = Arrays.copyOf(ids, used * 2);
            free = Arrays.copyOf(free, used * 2);
        }
        return used++;
    }
}
