package io.sluice.api;

import io.sluice.spi.DirectBuffer;
import java.nio.ByteBuffer;

/**
 * Direct memory that holds a run of bytes. A read adds to the end of the run and a write takes from its start, so there
 * is nothing to flip. When the run is used up, the whole capacity is room again.
 *
 * <p>A buffer is either the caller's or lent to an operation. Only that operation's event, or the reactor's close,
 * returns it; until then every method but {@link #capacity} and {@link #isLent} throws {@code reactor.invalid}. One
 * thread uses a buffer at a time. The garbage collector frees the memory, and never while the kernel can reach it.
 */
public sealed interface IoBuffer permits DirectBuffer {

    /**
     * Allocates an empty buffer of 1 byte to 1 GiB. Throws {@code reactor.limit} if direct memory is used up, and for a
     * second after that.
     */
    static IoBuffer allocate(int capacity) {
        return DirectBuffer.allocate(capacity, 1);
    }

    /** Like {@link #allocate}, at an address that is a multiple of a power of two, as direct file I/O needs. */
    static IoBuffer allocateAligned(int capacity, int alignment) {
        return DirectBuffer.allocate(capacity, alignment);
    }

    /** Returns the size of the memory. */
    int capacity();

    /** Returns how many bytes the buffer holds. */
    int size();

    /** Returns how many bytes can be added. */
    int room();

    /** Tells whether an operation, or a stream's call, has the buffer. */
    boolean isLent();

    /** Adds all of {@code bytes}, or throws {@code reactor.limit} if there is no room for them. */
    IoBuffer put(byte[] bytes);

    /** Moves as many bytes from {@code source} as there is room for, and returns their number. */
    int fillFrom(ByteBuffer source);

    /** Moves as many bytes to {@code destination} as fit there, and returns their number. */
    int drainTo(ByteBuffer destination);

    /** Removes all bytes and returns them. */
    byte[] drain();

    /** Returns a big-endian view of the bytes held, valid until the next call here. Follow with {@link #consume}. */
    ByteBuffer readable();

    /** Returns a big-endian view of the room, valid until the next call here. Follow with {@link #produce}. */
    ByteBuffer writable();

    /** Removes the first {@code count} bytes. */
    IoBuffer consume(int count);

    /** Adds the first {@code count} bytes of the room, as they stand, to the bytes held. */
    IoBuffer produce(int count);

    /** Moves the bytes held to the start of the memory, to make the most room. */
    IoBuffer compact();

    /** Removes all bytes. */
    IoBuffer clear();

    /** Ends the caller's use of the buffer, and returns it to its pool if it has one. Call it once. */
    void release();
}
