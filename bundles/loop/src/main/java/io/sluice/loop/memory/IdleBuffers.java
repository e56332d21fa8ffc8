package io.sluice.loop.memory;

import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Equal buffers that wait for reuse, the most recently used on top. Its owner's lock guards it.
 *
 * <p>Direct memory is freed only by a collection, and a loop that allocates nothing causes none. So buffers that are
 * given up stay weakly reachable, and are reused before new ones are allocated.
 *
 * @param <B> the kind of buffer
 */
final class IdleBuffers<B> {
    private final ArrayDeque<WeakReference<B>> givenUp = new ArrayDeque<>(0);
    private @Nullable Object[] stack = new Object[8];
    private int size;

    /** The lowest size since the last {@link #trim}. So many buffers have not been needed. */
    private int unneeded;

    int size() {
        return size;
    }

    @SuppressWarnings("unchecked") // Only push fills the stack.
    B pop() {
        unneeded = Math.min(unneeded, --size);
        return (B) Objects.requireNonNull(stack[size]);
    }

    void push(B buffer) {
        if (size == stack.length) {
            stack = Arrays.copyOf(stack, 2 * size);
        }
        // Storing a reference costs a collector barrier, and a buffer mostly returns to the place that it left.
        if (stack[size] != buffer) {
            stack[size] = buffer;
        }
        size++;
    }

    /** Returns a buffer that was given up and has not been collected, if there is one. */
    @Nullable
    B recover() {
        while (!givenUp.isEmpty()) {
            B buffer = givenUp.removeLast().get();
            if (buffer != null) {
                return buffer;
            }
        }
        return null;
    }

    /** Gives up all buffers, or those that were not needed since the last call, and returns their number. */
    int trim(boolean all) {
        int count = all ? size : unneeded;
        for (int i = 0; i < count; i++) {
            givenUp.add(new WeakReference<>(pop()));
        }
        Arrays.fill(stack, size, stack.length, null);
        unneeded = size;
        return count;
    }
}
