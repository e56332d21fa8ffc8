package io.sluice.streams.file;

import io.sluice.api.Event;
import io.sluice.api.IoBuffer;
import io.sluice.api.OwnedHandle;
import io.sluice.api.Reactor;
import io.sluice.api.Registration;
import io.sluice.internal.Arguments;
import io.sluice.loop.EventLoop;
import io.sluice.streams.IoCallback;
import io.sluice.streams.queue.Call;
import io.sluice.streams.queue.CallFuture;
import io.sluice.streams.queue.CallQueue;
import io.sluice.streams.queue.ConcurrentCalls;
import io.sluice.streams.queue.Deadlines;
import io.sluice.streams.queue.Failures;
import io.sluice.streams.queue.KeptResult;
import io.sluice.streams.transfer.ReadCall;
import io.sluice.streams.transfer.ReadQueue;
import io.sluice.streams.transfer.TransferChannel;
import io.sluice.streams.transfer.WriteQueue;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A file whose calls each name their position, and run side by side. The forms are safe from any thread. */
public class PositionalChannel extends TransferChannel {
    /** The size and what served the file. */
    @SuppressWarnings("this-escape") // It only stores the reference.
    public final FileAccess access = new FileAccess(this);

    private final ConcurrentCalls<ReadAt> reads = new ConcurrentCalls<>(ReadAt::new);
    private final ConcurrentCalls<WriteAt> writes = new ConcurrentCalls<>(WriteAt::new);
    private volatile boolean written;

    /** Why a write has been cut short, unless another has been made since on the open file. */
    private volatile @Nullable Throwable writeFailure;

    /** Creates a closed file. */
    public PositionalChannel(EventLoop loop) {
        super(loop);
    }

    /** The callback form of a read. */
    public final void read(long position, IoBuffer buffer, boolean whole, Duration timeout, IoCallback callback) {
        long deadline = checked(buffer, timeout, callback);
        readAt(position).read(buffer, whole, deadline, callback);
    }

    /** The future form of a read, or the call behind a blocking one. */
    public final CallFuture<Integer> read(
            long position, ByteBuffer destination, boolean whole, Duration timeout, boolean blocking) {
        long deadline = Deadlines.after(timeout);
        if (Arguments.present(destination, "the buffer").isReadOnly()) {
            throw Arguments.invalid("the destination is read-only");
        }
        return readAt(position).read(new ByteBuffer[] {destination}, whole, deadline, blocking);
    }

    /** The callback form of a write. */
    public final void write(long position, IoBuffer buffer, boolean whole, Duration timeout, IoCallback callback) {
        long deadline = checked(buffer, timeout, callback);
        writeAt(position).write(buffer, whole, deadline, callback);
    }

    /** The future form of a write, or the call behind a blocking one. */
    public final CallFuture<Integer> write(
            long position, ByteBuffer source, boolean whole, Duration timeout, boolean blocking) {
        long deadline = Deadlines.after(timeout);
        ByteBuffer[] sources = {Arguments.present(source, "the buffer")};
        return writeAt(position).write(sources, whole, deadline, blocking);
    }

    /** Syncs the writes that have ended. */
    public final void sync(boolean metadata, Duration timeout, IoCallback callback) {
        Arguments.present(callback, "callback");
        Arguments.nanos(timeout, "timeout");
        access.sync(writes.take(), metadata, timeout, callback);
    }

    @Override
    public final boolean waitsForOutput() {
        return written;
    }

    /** Only a close that no operation holds up can learn of an error. */
    @Override
    public final boolean lingers() {
        return written && reads.any(CallQueue::hasOperation);
    }

    @Override
    public final void closeHandle(Reactor reactor, @Nullable Registration registration, boolean cut) {
        access.close(reactor, registration, anyQueue(CallQueue::hasOperation));
    }

    @Override
    protected final boolean anyQueue(Predicate<CallQueue> test) {
        return writes.any(test) || reads.any(test);
    }

    @Override
    protected final String kind() {
        return "file";
    }

    @Override
    protected void check(OwnedHandle handle) {
        // FreeBSD's disks are character devices.
        if (handle.type() != OwnedHandle.Type.FILE && handle.type() != OwnedHandle.Type.DEVICE) {
            throw FileAccess.notAFile(handle);
        }
        if (access.calls().isAppending(handle)) {
            throw Arguments.invalid(handle + " appends, so its writes would ignore their position; use a StreamFile");
        }
    }

    @Override
    protected final void assigned(OwnedHandle handle) {
        access.assigned(handle);
        writeFailure = null;
    }

    @Override
    protected final void read(ReadQueue queue, ReadCall call) throws IOException {
        ReadAt at = (ReadAt) queue;
        at.step.begin(queue, call, at.position);
    }

    @Override
    protected final void write(WriteQueue queue) throws IOException {
        access.write(queue, ((WriteAt) queue).position);
    }

    @Override
    protected final void readEnded(ReadQueue queue, Event event) {
        ReadAt at = (ReadAt) queue;
        at.position += Math.max(event.result(), 0);
        at.step.end(queue, event);
    }

    @Override
    protected final void writeEnded(WriteQueue queue, Event event) {
        WriteAt at = (WriteAt) queue;
        Throwable failure = access.failure(event, at.position);
        at.position += event.result();
        queue.sent(event.result(), failure);
    }

    @Override
    protected final boolean needsAlignment() {
        return access.isDirect();
    }

    /** A queue that has been taken must get its call, so the arguments are checked first. */
    private static long checked(IoBuffer buffer, Duration timeout, IoCallback callback) {
        Arguments.present(buffer, "buffer");
        Arguments.present(callback, "callback");
        return Deadlines.after(timeout);
    }

    private ReadAt readAt(long position) {
        ReadAt queue = reads.take();
        queue.position = position;
        return queue;
    }

    private WriteAt writeAt(long position) {
        WriteAt queue = writes.take();
        queue.position = position;
        written = true;
        if (isOpen()) {
            writeFailure = null;
        }
        return queue;
    }

    private final class ReadAt extends ReadQueue {
        final FileRead step = new FileRead(access);
        long position;

        ReadAt() {
            super(PositionalChannel.this);
        }

        /** The next call has a position of its own, so nothing is kept for it. */
        @Override
        public KeptResult keepFor(Call call) {
            return new KeptResult();
        }

        @Override
        protected void drained() {
            reads.giveBack(this);
        }
    }

    private final class WriteAt extends WriteQueue {
        long position;

        WriteAt() {
            super(PositionalChannel.this);
        }

        @Override
        protected void noteOutcome(Call call, @Nullable Throwable failure) {
            // An I/O failure says more than a cancel, which counts only once a close waits for the write.
            if (failure != null && (!Failures.isInterruption(failure) || (writeFailure == null && isClosing()))) {
                writeFailure = failure;
            }
        }

        @Override
        protected @Nullable Throwable lastFailure() {
            return writeFailure;
        }

        @Override
        protected void drained() {
            writes.giveBack(this);
        }
    }
}
