package io.sluice.iouring;

import io.sluice.api.ReactorException;
import io.sluice.posix.sys.NativeBlock;
import io.sluice.spi.DirectBuffer;
import io.sluice.spi.DirectBufferPool;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The empty buffers of one pool that the kernel holds ready, so that a busy socket's read takes one request and not two.
 *
 * <p>The group is sized by the traffic. It starts when reads come often, grows by one for each read that found it
 * empty, and shrinks at each review to a fraction of the reads since the last. It never holds more than a quarter of
 * the pool, and takes nothing while half of the pool is out.
 */
final class ProvidedBuffers {
    static final long REVIEW_NANOS = 50_000_000;

    private static final int MIN_POOL = 64;
    private static final int MAX_SIZE = 256;
    private static final int BUSY_READS = 32;
    private static final int READS_PER_BUFFER = 2;

    final int group;

    /** Weak, so that a pool which its user has dropped is freed. A buffer or a read in the kernel keeps it alive. */
    private final WeakReference<DirectBufferPool> source;

    private final Ring ring;
    private final int limit;
    private @Nullable BufferRing offered;
    private @Nullable DirectBuffer[] buffers = new DirectBuffer[0];

    /** A stack of the ids not in use, whose top is at {@link #held}. */
    private int[] freeIds = new int[0];

    private int held;
    private int wanted;
    private int readers;
    private int reads;
    private int misses;
    private long missesSince = System.nanoTime();

    /** The kernel had no buffer to give back: those still counted are in a completion or a request. */
    private boolean exhausted;

    ProvidedBuffers(Ring ring, DirectBufferPool pool, int group) {
        this.ring = ring;
        this.source = new WeakReference<>(pool);
        this.group = group;
        this.limit = Math.min(MAX_SIZE, Integer.highestOneBit(pool.capacity() / 4));
    }

    /** A small pool has no buffers to spare, and one that cannot hold an eventfd's count could not be taken back. */
    static boolean suits(DirectBufferPool pool) {
        return pool.capacity() >= MIN_POOL && pool.bufferBytes() >= Long.BYTES;
    }

    boolean isOf(DirectBufferPool pool) {
        return source.refersTo(pool);
    }

    boolean isActive() {
        return wanted > 0 || held > 0;
    }

    /** Tells whether nothing in the kernel names the group, so that it may pass to another pool. */
    boolean isUnused() {
        return !isActive() && readers == 0;
    }

    boolean hasBuffers() {
        return held > 0;
    }

    boolean hasSurplus() {
        return held > wanted && !exhausted;
    }

    /** Counts a request that may pick a buffer. It must {@link #leave}. */
    void join() {
        readers++;
    }

    /** Returns the buffer that a completion with these flags used, if any. */
    @Nullable
    DirectBuffer leave(int flags) {
        readers--;
        if (!BufferRing.wasPicked(flags)) {
            return null;
        }
        reads++;
        int id = BufferRing.pickedId(flags);
        DirectBuffer buffer = buffers[id];
        buffers[id] = null;
        freeIds[--held] = id;
        return buffer;
    }

    /** Like {@link #leave}, for a request whose only purpose was to get a buffer back. */
    void retrieved(int flags) {
        DirectBuffer buffer = leave(flags);
        if (buffer == null) {
            exhausted = true;
        } else {
            reads--;
            buffer.release();
        }
    }

    /** Notes that bytes came and no buffer was ready. */
    void missed() {
        long now = System.nanoTime();
        if (now - missesSince > REVIEW_NANOS) {
            missesSince = now;
            misses = 0;
        }
        reads++;
        if (++misses >= BUSY_READS || wanted > 0) {
            wanted = Math.min(limit, wanted + 1);
        }
    }

    void review() {
        wanted = spare() < 0 ? 0 : Math.min(wanted, reads / READS_PER_BUFFER);
        reads = 0;
        exhausted = false;
    }

    void wantNone() {
        wanted = 0;
    }

    /** Provided buffers are only an optimisation, so if memory for them is refused, reads go on without. */
    void refill() {
        DirectBufferPool pool = source.get();
        if (held >= wanted || pool == null) {
            return;
        }
        try {
            for (int count = Math.min(wanted - held, spare()); count > 0; count--) {
                offer(offered != null ? offered : register(), pool.take());
            }
        } catch (ReactorException refused) {
            wanted = 0;
            misses = 0;
        }
    }

    /** Unregisters the group from the kernel, and passes on each buffer that it held. */
    void close(Consumer<DirectBuffer> receiver) {
        if (offered != null) {
            offered.close();
        }
        Arrays.stream(buffers).filter(Objects::nonNull).forEach(receiver);
    }

    private int spare() {
        DirectBufferPool pool = source.get();
        return pool == null ? -1 : pool.capacity() / 2 - pool.taken();
    }

    private BufferRing register() {
        offered = new BufferRing(ring, group, limit);
        buffers = new DirectBuffer[limit];
        freeIds = IntStream.range(0, limit).toArray();
        return offered;
    }

    private void offer(BufferRing destination, DirectBuffer buffer) {
        int id = freeIds[held++];
        buffers[id] = buffer;
        exhausted = false;
        destination.add(id, NativeBlock.addressOf(buffer), buffer.capacity());
    }
}
