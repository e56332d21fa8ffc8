package io.sluice.posix.sys;

import io.sluice.api.Interest;

/**
 * Translates between {@link Interest} and a kernel's event mask.
 *
 * @param read the bit for input
 * @param write the bit for output
 * @param priority the bit for urgent data
 * @param error the bits for errors
 * @param hangup the bit for a hang-up
 */
public record ReadinessBits(int read, int write, int priority, int error, int hangup) {

    /** The masks of {@code poll}, which io_uring shares. */
    public static final ReadinessBits POLL = named("POLL", Abi.constant("POLLNVAL"));

    /** Looks up the bits whose names start with {@code prefix}; {@code moreErrors} also count as an error. */
    public static ReadinessBits named(String prefix, int moreErrors) {
        return new ReadinessBits(
                Abi.constant(prefix + "IN"),
                Abi.constant(prefix + "OUT"),
                Abi.constant(prefix + "PRI"),
                Abi.constant(prefix + "ERR") | moreErrors,
                Abi.constant(prefix + "HUP"));
    }

    /** Returns the mask to ask for. Errors and hang-ups come unasked, except from macOS's {@code poll}. */
    public int encode(Interest interest) {
        return (interest.includesAny(Interest.READ) ? read : 0)
                | (interest.includesAny(Interest.WRITE) ? write : 0)
                | (interest.includesAny(Interest.PRIORITY) ? priority : 0)
                | (interest.includesAny(Interest.HANGUP) ? hangup : 0);
    }

    /** Returns what a reported mask means. An empty pipe reports its end as a hang-up alone, yet a read would not block. */
    public Interest decode(int mask) {
        return when(mask & (read | hangup), Interest.READ)
                .with(when(mask & write, Interest.WRITE))
                .with(when(mask & priority, Interest.PRIORITY))
                .with(when(mask & error, Interest.ERROR))
                .with(when(mask & hangup, Interest.HANGUP));
    }

    private static Interest when(int bits, Interest condition) {
        return bits == 0 ? Interest.NONE : condition;
    }
}
