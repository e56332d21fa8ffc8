package io.sluice.streams.queue;

import io.sluice.api.ErrorCode;
import io.sluice.api.ReactorException;
import io.sluice.streams.IoCallback;
import java.nio.channels.ClosedChannelException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** How much waits in one {@link Backlog}, and who wants to hear when there is room. Safe from any thread. */
final class Load {
    static final int MAX_CALLS = 16_384;
    static final long MAX_BYTES = 16 << 20;

    /** One word holds the number of calls and, above it, their bytes, so that one update admits a call. */
    private static final int BYTES_SHIFT = 24;

    private final AtomicLong word = new AtomicLong();
    private final IoChannel channel;

    /** Loop's thread only. */
    private List<IoCallback> producers = List.of();

    Load(IoChannel channel) {
        this.channel = channel;
    }

    int count() {
        return count(word.get());
    }

    long bytes() {
        return word.get() >>> BYTES_SHIFT;
    }

    /**
     * Admits a call and returns its charge, or throws {@code reactor.limit}. A call that finds the queue idle is about to
     * be the one in progress, so it does not count against the limits.
     */
    long add(Call call, CallQueue queue, int unreported) {
        long bytes = Math.min(call.bytes(), Integer.MAX_VALUE);
        while (true) {
            long seen = word.get();
            boolean idle = queue.isIdle();
            boolean full = count(seen) - (idle ? 1 : 0) >= MAX_CALLS
                    || seen >>> BYTES_SHIFT >= MAX_BYTES
                    || unreported >= 2 * MAX_CALLS;
            if (full && call.isLimited()) {
                throw new ReactorException(
                        ErrorCode.LIMIT,
                        (count(seen) + unreported) + " calls with " + (seen >>> BYTES_SHIFT) + " bytes wait on "
                                + channel + " already; let some end first, as awaitRoom does");
            }
            long charge = 1 + (idle && seen == 0 ? 0 : bytes << BYTES_SHIFT);
            if (word.compareAndSet(seen, seen + charge)) {
                return charge;
            }
        }
    }

    /** Takes a call's charge back, on the loop's thread unless that has ended. */
    void remove(long charge) {
        word.addAndGet(-charge);
        if (!producers.isEmpty()) {
            tellIfRoom();
        }
    }

    /** Has a producer told once there is room, or the object is closed. Loop's thread only. */
    void awaitRoom(IoCallback producer) {
        if (producers.size() == MAX_CALLS) {
            tell(List.of(producer), new ReactorException(ErrorCode.LIMIT, MAX_CALLS + " wait for room on " + channel));
            return;
        }
        if (producers.isEmpty()) {
            producers = new ArrayList<>();
        }
        producers.add(producer);
        tellIfRoom();
    }

    /** Loop's thread only. */
    void tellIfRoom() {
        boolean closed = !channel.isLive();
        if (!producers.isEmpty() && (closed || (count() <= MAX_CALLS / 2 && bytes() <= MAX_BYTES / 2))) {
            tell(producers, closed ? new ClosedChannelException() : null);
            producers = List.of();
        }
    }

    private void tell(List<IoCallback> due, @Nullable Throwable failure) {
        channel.loop().post(() -> {
            for (IoCallback producer : due) {
                try {
                    producer.done(0, failure);
                } catch (Throwable thrown) {
                    channel.callbackThrew(thrown);
                }
            }
        });
    }

    private static int count(long word) {
        return (int) word & ((1 << BYTES_SHIFT) - 1);
    }
}
