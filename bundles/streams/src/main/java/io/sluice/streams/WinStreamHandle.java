package io.sluice.streams;

import io.sluice.api.OwnedHandle;
import io.sluice.loop.EventLoop;
import io.sluice.streams.blocking.Blocking;
import io.sluice.streams.windows.WinPipeConnector;
import io.sluice.streams.windows.WinStreamChannel;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * A stream on a Windows handle that was opened for overlapped I/O and has no position: a named pipe, a COM port or a
 * mailslot. {@link #assign} refuses consoles, synchronous handles such as those of {@code CreatePipe}, disk files,
 * directories, waitable objects, and every handle on other systems, with {@code reactor.unsupported_platform}.
 *
 * <p>There is no wait, because Windows cannot tell when such a handle is ready. A pipe message that is longer than the
 * buffer comes in several reads.
 *
 * <p>A write to a message pipe is never cut. If one that is longer than the pipe's own buffer is cancelled, Windows does
 * not say how much of it was read, so it ends with an {@link IOException} and the pipe should be closed. The same holds
 * for a pipe that its server made without a buffer, and for a COM port.
 */
public final class WinStreamHandle extends HandleStream {
    /** Creates a stream that is closed until a handle is {@link #assign}ed to it. */
    public WinStreamHandle(EventLoop loop) {
        this(new WinStreamChannel(loop));
    }

    private WinStreamHandle(WinStreamChannel stream) {
        super(stream);
    }

    /** Creates a stream and assigns {@code handle} to it. If that throws, the handle stays the caller's. */
    public static WinStreamHandle of(EventLoop loop, OwnedHandle handle) {
        WinStreamHandle stream = new WinStreamHandle(loop);
        stream.assign(handle);
        return stream;
    }

    /**
     * Connects to a local named pipe. While its server has no free end, this tries again until the timeout, and then
     * fails with a {@link java.net.ConnectException}. A name that nobody serves fails at once with a {@link
     * java.nio.file.NoSuchFileException}. The caller must close the stream. Any thread.
     */
    public static CompletableFuture<WinStreamHandle> connect(EventLoop loop, String name, Duration timeout) {
        return new WinPipeConnector(loop, name, timeout).start(WinStreamHandle::new, false);
    }

    /** Blocks until it has connected as {@link #connect} does, or the thread is interrupted. */
    public static WinStreamHandle connectBlocking(EventLoop loop, String name, Duration timeout) throws IOException {
        return Blocking.open(new WinPipeConnector(loop, name, timeout), WinStreamHandle::new);
    }

    /** Takes over a raw handle, as {@link #assign(OwnedHandle)} does. If that throws, it stays the caller's. */
    public void assign(long handle) {
        channel.assignRaw(handle);
    }
}
