package io.sluice.api;

import io.sluice.internal.Arguments;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** An immutable set of readiness conditions. Each set exists once, so combining them allocates nothing. */
public final class Interest {
    private static final String[] NAMES = {"READ", "WRITE", "PRIORITY", "ERROR", "HANGUP"};
    private static final Interest[] SETS =
            IntStream.range(0, 1 << NAMES.length).mapToObj(Interest::new).toArray(Interest[]::new);

    /** The empty set. */
    public static final Interest NONE = SETS[0];

    /** A read or an accept would not block. The end of the stream counts. */
    public static final Interest READ = SETS[1];

    /** A write would not block. */
    public static final Interest WRITE = SETS[2];

    /** Urgent data, or a change in a sysfs or procfs file. */
    public static final Interest PRIORITY = SETS[4];

    /** The handle has an error. Reported to every interest but {@link #NONE}, asked for or not. */
    public static final Interest ERROR = SETS[8];

    /** The other side is gone in both directions. Reported like {@link #ERROR}. */
    public static final Interest HANGUP = SETS[16];

    private final int bits;

    private Interest(int bits) {
        this.bits = bits;
    }

    /** Returns the union. */
    public Interest with(Interest other) {
        return SETS[bits | bitsOf(other)];
    }

    /** Returns the difference. */
    public Interest without(Interest other) {
        return SETS[bits & ~bitsOf(other)];
    }

    /** Tells whether the two sets share a condition. */
    public boolean includesAny(Interest other) {
        return (bits & bitsOf(other)) != 0;
    }

    /** Returns the part of {@code ready} that is reported to someone with this interest. */
    public Interest select(Interest ready) {
        return SETS[bitsOf(ready) & (bits == 0 ? 0 : bits | ERROR.bits | HANGUP.bits)];
    }

    /** Tells whether this is {@link #NONE}. */
    public boolean isEmpty() {
        return bits == 0;
    }

    @Override
    public String toString() {
        StringJoiner names = new StringJoiner("|").setEmptyValue("NONE");
        for (int i = 0; i < NAMES.length; i++) {
            if ((bits & (1 << i)) != 0) {
                names.add(NAMES[i]);
            }
        }
        return names.toString();
    }

    private static int bitsOf(Interest interest) {
        return Arguments.present(interest, "the interest").bits;
    }
}
