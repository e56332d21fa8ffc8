package io.sluice.core.reactor;

import io.sluice.api.BlockingPool;
import io.sluice.api.ErrorCode;
import io.sluice.api.ReactorException;
import io.sluice.api.ReactorSettings;
import io.sluice.core.backend.BackendTable;
import io.sluice.internal.Arguments;
import io.sluice.spi.Platform;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** What all reactors share: the clock, the backends, the platform, the pool and the settings. Safe from any thread. */
public final class Environment {
    final LongSupplier clock;
    final BackendTable backends;

    /** Counts the changes that reactors must follow, so that a poll notices any of them with one read. */
    private final AtomicLong changes = new AtomicLong();

    private volatile ReactorSettings settings = ReactorSettings.defaults();
    private volatile long busyPollNanos;
    private volatile @Nullable Platform platform;
    private volatile @Nullable BlockingPool pool;
    private volatile boolean poolEverInstalled;
    private volatile long poolGoneAtNanos;

    public Environment(LongSupplier clock, BackendTable backends) {
        this.clock = clock;
        this.backends = backends;
    }

    public void usePlatform(@Nullable Platform current) {
        platform = current;
    }

    public void usePool(@Nullable BlockingPool shared) {
        if (shared == null) {
            poolGoneAtNanos = clock.getAsLong();
        }
        pool = shared;
        if (shared != null) {
            poolEverInstalled = true;
        }
    }

    public void expectPool() {
        if (!poolEverInstalled) {
            poolGoneAtNanos = clock.getAsLong();
            poolEverInstalled = true;
        }
    }

    public void configure(ReactorSettings next) {
        settings = next;
        busyPollNanos = Arguments.nanos(next.busyPoll(), "busyPoll");
    }

    /** Has each reactor look at the backends, the pool and the settings again in its next poll. */
    public void countChange() {
        changes.incrementAndGet();
    }

    long changes() {
        return changes.get();
    }

    public ReactorSettings settings() {
        return settings;
    }

    long busyPollNanos() {
        return busyPollNanos;
    }

    public Platform platform() {
        Platform current = platform;
        if (current == null) {
            throw new ReactorException(
                    ErrorCode.UNSUPPORTED_PLATFORM,
                    "nothing opens handles on " + System.getProperty("os.name") + " " + System.getProperty("os.arch")
                            + "; Sluice needs io.sluice.posix or io.sluice.win32, on x86-64 or aarch64");
        }
        return current;
    }

    @Nullable
    BlockingPool pool() {
        return pool;
    }

    long poolGoneAtNanos() {
        return poolGoneAtNanos;
    }

    void checkPoolInstalled() {
        if (!poolEverInstalled) {
            throw new ReactorException(
                    ErrorCode.UNSUPPORTED_PLATFORM, "this work runs on the blocking pool; install io.sluice.blocking");
        }
    }
}
