package io.sluice.streams.stdio;

import io.sluice.api.BufferPool;
import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.Interest;
import io.sluice.api.OwnedHandle;
import io.sluice.api.Reactor;
import io.sluice.api.ReactorException;
import io.sluice.api.Registration;
import io.sluice.loop.EventLoop;
import io.sluice.loop.memory.BufferAllocator;
import io.sluice.spi.NativeHandle;
import io.sluice.streams.queue.CallQueue;
import io.sluice.streams.queue.Failures;
import io.sluice.streams.queue.KeptResult;
import io.sluice.streams.transfer.IoBuffers;
import io.sluice.streams.transfer.ReadCall;
import io.sluice.streams.transfer.ReadQueue;
import io.sluice.streams.transfer.StreamChannel;
import io.sluice.streams.transfer.WriteQueue;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.NonWritableChannelException;
import org.jspecify.annotations.Nullable;

/**
 * Standard input. One step waits for readiness and the next has the worker read, no more than the call has room for. So
 * a call that ends while the input is silent leaves no read behind. Where there is no readiness, the worker waits too.
 */
public final class InputChannel extends StandardChannel {
    private static final boolean WINDOWS = java.io.File.separatorChar == '\\';
    private static final StandardDescriptor INPUT = new StandardDescriptor(0, "standard input");
    private static final InputReader READER = new InputReader(INPUT.worker);

    private final Runnable wake = this::resumeSoon;

    /** Null where there is no readiness, or no way to count the bytes that wait. */
    private @Nullable OwnedHandle handle;

    /** Holds only from the event to the step that follows it at once. */
    private boolean readable;

    private InputChannel(EventLoop loop) {
        super(loop, INPUT);
    }

    /** Opens standard input. Any thread. */
    public static StreamChannel open(EventLoop loop) {
        return new InputChannel(loop).begin();
    }

    @Override
    public void closeHandle(Reactor reactor, @Nullable Registration registration, boolean cut) {
        super.closeHandle(reactor, registration, cut);
        READER.stopWaiting(wake);
        handOverSoon();
    }

    @Override
    protected void read(ReadQueue queue, ReadCall call) throws IOException {
        if (!hasTurn()) {
            queue.park();
        } else if (!READER.serve(queue, wake)) {
            if (handle == null || file || readable) {
                readable = false;
                READER.start(queue, room(queue, call), handle != null, wake);
            } else {
                queue.track(queue.reactor().await(registration(), Interest.READ, queue));
            }
        }
    }

    @Override
    protected void readEnded(ReadQueue queue, Event event) {
        Throwable failure = event.failure();
        readable = failure == null;
        if (Failures.is(ErrorCode.UNSUPPORTED_PLATFORM, failure)) {
            handle = null;
            failure = null;
        }
        queue.stepEnded(failure);
        readable = false;
    }

    @Override
    protected void callEnding(CallQueue queue) {
        if (queue.isIdle()) {
            READER.stopWaiting(wake);
        }
        if (!isLive()) {
            handOverSoon();
        }
    }

    @Override
    protected int available() throws IOException {
        if (!isLive()) {
            throw new ClosedChannelException();
        }
        int read = hasTurn() ? READER.available() : 0;
        if (handle instanceof NativeHandle counted) {
            return (int) Math.min(Integer.MAX_VALUE, (long) read + counted.available());
        }
        return read > 0 ? read : -1;
    }

    @Override
    protected void write(WriteQueue queue) {
        throw new NonWritableChannelException();
    }

    @Override
    protected void shutdown(WriteQueue queue) {
        throw new NonWritableChannelException();
    }

    @Override
    void attach() {
        READER.forgetPeeked();
        OwnedHandle borrowed = WINDOWS ? null : loop().handles().borrow(descriptor.number);
        if (borrowed == null || file) {
            super.attach();
            handle = borrowed;
            return;
        }
        try {
            assign(borrowed);
            handle = borrowed;
        } catch (ReactorException refusal) {
            // macOS watches neither /dev/tty nor the end of a FIFO.
            if (refusal.code() != ErrorCode.UNSUPPORTED_PLATFORM) {
                throw refusal;
            }
            super.attach();
        }
    }

    private void resumeSoon() {
        loop().post(reads::resume);
    }

    /** A call adds to the kept result as it reports, so this looks afterwards. */
    private void handOverSoon() {
        if (!loop().post(this::handOver)) {
            endTurn();
        }
    }

    private void handOver() {
        if (reads.isFree()) {
            KeptResult kept = reads.kept();
            ByteBuffer bytes = kept == null ? null : kept.bytes();
            if (bytes != null) {
                READER.unread(bytes);
            }
            endTurn();
        }
    }

    private static int room(ReadQueue queue, ReadCall call) {
        Object target = call.target(queue);
        long room = target instanceof BufferPool pool ? pool.bufferBytes() : IoBuffers.total(target, true);
        return (int) Math.min(room, Math.min(call.maxBytes(), BufferAllocator.STEP_BYTES));
    }
}
