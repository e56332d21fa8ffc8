package io.sluice.iouring;

import io.sluice.api.Interest;
import io.sluice.api.OperationKind;
import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorException;
import io.sluice.posix.Message;
import io.sluice.posix.ResultMapping;
import io.sluice.posix.SharedTransfers;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Descriptors;
import io.sluice.posix.sys.Errno;
import io.sluice.posix.sys.NativeBlock;
import io.sluice.spi.DirectBuffer;
import io.sluice.spi.DirectBufferPool;
import io.sluice.spi.DriverHost;
import io.sluice.spi.Operation;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One operation slot, on its way through the kernel. Any step can also end the operation, or report it cancelled.
 *
 * <pre>
 * step    the kernel is asked to                          then
 * CALL    do the operation                                POLL, if it would block
 * POLL    tell when the handle is ready                   CALL; QUEUED for a read from a pool
 * PICK    receive into one of the provided buffers        QUEUED, if bytes came and there was none
 * PEEK    tell when a stream socket has bytes             QUEUED
 * QUEUED  (nothing: it waits for its turn at the pool)    FILL
 * FILL    read into a buffer just taken from the pool     POLL, if it would block
 * </pre>
 */
final class OperationRequest extends PollingRequest {
    private static final int ENOBUFS = Abi.constant("ENOBUFS");
    private static final int EFAULT = Abi.constant("EFAULT");
    private static final int MSG_PEEK = Abi.constant("MSG_PEEK");

    /** An error or hang-up can clear: another operation takes the error, or a pty reopens. It must be seen twice. */
    private static final int TROUBLE_LIMIT = 2;

    // Not an enum: the step changes for every message, and storing a reference costs a collector barrier.
    private static final byte CALL = 0;
    private static final byte POLL = 1;
    private static final byte PICK = 2;
    private static final byte PEEK = 3;
    private static final byte QUEUED = 4;
    private static final byte FILL = 5;

    private final PooledReads pooledReads;
    private @Nullable Operation operation;
    private @Nullable InterestPoll interestPoll;
    private @Nullable Message message;
    private @Nullable ProvidedBuffers provided;
    private @Nullable DirectBuffer taken;
    private Interest trouble = Interest.NONE;
    private int troubles;
    private byte step;
    private boolean expectsInput;
    private boolean faulted;

    OperationRequest(RequestScheduler scheduler, PooledReads pooledReads) {
        super(scheduler);
        this.pooledReads = pooledReads;
    }

    void begin(Operation next, InterestPoll itsPoll) {
        operation = next;
        interestPoll = itsPoll;
        troubles = 0;
        faulted = false;
        expectsInput = false;
        step = switch (next.kind()) {
            case WAIT -> POLL;
            case READ, RECEIVE, ACCEPT -> firstStepOfInput(next, itsPoll);
            case CONNECT -> {
                itsPoll.pollsBeforeInput = true;
                yield CALL;
            }
            default -> CALL;
        };
        if (step == PICK && pooledReads.hasQueue()) {
            // Other reads wait for buffers. This one must not overtake them, and its bytes will have come by then.
            queueForBuffer();
        } else {
            schedule();
        }
    }

    /** A scheduled write or send is still tried once, because readiness backends try it as it is submitted. */
    void cancel() {
        Operation current = operation();
        boolean output = current.kind() == OperationKind.WRITE || current.kind() == OperationKind.SEND;
        if (isInKernel() || (output && step == CALL)) {
            cancelEntry();
        } else {
            endCancelled();
        }
    }

    /** Lets a read that waits for its turn take a buffer. Returns false if it has ended meanwhile. */
    boolean resumeIfQueued() {
        if (operation == null || step != QUEUED) {
            return false;
        }
        proceed(FILL);
        return true;
    }

    /** Forgets an operation that the kernel never gave back, and tells whether there was one. */
    boolean abandon(DriverHost host) {
        operation = null;
        if (isInKernel() && message != null) {
            host.quarantine(message);
        }
        if (taken != null) {
            host.quarantine(taken);
        }
        return isInKernel();
    }

    /** A transfer that has reached the disk runs to its end. */
    @Override
    boolean isCancellable() {
        return operation != null
                && switch (operation.kind()) {
                    case READ_AT, WRITE_AT, SYNC -> false;
                    default -> true;
                };
    }

    @Override
    boolean start(SubmissionEntry entry) {
        Operation current = operation;
        if (current == null || step == QUEUED) {
            return false;
        }
        if (step == POLL) {
            startPoll(entry, current.target().handle(), ResultMapping.needs(current));
            return true;
        }
        int error = Math.min(ResultMapping.prepare(current), SqeEncoder.checkSeekable(current));
        if (error < 0) {
            settle(ResultMapping.report(current, error));
            return false;
        }
        if (SharedTransfers.isWrite(current)) {
            current.markNonBlockingCall();
            settle(ResultMapping.report(current, SharedTransfers.write(current)));
            return false;
        }
        return switch (step) {
            case CALL -> startCall(entry, current);
            case FILL -> startFill(entry, current);
            default -> startReceive(entry, current);
        };
    }

    @Override
    void completed(int result, int flags) {
        Operation current = operation;
        if (current == null) {
            return;
        }
        if (step == POLL) {
            polled(current.target().handle(), result);
            return;
        }
        DirectBuffer buffer = takeBuffer(flags);
        if (result == -ECANCELED || (result == -EFAULT && !faulted)) {
            if (buffer != null) {
                buffer.release();
            }
            cancelOrRetry(result);
        } else if (buffer != null) {
            settle(ResultMapping.reportPooled(current, result, buffer));
        } else if ((step == PICK && result == -ENOBUFS) || (step == PEEK && result > 0)) {
            pooledReads.missed(pool(current));
            queueForBuffer();
        } else if (current.kind() == OperationKind.RECEIVE) {
            settle(ResultMapping.reportReceive(current, result, Objects.requireNonNull(message)));
        } else {
            if (current.kind() == OperationKind.ACCEPT) {
                interestPoll().pollsBeforeInput = result < 0;
            }
            settle(ResultMapping.report(current, result));
        }
    }

    @Override
    void ready(Interest conditions) {
        Operation current = operation();
        if (current.kind() == OperationKind.WAIT) {
            current.completeWait(conditions);
            end();
            return;
        }
        trouble = conditions;
        troubles = conditions.includesAny(ResultMapping.TROUBLE) ? troubles + 1 : 0;
        expectsInput = true;
        if (current.pool() == null) {
            proceed(CALL);
        } else {
            queueForBuffer();
        }
    }

    @Override
    void pollFailed(int code) {
        operation().fail(Errno.describe(code), 0);
        end();
    }

    @Override
    void pollFoundNothing() {
        proceed(POLL);
    }

    private byte firstStepOfInput(Operation input, InterestPoll itsPoll) {
        expectsInput = !itsPoll.readBefore;
        itsPoll.readBefore = true;
        if (itsPoll.pollsBeforeInput) {
            return POLL;
        } else if (input.pool() == null) {
            return CALL;
        } else if (input.target().handle().type() == OwnedHandle.Type.STREAM_SOCKET) {
            return expectsInput ? PEEK : PICK;
        }
        // A handle that is not open for reading never becomes ready, and only a read gives the error.
        return expectsInput && Descriptors.isWriteOnly(SqeEncoder.fd(input)) ? FILL : POLL;
    }

    private boolean startCall(SubmissionEntry entry, Operation current) {
        if (!SqeEncoder.needsMessage(current)) {
            SqeEncoder.plain(entry, current, !expectsInput);
            return true;
        }
        try {
            if (message == null) {
                message = new Message();
            }
            message.describe(current);
        } catch (ReactorException refusal) {
            current.refuse(refusal);
            end();
            return false;
        }
        SqeEncoder.described(entry, current, message, !expectsInput);
        return true;
    }

    /**
     * A busy socket often has its bytes by the time the read is submitted, so that read is tried before it is polled for.
     * With no provided buffer, such a try would fail before any byte had come.
     */
    private boolean startReceive(SubmissionEntry entry, Operation current) {
        provided = step == PICK ? pooledReads.join(pool(current)) : null;
        boolean hasBuffers = provided != null && provided.hasBuffers();
        entry.call(Opcode.RECV, SqeEncoder.fd(current)).pollFirst(!expectsInput && !hasBuffers);
        if (provided != null) {
            entry.bufferFrom(provided.group).length(current.pooledLength());
        } else {
            step = PEEK;
            entry.memory(pooledReads.scratch(), 1).flags(MSG_PEEK);
        }
        return true;
    }

    private boolean startFill(SubmissionEntry entry, Operation current) {
        try {
            taken = pool(current).take();
        } catch (ReactorException refusal) {
            if (pooledReads.giveBack(pool(current))) {
                queueForBuffer();
            } else {
                settle(ResultMapping.reportEmptyPool(current, refusal));
            }
            return false;
        }
        SqeEncoder.readNow(entry, current, NativeBlock.addressOf(taken), current.pooledLength());
        return true;
    }

    /** Returns the pool's buffer that the step just ended was given, if any. */
    private @Nullable DirectBuffer takeBuffer(int flags) {
        DirectBuffer buffer = taken;
        if (provided != null) {
            buffer = provided.leave(flags);
            provided = null;
        }
        taken = null;
        return buffer;
    }

    /** Early kernels end the request of a thread that has exited with EFAULT. A real EFAULT comes again. */
    private void cancelOrRetry(int result) {
        if (result == -ECANCELED) {
            endCancelled();
        } else {
            faulted = true;
            proceed(POLL);
        }
    }

    private void queueForBuffer() {
        if (operation().isCancelling()) {
            endCancelled();
        } else {
            step = QUEUED;
            pooledReads.queue(this);
        }
    }

    private void settle(boolean ended) {
        if (ended) {
            end();
        } else if (troubles >= TROUBLE_LIMIT) {
            ResultMapping.reportStuck(operation(), trouble);
            end();
        } else {
            proceed(POLL);
        }
    }

    private void proceed(byte next) {
        if (operation().isCancelling()) {
            endCancelled();
        } else {
            step = next;
            schedule();
        }
    }

    private void endCancelled() {
        operation().completeCancelled();
        end();
    }

    private void end() {
        if (operation().kind() == OperationKind.CONNECT) {
            interestPoll().pollsBeforeInput = false;
        }
        operation = null;
    }

    private Operation operation() {
        return Objects.requireNonNull(operation);
    }

    private InterestPoll interestPoll() {
        return Objects.requireNonNull(interestPoll);
    }

    private static DirectBufferPool pool(Operation read) {
        return Objects.requireNonNull(read.pool());
    }
}
