package io.sluice.spi;

import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Moves bytes from one TCP connection to another inside the kernel, for the thread that owns both. A move never blocks
 * and leaves nothing in the kernel between the two, so no cancel, close or swap has to know of it.
 */
@ProviderType
public interface Splicer extends AutoCloseable {
    /**
     * Takes what has arrived at {@code source}, up to the capacity of the empty buffer {@code rest}. The sink gets what it
     * has room for, and the buffer gets the remainder. Both handles must {@linkplain NativeHandle#takesCopies take copies}.
     *
     * @return the bytes taken, or 0 if only a read can go on. A read or a write finds any end or error.
     */
    int move(NativeHandle source, NativeHandle sink, DirectBuffer rest);

    /** Returns the connection whose one report of a reset the last move has had from the system, if any. */
    @Nullable
    NativeHandle resetSide();

    /** Gives up this object's share of what the moves use. Call it once. */
    @Override
    void close();
}
