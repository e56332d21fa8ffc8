package io.sluice.spi;

import io.sluice.api.BufferPool;
import org.jspecify.annotations.Nullable;

/** A {@link BufferPool} with the calls that drivers need. Safe from any thread. */
public abstract non-sealed class DirectBufferPool implements BufferPool {
    /** For Sluice's own pools. */
    protected DirectBufferPool() {}

    /** Takes a buffer, or returns null if none is left. It may throw {@code reactor.limit} if direct memory is used up. */
    public abstract @Nullable DirectBuffer poll();

    @Override
    public abstract DirectBuffer take();

    /** Takes back a buffer that was released. */
    protected abstract void put(DirectBuffer buffer);

    /** Allocates a buffer that returns to this pool, or throws {@code reactor.limit}. */
    protected final DirectBuffer newBuffer(int alignment) {
        return DirectBuffer.allocate(bufferBytes(), alignment, this);
    }

    /** Makes a released buffer its next taker's. */
    protected static DirectBuffer reuse(DirectBuffer buffer) {
        buffer.reuse();
        return buffer;
    }
}
