package io.sluice.streams.blocking;

import io.sluice.loop.memory.BufferAllocator;
import io.sluice.spi.DirectBuffer;
import io.sluice.streams.queue.CallFuture;
import io.sluice.streams.queue.Deadlines;
import io.sluice.streams.queue.FastPath;
import io.sluice.streams.transfer.StreamChannel;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousCloseException;
import java.util.concurrent.TimeUnit;

/**
 * One view's reads on the {@link FastPath}. Nothing can wake a thread that waits there, which spares each thread a
 * descriptor. So the wait is brief, and a read that has to wait longer goes to the loop.
 */
final class FastReads {
    /** How late a thread can learn of a close, a cancel or an interrupt. */
    private static final long MAX_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private static final MethodHandle IS_VIRTUAL = findIsVirtual();

    private final StreamChannel stream;

    // Hints only, so threads that share the view need not see the latest values.
    private boolean quiet;

    /** Whether the last read filled its buffer, so that more is likely to be there. */
    private boolean filled;

    FastReads(StreamChannel stream) {
        this.stream = stream;
    }

    /** Reads on this thread if it can, and otherwise in its turn on the loop. */
    int read(ByteBuffer destination, long deadline) throws IOException {
        long began = System.nanoTime();
        FastPath path = FastPath.of(stream.reads);
        CallFuture<Integer> call;
        if (path == null || !destination.hasRemaining() || destination.isReadOnly() || !path.isOpen()) {
            call = queue(destination, deadline);
        } else {
            int cancels = path.cancels();
            int count = readHere(path, destination, deadline, cancels);
            if (count > 0) {
                return count;
            }
            synchronized (path.handle) {
                checkWanted(path, cancels);
                call = queue(destination, deadline);
            }
        }
        int count = Blocking.await(stream, call);
        filled = !destination.hasRemaining();
        quiet = System.nanoTime() - began >= MAX_WAIT_NANOS;
        return count;
    }

    /** Returns the bytes that a read would find, or -1 if the loop has to count them. */
    int available() {
        FastPath path = FastPath.of(stream.reads);
        if (path == null) {
            return -1;
        }
        synchronized (path.handle) {
            return path.isOpen() ? path.handle.available() : -1;
        }
    }

    private int readHere(FastPath path, ByteBuffer destination, long deadline, int cancels) throws IOException {
        if (!path.beginRead()) {
            return 0;
        }
        try {
            int millis = waitMillis(deadline);
            int count = filled ? receive(path, destination) : 0;
            if (count == 0 && millis > 0) {
                pause(path, millis);
                checkWanted(path, cancels);
                count = receive(path, destination);
            }
            filled = !destination.hasRemaining();
            return count;
        } finally {
            path.endRead();
        }
    }

    private CallFuture<Integer> queue(ByteBuffer destination, long deadline) {
        return stream.reads.read(new ByteBuffer[] {destination}, false, deadline, true);
    }

    private void checkWanted(FastPath path, int cancels) throws IOException {
        if (!stream.isOpen() || !stream.loop().isOpen()) {
            throw new AsynchronousCloseException();
        }
        if (path.cancels() != cancels) {
            throw new InterruptedIOException("the call was cancelled");
        }
    }

    private int receive(FastPath path, ByteBuffer destination) {
        BufferAllocator allocator = stream.reads.allocator();
        boolean small = destination.remaining() <= BufferAllocator.SMALL_BYTES;
        DirectBuffer stage = (small ? allocator.smallReads : allocator.reads).poll();
        if (stage == null) {
            return 0;
        }
        try {
            return path.receive(stage, destination.remaining()) > 0 ? stage.drainTo(destination) : 0;
        } finally {
            stage.release();
        }
    }

    /** A virtual thread would hold its carrier for a wait. It lets the others run, which takes long when that pays. */
    @SuppressWarnings(
            "ThreadPriorityCheck") // Nothing depends on who runs; a read that finds no bytes goes to the loop.
    private static void pause(FastPath path, int millis) {
        if (isVirtual()) {
            Thread.yield();
        } else {
            path.awaitInput(millis);
        }
    }

    private int waitMillis(long deadline) {
        if (quiet) {
            return 0;
        }
        long left = deadline == Deadlines.NONE ? MAX_WAIT_NANOS : deadline - System.nanoTime();
        return (int) TimeUnit.NANOSECONDS.toMillis(Math.max(0, Math.min(left, MAX_WAIT_NANOS)));
    }

    private static boolean isVirtual() {
        try {
            return (boolean) IS_VIRTUAL.invokeExact(Thread.currentThread());
        } catch (RuntimeException | Error unchecked) {
            throw unchecked;
        } catch (Throwable checked) {
            throw new LinkageError("Thread.isVirtual threw a checked exception", checked);
        }
    }

    private static MethodHandle findIsVirtual() {
        try {
            return MethodHandles.publicLookup()
                    .findVirtual(Thread.class, "isVirtual", MethodType.methodType(boolean.class));
        } catch (ReflectiveOperationException beforeJava21) {
            return MethodHandles.dropArguments(MethodHandles.constant(boolean.class, false), 0, Thread.class);
        }
    }
}
