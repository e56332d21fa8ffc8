package io.sluice.core.reactor;

import io.sluice.api.Interest;
import io.sluice.api.ReactorException;
import io.sluice.api.Registration;
import io.sluice.core.id.Ids;
import io.sluice.spi.NativeHandle;
import io.sluice.spi.Target;
import org.jspecify.annotations.Nullable;

/**
 * One use of a registration slot. The object is never reused, so a caller's stale reference stays harmless.
 *
 * <pre>
 * from     when                                           to
 * VALID    it is deregistered or released                 CLOSING
 * CLOSING  no operation of it is in a driver or the pool  ENDED, and the slot is free
 * </pre>
 */
final class RegistrationEntry implements Registration, Target {
    enum State {
        VALID,
        CLOSING,
        ENDED
    }

    final Registrations table;
    private final long id;
    private final NativeHandle handle;
    private @Nullable Object attachment;

    volatile State state = State.VALID;
    Interest interest;

    /** What the driver reported and no poll has returned yet. */
    Interest ready = Interest.NONE;

    boolean queued;

    /** Whether the current driver knows this registration. */
    boolean attached;

    /** Why the current driver would not take this registration over, if it would not. */
    @Nullable
    ReactorException refusal;

    /** The directions held by operations whose event has not been returned. */
    byte busyDirections;

    /** The slot that starts the list of those operations, with or without a direction. */
    int firstOperation = OperationEntry.NO_SLOT;

    /** How many of them have no result yet. */
    int unfinished;

    /** The {@link HandleIndex}'s link. */
    @Nullable
    RegistrationEntry nextInIndex;

    RegistrationEntry(Registrations table, long id, NativeHandle handle, Interest interest) {
        this.table = table;
        this.id = id;
        this.handle = handle;
        this.interest = interest;
    }

    @Override
    public long id() {
        return id;
    }

    @Override
    public long generation() {
        return Ids.generation(id);
    }

    @Override
    public int slot() {
        return Ids.slot(id);
    }

    @Override
    public boolean isValid() {
        return state == State.VALID;
    }

    @Override
    public NativeHandle handle() {
        return handle;
    }

    @Override
    public Interest interest() {
        return interest;
    }

    @Override
    public void attach(@Nullable Object attachment) {
        this.attachment = attachment;
    }

    @Override
    public @Nullable Object attachment() {
        return attachment;
    }

    @Override
    public String toString() {
        return "the registration of " + handle + " (slot " + slot() + ", generation " + generation() + ")";
    }
}
