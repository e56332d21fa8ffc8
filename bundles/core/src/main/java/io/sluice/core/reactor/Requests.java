package io.sluice.core.reactor;

import io.sluice.api.BlockingPool;
import io.sluice.api.ErrorCode;
import io.sluice.api.Interest;
import io.sluice.api.IoBuffer;
import io.sluice.api.OperationKind;
import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorException;
import io.sluice.api.Registration;
import io.sluice.internal.Arguments;
import io.sluice.spi.DirectBuffer;
import io.sluice.spi.DirectBufferPool;
import java.net.SocketAddress;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Turns a caller's arguments into an operation, or refuses them and changes nothing. */
final class Requests {
    private static final int READING = 1;
    private static final int WRITING = 2;
    private static final int OTHER = 4;

    /** The smallest {@code IOV_MAX} of the systems served. */
    private static final int MAX_BUFFERS = 1024;

    private final Environment environment;
    private final CurrentDriver current;
    private final Handover handover;
    private final Registrations registrations;
    private final Operations operations;

    Requests(
            Environment environment,
            CurrentDriver current,
            Handover handover,
            Registrations registrations,
            Operations operations) {
        this.environment = environment;
        this.current = current;
        this.handover = handover;
        this.registrations = registrations;
        this.operations = operations;
    }

    /** Starts any operation on a registration; {@code data} is its buffer, buffers, pool or interest. */
    long start(
            OperationKind kind,
            Registration registration,
            @Nullable Object data,
            long position,
            @Nullable SocketAddress address,
            @Nullable Object attachment) {
        RegistrationEntry entry = registrations.valid(registration);
        int directions = data instanceof Interest interest ? directions(interest) : directions(kind);
        handover.endGap();
        admit(kind, entry, directions);
        OperationEntry operation = operations.table.acquire(kind, entry, directions);
        operation.position = position;
        operation.address = address;
        operation.attachment = attachment;
        supply(operation, data);
        return operations.start(operation);
    }

    long startCopy(
            Registration file,
            long position,
            int count,
            Registration sink,
            long sinkPosition,
            @Nullable Object attachment) {
        RegistrationEntry source = registrations.valid(file);
        RegistrationEntry entry = registrations.valid(sink);
        if (source.handle().type() != OwnedHandle.Type.FILE) {
            throw Arguments.invalid("cannot copy from " + source.handle() + ": it needs a file");
        }
        FileRange range = new FileRange(
                source, Admission.checkPosition(position), Arguments.range(count, 1, Integer.MAX_VALUE, "count"));
        Admission.checkPosition(sinkPosition);
        int directions = entry.handle().type().isSocket() ? WRITING : 0;
        handover.endGap();
        admit(OperationKind.COPY, entry, directions);
        OperationEntry operation = operations.table.acquire(OperationKind.COPY, entry, directions);
        operation.range = range;
        operation.position = sinkPosition;
        operation.attachment = attachment;
        source.unfinished++;
        return operations.start(operation);
    }

    long startTask(@Nullable BlockingPool pool, Callable<?> task, @Nullable Object attachment) {
        Arguments.present(task, "task");
        if (pool == null) {
            environment.checkPoolInstalled();
        }
        OperationEntry operation = operations.table.acquire(OperationKind.TASK, null, 0);
        operation.task = task;
        operation.workers = pool;
        operation.attachment = attachment;
        return operations.start(operation);
    }

    private void admit(OperationKind kind, RegistrationEntry entry, int directions) {
        Admission.checkKind(kind, entry.handle());
        Admission.checkFeature(current.capabilities(), kind, entry.handle());
        if ((entry.busyDirections & directions) != 0) {
            throw Arguments.invalid("cannot " + Admission.describe(kind, entry.handle())
                    + ": another operation is pending in that direction; wait for its event");
        }
        if (Admission.needsPool(current.capabilities(), kind)) {
            environment.checkPoolInstalled();
        }
        operations.checkGrace();
    }

    private void supply(OperationEntry operation, @Nullable Object data) {
        if (data instanceof Interest interest) {
            operation.interest = interest;
        } else if (data instanceof DirectBufferPool pool) {
            operation.pool = pool;
        } else if (data != null) {
            try {
                borrow(operation, data);
            } catch (RuntimeException e) {
                operation.lent.giveBack(0);
                operations.table.release(operation);
                throw e;
            }
        }
    }

    private static void borrow(OperationEntry operation, Object data) {
        boolean filling = operation.directions == READING || operation.kind() == OperationKind.READ_AT;
        if (data instanceof DirectBuffer buffer) {
            operation.lent.add(buffer, filling);
        } else {
            IoBuffer[] buffers = (IoBuffer[]) data;
            Arguments.range(buffers.length, 1, MAX_BUFFERS, "the number of buffers");
            for (IoBuffer buffer : buffers) {
                operation.lent.add(buffer, filling);
            }
            if (operation.lent.bytes() > Integer.MAX_VALUE) {
                throw new ReactorException(ErrorCode.LIMIT, "the buffers of one operation must total under 2 GiB");
            }
        }
        if (filling && operation.lent.bytes() == 0) {
            throw Arguments.invalid("the buffer has no room to read into; consume, compact or clear it first");
        }
    }

    private static int directions(OperationKind kind) {
        return switch (kind) {
            case READ, ACCEPT, RECEIVE -> READING;
            case WRITE, CONNECT, SEND -> WRITING;
            case WAIT, SIGNAL -> OTHER;
            case READ_AT, WRITE_AT, SYNC, TASK, COPY -> 0;
        };
    }

    private static int directions(Interest interest) {
        if (interest.isEmpty()) {
            throw Arguments.invalid("a wait for Interest.NONE would never end");
        }
        int directions = (interest.includesAny(Interest.READ) ? READING : 0)
                | (interest.includesAny(Interest.WRITE) ? WRITING : 0);
        return directions == 0 || interest.includesAny(Interest.PRIORITY) ? directions | OTHER : directions;
    }
}
