package io.sluice.loop;

import org.osgi.annotation.versioning.ProviderType;

/**
 * The budget for the buffers that streams take for themselves on one loop's thread. While it is short, reads wait and
 * nothing is dropped. Safe from any thread.
 */
@ProviderType
public interface LoopMemory {
    /** Returns the limit. It starts as {@link io.sluice.api.ReactorSettings#bufferMiB}, and in a group follows that. */
    long limitBytes();

    /** Sets the limit, for everyone who shares the thread. Less than 1 MiB is {@code reactor.limit}. */
    void setLimitBytes(long bytes);

    /** Tells whether so much is in use, or the JVM has so little left, that streams move only small steps or wait. */
    boolean isUnderPressure();

    /** Returns how much is in use now. */
    long usedBytes();

    /** Returns how much is in use or kept for reuse. What stays unused for two seconds goes to the garbage collector. */
    long heldBytes();
}
