package io.sluice.streams.transfer;

import io.sluice.api.BufferPool;
import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.Interest;
import io.sluice.api.IoBuffer;
import io.sluice.api.ReactorException;
import io.sluice.internal.Arguments;
import io.sluice.loop.EventLoop;
import io.sluice.spi.DirectBuffer;
import io.sluice.streams.IoCallback;
import io.sluice.streams.IoObject;
import io.sluice.streams.SinkException;
import io.sluice.streams.TransferOptions;
import io.sluice.streams.WriteStream;
import io.sluice.streams.queue.CallFuture;
import io.sluice.streams.queue.CallQueue;
import io.sluice.streams.queue.Deadlines;
import io.sluice.streams.queue.Failures;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Implements {@code transferTo} as one call of the source's read side, whose steps are reads and calls on the sink.
 *
 * <pre>
 * phase     the step                                 then
 * READ      reads into a buffer of the allocator     WRITE; SHUTDOWN or the end, if the source has ended
 * SPLICE    waits for input, and splices it          WRITE, if the sink has left some; TELL; READ, if it took none
 * ROOM      waits until the sink is writable         READ or KERNEL; before READ only while memory is short
 * WRITE     writes that buffer to the sink           TELL, if it moved bytes; READ
 * KERNEL    has the kernel move a file's bytes       TELL, if it moved bytes; READ; ROOM, for a socket that is full
 * TELL      calls the progress listener              READ; WRITE, if bytes are left
 * SHUTDOWN  ends the sink's output                   the end
 * </pre>
 *
 * <p>SPLICE takes the place of READ between two TCP streams, while the bytes come in bulk.
 */
public final class StreamCopy extends ReadCall implements IoCallback {
    // Not an enum: the phase changes for every message, and storing a reference costs a collector barrier.
    private static final byte READ = 0;
    private static final byte ROOM = 1;
    private static final byte WRITE = 2;
    private static final byte TELL = 3;
    private static final byte SHUTDOWN = 4;
    private static final byte KERNEL = 5;
    private static final byte SPLICE = 6;

    private static final long NEVER_IDLE = -1;

    private final ReadQueue source;
    private final WriteStream sink;
    private final @Nullable StreamChannel sinkChannel;
    private final long endNanos;
    private final long idleNanos;
    private final boolean shutsDown;
    private final boolean zeroCopy;
    private final LongConsumer progress;
    private @Nullable IoCallback callback;
    private @Nullable CallFuture<Long> future;
    private @Nullable IoBuffer chunk;
    private @Nullable KernelWrite inKernel;
    private @Nullable SocketSplice splice;
    private int chunkBytes;

    /** The bytes that a splice has sent ahead of the chunk, of which the listener hears with the chunk's. */
    private int untold;

    private long copied;
    private byte phase = READ;
    private boolean sinkHasRoom;
    private boolean sinkIsFull;
    private boolean kernelRefused;
    private boolean spliceFailed;
    private boolean sourceEnded;
    private boolean sinkFailed;
    private boolean sawGap;
    private boolean begun;

    /** Whether the copy has ended and left its last call to the sink. */
    private boolean detached;

    /** Creates a copy whose timeout runs from now. {@code sinkChannel} is null if the sink is not one of Sluice's. */
    public StreamCopy(
            ReadQueue source, WriteStream sink, @Nullable StreamChannel sinkChannel, TransferOptions options) {
        this.source = source;
        this.sink = Arguments.present(sink, "sink");
        this.sinkChannel = sinkChannel;
        this.endNanos = Deadlines.after(Arguments.present(options, "options").timeout());
        this.idleNanos = options.idleTimeout().equals(IoObject.FOREVER)
                ? NEVER_IDLE
                : Arguments.nanos(options.idleTimeout(), "the idle timeout");
        this.shutsDown = options.shutsDown();
        this.zeroCopy = options.isZeroCopy();
        this.progress = options.progress();
        reset(endNanos);
    }

    /** The callback form. Any thread. */
    public void start(IoCallback done) {
        callback = Arguments.present(done, "callback");
        source.submit(this);
    }

    /** The future form. Any thread. */
    public CallFuture<Long> start() {
        CallFuture<Long> result = new CallFuture<>(source.channel.loop(), false);
        future = result;
        return result.submit(source, this);
    }

    @Override
    public BufferPool target(ReadQueue queue) {
        return queue.poolAfter(chunkBytes);
    }

    /** Takes the end of a call on the sink, on the sink's loop. */
    @Override
    public void done(long bytes, @Nullable Throwable failure) {
        EventLoop home = source.channel.loop();
        if (home.inLoop()) {
            sinkCallEnded(bytes, failure);
        } else if (!home.post(() -> sinkCallEnded(bytes, failure))) {
            releaseChunk();
        }
    }

    @Override
    void received(ReadQueue queue, int bytes, IoBuffer buffer) {
        chunk = buffer;
        chunkBytes = bytes;
    }

    @Override
    void take(ReadQueue queue, ByteBuffer bytes) {
        IoBuffer buffer = target(queue).take();
        received(queue, buffer.fillFrom(bytes), buffer);
    }

    @Override
    void reachedEnd() {
        sourceEnded = true;
        if (!shutsDown) {
            complete();
        }
    }

    @Override
    protected void step(CallQueue queue) throws IOException {
        if (future != null && future.isAbandoned()) {
            throw Failures.CANCELLED;
        }
        if (!begun) {
            begun = true;
            tellSink(1);
        }
        if (chunk != null) {
            enter(WRITE);
            sink.writeAll(chunk, Deadlines.left(stepDeadline()), this);
        } else if (sourceEnded) {
            enter(SHUTDOWN);
            setDeadline(endNanos);
            sink.shutdownOutput(this);
        } else {
            read();
        }
    }

    @Override
    protected void completed(CallQueue queue, Event event) throws IOException {
        if (phase != SPLICE) {
            super.completed(queue, event);
        } else if (event.failure() != null || isEnding()) {
            queue.stepEnded(event.failure());
        } else {
            spliceInput();
        }
    }

    @Override
    protected void interrupt(CallQueue queue) {
        if (phase == TELL) {
            // The listener has stopped the copy, and the step ends when it returns.
            return;
        }
        if (phase == READ) {
            super.interrupt(queue);
        } else if (phase != ROOM && phase != KERNEL && !source.channel.isLive()) {
            // The source has been closed, and that must not cut the sink's write short.
            detached = true;
            copied += chunk == null ? 0 : IoBuffers.total(chunk, false);
            queue.stepEndedSoon(null);
        } else if (sinkChannel != null) {
            sinkChannel.writes.cancelFor(this);
        } else {
            sink.cancelWrite();
        }
    }

    @Override
    protected @Nullable Throwable overdue(CallQueue queue) {
        if (Deadlines.hasPassed(endNanos)) {
            return new ReactorException(ErrorCode.TIMEOUT, source.channel + " had not ended at the copy's deadline");
        }
        if (hadNoBackend() || queue.waitsForMemory()) {
            setDeadline(stepDeadline());
            return null;
        }
        return new ReactorException(ErrorCode.TIMEOUT, source.channel + " has been silent for the idle timeout");
    }

    @Override
    protected void report(CallQueue queue, @Nullable Throwable failure) {
        if (begun) {
            tellSink(-1);
        }
        if (splice != null) {
            splice.close();
        }
        if (!detached && chunk != null) {
            if (!chunk.isLent()) {
                queue.keepFor(this).prepend(chunk.readable());
            }
            releaseChunk();
        }
        if (untold > 0) {
            tellProgress(0);
        }
        if (future == null) {
            Objects.requireNonNull(callback).done(copied, failure);
            return;
        }
        if (!future.decide()) {
            source.keepEnd(this, sourceEnded, sinkFailed ? null : failure);
        }
        future.finish(copied, failure, copied);
    }

    /** Tells whether the sink's call stands for the rest of a file that the kernel has begun to move. */
    boolean isInMidFile() {
        return (inKernel != null || sinkIsFull) && source.channel.isLive();
    }

    private void read() throws IOException {
        if (copied == 0 && sinkChannel != null && sinkChannel.needsAlignment()) {
            throw Arguments.invalid("a direct file takes only whole blocks, and transferTo writes whatever has arrived;"
                    + " open the file without DIRECT, or use readFully and writeAll");
        }
        // A splice that took nothing has left an end or an error to this read, and that may have come in time.
        if (copied > 0 && !spliceFailed && Deadlines.hasPassed(endNanos)) {
            throw new ReactorException(ErrorCode.TIMEOUT, source.channel + " had not ended at the copy's deadline");
        }
        if (!sinkHasRoom
                && sinkChannel != null
                && (sinkIsFull || !source.allocator().copies.hasRoom())) {
            enter(ROOM);
            sinkChannel.writes.awaitWritable(stepDeadline(), this);
        } else if (sinkChannel == null || !beginInKernel(sinkChannel)) {
            phase = READ;
            if (!isInGrace()) {
                setDeadline(stepDeadline());
            }
            if (sinkChannel == null || !beginSplice(sinkChannel)) {
                source.step(this);
            }
        }
    }

    /** A splice takes more system calls than a read and a write, and so pays only for many bytes. */
    private boolean beginSplice(StreamChannel to) throws IOException {
        if (spliceFailed || !isInBulk()) {
            spliceFailed = false;
            return false;
        }
        if (splice == null) {
            splice = new SocketSplice(from(), to);
        }
        if (!splice.isPossible()) {
            return false;
        }
        phase = SPLICE;
        source.track(source.reactor().await(source.channel.registration(), Interest.READ, source));
        return true;
    }

    /** The buffer is taken first, so that the bytes have a place whatever the sink does. */
    private void spliceInput() throws IOException {
        DirectBuffer rest = source.poolAfter(chunkBytes).poll();
        chunk = rest;
        int taken = rest == null ? 0 : Objects.requireNonNull(splice).move(rest);
        if (rest != null && rest.size() == 0) {
            releaseChunk();
        }
        spliceFailed = taken == 0;
        if (spliceFailed) {
            source.stepEnded(null);
            return;
        }
        chunkBytes = taken;
        untold = taken - (chunk == null ? 0 : chunk.size());
        copied += untold;
        sinkHasRoom = false;
        enter(SPLICE);
        if (chunk == null) {
            tellProgress(0);
        }
        source.stepEnded(null);
    }

    private boolean isInBulk() {
        return chunkBytes >= source.allocator().copies.bufferBytes();
    }

    /** A worker pays only for a file that is longer than the first buffer. */
    private boolean beginInKernel(StreamChannel to) throws IOException {
        if (!isInBulk() || kernelRefused || !to.loop().inLoop() || !to.takesKernelWrite(zeroCopy) || source.hasKept()) {
            return false;
        }
        long position = from().beginKernelRead();
        if (position < 0) {
            return false;
        }
        enter(KERNEL);
        try {
            inKernel = new KernelWrite(this, source.channel.registration(), position, stepDeadline());
            to.writes.submit(inKernel);
        } catch (IOException | RuntimeException closed) {
            inKernel = null;
            from().endKernelRead(0);
            throw closed;
        }
        return true;
    }

    /** Only a read says for certain that a file has ended. */
    private void endInKernel(KernelWrite write, long bytes) {
        inKernel = null;
        from().endKernelRead(bytes);
        kernelRefused = write.refused;
        boolean cut = bytes < KernelWrite.STEP_BYTES;
        sinkIsFull = cut && write.toSocket && !write.refused && !write.atEnd;
        if (cut && !sinkIsFull) {
            chunkBytes = 0;
        }
    }

    private StreamChannel from() {
        return (StreamChannel) source.channel;
    }

    private void tellSink(int copies) {
        if (sinkChannel != null) {
            sinkChannel.command(() -> sinkChannel.countCopies(copies));
        }
    }

    /** Begins a phase whose deadline the sink keeps. */
    private void enter(byte next) {
        phase = next;
        setDeadline(Deadlines.NONE);
    }

    private long stepDeadline() {
        if (idleNanos == NEVER_IDLE) {
            return endNanos;
        }
        return Deadlines.earlier(endNanos, System.nanoTime() + idleNanos);
    }

    private void sinkCallEnded(long bytes, @Nullable Throwable failure) {
        if (detached) {
            releaseChunk();
            return;
        }
        copied += bytes;
        sinkIsFull = false;
        if (inKernel != null) {
            endInKernel(inKernel, bytes);
        }
        sinkHasRoom = phase == ROOM && failure == null;
        if (failure == null) {
            releaseChunk();
            if (phase == SHUTDOWN) {
                complete();
            }
        } else if (!isEnding() || !Failures.isInterruption(failure)) {
            failAtSink(bytes, failure);
        }
        if (bytes + untold > 0) {
            tellProgress(bytes);
        }
        source.stepEnded(null);
    }

    private void tellProgress(long bytes) {
        long total = bytes + untold;
        untold = 0;
        phase = TELL;
        try {
            progress.accept(total);
        } catch (Throwable thrown) {
            source.channel.callbackThrew(thrown);
        }
    }

    private void failAtSink(long bytes, Throwable failure) {
        boolean idle = Failures.is(ErrorCode.TIMEOUT, failure)
                && idleNanos != NEVER_IDLE
                && !Deadlines.hasPassed(endNanos)
                && sink.isOpen();
        if (!idle || (bytes == 0 && !hadNoBackend())) {
            sinkFailed = true;
            fail(idle || failure instanceof IOException ? new SinkException(sink, failure) : failure);
        }
    }

    /** Tells whether the loop has no backend, or had none when this was last asked, which is nobody's silence. */
    private boolean hadNoBackend() {
        boolean before = sawGap;
        sawGap = source.reactor().status().backend().isEmpty();
        return before || sawGap;
    }

    private void releaseChunk() {
        if (chunk != null) {
            IoBuffers.release(chunk);
            chunk = null;
        }
    }
}
