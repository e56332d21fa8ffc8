package io.sluice.core.reactor;

import io.sluice.api.ErrorCode;
import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorException;
import io.sluice.spi.NativeHandle;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** Ends registrations, one or all, without closing a handle or returning a buffer that is still in use. */
final class Teardown {
    private final Environment environment;
    private final Registrations registrations;
    private final Operations operations;
    private final Drain drain;
    private final Handover handover;
    private final MutableCounters counters;

    Teardown(
            Environment environment,
            Registrations registrations,
            Operations operations,
            Drain drain,
            Handover handover,
            MutableCounters counters) {
        this.environment = environment;
        this.registrations = registrations;
        this.operations = operations;
        this.drain = drain;
        this.handover = handover;
        this.counters = counters;
    }

    void deregister(RegistrationEntry entry) {
        registrations.invalidate(entry);
        if (entry.handle().isBorrowed()) {
            // The owner may close the descriptor next, and a queued request would then act on whichever file
            // reuses its number.
            drain.cancelAndAwait(entry);
        } else {
            operations.cancelAll(entry);
        }
        registrations.closeIfFinished(entry);
        registrations.muteIfClosing(entry);
    }

    OwnedHandle release(RegistrationEntry entry) {
        if (!drain.cancelAndAwait(entry)) {
            throw new ReactorException(
                    ErrorCode.TIMEOUT,
                    "an operation on " + entry.handle() + " did not end within " + Drain.TIMEOUT_SECONDS
                            + " s of being cancelled; it is still registered");
        }
        registrations.end(entry);
        entry.handle().unclaim();
        return entry.handle();
    }

    void closeAll() {
        List<RegistrationEntry> entries = registrations.all();
        entries.forEach(registrations::invalidate);
        for (OperationEntry.State state : OperationEntry.State.values()) {
            operations.table.forEach(state, operation -> operations.cancel(operation, Operations.CANCELLED));
        }
        handover.retireDriver();
        drain.until(() -> entries.stream().allMatch(entry -> entry.unfinished == 0));
        operations.table.forEach(OperationEntry.State.DONE, this::discard);
        entries.forEach(this::close);
    }

    /**
     * Closes what it can of a reactor whose tables cannot be trusted, without waiting for the driver. One bad entry does
     * not keep the others open. It can be called again.
     */
    void salvage() {
        List<RegistrationEntry> entries = registrations.all();
        entries.forEach(registrations::invalidate);
        handover.closeDriver();
        operations.table.peek(operation -> attempt(() -> {
            if (operation.state() == OperationEntry.State.IN_DRIVER) {
                operations.abandon(operation);
            }
            operations.cancel(operation, Operations.CANCELLED);
        }));
        attempt(operations::collectPoolResults);
        operations.table.peek(operation -> {
            if (operation.state() == OperationEntry.State.DONE) {
                attempt(() -> discard(operation));
            }
        });
        entries.forEach(entry -> attempt(() -> close(entry)));
    }

    private static void attempt(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException e) {
            CoreReactor.LOG.error("A reactor that had failed could not free all that it held", e);
        }
    }

    private void discard(OperationEntry operation) {
        boolean pooled = operation.pool != null;
        ReactorEvent unseen = new ReactorEvent();
        operations.deliver(operation, unseen);
        unseen.discard(pooled);
    }

    /** The peer must not take half of the output for all of it. */
    private void resetOnClose(NativeHandle connection) {
        try {
            environment.platform().sockets().setOption(connection, StandardSocketOptions.SO_LINGER, 0);
        } catch (IOException | ReactorException resetAlreadyOrNoPlatform) {
            // The close goes ahead.
        }
    }

    private void close(RegistrationEntry entry) {
        if (entry.handle().isWriting()) {
            resetOnClose(entry.handle());
        }
        if (entry.unfinished == 0) {
            registrations.closeIfFinished(entry);
        } else {
            closeAfterWorkers(entry);
        }
    }

    /** A worker is stuck in a call on this file, so the last one to come back closes it. Its buffers stay lent. */
    @SuppressWarnings("FutureReturnValueIgnored") // The reactor is closed, so no caller waits for the result.
    private void closeAfterWorkers(RegistrationEntry entry) {
        List<CompletableFuture<?>> work = new ArrayList<>();
        operations.table.forEachUsing(entry, operation -> work.add(Objects.requireNonNull(operation.future)));
        counters.quarantined += work.size();
        CoreReactor.LOG.warn(
                "A pool worker is still busy with " + entry.handle() + ", which closes when that work ends");
        CompletableFuture.allOf(work.toArray(CompletableFuture<?>[]::new))
                .whenComplete((ignored, failure) -> entry.handle().closeClaimed());
    }
}
