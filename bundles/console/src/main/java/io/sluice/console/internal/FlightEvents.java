package io.sluice.console.internal;

import io.sluice.api.PoolStatus;
import io.sluice.console.jmx.LoopInfo;
import io.sluice.console.jmx.ReactorInfo;
import io.sluice.console.jmx.RelayInfo;
import io.sluice.internal.Arguments;
import io.sluice.internal.Log;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import jdk.jfr.FlightRecorder;
import jdk.jfr.FlightRecorderListener;

/** Sluice's Flight Recorder events. Declaring one would initialize the recorder, so they wait until someone else does. */
public final class FlightEvents implements FlightRecorderListener {
    private static final AtomicBoolean ON = new AtomicBoolean();

    /** The fields of {@code io.sluice.Log}. */
    record LogLine(String logger, String level, String message, String cause) {}

    private final StatusReader reader;
    private List<FlightEvent<?>> types = List.of();
    private boolean closed;

    private FlightEvents(StatusReader reader) {
        this.reader = reader;
    }

    /** Offers the events, or throws {@code reactor.invalid} if they are on offer already. */
    public static FlightEvents start(StatusReader reader) {
        if (!ON.compareAndSet(false, true)) {
            throw Arguments.invalid("the Flight Recorder events are on already");
        }
        FlightEvents events = new FlightEvents(reader);
        FlightRecorder.addListener(events);
        return events;
    }

    @Override
    public synchronized void recorderInitialized(FlightRecorder recorder) {
        if (closed || !types.isEmpty()) {
            return;
        }
        FlightEvent<LogLine> log = new FlightEvent<>("Log", LogLine.class);
        types = List.of(
                log,
                new FlightEvent<>("Reactor", ReactorInfo.class).sampling(reader::reactors),
                new FlightEvent<>("Loop", LoopInfo.class).sampling(reader::loops),
                new FlightEvent<>("Relay", RelayInfo.class).sampling(reader::relays),
                new FlightEvent<>("Pool", PoolStatus.class)
                        .sampling(() -> reader.pool().stream().toList()));
        Log.copyTo((logger, level, message, cause) ->
                log.commit(new LogLine(logger, level.getName(), message, Objects.toString(cause, ""))));
    }

    /** Unregisters the events. A second call does nothing. */
    public void close() {
        List<FlightEvent<?>> declared;
        // The recorder calls its listeners under its own lock, so it must not be called under this one.
        synchronized (this) {
            if (closed) {
                return;
            }
            closed = true;
            declared = types;
        }
        FlightRecorder.removeListener(this);
        Log.copyTo(null);
        declared.forEach(FlightEvent::close);
        ON.set(false);
    }
}
