package io.sluice.iouring;

import io.sluice.api.Interest;
import io.sluice.api.OperationKind;
import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorException;
import io.sluice.posix.Abi;
import io.sluice.posix.Descriptors;
import io.sluice.posix.Errno;
import io.sluice.posix.Message;
import io.sluice.posix.NativeBlock;
import io.sluice.posix.Outcomes;
import io.sluice.spi.DirectBuffer;
import io.sluice.spi.DirectBufferPool;
import io.sluice.spi.DriverHost;
import io.sluice.spi.Operation;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One operation slot, on its way through the kernel. Any step can also end the operation, or withdraw it.
 *
 * <pre>
 * step    the kernel is asked to                          then
 * CALL    do the operation                                POLL, if it would block
 * POLL    tell when the handle is ready                   CALL; HUNGRY for a read from a pool
 * PICK    receive into a buffer of the pool's stock       HUNGRY, if bytes came and the stock was empty
 * PEEK    tell when a stream socket has bytes             HUNGRY
 * HUNGRY  (nothing: it waits for its turn at the pool)    FILL
 * FILL    read into a buffer just taken from the pool     POLL, if it would block
 * </pre>
 */
final class Flight extends PollingRequest {
    private static final int ENOBUFS = Abi.constant("ENOBUFS");
    private static final int EFAULT = Abi.constant("EFAULT");
    private static final int MSG_PEEK = Abi.constant("MSG_PEEK");

    /** Trouble can pass: another operation takes the error, or a pty is reopened. It counts when it is found again. */
    private static final int TROUBLE_LIMIT = 2;

    // Not an enum: the step changes for every message, and storing a reference costs a collector barrier.
    private static final byte CALL = 0;
    private static final byte POLL = 1;
    private static final byte PICK = 2;
    private static final byte PEEK = 3;
    private static final byte HUNGRY = 4;
    private static final byte FILL = 5;

    private final Stocks stocks;
    private @Nullable Operation operation;
    private @Nullable Watch watch;
    private @Nullable Message message;
    private @Nullable Stock stock;
    private @Nullable DirectBuffer taken;
    private Interest trouble = Interest.NONE;
    private int troubles;
    private byte step;
    private boolean expectsInput;
    private boolean faulted;

    Flight(Agenda agenda, Stocks stocks) {
        super(agenda);
        this.stocks = stocks;
    }

    void begin(Operation next, Watch itsWatch) {
        operation = next;
        watch = itsWatch;
        troubles = 0;
        faulted = false;
        expectsInput = false;
        step = switch (next.kind()) {
            case WAIT -> POLL;
            case READ, RECEIVE, ACCEPT -> firstStepOfInput(next, itsWatch);
            case CONNECT -> {
                itsWatch.pollsBeforeInput = true;
                yield CALL;
            }
            default -> CALL;
        };
        if (step == PICK && stocks.hasQueue()) {
            // Behind a backlog the bytes will have come by its turn, and it must not overtake those that wait.
            hunger();
        } else {
            schedule();
        }
    }

    /** Output that is due still gets its one try, as on the backends that make it at once. */
    void cancel() {
        Operation current = operation();
        boolean output = current.kind() == OperationKind.WRITE || current.kind() == OperationKind.SEND;
        if (isInKernel() || (output && step == CALL)) {
            recall();
        } else {
            withdraw();
        }
    }

    /** Lets a read that waits for its turn take a buffer. Returns false if it has ended meanwhile. */
    boolean feed() {
        if (operation == null || step != HUNGRY) {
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
        if (current == null || step == HUNGRY) {
            return false;
        }
        if (step == POLL) {
            startPoll(entry, current.target().handle(), Outcomes.needs(current));
            return true;
        }
        int error = Math.min(Outcomes.prepare(current), Calls.checkSeekable(current));
        if (error < 0) {
            settle(Outcomes.report(current, error));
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
            lapse(result);
        } else if (buffer != null) {
            settle(Outcomes.reportPooled(current, result, buffer));
        } else if ((step == PICK && result == -ENOBUFS) || (step == PEEK && result > 0)) {
            stocks.missed(pool(current));
            hunger();
        } else if (current.kind() == OperationKind.RECEIVE) {
            settle(Outcomes.reportReceive(current, result, Objects.requireNonNull(message)));
        } else {
            if (current.kind() == OperationKind.ACCEPT) {
                watch().pollsBeforeInput = result < 0;
            }
            settle(Outcomes.report(current, result));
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
        troubles = conditions.includesAny(Outcomes.TROUBLE) ? troubles + 1 : 0;
        expectsInput = true;
        if (current.pool() == null) {
            proceed(CALL);
        } else {
            hunger();
        }
    }

    @Override
    void pollFailed(int code) {
        operation().fail(Errno.describe(code), 0);
        end();
    }

    @Override
    void pollLapsed() {
        proceed(POLL);
    }

    private byte firstStepOfInput(Operation input, Watch itsWatch) {
        expectsInput = !itsWatch.readBefore;
        itsWatch.readBefore = true;
        if (itsWatch.pollsBeforeInput) {
            return POLL;
        } else if (input.pool() == null) {
            return CALL;
        } else if (input.target().handle().type() == OwnedHandle.Type.STREAM_SOCKET) {
            return expectsInput ? PEEK : PICK;
        }
        // A handle that is not open for reading never becomes ready, and only a read gives the error.
        return expectsInput && Descriptors.isWriteOnly(Calls.fd(input)) ? FILL : POLL;
    }

    private boolean startCall(SubmissionEntry entry, Operation current) {
        if (!Calls.needsMessage(current)) {
            Calls.plain(entry, current, !expectsInput);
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
        Calls.described(entry, current, message, !expectsInput);
        return true;
    }

    /**
     * A busy socket often has its bytes by the time the read is submitted, so that read is tried before it is polled for.
     * An empty stock would end such a try before any byte had come.
     */
    private boolean startReceive(SubmissionEntry entry, Operation current) {
        stock = step == PICK ? stocks.join(pool(current)) : null;
        boolean stocked = stock != null && stock.hasBuffers();
        entry.call(Opcode.RECV, Calls.fd(current)).pollFirst(!expectsInput && !stocked);
        if (stock != null) {
            entry.bufferFrom(stock.group).length(current.pooledLength());
        } else {
            step = PEEK;
            entry.memory(stocks.scrap(), 1).flags(MSG_PEEK);
        }
        return true;
    }

    private boolean startFill(SubmissionEntry entry, Operation current) {
        try {
            taken = pool(current).take();
        } catch (ReactorException refusal) {
            if (stocks.giveBack(pool(current))) {
                hunger();
            } else {
                settle(Outcomes.reportEmptyPool(current, refusal));
            }
            return false;
        }
        Calls.readNow(entry, current, NativeBlock.addressOf(taken), current.pooledLength());
        return true;
    }

    /** Returns the pool's buffer that the step just ended was given, if any. */
    private @Nullable DirectBuffer takeBuffer(int flags) {
        DirectBuffer buffer = taken;
        if (stock != null) {
            buffer = stock.leave(flags);
            stock = null;
        }
        taken = null;
        return buffer;
    }

    /** Early kernels end the request of a thread that has exited with EFAULT. A real EFAULT comes again. */
    private void lapse(int result) {
        if (result == -ECANCELED) {
            withdraw();
        } else {
            faulted = true;
            proceed(POLL);
        }
    }

    private void hunger() {
        if (operation().isCancelling()) {
            withdraw();
        } else {
            step = HUNGRY;
            stocks.queue(this);
        }
    }

    private void settle(boolean ended) {
        if (ended) {
            end();
        } else if (troubles >= TROUBLE_LIMIT) {
            Outcomes.reportStuck(operation(), trouble);
            end();
        } else {
            proceed(POLL);
        }
    }

    private void proceed(byte next) {
        if (operation().isCancelling()) {
            withdraw();
        } else {
            step = next;
            schedule();
        }
    }

    private void withdraw() {
        operation().withdraw();
        end();
    }

    private void end() {
        if (operation().kind() == OperationKind.CONNECT) {
            watch().pollsBeforeInput = false;
        }
        operation = null;
    }

    private Operation operation() {
        return Objects.requireNonNull(operation);
    }

    private Watch watch() {
        return Objects.requireNonNull(watch);
    }

    private static DirectBufferPool pool(Operation read) {
        return Objects.requireNonNull(read.pool());
    }
}
