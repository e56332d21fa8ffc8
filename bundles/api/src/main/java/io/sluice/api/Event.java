package io.sluice.api;

import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Something that a poll found. Every backend uses this one shape. An accessor that cannot return null throws {@code
 * reactor.invalid} if the event has no such part. Use it on the reactor's owner thread.
 */
@ProviderType
public interface Event {

    /** The {@link #result} of a read that met the end of the stream or file. */
    long END_OF_STREAM = -1;

    /** What happened. */
    enum Kind {
        /** A registration is ready for its standing interest. */
        READY,
        /** An operation ended, well or badly. This is its only event. */
        COMPLETED,
        /** A timer's deadline passed. */
        TIMER,
        /** {@link Reactor#wakeup} was called at least once. */
        WAKEUP,
        /** A backend took over; {@link Reactor#capabilities} describes it. */
        BACKEND_CHANGED,
        /** Was {@link #READY}, but the registration has ended since the poll returned. Skip it. */
        VOID
    }

    /** What served an event. */
    enum Source {
        /** The kernel reported readiness, and any transfer was a call that does not block. */
        READINESS,
        /** The kernel did the work and reported its completion. */
        COMPLETION,
        /** A worker of the blocking pool did the work. */
        POOL,
        /** The reactor alone: a timer, a wakeup, or an operation that ended before it began. */
        REACTOR,
        /** The system had the file's bytes in memory, and a call that does not block copied them. */
        CACHE
    }

    /** Returns what happened. */
    Kind kind();

    /** Returns what served it. */
    Source source();

    /** Returns the id of the registration, operation or timer, and 0 for the other kinds. */
    long id();

    /** Returns the object given with the operation or timer, or attached to the ready registration. */
    @Nullable
    Object attachment();

    /** Returns the token given with the timer. */
    long token();

    /** Returns the registration that is ready or that the operation used. */
    Registration registration();

    /** Returns the kind of the operation that ended. */
    OperationKind operation();

    /** Returns the conditions found by standing interest or by a wait. */
    Interest ready();

    /** Returns how many bytes moved, which a failed write also reports, or {@link #END_OF_STREAM}. */
    long result();

    /**
     * Returns null on success. Otherwise: a {@link ReactorException} if the operation was cancelled, expired or refused,
     * or ran out of descriptors; an {@link java.io.IOException} for any other I/O failure; or what a task threw. A
     * {@link Kind#READY} event has a failure only when a new backend refused the handle.
     */
    @Nullable
    Throwable failure();

    /** Returns the operating system's error behind {@link #failure}, if there is one. */
    @Nullable
    OsError osError();

    /**
     * Returns the operation's (first) buffer, which is the caller's again. A read from a pool has one only if bytes
     * arrived, and the caller must release it.
     */
    IoBuffer buffer();

    /** Returns the accepted socket, which the caller must register or close. */
    OwnedHandle accepted();

    /** Returns where a received datagram came from, or null if the sender has no address. */
    @Nullable
    SocketAddress sender();

    /** Tells whether the received datagram was longer than the buffer's room, so that its tail is lost. */
    boolean truncated();

    /** Returns what a task returned. */
    @Nullable
    Object value();
}
