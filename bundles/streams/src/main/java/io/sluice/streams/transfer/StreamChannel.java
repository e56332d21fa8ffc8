package io.sluice.streams.transfer;

import io.sluice.loop.EventLoop;
import io.sluice.streams.queue.CallQueue;
import java.io.IOException;
import java.net.SocketException;
import java.util.function.Predicate;

/** A channel with one read side and one write side. */
public abstract class StreamChannel extends TransferChannel {
    /** The read side. */
    public final ReadQueue reads;

    /** The write side. */
    public final WriteQueue writes;

    /** Creates a closed channel. */
    @SuppressWarnings("this-escape") // The queues only store the reference.
    protected StreamChannel(EventLoop loop) {
        super(loop);
        reads = new ReadQueue(this);
        writes = new WriteQueue(this);
    }

    /** Begins the step that ends the output. It must call {@link WriteQueue#shutDown} once that has happened. */
    protected abstract void shutdown(WriteQueue queue) throws IOException;

    /** Called with 1 when a copy into this stream begins, and with -1 when it ends. */
    protected void countCopies(int change) {}

    /** Tells whether a {@link KernelWrite} may be made now. {@code live} allows one that sends the file's own pages. */
    protected boolean takesKernelWrite(boolean live) {
        return false;
    }

    /** Gives the read side's step to a {@link KernelWrite} and returns where that starts, or returns -1. */
    protected long beginKernelRead() {
        return -1;
    }

    /** Ends that step. */
    protected void endKernelRead(long bytes) {}

    /** Tells whether this is an open connection that can be either end of a {@link SocketSplice}. */
    protected boolean splices() {
        return false;
    }

    /** Called when a transfer has had the system's one report of a reset, so that a read would meet a clean end. */
    protected final void noteReset() {
        reads.failAtEnd(new SocketException(this + " was reset"));
    }

    /** Tells whether a read would find bytes, or might. */
    public final boolean mayHaveInput() throws IOException {
        return reads.keptBytes() > 0 || available() != 0;
    }

    @Override
    protected boolean anyQueue(Predicate<CallQueue> test) {
        return test.test(reads) || test.test(writes);
    }
}
