package io.sluice.streams.process;

import io.sluice.api.Event;
import io.sluice.api.OwnedHandle;
import io.sluice.api.Reactor;
import io.sluice.api.Registration;
import io.sluice.loop.EventLoop;
import io.sluice.platform.Processes;
import io.sluice.streams.queue.Call;
import io.sluice.streams.queue.CallQueue;
import io.sluice.streams.queue.Failures;
import io.sluice.streams.transfer.ReadCall;
import io.sluice.streams.transfer.ReadQueue;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A child's terminal on macOS and FreeBSD, which keep no output past the last close of the slave side. So this holds that
 * side open until the child has exited and the kernel has nothing left.
 *
 * <p>That alone does not do for a child that has made it its controlling terminal: the exit revokes every descriptor of
 * the slave side, and on macOS it first waits until the output has been read. So this also reads whether or not the user
 * does, and the user's reads take from what it has read.
 */
final class ReadAheadTerminal extends ChildStream {
    /** About what Linux holds for a terminal. Past it the child is held up, as it is there. */
    private static final int AHEAD_BYTES = 64 << 10;

    private final OwnedHandle slave;
    private final CallQueue ahead = new CallQueue(this);
    private ByteBuffer bytes = ByteBuffer.allocate(0);
    private int limit = AHEAD_BYTES;
    private boolean atEnd;

    /** What the next read fails with. Reading ahead pauses until then. */
    private @Nullable Throwable failure;

    ReadAheadTerminal(EventLoop loop, Processes processes, OwnedHandle slave, boolean outlivesChild) {
        super(loop, processes, Role.TERMINAL, outlivesChild);
        this.slave = slave;
    }

    @Override
    void childStarted() {
        readAhead();
    }

    /** Its exit may wait for the kernel's part of the output, so that gets room. */
    @Override
    void childSignalled() {
        limit = TERMINAL_BYTES;
        readAhead();
    }

    @Override
    void childExited() {
        super.childExited();
        releaseSlaveIfDrained();
    }

    @Override
    public void discardInput() {
        bytes.position(bytes.limit());
        if (!ahead.hasOperation() && !atEnd) {
            super.discardInput();
        }
    }

    @Override
    public void closeHandle(Reactor reactor, @Nullable Registration registration, boolean cut) {
        try {
            super.closeHandle(reactor, registration, cut);
        } finally {
            // With the master side gone, this has no output to wait for.
            slave.close();
        }
    }

    @Override
    protected boolean anyQueue(Predicate<CallQueue> test) {
        return super.anyQueue(test) || test.test(ahead);
    }

    @Override
    protected void read(ReadQueue queue, ReadCall call) {
        if (bytes.hasRemaining()) {
            queue.supply(bytes);
        } else if (failure != null) {
            queue.stepEndedSoon(failure);
            failure = null;
            return;
        } else if (atEnd) {
            supplyEnd(queue);
        } else {
            queue.park();
        }
        readAhead();
    }

    /** On these systems a master side's {@code FIONREAD} need not count what a read of it would find. */
    @Override
    protected int available() {
        return bytes.remaining();
    }

    private void readAhead() {
        boolean wanted = !atEnd && failure == null && bytes.remaining() < limit;
        if (wanted && ahead.isIdle() && isLive() && ahead.reactor().isOpen()) {
            ahead.submitInternal(new Read());
        }
    }

    /** From then on the stream ends when the last descendant closes its side. */
    private void releaseSlaveIfDrained() {
        OwnedHandle master = heldHandle();
        if (hasExited() && slave.isOpen() && master != null && processes.unread(master) == 0) {
            slave.close();
        }
    }

    private void append(ByteBuffer more) {
        int needed = bytes.remaining() + more.remaining();
        if (needed > bytes.capacity()) {
            bytes = ByteBuffer.allocate(Math.min(2 * needed, limit)).put(bytes).flip();
        } else if (more.remaining() > bytes.capacity() - bytes.limit()) {
            bytes.compact().flip();
        }
        int end = bytes.limit();
        bytes.limit(end + more.remaining()).put(end, more, more.position(), more.remaining());
    }

    /** One read of the kernel. One that a cancel of the stream ends is followed by another. */
    private final class Read extends Call {
        @Override
        protected void step(CallQueue queue) throws IOException {
            if (endsWithChild() && !hasBytesLeft()) {
                atEnd = true;
                complete();
                queue.stepEndedSoon(null);
            } else {
                queue.track(
                        queue.reactor().read(registration(), reads.leanestPool(), limit - bytes.remaining(), queue));
            }
        }

        @Override
        protected void completed(CallQueue queue, Event event) {
            if (event.result() > 0) {
                append(event.buffer().readable());
                event.buffer().release();
                countRead(event.result());
                complete();
            } else if (event.result() == Event.END_OF_STREAM) {
                atEnd = true;
                complete();
            } else if (Failures.isShortOfMemory(event.failure())) {
                queue.stepEndedShort(reads.leanestPool());
                return;
            }
            queue.stepEnded(event.failure());
        }

        @Override
        protected void report(CallQueue queue, @Nullable Throwable cause) {
            if (cause != null && !Failures.isInterruption(cause)) {
                failure = cause;
            }
            releaseSlaveIfDrained();
            reads.resume();
            readAhead();
        }
    }
}
