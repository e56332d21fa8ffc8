package io.sluice.streams.transfer;

import io.sluice.api.IoBuffer;
import io.sluice.internal.Arguments;
import io.sluice.spi.DirectBuffer;

/** Treats one {@link IoBuffer} and an array of them alike, so that the usual call needs no array. */
public final class IoBuffers {
    private IoBuffers() {}

    /** Returns the array, or throws {@code reactor.invalid} if it is null or holds a null. */
    public static IoBuffer[] present(IoBuffer[] buffers) {
        for (IoBuffer buffer : Arguments.present(buffers, "buffers")) {
            Arguments.present(buffer, "a buffer");
        }
        return buffers;
    }

    /** Returns the first buffer that has room, or that holds bytes; or the last if none does. */
    public static DirectBuffer first(Object buffers, boolean room) {
        int index = 0;
        while (index < count(buffers) - 1 && left(at(buffers, index), room) == 0) {
            index++;
        }
        return at(buffers, index);
    }

    /** Reserves all of them, or none and returns false. */
    public static boolean reserve(Object buffers) {
        for (int i = 0; i < count(buffers); i++) {
            if (!at(buffers, i).reserve()) {
                for (int undone = 0; undone < i; undone++) {
                    at(buffers, undone).unreserve();
                }
                return false;
            }
        }
        return true;
    }

    /** Reserves buffers that were not the caller's when the call was made, or throws {@code reactor.invalid}. */
    public static void reserveOrThrow(Object buffers) {
        for (int i = 0; i < count(buffers); i++) {
            at(buffers, i).checkOwned();
        }
        if (!reserve(buffers)) {
            throw Arguments.invalid("one buffer is named twice");
        }
    }

    /** Ends the reservations. */
    public static void unreserve(Object buffers) {
        for (int i = 0; i < count(buffers); i++) {
            at(buffers, i).unreserve();
        }
    }

    /** Returns the room of all of them, or their bytes. */
    public static long total(Object buffers, boolean room) {
        long total = 0;
        for (int i = 0; i < count(buffers); i++) {
            total += left(at(buffers, i), room);
        }
        return total;
    }

    /** Returns one of the library's own buffers to its pool, unless the kernel or a worker may yet use it. */
    public static void release(IoBuffer buffer) {
        if (!buffer.isLent()) {
            buffer.release();
        }
    }

    static int count(Object buffers) {
        return buffers instanceof DirectBuffer ? 1 : ((IoBuffer[]) buffers).length;
    }

    static DirectBuffer at(Object buffers, int index) {
        return buffers instanceof DirectBuffer one ? one : (DirectBuffer) ((IoBuffer[]) buffers)[index];
    }

    private static int left(DirectBuffer buffer, boolean room) {
        return room ? buffer.capacity() - buffer.end() : buffer.end() - buffer.start();
    }
}
