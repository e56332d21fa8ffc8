package io.sluice.core.reactor;

import io.sluice.internal.Slots;
import java.util.Objects;

/**
 * A reactor's registrations by the native value of their handles. They are chained through themselves, which costs a
 * tenth of the memory of a set of boxed values. Systems number handles densely, so the low bits are the hash.
 */
final class HandleIndex {
    private final Slots<RegistrationEntry> chains = new Slots<>();
    private final int mask;

    HandleIndex(int capacity) {
        mask = 2 * Integer.highestOneBit(capacity) - 1;
    }

    boolean contains(long value) {
        RegistrationEntry entry = chains.get(chainOf(value));
        while (entry != null && entry.handle().raw() != value) {
            entry = entry.nextInIndex;
        }
        return entry != null;
    }

    void add(RegistrationEntry entry) {
        int chain = chainOf(entry.handle().raw());
        entry.nextInIndex = chains.get(chain);
        chains.set(chain, entry);
    }

    void remove(RegistrationEntry entry) {
        int chain = chainOf(entry.handle().raw());
        RegistrationEntry before = Objects.requireNonNull(chains.get(chain));
        if (before == entry) {
            chains.set(chain, entry.nextInIndex);
        } else {
            while (before.nextInIndex != entry) {
                before = Objects.requireNonNull(before.nextInIndex);
            }
            before.nextInIndex = entry.nextInIndex;
        }
        entry.nextInIndex = null;
    }

    private int chainOf(long value) {
        return (int) value & mask;
    }
}
