package io.sluice.loop.internal;

import io.sluice.api.ReactorException;
import io.sluice.api.Reactors;
import io.sluice.internal.Arguments;
import io.sluice.internal.Log;
import io.sluice.loop.EventLoopGroup;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.ComponentContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/**
 * Owns the container's loop threads, and offers them once they run. Bundles start in any order, so it waits for a
 * configured backend; a consumer is thus never activated with a group that has no loop to give.
 */
@Component(immediate = true, service = SharedLoops.class)
public final class SharedLoops {
    private static final Log LOG = new Log("io.sluice.loop");
    private static final long FIRST_PAUSE_MILLIS = 10;
    private static final long LONGEST_PAUSE_MILLIS = 250;
    private static final int ATTEMPTS_BEFORE_WARNING = 24;

    private final ComponentContext context;
    private final Reactors reactors;
    private @Nullable EventLoopGroup group;
    private boolean deactivated;

    /** Starts the loops, or begins to wait for a backend. */
    @Activate
    public SharedLoops(ComponentContext context, @Reference Reactors reactors) {
        this.context = context;
        this.reactors = reactors;
        attempt(1);
    }

    synchronized EventLoopGroup scope(String owner) {
        return Arguments.present(group, "the shared group").scope(owner);
    }

    @Deactivate
    void deactivate() {
        EventLoopGroup started;
        synchronized (this) {
            deactivated = true;
            started = group;
        }
        context.disableComponent(BundleLoops.class.getName());
        if (started != null) {
            started.close();
        }
    }

    private void attempt(long number) {
        try {
            if (start()) {
                context.enableComponent(BundleLoops.class.getName());
            }
        } catch (RuntimeException | Error e) {
            if (number == ATTEMPTS_BEFORE_WARNING) {
                if (e instanceof ReactorException) {
                    LOG.warn("the event loops are waiting for a backend: " + e.getMessage());
                } else {
                    LOG.error("the event loops cannot start yet, and will keep trying", e);
                }
            }
            long pauseMillis = Math.min(number * FIRST_PAUSE_MILLIS, LONGEST_PAUSE_MILLIS);
            CompletableFuture.delayedExecutor(pauseMillis, TimeUnit.MILLISECONDS, Runnable::run)
                    .execute(() -> attempt(number + 1));
        }
    }

    private synchronized boolean start() {
        if (!deactivated && group == null) {
            group = EventLoopGroup.create(reactors);
        }
        return !deactivated;
    }
}
