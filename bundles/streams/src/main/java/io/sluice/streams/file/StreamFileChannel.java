package io.sluice.streams.file;

import io.sluice.api.Event;
import io.sluice.api.OwnedHandle;
import io.sluice.api.Reactor;
import io.sluice.api.Registration;
import io.sluice.internal.Arguments;
import io.sluice.loop.EventLoop;
import io.sluice.platform.FileCalls;
import io.sluice.streams.queue.CallQueue;
import io.sluice.streams.transfer.Framing;
import io.sluice.streams.transfer.ReadCall;
import io.sluice.streams.transfer.ReadQueue;
import io.sluice.streams.transfer.StreamChannel;
import io.sluice.streams.transfer.WriteQueue;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A file with one position. Its two sides take turns: a read for one step, and a write for its whole call. */
public final class StreamFileChannel extends StreamChannel {
    /** The size, syncing and what served the file. */
    public final FileAccess access = new FileAccess(this);

    private final FileRead read = new FileRead(access);

    /** Where the next step starts. Bytes kept from a cancelled read lie before it. */
    private long position;

    /** Whether the step in progress moves the position. It does not once that has been set. */
    private boolean stepCounts;

    private boolean inKernelRead;
    private @Nullable CallQueue turn;
    private @Nullable CallQueue parked;

    /** Creates a closed file. */
    public StreamFileChannel(EventLoop loop) {
        super(loop);
    }

    /** Returns where the next read or write starts. Any thread. */
    public long position() throws IOException {
        return withHandle(handle -> position - reads.keptBytes());
    }

    /** Sets the position. Any thread. */
    public void position(long next) throws IOException {
        FileAccess.checkPosition(next, "position");
        onHandle(handle -> {
            if (reads.hasLiveCalls() || writes.hasLiveCalls()) {
                throw Arguments.invalid("a call is pending on " + this + "; let it end first, or cancel it");
            }
            moveTo(next);
        });
    }

    /** Sets the length. Any thread. */
    public void resize(long size) throws IOException {
        access.resize(size);
        onHandle(handle -> rewindOverKept());
    }

    @Override
    public boolean waitsForOutput() {
        return writes.hasWritten();
    }

    /** Only a close that no operation holds up can learn of an error. */
    @Override
    public boolean lingers() {
        return writes.hasWritten() && (inKernelRead || reads.hasOperation());
    }

    @Override
    public void closeHandle(Reactor reactor, @Nullable Registration registration, boolean cut) {
        access.close(reactor, registration, inKernelRead || anyQueue(CallQueue::hasOperation));
    }

    @Override
    protected String kind() {
        return "file";
    }

    @Override
    protected void check(OwnedHandle handle) {
        if (handle.type() != OwnedHandle.Type.FILE) {
            throw FileAccess.notAFile(handle);
        }
    }

    @Override
    protected void assigned(OwnedHandle handle) {
        access.assigned(handle);
        FileCalls calls = access.calls();
        try {
            moveTo(calls.isAppending(handle) ? calls.size(handle) : calls.position(handle));
        } catch (IOException hasNoOffset) {
            moveTo(0);
        }
    }

    @Override
    protected void released(OwnedHandle handle) {
        moveTo(position - reads.keptBytes());
        try {
            access.calls().seek(handle, position);
        } catch (IOException cannotSeek) {
            // Windows keeps an unbuffered handle's offset on a sector boundary. The caller still needs the handle.
        }
    }

    @Override
    protected void read(ReadQueue queue, ReadCall call) throws IOException {
        if (takeTurn(queue)) {
            read.begin(queue, call, position);
            if (!queue.hasOperation()) {
                passTurn();
            }
        }
    }

    @Override
    protected void write(WriteQueue queue) throws IOException {
        if (takeTurn(queue)) {
            rewindOverKept();
            stepCounts = true;
            access.write(queue, position);
        }
    }

    /** Two files that were copied to each other would each hold the turn that the other waits for. */
    @Override
    protected boolean takesKernelWrite(boolean live) {
        return !access.isDirect() && reads.isIdle();
    }

    @Override
    protected long beginKernelRead() {
        if (access.isDirect() || (turn != null && turn != reads)) {
            return -1;
        }
        inKernelRead = takeTurn(reads);
        return position;
    }

    @Override
    protected void endKernelRead(long bytes) {
        inKernelRead = false;
        advance(bytes);
        passTurn();
    }

    @Override
    protected void shutdown(WriteQueue queue) throws IOException {
        var unused = outputRegistration();
        queue.shutDown();
    }

    @Override
    protected void readEnded(ReadQueue queue, Event event) {
        advance(event.result());
        passTurn();
        read.end(queue, event);
    }

    @Override
    protected void writeEnded(WriteQueue queue, Event event) {
        Throwable failure = access.failure(event, position);
        advance(event.result());
        queue.sent(event.result(), failure);
    }

    @Override
    protected void callEnding(CallQueue queue) {
        // A call that never began can report while another of its side is in progress.
        if (queue.isIdle() && parked == queue) {
            parked = null;
        } else if (queue.isIdle() && turn == queue && (queue == reads || !writes.hasBegunNext())) {
            passTurn();
        }
    }

    @Override
    protected int available() throws IOException {
        long left = access.calls().size(registration().handle()) - position;
        return (int) Math.max(0, Math.min(left, Integer.MAX_VALUE));
    }

    @Override
    protected Framing framing() {
        return access.isDirect() ? Framing.RECORDS : Framing.BYTES;
    }

    @Override
    protected boolean needsAlignment() {
        return access.isDirect();
    }

    /** A file can grow, so each read must look for itself. */
    @Override
    protected boolean reportsItsEndOnce() {
        return false;
    }

    private boolean takeTurn(CallQueue queue) {
        if (turn != null && turn != queue) {
            parked = queue;
            queue.park();
            return false;
        }
        turn = queue;
        stepCounts = true;
        return true;
    }

    private void passTurn() {
        turn = parked;
        parked = null;
        if (turn != null) {
            turn.resume();
        }
    }

    private void advance(long bytes) {
        if (stepCounts) {
            position += Math.max(bytes, 0);
        }
    }

    private void moveTo(long next) {
        reads.dropKept();
        position = next;
        stepCounts = false;
    }

    /** Goes back over the bytes that no call has taken, since a change to the file may outdate them. */
    private void rewindOverKept() {
        if (reads.hasKept()) {
            moveTo(position - reads.keptBytes());
        }
    }
}
