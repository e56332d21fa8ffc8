package io.sluice.core;

import io.sluice.api.ErrorCode;
import io.sluice.api.Interest;
import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorException;
import io.sluice.spi.DirectBuffer;
import io.sluice.spi.Operation;
import java.util.List;
import java.util.stream.IntStream;

/** One submission in the fake kernel. The work and its report are separate steps, so a result can be late. */
final class FakeRequest {
    static final String NO_DIRECT_MEMORY = "direct memory is used up";

    final Operation operation;
    final long id;
    final FakeHandle handle;
    boolean cancelled;

    private final FakeKernel kernel;
    private final List<DirectBuffer> buffers;
    private Runnable report;
    private Runnable undo = () -> {};

    FakeRequest(FakeKernel kernel, Operation operation) {
        this.kernel = kernel;
        this.operation = operation;
        this.id = operation.id();
        this.handle = (FakeHandle) operation.target().handle();
        this.buffers = IntStream.range(0, operation.bufferCount())
                .mapToObj(operation::buffer)
                .toList();
    }

    /** Does the work if it can be done, and tells whether there is something to report. */
    boolean progress() {
        FakeKernel.check(operation.id() == id, "a slot was reused while the kernel had its request");
        FakeKernel.check(buffers.stream().allMatch(DirectBuffer::isLent), "a buffer was returned before its result");
        if (report == null) {
            // A kernel also gives requests back unasked, when the thread that submitted them ends.
            boolean givenBack = cancelled ? !kernel.mischief() : kernel.mischief() && kernel.fault();
            report = givenBack ? operation::completeCancelled : attempt();
        }
        if (report == null && cancelled) {
            report = operation::completeCancelled;
        }
        return report != null;
    }

    void report() {
        report.run();
    }

    /** Frees what a result that will never be reported holds. */
    void drop() {
        handle.references--;
        undo.run();
    }

    private Runnable attempt() {
        Interest needed = switch (operation.kind()) {
            case READ, ACCEPT -> Interest.READ;
            case WRITE -> Interest.WRITE;
            case WAIT -> operation.interest();
            default -> Interest.NONE;
        };
        Interest ready = handle.ready();
        if (!needed.isEmpty() && !needed.includesAny(ready)) {
            return null;
        }
        return switch (operation.kind()) {
            case WAIT -> () -> operation.completeWait(ready);
            case ACCEPT -> accept();
            case READ_AT -> ended(handle.perform(operation));
            case WRITE -> write();
            default -> operation.pool() != null ? readPooled() : ended(transfer(handle.available, handle::read));
        };
    }

    private Runnable ended(long bytes) {
        return () -> operation.complete(bytes);
    }

    private Runnable accept() {
        FakeHandle socket = kernel.open(OwnedHandle.Type.STREAM_SOCKET, false);
        undo = socket::close;
        return () -> operation.completeAccept(socket);
    }

    private Runnable write() {
        int moved = transfer(handle.room, handle::write);
        return kernel.fault() ? () -> operation.fail(handle.error(5), moved) : ended(moved);
    }

    private Runnable readPooled() {
        if (kernel.fault()) {
            return () -> operation.refuse(new ReactorException(ErrorCode.LIMIT, NO_DIRECT_MEMORY));
        }
        DirectBuffer buffer = operation.pool().poll();
        if (buffer == null) {
            return () -> operation.refuse(new ReactorException(ErrorCode.LIMIT, "the pool is empty"));
        }
        int count = Math.min(shortened(handle.available), buffer.capacity());
        handle.read(buffer, 0, count);
        undo = buffer::release;
        return () -> operation.completePooled(buffer, count);
    }

    private interface Copy {
        void move(DirectBuffer buffer, int offset, int count);
    }

    private int transfer(int possible, Copy copy) {
        int limit = shortened(possible);
        int moved = 0;
        for (int i = 0; i < buffers.size(); i++) {
            int count = Math.min(limit - moved, operation.length(i));
            copy.move(buffers.get(i), operation.offset(i), count);
            moved += count;
        }
        return moved;
    }

    private int shortened(int count) {
        return kernel.mischief() ? 1 + kernel.random.nextInt(count) : count;
    }
}
