package io.sluice.streams.tls;

import io.sluice.loop.memory.BufferAllocator;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The heap buffers that an engine works in, since the JDK's ciphers are fast only on arrays. A connection holds one of the
 * allocator's only while it has bytes in it. For a long wait the bytes move to an array of their own size.
 */
final class TlsBuffers {
    private static final int BYTES = BufferAllocator.HEAP_BYTES;
    private static final int FEW_BYTES = BYTES / 16;

    private final BufferAllocator allocator;

    TlsBuffers(BufferAllocator allocator) {
        this.allocator = allocator;
    }

    boolean isUnderPressure() {
        return allocator.isUnderPressure();
    }

    /** Returns a cleared buffer. */
    ByteBuffer take() {
        return allocator.takeHeap();
    }

    void give(ByteBuffer buffer) {
        if (buffer.capacity() == BYTES) {
            allocator.giveHeap(buffer);
        }
    }

    /** Moves the remaining bytes to an array of their own size, if they are few or memory is short. */
    ByteBuffer shrink(ByteBuffer buffer) {
        int bytes = buffer.remaining();
        if (buffer.capacity() != BYTES || bytes == BYTES || (bytes > FEW_BYTES && !isUnderPressure())) {
            return buffer;
        }
        ByteBuffer small = ByteBuffer.allocate(bytes).put(buffer).flip();
        give(buffer);
        return small;
    }

    /** Returns a buffer that is ready to be filled with {@code more} bytes behind the remaining ones of this one. */
    ByteBuffer reopen(@Nullable ByteBuffer buffer, int more) {
        if (buffer == null) {
            return take();
        }
        int bytes = buffer.remaining() + more;
        if (buffer.capacity() == BYTES && bytes <= BYTES) {
            return buffer.compact();
        }
        ByteBuffer larger = (bytes <= BYTES ? take() : ByteBuffer.allocate(bytes)).put(buffer);
        give(buffer);
        return larger;
    }

    /** Returns the buffer if bytes remain in it, and otherwise takes it back. */
    @Nullable
    ByteBuffer unlessEmpty(ByteBuffer buffer) {
        if (buffer.hasRemaining()) {
            return buffer;
        }
        give(buffer);
        return null;
    }
}
