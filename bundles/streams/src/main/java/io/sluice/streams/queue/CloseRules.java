package io.sluice.streams.queue;

import io.sluice.api.Reactor;
import io.sluice.api.ReactorException;
import io.sluice.api.Registration;
import org.jspecify.annotations.Nullable;

/** What a type of channel adds to the close that {@link IoChannel} and {@link Closing} carry out. */
public interface CloseRules {
    /** Tells whether a close off the loop waits for the output, which no peer can hold up, and throws its failure. */
    default boolean waitsForOutput() {
        return false;
    }

    /** Tells whether the user has asked that a close deliver nothing. */
    default boolean deliversNothing() {
        return false;
    }

    /** Tells whether a copy is feeding the output, and the peer can be told that it was cut short. */
    default boolean isInMidCopy() {
        return false;
    }

    /** Tells whether the handle must stay open although its writes have ended. It is asked until it says no. */
    default boolean lingers() {
        return false;
    }

    /** Called once, when the close begins to linger. */
    default void beginLinger() {}

    /** Tells whether a close that is out of time while it {@link #lingers} leaves bytes that may never arrive. */
    default boolean isUndelivered() {
        return false;
    }

    /** Returns a number that changes when the peer takes bytes that the system holds, or -1 if it hides that. */
    default long unsent() {
        return 0;
    }

    /** Reads and drops input, if a peer could wait for that. It is called again and again while the close waits. */
    default void discardInput() {}

    /**
     * Closes the handle, if there is one. It waits until the kernel has given up the operations, so that the address,
     * port or lock is free on return.
     *
     * @param cut whether the output was cut short, which the peer must not take for a clean end
     */
    default void closeHandle(Reactor reactor, @Nullable Registration registration, boolean cut) {
        if (registration == null) {
            return;
        }
        try {
            reactor.release(registration).close();
        } catch (ReactorException kernelIsStuck) {
            reactor.deregister(registration);
        }
    }
}
