package io.sluice.core.reactor;

import io.sluice.api.BlockingPool;
import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.Interest;
import io.sluice.api.OperationKind;
import io.sluice.api.OsError;
import io.sluice.api.ReactorException;
import io.sluice.core.id.Ids;
import io.sluice.spi.DirectBuffer;
import io.sluice.spi.DirectBufferPool;
import io.sluice.spi.NativeHandle;
import io.sluice.spi.Operation;
import java.net.SocketAddress;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One operation slot: the request while it lasts, then its outcome. {@link Operations} makes every change of state.
 *
 * <pre>
 * from       when                                          to
 * FREE       a request is made                             HELD
 * HELD       a driver or the pool takes it                 IN_DRIVER or IN_POOL
 * IN_DRIVER  it comes back cancelled, but not by its user  HELD
 * IN_DRIVER  the driver reports, or never does             DONE
 * IN_POOL    the pool runs it or drops it                  DONE
 * HELD       it is cancelled, refused or out of grace      DONE
 * DONE       a poll returns its event                      FREE
 * </pre>
 */
final class OperationEntry implements Operation {
    static final int NO_SLOT = -1;

    enum State {
        FREE,
        HELD,
        IN_DRIVER,
        IN_POOL,
        DONE
    }

    private final Operations table;
    final LentBuffers lent = new LentBuffers();

    private byte state = Ordinals.of(State.FREE);
    private byte kind;
    private byte source;

    long id;
    int previous;
    int next;

    int directions;
    long position;
    Interest interest = Interest.NONE;

    @Nullable
    RegistrationEntry registration;

    @Nullable
    Object attachment;

    @Nullable
    DirectBufferPool pool;

    @Nullable
    SocketAddress address;

    @Nullable
    Callable<?> task;

    @Nullable
    BlockingPool workers;

    @Nullable
    FileRange range;

    /** The failure to report if it comes back cancelled. Null until its user cancels it, or it expires. */
    @Nullable
    ReactorException cancelReason;

    boolean cancelling;
    boolean nonBlockingCall;
    long expiryTimer;

    @Nullable
    CompletableFuture<?> future;

    long result;
    boolean truncated;

    /** The pool buffer, the accepted socket, the sender, or the task's value. */
    @Nullable
    Object value;

    @Nullable
    Throwable failure;

    @Nullable
    OsError osError;

    OperationEntry(Operations table) {
        this.table = table;
    }

    /** Drops every reference, so that a free slot keeps nothing of its last user alive. */
    void clear() {
        moveTo(State.FREE);
        position = 0;
        registration = null;
        attachment = null;
        pool = null;
        address = null;
        task = null;
        workers = null;
        range = null;
        cancelReason = null;
        cancelling = false;
        nonBlockingCall = false;
        expiryTimer = 0;
        future = null;
        result = 0;
        truncated = false;
        value = null;
        failure = null;
        osError = null;
    }

    State state() {
        return Ordinals.state(state);
    }

    void moveTo(State next) {
        state = Ordinals.of(next);
    }

    void setKind(OperationKind requested) {
        kind = Ordinals.of(requested);
    }

    Event.Source source() {
        return Ordinals.source(source);
    }

    void setSource(Event.Source server) {
        source = Ordinals.of(server);
    }

    boolean isUnfinished() {
        return state() != State.FREE && state() != State.DONE;
    }

    /** Returns the failure. An I/O error becomes an exception only here, where no backend's frame is on the stack. */
    @Nullable
    Throwable describeFailure() {
        if (osError == null) {
            return failure;
        }
        String subject = Admission.describe(kind(), target().handle()) + (address == null ? "" : " to " + address);
        return osError.kind() == OsError.Kind.EXHAUSTED
                ? new ReactorException(ErrorCode.LIMIT, subject, osError)
                : osError.toException(subject);
    }

    @Override
    public long id() {
        return id;
    }

    @Override
    public int slot() {
        return Ids.slot(id);
    }

    @Override
    public OperationKind kind() {
        return Ordinals.operation(kind);
    }

    @Override
    public RegistrationEntry target() {
        return Objects.requireNonNull(registration);
    }

    @Override
    public int bufferCount() {
        return lent.count();
    }

    @Override
    public DirectBuffer buffer(int index) {
        return lent.buffer(index);
    }

    @Override
    public int offset(int index) {
        return lent.offset(index);
    }

    @Override
    public int length(int index) {
        return lent.length(index);
    }

    @Override
    public @Nullable DirectBufferPool pool() {
        return pool;
    }

    @Override
    public long position() {
        return position;
    }

    @Override
    public Interest interest() {
        return interest;
    }

    @Override
    public @Nullable SocketAddress address() {
        return address;
    }

    @Override
    public boolean isCancelling() {
        return cancelling;
    }

    @Override
    public void markNonBlockingCall() {
        nonBlockingCall = true;
    }

    @Override
    public void complete(long bytes) {
        table.reported(this);
        result = bytes;
    }

    @Override
    public void completePooled(DirectBuffer buffer, int bytes) {
        complete(bytes);
        value = buffer.produce(bytes);
    }

    @Override
    public void completeWait(Interest ready) {
        complete(0);
        interest = interest.select(ready);
    }

    @Override
    public void completeAccept(NativeHandle socket) {
        complete(0);
        value = socket;
    }

    @Override
    public void completeReceive(int bytes, @Nullable SocketAddress sender, boolean cut) {
        complete(bytes);
        value = sender;
        truncated = cut;
    }

    @Override
    public void fail(OsError error, long progress) {
        complete(progress);
        osError = error;
    }

    @Override
    public void refuse(ReactorException refusal) {
        complete(0);
        failure = refusal;
    }

    @Override
    public void completeCancelled() {
        table.cancelled(this);
    }
}
