package io.sluice.streams.transfer;

import io.sluice.api.Event;
import io.sluice.loop.EventLoop;
import io.sluice.spi.NativeHandle;
import io.sluice.streams.queue.CallQueue;
import io.sluice.streams.queue.FastPath;
import io.sluice.streams.queue.IoChannel;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;

/** A channel that moves bytes, a step at a time. Each step begins and ends as {@code Call.step} says. */
public abstract class TransferChannel extends IoChannel {
    /** Creates a closed channel. */
    protected TransferChannel(EventLoop loop) {
        super(loop);
    }

    /** Begins a step of a read, on an open channel. */
    protected abstract void read(ReadQueue queue, ReadCall call) throws IOException;

    /** Begins a step of a write. */
    protected abstract void write(WriteQueue queue) throws IOException;

    /** Takes the event of a read's operation. */
    protected void readEnded(ReadQueue queue, Event event) {
        queue.received(event, event.result(), event.failure());
    }

    /** Takes the event of a write's operation. */
    protected void writeEnded(WriteQueue queue, Event event) {
        queue.sent(event.result(), event.failure());
    }

    /** Begins a step of a read on a channel that is not open. */
    protected void readAfterClose(ReadQueue queue) throws IOException {
        throw new ClosedChannelException();
    }

    /** Begins a step that ends when a small write would be taken at once, or returns false if that cannot be known. */
    protected boolean awaitWritable(WriteQueue queue) throws IOException {
        return false;
    }

    /** Has a step end soon that no operation serves. */
    protected void interrupt(CallQueue queue) {
        queue.stepEndedSoon(null);
    }

    /** Called when a call of one of the channel's read or write sides is about to report. */
    protected void callEnding(CallQueue queue) {}

    /** Returns how many bytes a read would find now, or -1 if only a read can tell. */
    protected int available() throws IOException {
        return ((NativeHandle) registration().handle()).available();
    }

    /** Tells whether a blocking call that has succeeded opens the {@link FastPath} for the next. */
    protected boolean hasFastPath() {
        return false;
    }

    /** Returns how freely the bytes may be cut and joined. */
    protected Framing framing() {
        return Framing.BYTES;
    }

    /** Tells whether transfers must keep to the rules of direct I/O. Any thread. */
    protected boolean needsAlignment() {
        return false;
    }

    /** Tells whether an end or an error that a read has met must be kept if nobody wanted that read. */
    protected boolean reportsItsEndOnce() {
        return true;
    }
}
