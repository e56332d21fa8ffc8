package io.sluice.streams.transfer;

import io.sluice.api.IoBuffer;
import io.sluice.internal.Arguments;
import io.sluice.streams.IoCallback;
import io.sluice.streams.queue.Call;
import io.sluice.streams.queue.CallFuture;
import io.sluice.streams.queue.Failures;
import io.sluice.streams.queue.FastPath;
import io.sluice.streams.queue.KeptResult;
import io.sluice.streams.queue.OutputQueue;
import io.sluice.streams.queue.QueuedCall;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import org.jspecify.annotations.Nullable;

/** A write side. A step can carry the bytes of the calls that wait, too. The forms are safe from any thread. */
public class WriteQueue extends OutputQueue {
    private @Nullable Gather gather;
    private boolean written;

    /** Creates an idle queue. */
    public WriteQueue(TransferChannel channel) {
        super(channel);
    }

    /** The callback form, for an {@link IoBuffer} or an array of them. */
    public final void write(Object buffers, boolean whole, long deadline, IoCallback callback) {
        BufferWrite call = reusable() instanceof BufferWrite used ? used : new BufferWrite();
        written = true;
        submit(call.prepare(buffers, whole, deadline, callback));
    }

    /** The future form, or the call behind a blocking one. It takes over the array. */
    public final CallFuture<Integer> write(ByteBuffer[] sources, boolean whole, long deadline, boolean blocking) {
        CallFuture<Integer> future = new CallFuture<>(channel.loop(), blocking);
        FutureWrite call = new FutureWrite(sources, whole, deadline, future);
        written = true;
        return future.submit(this, call);
    }

    /** Ends the output after the writes so far. */
    public final void shutdown(IoCallback callback) {
        submit(new Shutdown(Arguments.present(callback, "callback")));
    }

    /** Tells whether a write has been made. Another thread sees at least its own. */
    public final boolean hasWritten() {
        return written;
    }

    /**
     * Returns what the step's operation writes from: an {@link IoBuffer} or an array of them. If it returns null, the step
     * has begun as a wait for memory or for the peer.
     */
    public final @Nullable Object source() throws IOException {
        WriteCall call = (WriteCall) current();
        Object own = call.buffers();
        boolean alone = firstWaiting() == null && (gather == null || !gather.isCopied());
        return own != null && alone ? own : gather().stage(call, firstWaiting());
    }

    /** Copies the step's bytes for a channel that makes no operation of them, and leaves them in their calls. */
    public final void copyTo(ByteBuffer destination) {
        gather().copy((WriteCall) current(), firstWaiting(), destination);
    }

    /** Ends a step whose operation wrote from the {@link #source}. */
    public final void sent(long bytes, @Nullable Throwable failure) {
        count((int) bytes, failure);
        stepEnded(failure);
    }

    /** Ends a step that took some of the bytes from {@link #copyTo}. */
    public final void sentSoon(int bytes, @Nullable Throwable failure) {
        if (current() instanceof WriteCall) {
            count(bytes, failure);
        }
        stepEndedSoon(failure);
    }

    /** Ends the step of {@link TransferChannel#awaitWritable} that no operation serves. */
    public final void writable() {
        sawRoom();
        stepEndedSoon(null);
    }

    /** Tells whether bytes of the first call that waits have gone out, with those of the call before it. */
    public final boolean hasBegunNext() {
        QueuedCall next = firstWaiting();
        return next != null && next.call() instanceof WriteCall write && write.moved > 0;
    }

    /** Tells whether the last write failed or was stopped. */
    public final boolean wasCutShort() {
        return lastFailure() != null;
    }

    /** Ends the step of a shutdown. */
    public final void shutDown() {
        ((Shutdown) current()).done();
        stepEndedSoon(null);
    }

    @Override
    protected final boolean isInStep(Call waiting) {
        return gather != null && gather.carries(waiting);
    }

    @Override
    protected void ending(Call call, @Nullable Throwable failure, boolean last) {
        if (gather != null) {
            gather.ended(call);
        }
        boolean output = call instanceof OutputCall made && made.decidesOutcome(failure);
        if (last && output && !(failure instanceof ClosedChannelException)) {
            noteOutcome(call, failure);
        } else if (failure == null && call instanceof FutureWrite) {
            writeReported();
        }
        sink().callEnding(this);
    }

    @Override
    protected @Nullable Throwable lastFailure() {
        FastPath path = FastPath.of(this);
        if (path != null && path.isPartlyWritten()) {
            return Failures.CANCELLED;
        }
        KeptResult kept = kept();
        return kept == null ? null : kept.end();
    }

    final TransferChannel sink() {
        return (TransferChannel) channel;
    }

    /** Has a copy told when a small write would be taken at once. */
    final void awaitWritable(long deadline, StreamCopy copy) {
        submit(new WritableWait(deadline, copy));
    }

    /** Tells whether bytes may go out now with no call of their own, and if so counts them as written. */
    final boolean admitsSplice() {
        revokeFastPath();
        if (!isFree() || wasCutShort()) {
            return false;
        }
        written = true;
        return true;
    }

    /** Cancels the call that a copy has made. */
    final void cancelFor(StreamCopy copy) {
        cancelMatching(call -> call instanceof OutputCall made && made.callback() == copy);
    }

    /** Notes that the peer has room for a small write. */
    final void sawRoom() {
        if (current() instanceof WritableWait wait) {
            wait.done();
        } else {
            gather().sawRoom();
        }
    }

    private void count(int bytes, @Nullable Throwable failure) {
        boolean broken = failure != null && !Failures.isInterruption(failure);
        WriteCall call = (WriteCall) current();
        if (gather != null && gather.isCopied()) {
            gather.distribute(call, bytes, broken);
        } else {
            call.count(bytes, broken);
        }
        if (bytes > 0) {
            channel.progressed();
        }
    }

    /** Keeps why the last write was cut short, for the close. The first of a row says more than those it took along. */
    protected void noteOutcome(Call call, @Nullable Throwable failure) {
        writeReported();
        if (failure == null ? lastFailure() != null : failure != Failures.TAKEN_ALONG || lastFailure() == null) {
            keepFor(call).setEnd(failure);
        }
    }

    private void writeReported() {
        FastPath path = FastPath.of(this);
        if (path != null) {
            path.writeReported();
        }
    }

    private Gather gather() {
        if (gather == null) {
            gather = new Gather(this);
        }
        return gather;
    }
}
