package io.sluice.streams;

import io.sluice.api.OwnedHandle;
import io.sluice.loop.EventLoop;
import io.sluice.streams.windows.WinPositionalChannel;

/**
 * Positional reads and writes on a Windows handle that was opened for overlapped I/O: a file, a volume or a physical
 * drive. {@link #assign} refuses consoles, synchronous handles, waitable objects, and every handle on other systems, with
 * {@code reactor.unsupported_platform}. A read or write on a pipe or a socket ends with {@code reactor.invalid}.
 */
public final class WinRandomAccessHandle extends PositionalHandle {
    /** Creates an object that is closed until a handle is {@link #assign}ed to it. */
    public WinRandomAccessHandle(EventLoop loop) {
        super(new WinPositionalChannel(loop));
    }

    /** Creates an object and assigns {@code handle} to it. If that throws, the handle stays the caller's. */
    public static WinRandomAccessHandle of(EventLoop loop, OwnedHandle handle) {
        WinRandomAccessHandle file = new WinRandomAccessHandle(loop);
        file.assign(handle);
        return file;
    }

    /** Takes over a raw handle, as {@link #assign(OwnedHandle)} does. If that throws, it stays the caller's. */
    public void assign(long handle) {
        channel.assignRaw(handle);
    }
}
