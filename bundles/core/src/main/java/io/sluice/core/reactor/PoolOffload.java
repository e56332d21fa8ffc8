package io.sluice.core.reactor;

import io.sluice.api.BlockingPool;
import io.sluice.api.Event;
import io.sluice.api.OperationKind;
import io.sluice.spi.NativeHandle;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** Runs a reactor's tasks, and the file I/O that its backend cannot do, on a blocking pool, and brings the results back. */
final class PoolOffload {
    private record Outcome(
            OperationEntry operation,
            @Nullable Object value,
            @Nullable Throwable failure) {}

    /** Filled by workers. It holds at most one outcome for each operation, so the operation table bounds it. */
    private final Queue<Outcome> results = new ConcurrentLinkedQueue<>();

    private final WakeSignal wakeSignal;

    PoolOffload(WakeSignal wakeSignal) {
        this.wakeSignal = wakeSignal;
    }

    /** Queues an operation, or throws the pool's refusal. */
    @SuppressWarnings("FutureReturnValueIgnored") // The stage only queues the result, and cannot fail.
    void submit(BlockingPool pool, OperationEntry operation) {
        Callable<?> work = operation.task != null ? operation.task : fileWork(operation);
        CompletableFuture<?> future = pool.submit(work);
        operation.future = future;
        future.whenComplete((value, failure) -> {
            results.add(new Outcome(operation, value, failure));
            wakeSignal.nudgeOrLog();
        });
    }

    boolean hasResults() {
        return !results.isEmpty();
    }

    /** Returns the next operation that the pool is done with, its outcome filled in, or null. */
    @Nullable
    OperationEntry takeFinished() {
        Outcome outcome = results.poll();
        if (outcome == null) {
            return null;
        }
        OperationEntry operation = outcome.operation();
        if (outcome.failure() != null) {
            boolean dropped = operation.cancelReason != null
                    && Objects.requireNonNull(operation.future).isCancelled();
            operation.failure = dropped ? operation.cancelReason : outcome.failure();
        } else if (operation.task != null) {
            operation.value = outcome.value();
        } else {
            recordFileResult(operation, (Long) Objects.requireNonNull(outcome.value()));
        }
        return operation;
    }

    private static Callable<Long> fileWork(OperationEntry operation) {
        NativeHandle handle = operation.target().handle();
        return () -> handle.perform(operation);
    }

    private static void recordFileResult(OperationEntry operation, long result) {
        if (result < 0) {
            operation.osError = operation.target().handle().error((int) -result);
        } else {
            operation.result = result == 0 && operation.kind() == OperationKind.READ_AT ? Event.END_OF_STREAM : result;
        }
    }
}
