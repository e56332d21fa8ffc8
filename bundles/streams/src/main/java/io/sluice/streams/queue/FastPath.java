package io.sluice.streams.queue;

import io.sluice.api.OsError;
import io.sluice.api.ReactorException;
import io.sluice.spi.DirectBuffer;
import io.sluice.spi.NativeHandle;
import io.sluice.spi.SocketTransfers;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Leave for the threads in a blocking view to make one direction's system calls themselves, while its queue is free.
 *
 * <pre>
 * from     when                                                      to
 * revoked  a blocking call succeeds on the loop, and nothing waits   granted
 * granted  any call enters the queue; a cancel, a close or an error  revoked
 * </pre>
 *
 * <p>A transfer never blocks, and runs under the handle's monitor, as a revocation and the handle's close do. So whoever
 * has revoked knows that no transfer is under way and none will begin. Whatever a transfer cannot finish goes to the
 * queue as an ordinary call.
 */
public final class FastPath {
    /** The monitor, and the socket. */
    public final NativeHandle handle;

    private final CallQueue queue;
    private final SocketTransfers transfers;
    private final AtomicBoolean hasReader = new AtomicBoolean();
    private final AtomicInteger cancels = new AtomicInteger();
    private volatile boolean granted;

    /** Whether a write has gone out in part, and the queue has yet to say how the rest ended. */
    private volatile boolean partlyWritten;

    /** What a transfer met, which the system will not report again to the call that follows it on the loop. */
    private @Nullable IOException failure;

    private FastPath(CallQueue queue, NativeHandle handle, SocketTransfers transfers) {
        this.queue = queue;
        this.handle = handle;
        this.transfers = transfers;
    }

    /** Returns a queue's fast path, if it has ever had one for its handle. Any thread. */
    public static @Nullable FastPath of(CallQueue queue) {
        Backlog backlog = queue.backlogIfAny();
        return backlog == null ? null : backlog.fastPath;
    }

    /** Opens the path if the queue is free. Called on the loop, before the blocking call that has succeeded reports. */
    public static void grant(CallQueue queue) {
        NativeHandle handle = queue.channel.heldHandle();
        if (handle == null || !queue.channel.isLive() || !queue.isFree()) {
            return;
        }
        Backlog backlog = queue.backlog();
        FastPath path = backlog.fastPath != null ? backlog.fastPath : create(queue, handle);
        if (path != null) {
            backlog.fastPath = path;
            synchronized (handle) {
                path.granted = path.failure == null;
            }
        }
    }

    /** Tells whether a transfer may be made. The answer holds only under the monitor. */
    public boolean isOpen() {
        IoChannel channel = queue.channel;
        return granted
                && queue.backlog().count() == 0
                && channel.isOpen()
                && channel.loop().isOpen()
                && handle.isClaimed();
    }

    /** Makes the caller the one thread that reads until it calls {@link #endRead}, unless another is. */
    public boolean beginRead() {
        return hasReader.compareAndSet(false, true);
    }

    /** Lets another thread read. */
    public void endRead() {
        hasReader.set(false);
    }

    /** Returns a count that changes, under the monitor, whenever the direction's calls are cancelled. */
    public int cancels() {
        return cancels.get();
    }

    /** Waits for input. For the one reader. */
    public void awaitInput(int millis) {
        try {
            transfers.awaitInput(millis);
        } catch (ReactorException noMemory) {
            // The loop does the waiting.
        }
    }

    /** Reads what is there into an empty buffer, and returns the count. Any outcome but bytes gives 0. */
    public int receive(DirectBuffer buffer, int maxBytes) {
        synchronized (handle) {
            int count = isOpen() ? moved(transfers.receive(buffer, maxBytes), "read") : 0;
            buffer.produce(count);
            queue.reactor().countBytes(count, 0);
            return count;
        }
    }

    /** Writes what the socket takes, and returns the count. The caller keeps the monitor until it has queued the rest. */
    public int send(DirectBuffer buffer) {
        int count = isOpen() ? moved(transfers.send(buffer), "write") : 0;
        queue.reactor().countBytes(0, count);
        if (count > 0 && count < buffer.size()) {
            partlyWritten = true;
            handle.setWriting(true);
        }
        return count;
    }

    /** Tells whether a close would cut a write short that the queue may not know of. */
    public boolean isPartlyWritten() {
        return partlyWritten;
    }

    /** Notes that the queue knows how the last write ended. */
    public void writeReported() {
        partlyWritten = false;
    }

    /** Returns what a transfer has met, and with {@code forget} drops it. */
    public @Nullable IOException failure(boolean forget) {
        synchronized (handle) {
            IOException met = failure;
            failure = forget ? null : met;
            return met;
        }
    }

    void cancelRead() {
        synchronized (handle) {
            cancels.incrementAndGet();
        }
    }

    void revoke() {
        synchronized (handle) {
            granted = false;
        }
    }

    private static @Nullable FastPath create(CallQueue queue, NativeHandle handle) {
        try {
            SocketTransfers transfers = handle.newTransfers();
            return transfers == null ? null : new FastPath(queue, handle, transfers);
        } catch (ReactorException noMemory) {
            return null;
        }
    }

    private int moved(long result, String verb) {
        if (result < 0) {
            OsError error = handle.error((int) -result);
            failure = error.kind() == OsError.Kind.EXHAUSTED ? null : error.toException(verb + " on " + handle);
            granted = false;
        }
        return (int) Math.max(0, result);
    }
}
