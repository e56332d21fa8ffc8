package io.sluice.config;

import io.sluice.internal.Log;
import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** The configurations whose latest update stands refused. Safe from any thread. */
public final class Refusals {
    private static final Log LOG = new Log("io.sluice.config");
    private static final Map<String, String> STANDING = new ConcurrentHashMap<>();

    private Refusals() {}

    /** Returns a snapshot: the message for each refused PID. */
    public static SortedMap<String, String> standing() {
        return Collections.unmodifiableSortedMap(new TreeMap<>(STANDING));
    }

    /** Logs and lists a refusal that reading could not foresee, such as an address in use. */
    public static void add(String pid, String reason) {
        add(pid, new ConfigException(pid, reason));
    }

    static void add(String pid, ConfigException refusal) {
        String message = String.valueOf(refusal.getMessage());
        STANDING.put(pid, message);
        LOG.error(message, null);
    }

    /** Takes a PID off the list. A component calls this when it deactivates. */
    public static void clear(String pid) {
        STANDING.remove(pid);
    }
}
