package io.sluice.core.reactor;

import io.sluice.api.Event;
import io.sluice.api.OperationKind;

/**
 * Packs the enums that change with every message into bytes. Under G1, storing a reference into a long-lived object
 * costs a memory fence, and an operation and its event would otherwise store eight.
 */
final class Ordinals {
    private static final OperationEntry.State[] STATES = OperationEntry.State.values();
    private static final OperationKind[] OPERATIONS = OperationKind.values();
    private static final Event.Kind[] KINDS = Event.Kind.values();
    private static final Event.Source[] SOURCES = Event.Source.values();

    private Ordinals() {}

    @SuppressWarnings("EnumOrdinal") // The number never leaves this package.
    static byte of(Enum<?> constant) {
        return (byte) constant.ordinal();
    }

    static OperationEntry.State state(byte packed) {
        return STATES[packed];
    }

    static OperationKind operation(byte packed) {
        return OPERATIONS[packed];
    }

    static Event.Kind kind(byte packed) {
        return KINDS[packed];
    }

    static Event.Source source(byte packed) {
        return SOURCES[packed];
    }
}
