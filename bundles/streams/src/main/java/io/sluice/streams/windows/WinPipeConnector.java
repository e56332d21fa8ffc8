package io.sluice.streams.windows;

import io.sluice.api.OwnedHandle;
import io.sluice.internal.Arguments;
import io.sluice.loop.EventLoop;
import io.sluice.streams.IoObject;
import io.sluice.streams.queue.Deadlines;
import io.sluice.streams.queue.PendingOpen;
import java.io.IOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Connects to a named pipe. Windows' own way to wait for a free end blocks a thread, so this tries again and again. */
public final class WinPipeConnector extends PendingOpen<WinStreamChannel> {
    private static final long BUSY_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

    private final String name;
    private final long giveUpNanos;

    /** Creates an opening that ends with the server's last refusal if the timeout passes. */
    public WinPipeConnector(EventLoop loop, String name, Duration timeout) {
        super(loop, IoObject.FOREVER);
        this.name = Arguments.present(name, "name");
        this.giveUpNanos = Deadlines.after(timeout);
    }

    @Override
    protected String kind() {
        return "the connect to " + name;
    }

    @Override
    protected void begin() {
        try (OwnedHandle pipe = WinHandles.named(WinHandles.objects(loop()).pipeClient(name), name)) {
            WinStreamChannel stream = new WinStreamChannel(loop());
            stream.assign(pipe);
            succeed(stream);
        } catch (IOException | RuntimeException e) {
            if (e instanceof ConnectException && !Deadlines.hasPassed(giveUpNanos)) {
                retryAfter(BUSY_PAUSE_NANOS, this::begin);
            } else {
                fail(e);
            }
        }
    }

    /** Between two tries nothing is open. */
    @Override
    protected void abandon() {}
}
