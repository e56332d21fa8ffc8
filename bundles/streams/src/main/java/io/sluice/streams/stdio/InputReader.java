package io.sluice.streams.stdio;

import io.sluice.loop.memory.BufferAllocator;
import io.sluice.streams.queue.KeptResult;
import io.sluice.streams.transfer.ReadQueue;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The worker's reads of standard input. A read cannot be stopped, so it can outlive its call, its channel and its loop,
 * and leaves its result here for whichever call comes next. Safe from any thread.
 */
final class InputReader {
    /** In Java 19 to 23 a {@link BufferedInputStream} has a private lock, so a peek cannot keep other readers out. */
    private static final boolean LOCKS_ITS_MONITOR =
            Runtime.version().feature() < 19 || Runtime.version().feature() > 23;

    private final Executor worker;

    /** Never closed. */
    private final FileInputStream direct = new FileInputStream(FileDescriptor.in);

    /** The worker's alone. */
    private @Nullable InputStream buffered;

    private final KeptResult result = new KeptResult();
    private @Nullable Runnable waiter;
    private boolean busy;
    private int peeked;

    InputReader(Executor worker) {
        this.worker = worker;
    }

    /** Ends the step with what has been read, or parks it behind a read in progress. Returns false if there is neither. */
    synchronized boolean serve(ReadQueue queue, Runnable wake) {
        ByteBuffer bytes = result.bytes();
        Throwable end = result.end();
        if (bytes != null) {
            queue.supply(bytes);
        } else if (end != null) {
            result.setEnd(null);
            if (end instanceof EOFException) {
                queue.supplyEnd();
            } else {
                queue.stepEndedSoon(end);
            }
        } else if (busy) {
            waiter = wake;
            queue.park();
        } else {
            return false;
        }
        return true;
    }

    /** Starts a read and parks the step. Unless the descriptor is {@code ready}, the worker waits for input first. */
    synchronized void start(ReadQueue queue, int maxBytes, boolean ready, Runnable wake) {
        BufferAllocator allocator = queue.allocator();
        worker.execute(() -> run(allocator, maxBytes, ready));
        busy = true;
        peeked = 0;
        waiter = wake;
        queue.park();
    }

    /** Says that no call waits any more. */
    synchronized void stopWaiting(Runnable wake) {
        if (waiter == wake) {
            waiter = null;
        }
    }

    /** Takes back bytes that a closed channel had kept. */
    synchronized void unread(ByteBuffer bytes) {
        result.prepend(bytes);
    }

    /** Counts the bytes that have been read or seen, and that no call has taken. */
    synchronized int available() {
        return result.size() + peeked;
    }

    /** Forgets what has been seen, since {@code System.in} may have been read meanwhile. */
    synchronized void forgetPeeked() {
        peeked = 0;
    }

    private void run(BufferAllocator allocator, int maxBytes, boolean ready) {
        Throwable end = null;
        try {
            if (ready || peek()) {
                read(allocator, maxBytes, ready);
            }
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            end = e;
        }
        Runnable wake;
        synchronized (this) {
            result.setEnd(end);
            busy = false;
            wake = waiter;
            waiter = null;
        }
        if (wake != null) {
            wake.run();
        }
    }

    /** Waits for input and leaves it in the buffer of {@code System.in}. Tells whether a call still wants it. */
    private boolean peek() throws IOException {
        InputStream input = buffered();
        // Another reader between the read and the reset would get the bytes out of order.
        synchronized (input) {
            input.mark(1);
            if (input.read() < 0) {
                throw new EOFException();
            }
            input.reset();
        }
        synchronized (this) {
            if (waiter != null) {
                return true;
            }
        }
        int count = input.available();
        synchronized (this) {
            peeked = count;
        }
        return false;
    }

    private void read(BufferAllocator allocator, int maxBytes, boolean ready) throws IOException {
        ByteBuffer bytes = allocator.takeHeap().limit(maxBytes);
        try {
            // The channel gives 0 where the stream would throw: if another process has set O_NONBLOCK, and read first.
            int count = ready
                    ? direct.getChannel().read(bytes)
                    : buffered().read(bytes.array(), bytes.arrayOffset(), maxBytes);
            if (count < 0) {
                throw new EOFException();
            }
            synchronized (this) {
                result.append(bytes.position(0).limit(count));
            }
        } finally {
            allocator.giveHeap(bytes);
        }
    }

    /** A {@code System.in} of another class has been replaced, and is not standard input. */
    private InputStream buffered() {
        if (buffered == null) {
            InputStream shared = System.in;
            boolean original = shared != null && shared.getClass() == BufferedInputStream.class;
            buffered = original && LOCKS_ITS_MONITOR ? shared : new BufferedInputStream(direct);
        }
        return buffered;
    }
}
