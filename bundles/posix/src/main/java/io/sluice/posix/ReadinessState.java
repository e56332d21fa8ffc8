package io.sluice.posix;

import io.sluice.api.Interest;
import io.sluice.api.OperationKind;
import io.sluice.posix.handle.PosixHandle;
import io.sluice.spi.Operation;
import io.sluice.spi.Target;
import org.jspecify.annotations.Nullable;

/** What a {@link ReadinessDriver} knows of one target: who waits for it, and what the kernel was asked to report. */
final class ReadinessState {
    final Target target;
    final int fd;
    final boolean socket;

    /** False if the kernel cannot watch the handle, which is then always ready. */
    final boolean pollable;

    /** What the poller reports. It covers {@link #wanted}, and may hold more that was wanted earlier. */
    Interest armed;

    /** How many reports in a row held something that nobody wanted. */
    int unclaimed;

    /** The index among the {@link AlwaysReady}. */
    int place = AlwaysReady.ABSENT;

    /** Whether an attempt at input has had to wait. Until then each is tried, for errors that no readiness announces. */
    boolean waitedForInput;

    @Nullable
    Operation reader;

    @Nullable
    Operation writer;

    /** A wait for neither reading nor writing. */
    @Nullable
    Operation other;

    ReadinessState(Target target, PosixHandle handle, boolean pollable, Interest armed) {
        this.target = target;
        this.fd = handle.fd();
        this.socket = handle.type().isSocket();
        this.pollable = pollable;
        this.armed = armed;
    }

    /** Returns what the standing interest and the parked operations ask for. */
    Interest wanted() {
        return target.interest().with(needs(reader)).with(needs(writer)).with(needs(other));
    }

    void park(Operation operation, Interest needs) {
        if (needs.includesAny(Interest.READ)) {
            reader = operation;
            waitedForInput |= operation.kind() != OperationKind.WAIT;
        } else if (needs.includesAny(Interest.WRITE)) {
            writer = operation;
        } else {
            other = operation;
        }
    }

    /** Returns false if the operation was not parked. */
    @SuppressWarnings("ReferenceEquality") // An operation is its object.
    boolean unpark(Operation operation) {
        if (reader == operation) {
            reader = null;
        } else if (writer == operation) {
            writer = null;
        } else if (other == operation) {
            other = null;
        } else {
            return false;
        }
        return true;
    }

    private static Interest needs(@Nullable Operation operation) {
        return operation == null ? Interest.NONE : ResultMapping.needs(operation);
    }
}
