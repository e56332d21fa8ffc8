package io.sluice.streams.windows;

import io.sluice.api.OwnedHandle;
import io.sluice.loop.EventLoop;
import io.sluice.streams.transfer.Framing;
import io.sluice.streams.transfer.HandleStreamChannel;

/** An overlapped handle that has no position. */
public final class WinStreamChannel extends HandleStreamChannel {
    private boolean messages;
    private boolean borrowed;

    /** Creates a closed stream. */
    public WinStreamChannel(EventLoop loop) {
        super(loop);
    }

    @Override
    protected String kind() {
        return "Windows stream";
    }

    @Override
    protected void check(OwnedHandle handle) {
        boolean suits = switch (handle.type()) {
            case FILE, DIRECTORY, WAITABLE -> false;
            default -> true;
        };
        WinHandles.require(loop(), "WinStreamHandle", handle, suits);
    }

    @Override
    protected void assigned(OwnedHandle handle) {
        super.assigned(handle);
        messages = WinHandles.objects(loop()).carriesMessages(handle);
        borrowed = handle.isBorrowed();
    }

    @Override
    protected Framing framing() {
        return messages ? Framing.MESSAGES : Framing.BYTES;
    }

    /** The input of a borrowed handle is someone else's too. */
    @Override
    protected boolean isDuplex() {
        return !borrowed;
    }
}
