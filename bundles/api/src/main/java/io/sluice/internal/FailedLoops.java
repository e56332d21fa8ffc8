package io.sluice.internal;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

/** The event loops that have failed and that their owners have not closed yet. Safe from any thread. */
public final class FailedLoops {
    private static final Map<Long, String> STANDING = new ConcurrentSkipListMap<>();

    private FailedLoops() {}

    /** Returns a snapshot: one message for each loop. */
    public static List<String> standing() {
        return List.copyOf(STANDING.values());
    }

    /** Lists the loop of a reactor. */
    public static void add(long reactorId, String message) {
        STANDING.put(reactorId, message);
    }

    /** Takes the loop of a reactor off the list. */
    public static void clear(long reactorId) {
        STANDING.remove(reactorId);
    }
}
