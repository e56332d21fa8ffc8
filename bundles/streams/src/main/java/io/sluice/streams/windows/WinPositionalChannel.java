package io.sluice.streams.windows;

import io.sluice.api.OwnedHandle;
import io.sluice.loop.EventLoop;
import io.sluice.streams.file.PositionalChannel;

/** An overlapped handle that has positions: a file, a volume or a drive. */
public final class WinPositionalChannel extends PositionalChannel {
    /** Creates a closed file. */
    public WinPositionalChannel(EventLoop loop) {
        super(loop);
    }

    @Override
    protected void check(OwnedHandle handle) {
        WinHandles.require(loop(), "WinRandomAccessHandle", handle, handle.type() != OwnedHandle.Type.WAITABLE);
    }
}
