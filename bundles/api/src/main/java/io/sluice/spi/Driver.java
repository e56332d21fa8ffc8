package io.sluice.spi;

import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Translates one reactor's operations into kernel calls. It validates nothing and owns no handle, buffer, id or timer.
 *
 * <p>Calls other than {@link #wake} never overlap and are ordered by the reactor's lock, but they can come from any
 * thread: a stopping bundle's thread drains and closes the driver. A driver reports through {@link Operation} and {@link
 * DriverHost}, from inside any of these calls but {@code wake}; reporting never calls back into the driver.
 */
@ConsumerType
public interface Driver {

    /** The deadline of a wait that has none. */
    long NO_DEADLINE = Long.MAX_VALUE;

    /** What {@link #readCached} returns for a read that must be submitted, or go to the pool. */
    long NOT_CACHED = -1;

    /**
     * Starts serving a registration, with its current standing interest. If the kernel refuses, throws a {@link
     * io.sluice.api.ReactorException} and leaves the handle unchanged. During a switch, the old driver may still have the
     * handle attached.
     */
    void attach(Target target);

    /** Applies a changed {@link Target#interest}. If it throws, the old interest still stands. */
    void watch(Target target);

    /**
     * Forgets a registration that has no operation in this driver. The handle may be closed as soon as this returns, so
     * nothing queued may still name it, and the kernel must soon drop any reference that it holds for this driver.
     */
    void detach(Target target);

    /**
     * Starts an operation, now or in the next poll, and later reports exactly one outcome for it. If it throws, the
     * operation has not started. An operation that another driver cancelled arrives here again, so a connect may
     * already be under way or done.
     */
    void submit(Operation operation);

    /**
     * Tries a positional read before it is submitted or goes to the pool, with calls that never wait for a disk. It only reads the
     * operation, and returns the bytes moved, which are fewer than asked only at the end of the file, or {@link
     * #NOT_CACHED}.
     */
    default long readCached(Operation operation) {
        return NOT_CACHED;
    }

    /**
     * Makes a submitted operation end soon: as cancelled if it moved nothing, and otherwise with its real result. It
     * must not fail for lack of room, and is called at most once for each submission.
     */
    void cancel(Operation operation);

    /** Starts what is queued. A poll that has events enough calls this in place of {@link #poll}. */
    default void flush() {}

    /** Starts what is queued and reports what has happened, for about {@code maxEvents} events, without waiting. */
    void poll(int maxEvents);

    /**
     * Like {@link #poll}, but if there is nothing to report, first waits until there is, until {@link #wake}, or until the
     * deadline, a value of {@link System#nanoTime()} that should be met within microseconds. It may return early and
     * empty, after a signal for instance; the reactor calls again.
     */
    void await(long deadlineNanos, int maxEvents);

    /** Ends the current {@link #await}, or else the next one. Called from any thread, but never during or after close. */
    void wake();

    /**
     * Called when the backend stops. Most drivers return null, and are then drained and closed. A driver whose kernel
     * state cannot be moved returns a keeper, whose classes belong to a bundle that stays, and is not called again. The
     * keeper takes over the attachments and operations as they stand, and gets every call but {@code submit}, {@code
     * attach} and {@code watch} until the same backend returns and finds it in {@link DriverHost#keeper}.
     */
    default @Nullable Driver handOver() {
        return null;
    }

    /**
     * Frees the driver's kernel objects and returns any pool buffers it keeps. Registrations may still be attached.
     * Operations are left only if a drain failed; the driver then passes any memory of its own that the kernel can still
     * reach to {@link DriverHost#quarantine}.
     */
    void close();
}
