package io.sluice.api;

import io.sluice.spi.DirectBufferPool;
import io.sluice.spi.FixedBufferPool;

/**
 * A bounded set of equal buffers, allocated as they are first needed. A read that names a pool takes a buffer only when
 * bytes arrive, so an idle connection pins none. Safe from any thread.
 */
public sealed interface BufferPool permits DirectBufferPool {

    /** Creates a pool of at most {@code capacity} buffers of {@code bufferBytes} each. */
    static BufferPool create(int bufferBytes, int capacity) {
        return new FixedBufferPool(bufferBytes, capacity);
    }

    /** Takes an empty buffer, which the caller must {@link IoBuffer#release}; {@code reactor.limit} if none is left. */
    IoBuffer take();

    /** Returns the size of each buffer. */
    int bufferBytes();

    /** Returns the most buffers that the pool will allocate. */
    int capacity();

    /** Returns how many buffers are out of the pool, including any that a backend keeps ready for arriving bytes. */
    int taken();
}
