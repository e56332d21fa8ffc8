package io.sluice.core.reactor;

import io.sluice.api.Capabilities;
import io.sluice.core.backend.InstalledBackend;
import io.sluice.core.timer.Timeline;
import io.sluice.spi.Driver;
import io.sluice.spi.IdleDriver;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which driver a reactor has now, and what that driver allows.
 *
 * <pre>
 * from        call          to       the driver is
 * any         serve         SERVING  the backend's
 * SERVING     keep          KEPT     the keeper that the backend left
 * any         remove        GAP      an idle one
 * </pre>
 */
final class CurrentDriver {
    private final WakeSignal wakeSignal;
    private final Timeline timeline;
    private Driver driver = new IdleDriver();
    private volatile @Nullable InstalledBackend backend;
    private volatile Capabilities capabilities = new Capabilities("none", Capabilities.Model.BLOCKING, Set.of());
    private boolean kept;
    private long gapStart;

    CurrentDriver(WakeSignal wakeSignal, Timeline timeline) {
        this.wakeSignal = wakeSignal;
        this.timeline = timeline;
    }

    Driver driver() {
        return driver;
    }

    @Nullable
    InstalledBackend backend() {
        return backend;
    }

    Capabilities capabilities() {
        return capabilities;
    }

    boolean isServing() {
        return backend != null;
    }

    /** Returns the keeper if {@code successor} is the backend that left it. */
    @Nullable
    Driver keeperFor(InstalledBackend successor) {
        return kept && successor.name().equals(capabilities.backend()) ? driver : null;
    }

    long gapStart() {
        return gapStart;
    }

    void serve(InstalledBackend next, Driver nextDriver) {
        capabilities = next.capabilities();
        replace(next, nextDriver, false);
    }

    void keep(Driver keeper) {
        replace(null, keeper, true);
    }

    /** Returns the driver that was current, which no wake can reach any more. */
    Driver remove() {
        Driver previous = driver;
        replace(null, new IdleDriver(), false);
        return previous;
    }

    private void replace(@Nullable InstalledBackend next, Driver nextDriver, boolean keeper) {
        if (next == null && backend != null) {
            gapStart = timeline.now();
        }
        wakeSignal.use(nextDriver);
        driver = nextDriver;
        backend = next;
        kept = keeper;
    }
}
