package io.sluice.streams.queue;

import io.sluice.api.OwnedHandle;
import io.sluice.loop.EventLoop;
import io.sluice.streams.IoObject;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * An opening whose slow part runs on the blocking pool.
 *
 * @param <R> what the worker makes
 * @param <C> what that becomes on the loop
 */
public final class PoolOpen<R, C extends IoObject> extends PendingOpen<C> {
    /** The two halves of an opening. */
    public interface Steps<R, C> {
        /** Does the part that can wait, on any thread. A failure leaves nothing open. */
        R open() throws IOException;

        /** Puts it on the loop, from any thread. If this throws, {@link #dispose} follows. */
        C attach(R opened);

        /** Closes what nobody wants, on any thread. */
        void dispose(R opened);

        /** Does both halves on the calling thread. */
        default C now() throws IOException {
            return attachOrDispose(open());
        }

        /** Leaves nothing open if it throws. */
        default C attachOrDispose(R opened) {
            try {
                return attach(opened);
            } catch (RuntimeException e) {
                dispose(opened);
                throw e;
            }
        }
    }

    /** Opens a handle, and may wait. */
    public interface HandleOpener {
        /** Returns a handle that the caller owns. */
        OwnedHandle open() throws IOException;
    }

    /** The steps for a channel that takes one handle. */
    public record HandleSteps<C extends IoChannel>(C channel, HandleOpener opener) implements Steps<OwnedHandle, C> {
        @Override
        public OwnedHandle open() throws IOException {
            return opener.open();
        }

        @Override
        public C attach(OwnedHandle handle) {
            channel.assign(handle);
            return channel;
        }

        @Override
        public void dispose(OwnedHandle handle) {
            handle.close();
        }
    }

    private final Steps<R, C> steps;
    private final Object subject;
    private @Nullable PoolTask<?> task;

    /** Creates the opening of {@code subject}, which errors name. */
    public PoolOpen(EventLoop loop, Object subject, Duration timeout, Steps<R, C> steps) {
        super(loop, timeout);
        this.subject = subject;
        this.steps = steps;
    }

    @Override
    protected void begin() {
        task = PoolTask.start(loop(), steps::open, steps::dispose, this::attach);
    }

    @Override
    protected void abandon() {
        if (task != null) {
            task.abandon();
        }
    }

    @Override
    protected String kind() {
        return "the opening of " + subject;
    }

    private void attach(@Nullable R opened, @Nullable Throwable failure) {
        try {
            if (opened == null) {
                fail(failure);
            } else {
                succeed(steps.attachOrDispose(opened));
            }
        } catch (RuntimeException e) {
            fail(e);
        }
    }
}
