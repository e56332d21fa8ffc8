package io.sluice.streams.stdio;

import io.sluice.api.Reactor;
import io.sluice.api.Registration;
import io.sluice.loop.EventLoop;
import io.sluice.loop.memory.BufferAllocator;
import io.sluice.streams.queue.CallQueue;
import io.sluice.streams.transfer.ReadCall;
import io.sluice.streams.transfer.ReadQueue;
import io.sluice.streams.transfer.StreamChannel;
import io.sluice.streams.transfer.WriteQueue;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.NonReadableChannelException;
import java.nio.channels.WritableByteChannel;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Standard output or error. The worker writes a copy of each step in pieces, each once there is room. A step that is ended
 * early counts the piece in a system call as sent, since that cannot be taken back; later steps and a close wait for it.
 */
public final class OutputChannel extends StandardChannel {
    /** Linux's {@code PIPE_BUF}: a writable pipe takes this much without waiting. */
    private static final int PIECE_BYTES = 4096;

    /** How soon a worker that waits for room sees that its step has ended. */
    private static final int WAIT_MILLIS = 50;

    private static final long RETRY_NANOS = 1_000_000;

    private static final Sink OUTPUT = new Sink(new StandardDescriptor(1, "standard output"), FileDescriptor.out);
    private static final Sink ERROR = new Sink(new StandardDescriptor(2, "standard error"), FileDescriptor.err);

    private final Sink sink;
    private @Nullable Job job;

    /** The failure of bytes that were counted as sent. */
    private @Nullable Throwable lost;

    private OutputChannel(EventLoop loop, Sink sink) {
        super(loop, sink.descriptor);
        this.sink = sink;
    }

    /** Opens standard output. Any thread. */
    public static StreamChannel output(EventLoop loop) {
        return new OutputChannel(loop, OUTPUT).begin();
    }

    /** Opens standard error. Any thread. */
    public static StreamChannel error(EventLoop loop) {
        return new OutputChannel(loop, ERROR).begin();
    }

    @Override
    public boolean waitsForOutput() {
        return file && writes.hasWritten();
    }

    @Override
    public boolean lingers() {
        return job != null && job.owesBytes;
    }

    @Override
    public boolean isUndelivered() {
        return lingers();
    }

    @Override
    public long unsent() {
        return sink.written.get();
    }

    @Override
    public void closeHandle(Reactor reactor, @Nullable Registration none, boolean cut) {
        if (lost != null) {
            closing().fail(lost);
        }
        if (job == null) {
            endTurn();
        } else {
            var unused = job.done.thenRun(this::endTurn);
        }
    }

    @Override
    protected void write(WriteQueue queue) throws IOException {
        if (mayBegin(queue)) {
            Job next = new Job(queue.allocator());
            try {
                queue.copyTo(next.bytes);
                next.bytes.flip();
                descriptor.worker.execute(next);
            } catch (RuntimeException | OutOfMemoryError e) {
                next.allocator.giveHeap(next.bytes);
                throw e;
            }
            job = next;
        }
    }

    /** The descriptor is {@code System.out}'s too, so it stays open. */
    @Override
    protected void shutdown(WriteQueue queue) throws IOException {
        if (mayBegin(queue)) {
            queue.shutDown();
        }
    }

    @Override
    protected void interrupt(CallQueue queue) {
        writes.sentSoon(job == null ? 0 : job.abandon(), null);
    }

    @Override
    protected void read(ReadQueue queue, ReadCall call) {
        throw new NonReadableChannelException();
    }

    /** Parks or fails a step that cannot begin. */
    private boolean mayBegin(WriteQueue queue) throws ClosedChannelException {
        if (!isLive() && !isClosing()) {
            throw new ClosedChannelException();
        }
        if (!hasTurn() || job != null) {
            queue.park();
            return false;
        }
        Throwable failure = lost;
        lost = null;
        if (failure != null) {
            queue.stepEndedSoon(failure);
        }
        return failure == null;
    }

    private void ended(Job ended, int written, @Nullable Throwable failure) {
        job = null;
        if (!ended.abandoned) {
            writes.sent(written, failure);
            return;
        }
        lost = ended.owesBytes ? failure : null;
        writes.resume();
        settle();
    }

    private static final class Sink {
        final StandardDescriptor descriptor;
        final AtomicLong written = new AtomicLong();

        /** Never closed. Unlike the stream, it counts a short write, which comes if another process sets O_NONBLOCK. */
        final WritableByteChannel channel;

        Sink(StandardDescriptor descriptor, FileDescriptor target) {
            this.descriptor = descriptor;
            channel = new FileOutputStream(target).getChannel();
        }

        /** A non-blocking handle without readiness can only be tried again. */
        void write(ByteBuffer bytes) throws IOException {
            int count = channel.write(bytes);
            written.addAndGet(count);
            if (count == 0) {
                LockSupport.parkNanos(RETRY_NANOS);
            }
        }
    }

    /** One step's bytes, on their way through the worker. */
    private final class Job implements Runnable {
        final BufferAllocator allocator;
        final ByteBuffer bytes;
        final CompletableFuture<Boolean> done = new CompletableFuture<>();

        // The loop's thread writes these two, under the monitor.
        boolean abandoned;
        boolean owesBytes;

        private int written;

        /** The end of the piece that is in a system call, or {@link #written} if none is. */
        private int committed;

        Job(BufferAllocator allocator) {
            this.allocator = allocator;
            bytes = allocator.takeHeap().limit(BufferAllocator.STEP_BYTES);
        }

        /** Withdraws the pieces that have not begun, and returns how many bytes come before them. */
        synchronized int abandon() {
            abandoned = true;
            owesBytes = committed > written;
            return committed;
        }

        @Override
        public void run() {
            Throwable failure = writePieces();
            int count = bytes.position();
            allocator.giveHeap(bytes);
            done.complete(true);
            loop().post(() -> ended(this, count, failure));
        }

        private @Nullable Throwable writePieces() {
            int total = bytes.limit();
            try {
                while (isWanted(total)) {
                    if ((file || system.awaitWritable(descriptor.number, WAIT_MILLIS)) && beginPiece(total)) {
                        sink.write(bytes);
                    }
                }
                return null;
            } catch (IOException e) {
                return new IOException("writing to " + descriptor.name + " failed: " + e, e);
            } catch (RuntimeException | OutOfMemoryError e) {
                return e;
            }
        }

        private synchronized boolean isWanted(int total) {
            written = bytes.position();
            if (!abandoned) {
                committed = written;
            }
            return written < (abandoned ? committed : total);
        }

        private synchronized boolean beginPiece(int total) {
            if (!abandoned) {
                committed = file ? total : Math.min(total, written + PIECE_BYTES);
            }
            bytes.limit(committed);
            return committed > written;
        }
    }
}
