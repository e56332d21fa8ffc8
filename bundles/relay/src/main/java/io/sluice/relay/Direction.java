package io.sluice.relay;

import io.sluice.api.ErrorCode;
import io.sluice.api.ReactorException;
import io.sluice.streams.IoCallback;
import io.sluice.streams.ReadStream;
import io.sluice.streams.SinkException;
import io.sluice.streams.TransferOptions;
import io.sluice.streams.WriteStream;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One of a session's copies. It goes on after a time without a backend, and while its sink is slow. */
final class Direction implements IoCallback {
    private final Session session;
    private final ReadStream from;
    private final WriteStream to;
    private final Consumer<@Nullable Throwable> end;
    private TransferOptions options;
    private boolean restarting;

    /** {@code end} gets null at the source's end, the failure of either side, or the timeout of a silent source. */
    Direction(
            Session session,
            ReadStream from,
            WriteStream to,
            TransferOptions options,
            Consumer<@Nullable Throwable> end) {
        this.session = session;
        this.from = from;
        this.to = to;
        this.options = options;
        this.end = end;
    }

    static boolean is(ErrorCode code, @Nullable Throwable failure) {
        return failure instanceof ReactorException refusal && refusal.code() == code;
    }

    void start() {
        restarting = false;
        session.guarded(() -> from.transferTo(to, options, this));
    }

    /** Gives the running copy an idle timeout. */
    void limitSilence(Duration silence) {
        options = options.withIdleTimeout(silence);
        restarting = true;
        from.cancelRead();
    }

    @Override
    public void done(long bytes, @Nullable Throwable failure) {
        boolean slowSink = failure instanceof SinkException && is(ErrorCode.TIMEOUT, failure.getCause());
        if (slowSink || (restarting && is(ErrorCode.CANCELLED, failure))) {
            start();
        } else if (!session.isOver() && !session.retries(failure, this::start)) {
            end.accept(failure);
        }
    }
}
