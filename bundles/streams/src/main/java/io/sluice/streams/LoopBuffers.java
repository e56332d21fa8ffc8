package io.sluice.streams;

import io.sluice.api.BufferPool;
import io.sluice.api.IoBuffer;
import io.sluice.api.ReactorException;
import io.sluice.internal.Arguments;
import io.sluice.spi.DirectBufferPool;
import io.sluice.spi.FixedBufferPool;
import org.jspecify.annotations.Nullable;

/** The pools that this package reads into by itself. Each loop thread has its own, so that loops never contend. */
final class LoopBuffers {
    static final int USUAL_BYTES = 32 << 10;

    private static final ThreadLocal<BufferPool> USUAL =
            ThreadLocal.withInitial(() -> BufferPool.create(USUAL_BYTES, Arguments.MAX_CAPACITY));
    private static final ThreadLocal<DirectBufferPool> LARGE =
            ThreadLocal.withInitial(() -> new FixedBufferPool(256 << 10, 16));

    private LoopBuffers() {}

    /** Returns the pool for a reader that holds at most one buffer, which is what bounds it. */
    static BufferPool usual() {
        return USUAL.get();
    }

    /** Takes one of the few large buffers, if one is to be had. */
    static @Nullable IoBuffer pollLarge() {
        try {
            return LARGE.get().poll();
        } catch (ReactorException noMemory) {
            return null;
        }
    }

    /** Returns a buffer whose call has ended to the pool that it came from. */
    static void give(IoBuffer buffer) {
        if (isBack(buffer)) {
            buffer.release();
        }
    }

    /**
     * Tells whether a buffer whose call has ended may be touched. One that is still lent then has been quarantined: the
     * kernel or a worker may yet use it.
     */
    static boolean isBack(IoBuffer buffer) {
        return !buffer.isLent();
    }
}
