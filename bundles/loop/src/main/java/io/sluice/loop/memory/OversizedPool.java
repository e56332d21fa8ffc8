package io.sluice.loop.memory;

import io.sluice.spi.DirectBuffer;
import io.sluice.spi.DirectBufferPool;

/** The owner of one buffer for a message that cannot be cut. It may overdraw the budget, and keeps nothing for reuse. */
final class OversizedPool extends DirectBufferPool {
    private final BufferAllocator allocator;
    private final int bytes;

    OversizedPool(BufferAllocator allocator, int bytes) {
        this.allocator = allocator;
        this.bytes = bytes;
    }

    @Override
    public DirectBuffer poll() {
        DirectBuffer buffer = newBuffer(1);
        count(bytes);
        return buffer;
    }

    @Override
    public DirectBuffer take() {
        return poll();
    }

    @Override
    public int bufferBytes() {
        return bytes;
    }

    @Override
    public int capacity() {
        return 1;
    }

    @Override
    public int taken() {
        return 1;
    }

    @Override
    protected void put(DirectBuffer buffer) {
        count(-bytes);
        allocator.wakeSoon();
    }

    private void count(int change) {
        synchronized (allocator.budget) {
            allocator.budget.usedBytes += change;
            allocator.hold(change);
        }
    }
}
