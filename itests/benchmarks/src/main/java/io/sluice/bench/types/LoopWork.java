package io.sluice.bench.types;

import io.sluice.bench.harness.Host;
import io.sluice.loop.EventLoop;
import java.util.concurrent.CompletableFuture;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Operations that repeat side by side on a loop that the measuring thread drives. */
public abstract class LoopWork extends RepeatedWork {
    final EventLoop loop;

    LoopWork(String backend) {
        loop = EventLoop.open(1024, backend);
    }

    /** Ends the JVM unless a call succeeded. */
    static void check(@Nullable Throwable failure) {
        if (failure != null) {
            Host.fail(failure);
        }
    }

    final <T> T await(CompletableFuture<T> future) {
        while (!future.isDone()) {
            loop.runOnce();
        }
        return future.join();
    }

    @Override
    public final long run(long until, Histogram latency) {
        startAll(until);
        while (isRunning()) {
            loop.runOnce();
        }
        return finished();
    }

    @Override
    public final void close() {
        loop.stop();
    }
}
