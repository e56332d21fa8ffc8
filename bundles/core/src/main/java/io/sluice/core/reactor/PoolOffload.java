package io.sluice.core.reactor;

import io.sluice.api.BlockingPool;
import io.sluice.api.Event;
import io.sluice.api.OperationKind;
import io.sluice.spi.NativeHandle;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Runs a reactor's tasks, and the file I/O that its backend cannot do, on a blocking pool, and brings the results back. */
final class PoolOffload {
    /** Made before the work ends, so that a worker needs no memory to hand it in. */
    private final class Outcome implements BiConsumer<@Nullable Object, @Nullable Throwable> {
        final OperationEntry operation;

        @Nullable
        Object value;

        @Nullable
        Throwable failure;

        @Nullable
        Outcome next;

        Outcome(OperationEntry operation) {
            this.operation = operation;
        }

        @Override
        public void accept(@Nullable Object result, @Nullable Throwable thrown) {
            value = result;
            failure = thrown;
            do {
                next = handedIn.get();
            } while (!handedIn.compareAndSet(next, this));
            wakeSignal.nudgeOrLog();
        }
    }

    /** Filled by workers, newest first. Each operation has at most one outcome, so the operation table bounds it. */
    private final AtomicReference<@Nullable Outcome> handedIn = new AtomicReference<>();

    /** Taken from the workers, oldest first. */
    private @Nullable Outcome taken;

    private final WakeSignal wakeSignal;

    PoolOffload(WakeSignal wakeSignal) {
        this.wakeSignal = wakeSignal;
    }

    /** Queues an operation, or throws the pool's refusal. */
    void submit(BlockingPool pool, OperationEntry operation) {
        Callable<?> work = operation.task != null ? operation.task : fileWork(operation);
        operation.future = pool.submit(work);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The stage only queues the result, and cannot fail.
    void collectWhenDone(OperationEntry operation) {
        Objects.requireNonNull(operation.future).whenComplete(new Outcome(operation));
    }

    boolean hasResults() {
        return taken != null || handedIn.get() != null;
    }

    /** Returns the next operation that the pool is done with, its outcome filled in, or null. */
    @Nullable
    OperationEntry takeFinished() {
        Outcome outcome = nextOutcome();
        if (outcome == null) {
            return null;
        }
        OperationEntry operation = outcome.operation;
        if (outcome.failure != null) {
            boolean dropped = operation.cancelReason != null
                    && Objects.requireNonNull(operation.future).isCancelled();
            operation.failure = dropped ? operation.cancelReason : outcome.failure;
        } else if (operation.task != null) {
            operation.value = outcome.value;
        } else {
            recordFileResult(operation, (Long) Objects.requireNonNull(outcome.value));
        }
        return operation;
    }

    private @Nullable Outcome nextOutcome() {
        if (taken == null && handedIn.get() != null) {
            for (Outcome newest = handedIn.getAndSet(null); newest != null; ) {
                Outcome older = newest.next;
                newest.next = taken;
                taken = newest;
                newest = older;
            }
        }
        Outcome oldest = taken;
        if (oldest != null) {
            taken = oldest.next;
        }
        return oldest;
    }

    private static Callable<Long> fileWork(OperationEntry operation) {
        NativeHandle handle = operation.target().handle();
        FileRange range = operation.range;
        return range == null
                ? () -> handle.perform(operation)
                : () -> handle.copyFrom(range.file().handle(), range.position(), range.count(), operation.position);
    }

    private static void recordFileResult(OperationEntry operation, long result) {
        if (result == NativeHandle.NO_ROOM) {
            operation.result = 0;
        } else if (result < 0) {
            operation.osError = operation.target().handle().error((int) -result);
        } else {
            boolean reads = operation.kind() == OperationKind.READ_AT || operation.kind() == OperationKind.COPY;
            operation.result = result == 0 && reads ? Event.END_OF_STREAM : result;
        }
    }
}
