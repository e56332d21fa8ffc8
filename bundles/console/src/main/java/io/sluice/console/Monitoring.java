package io.sluice.console;

import io.sluice.console.internal.Beans;
import io.sluice.console.internal.FlightEvents;
import io.sluice.console.internal.StatusReader;
import java.util.List;

/**
 * Publishes Sluice's state until it is closed. It starts no thread and keeps no JVM alive. Safe from any thread. In an
 * OSGi container the bundle does this by itself.
 */
public final class Monitoring implements AutoCloseable {
    private final Runnable end;

    private Monitoring(Runnable end) {
        this.end = end;
    }

    /** Registers {@code io.sluice:type=Status} and {@code io.sluice:type=Health} with the platform MBean server. */
    public static Monitoring jmx() {
        return new Monitoring(new Beans(new StatusReader(List::of))::close);
    }

    /**
     * Adds the {@code io.sluice} events to Flight Recorder's recordings, present and future. It does not start one.
     *
     * @throws io.sluice.api.ReactorException {@code reactor.invalid} if they are on already
     */
    public static Monitoring flightRecorder() {
        return new Monitoring(FlightEvents.start(new StatusReader(List::of))::close);
    }

    /** Unregisters what was published. A second call does nothing. */
    @Override
    public void close() {
        end.run();
    }
}
