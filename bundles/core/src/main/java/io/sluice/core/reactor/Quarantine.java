package io.sluice.core.reactor;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Memory that the kernel never gave back. Leaking it is the only way to be sure that nothing else is written over. */
final class Quarantine {
    private static final Queue<Object> HELD = new ConcurrentLinkedQueue<>();

    private Quarantine() {}

    static void hold(Object memory) {
        HELD.add(memory);
    }
}
