package io.sluice.core.reactor;

import io.sluice.api.IoBuffer;
import io.sluice.internal.Arguments;
import io.sluice.spi.DirectBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The buffers that one operation has borrowed. The bounds are copied and checked when a buffer is lent, so nothing that
 * its owner does afterwards can point the kernel outside its memory.
 */
final class LentBuffers {
    private static final @Nullable DirectBuffer[] NO_BUFFERS = {};
    private static final int[] NO_BOUNDS = {};

    // Nearly every operation has one buffer or none, so only a second one costs a slot the arrays.
    private @Nullable DirectBuffer first;
    private int firstOffset;
    private int firstLength;
    private @Nullable DirectBuffer[] buffers = NO_BUFFERS;
    private int[] bounds = NO_BOUNDS;
    private int count;
    private boolean inbound;

    int count() {
        return count;
    }

    long bytes() {
        long bytes = 0;
        for (int i = 0; i < count; i++) {
            bytes += length(i);
        }
        return bytes;
    }

    DirectBuffer buffer(int index) {
        return Objects.requireNonNull(index == 0 ? first : buffers[index]);
    }

    int offset(int index) {
        return index == 0 ? firstOffset : bounds[2 * index];
    }

    int length(int index) {
        return index == 0 ? firstLength : bounds[2 * index + 1];
    }

    /** Borrows a buffer's room if {@code filling}, and otherwise its bytes. */
    void add(@Nullable IoBuffer given, boolean filling) {
        DirectBuffer buffer = (DirectBuffer) Arguments.present(given, "buffer");
        int offset = filling ? buffer.end() : buffer.start();
        int length = (filling ? buffer.capacity() : buffer.end()) - offset;
        Objects.checkFromIndexSize(offset, length, buffer.capacity());
        buffer.lend();
        if (count == 0) {
            first = buffer;
            firstOffset = offset;
            firstLength = length;
        } else {
            addFurther(buffer, offset, length);
        }
        count++;
        inbound = filling;
    }

    /** Gives every buffer back, with {@code moved} bytes added to them or taken from them in order. */
    void giveBack(long moved) {
        long left = moved;
        for (int i = 0; i < count; i++) {
            DirectBuffer buffer = buffer(i);
            int share = (int) Math.min(left, length(i));
            left -= share;
            buffer.reclaim(inbound ? share : 0, inbound ? 0 : share);
        }
        forget();
    }

    /** Leaves the buffers lent for good, because the kernel may still reach them. */
    void abandon() {
        for (int i = 0; i < count; i++) {
            Quarantine.hold(buffer(i));
        }
        forget();
    }

    private void addFurther(DirectBuffer buffer, int offset, int length) {
        if (count >= buffers.length) {
            buffers = Arrays.copyOf(buffers, count * 2);
            bounds = Arrays.copyOf(bounds, count * 4);
        }
        buffers[count] = buffer;
        bounds[2 * count] = offset;
        bounds[2 * count + 1] = length;
    }

    private void forget() {
        first = null;
        for (int i = 1; i < count; i++) {
            buffers[i] = null;
        }
        count = 0;
    }
}
