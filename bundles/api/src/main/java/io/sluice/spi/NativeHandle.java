package io.sluice.spi;

import io.sluice.api.OsError;
import io.sluice.api.OwnedHandle;
import io.sluice.internal.Arguments;
import java.util.Locale;

/**
 * The ownership of one native handle, which a platform completes with its system calls.
 *
 * <pre>
 * from      call            to
 * CALLER    claim           REACTOR
 * CALLER    close, release  ENDED
 * REACTOR   unclaim         CALLER
 * REACTOR   closeClaimed    ENDED
 * </pre>
 */
public abstract non-sealed class NativeHandle implements OwnedHandle {
    private enum Owner {
        CALLER,
        REACTOR,
        ENDED
    }

    private final long value;
    private final Type type;
    private final boolean borrowed;
    private volatile Owner owner = Owner.CALLER;

    /** Wraps an open handle that the caller owns. */
    protected NativeHandle(long value, Type type, boolean borrowed) {
        this.value = value;
        this.type = type;
        this.borrowed = borrowed;
    }

    /** Closes the native handle. Called at most once, and never for a borrowed one. */
    protected abstract void closeNative();

    /**
     * Does a positional read, a positional write or a sync on a pool worker, blocking as long as it takes. It only reads
     * the operation, and returns the bytes moved (0 at the end of the file) or the negated system error code.
     */
    public abstract long perform(Operation operation);

    /** Describes a system error code. */
    public abstract OsError error(int code);

    /** Returns the native value with no check, for a driver that has the handle attached. */
    public final long raw() {
        return value;
    }

    /** Moves the handle from the caller to a reactor, or throws {@code reactor.invalid}. */
    public final void claim() {
        leaveCaller(Owner.REACTOR);
    }

    /** Moves the handle from its reactor back to the caller. */
    public final void unclaim() {
        move(Owner.REACTOR, Owner.CALLER);
    }

    /** Closes the handle on behalf of its reactor. */
    public final void closeClaimed() {
        end(Owner.REACTOR);
    }

    @Override
    public final long value() {
        if (!isOpen()) {
            throw Arguments.invalid(this + " is closed");
        }
        return value;
    }

    @Override
    public final Type type() {
        return type;
    }

    @Override
    public final boolean isBorrowed() {
        return borrowed;
    }

    @Override
    public final boolean isOpen() {
        return owner != Owner.ENDED;
    }

    @Override
    public final long release() {
        leaveCaller(Owner.ENDED);
        return value;
    }

    @Override
    public final void close() {
        end(Owner.CALLER);
    }

    @Override
    public final String toString() {
        return type.name().toLowerCase(Locale.ROOT).replace('_', ' ') + " handle " + value;
    }

    private void end(Owner from) {
        if (move(from, Owner.ENDED) && !borrowed) {
            closeNative();
        }
    }

    private void leaveCaller(Owner to) {
        if (!move(Owner.CALLER, to)) {
            throw Arguments.invalid(
                    this + (isOpen() ? " is registered; release its registration first" : " is closed"));
        }
    }

    private synchronized boolean move(Owner from, Owner to) {
        if (owner != from) {
            return false;
        }
        owner = to;
        return true;
    }
}
