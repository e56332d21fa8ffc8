package io.sluice.streams.transfer;

import io.sluice.api.IoBuffer;
import io.sluice.loop.memory.BudgetedPool;
import io.sluice.loop.memory.BufferAllocator;
import io.sluice.spi.DirectBuffer;
import io.sluice.spi.DirectBufferPool;
import io.sluice.streams.queue.Call;
import io.sluice.streams.queue.QueuedCall;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The copy that a write's step is made from, when it cannot be made from the caller's own {@link IoBuffer}s: the bytes of
 * a future, or those of several calls in a row.
 */
final class Gather {
    /** Up to this size a copy costs less than the system call that it saves. */
    private static final int WORTH_COPYING_BYTES = 16 << 10;

    private final WriteQueue queue;

    /** The calls that wait and have bytes in the copy, in order. */
    private final List<WriteCall> followers = new ArrayList<>(0);

    /** The call in progress, while there is a copy. */
    private @Nullable WriteCall leader;

    private @Nullable IoBuffer stage;
    private boolean sawRoom;

    Gather(WriteQueue queue) {
        this.queue = queue;
    }

    /** Implements {@link WriteQueue#source}. */
    @Nullable
    Object stage(WriteCall call, @Nullable QueuedCall behind) throws IOException {
        if (stage != null) {
            return stage;
        }
        BufferAllocator allocator = queue.allocator();
        boolean tight = allocator.isUnderPressure();
        boolean joins = follower(call, behind) != null;
        Object own = call.buffers();
        if (own != null && (!joins || tight || call.remaining() > WORTH_COPYING_BYTES)) {
            return own;
        }
        // A peer that has stalled must not hold a buffer.
        if (tight && !sawRoom && queue.sink().awaitWritable(queue)) {
            return null;
        }
        DirectBufferPool pool = pool(call.remaining() + (joins ? queue.queuedBytes() : 0), tight);
        DirectBuffer buffer = pool.poll();
        if (buffer == null) {
            if (own == null) {
                queue.parkForMemory((BudgetedPool) pool);
            }
            return own;
        }
        stage = buffer;
        ByteBuffer room = buffer.writable();
        copy(call, behind, room);
        return buffer.produce(room.position());
    }

    /** Copies a call's bytes and, as far as they fit, those of the calls behind it. */
    void copy(WriteCall call, @Nullable QueuedCall behind, ByteBuffer destination) {
        leader = call;
        followers.clear();
        call.copyTo(destination);
        QueuedCall entry = behind;
        if (follower(call, entry) == null) {
            return;
        }
        // Hidden meanwhile, since two calls in a row may name one buffer, whose bytes must go out once.
        call.hide(true);
        for (WriteCall next = follower(call, entry);
                next != null && entry != null && destination.hasRemaining();
                next = follower(call, entry)) {
            followers.add(next);
            next.copyTo(destination);
            next.hide(true);
            entry = entry.next();
        }
        call.hide(false);
        for (int i = 0; i < followers.size(); i++) {
            followers.get(i).hide(false);
        }
    }

    boolean isCopied() {
        return leader != null;
    }

    boolean carries(Call waiting) {
        return followers.contains(waiting);
    }

    void sawRoom() {
        sawRoom = true;
    }

    /** Takes the bytes that went out from the calls, in order. What is left of a single call's copy serves its next step. */
    void distribute(WriteCall call, int bytes, boolean broken) {
        int left = bytes - call.take(bytes, broken);
        for (int i = 0; i < followers.size() && left > 0; i++) {
            left -= followers.get(i).take(left, broken);
        }
        sawRoom = false;
        if (!followers.isEmpty() || stage == null || stage.isLent() || stage.size() == 0) {
            drop();
        }
    }

    void ended(Call call) {
        if (call == leader) {
            drop();
        }
    }

    private void drop() {
        if (stage != null) {
            IoBuffers.release(stage);
        }
        stage = null;
        leader = null;
        followers.clear();
    }

    private @Nullable WriteCall follower(WriteCall first, @Nullable QueuedCall entry) {
        return entry != null
                        && entry.call() instanceof WriteCall next
                        && next.joins()
                        && first.isSingle()
                        && queue.sink().framing() == Framing.BYTES
                ? next
                : null;
    }

    private DirectBufferPool pool(long bytes, boolean tight) {
        BufferAllocator allocator = queue.allocator();
        Framing framing = queue.sink().framing();
        if (queue.sink().needsAlignment()) {
            return allocator.alignedWrites;
        }
        if (bytes > BufferAllocator.STEP_BYTES && framing == Framing.MESSAGES) {
            return allocator.oversized((int) Math.min(bytes, Integer.MAX_VALUE));
        }
        boolean small = bytes <= BufferAllocator.SMALL_BYTES || (tight && framing == Framing.BYTES);
        return small ? allocator.smallWrites : allocator.writes;
    }
}
