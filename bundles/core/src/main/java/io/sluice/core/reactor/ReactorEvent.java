package io.sluice.core.reactor;

import io.sluice.api.Event;
import io.sluice.api.Interest;
import io.sluice.api.IoBuffer;
import io.sluice.api.OperationKind;
import io.sluice.api.OsError;
import io.sluice.api.OwnedHandle;
import io.sluice.api.Registration;
import io.sluice.internal.Arguments;
import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;

/** The one event shape. A batch reuses these; a poll that returns a list makes new ones. */
final class ReactorEvent implements Event {
    private byte kind = Ordinals.of(Kind.VOID);
    private byte source = Ordinals.of(Source.REACTOR);
    private byte operation;
    private Interest ready = Interest.NONE;
    private long id;
    private long number;
    private boolean truncated;
    private @Nullable RegistrationEntry registration;
    private @Nullable Object attachment;
    private @Nullable IoBuffer buffer;
    private @Nullable Object value;
    private @Nullable Throwable failure;
    private @Nullable OsError osError;

    /** Drops every reference. Each setter starts from this state. */
    void clear() {
        id = 0;
        number = 0;
        truncated = false;
        registration = null;
        attachment = null;
        buffer = null;
        value = null;
        failure = null;
        osError = null;
    }

    void setNotice(Kind notice) {
        kind = Ordinals.of(notice);
        source = Ordinals.of(Source.REACTOR);
    }

    void setTimer(long timer, long token, @Nullable Object given) {
        setNotice(Kind.TIMER);
        id = timer;
        number = token;
        attachment = given;
    }

    void setReady(RegistrationEntry entry, Interest conditions) {
        kind = Ordinals.of(Kind.READY);
        source = Ordinals.of(Source.READINESS);
        id = entry.id();
        registration = entry;
        attachment = entry.attachment();
        ready = conditions;
        failure = entry.refusal;
    }

    void setCompleted(OperationEntry entry) {
        kind = Ordinals.of(Kind.COMPLETED);
        source = Ordinals.of(entry.source());
        operation = Ordinals.of(entry.kind());
        id = entry.id;
        number = entry.result;
        truncated = entry.truncated;
        registration = entry.registration;
        attachment = entry.attachment;
        failure = entry.describeFailure();
        osError = entry.osError;
        if (entry.kind() == OperationKind.WAIT) {
            ready = failure == null ? entry.interest : Interest.NONE;
        }
        if (entry.pool != null) {
            buffer = (IoBuffer) entry.value;
        } else {
            buffer = entry.lent.count() > 0 ? entry.lent.buffer(0) : null;
            value = entry.value;
        }
    }

    /** Frees what the event would have given to a caller who will never see it. */
    void discard(boolean pooled) {
        if (pooled && buffer != null) {
            buffer.release();
        } else if (is(OperationKind.ACCEPT) && value != null) {
            accepted().close();
        }
        clear();
    }

    @Override
    public Kind kind() {
        return is(Kind.READY) && (registration == null || !registration.isValid()) ? Kind.VOID : Ordinals.kind(kind);
    }

    @Override
    public Source source() {
        return Ordinals.source(source);
    }

    @Override
    public long id() {
        return id;
    }

    @Override
    public @Nullable Object attachment() {
        return attachment;
    }

    @Override
    public long token() {
        return is(Kind.TIMER) ? number : 0;
    }

    @Override
    public Registration registration() {
        return part(registration, "registration");
    }

    @Override
    public OperationKind operation() {
        return part(is(Kind.COMPLETED) ? Ordinals.operation(operation) : null, "operation");
    }

    @Override
    public Interest ready() {
        return kind() == Kind.READY || is(OperationKind.WAIT) ? ready : Interest.NONE;
    }

    @Override
    public long result() {
        return is(Kind.COMPLETED) ? number : 0;
    }

    @Override
    public @Nullable Throwable failure() {
        return failure;
    }

    @Override
    public @Nullable OsError osError() {
        return osError;
    }

    @Override
    public IoBuffer buffer() {
        return part(buffer, "buffer");
    }

    @Override
    public OwnedHandle accepted() {
        return (OwnedHandle) part(is(OperationKind.ACCEPT) ? value : null, "accepted socket");
    }

    @Override
    public @Nullable SocketAddress sender() {
        return is(OperationKind.RECEIVE) ? (SocketAddress) value : null;
    }

    @Override
    public boolean truncated() {
        return truncated;
    }

    @Override
    public @Nullable Object value() {
        return is(OperationKind.TASK) ? value : null;
    }

    @Override
    public String toString() {
        return switch (kind()) {
            case READY -> "READY " + ready + " for " + registration;
            case COMPLETED -> "COMPLETED " + operation() + " " + id + ": " + (failure == null ? number : failure);
            case TIMER -> "TIMER " + id + " with token " + number;
            case WAKEUP, BACKEND_CHANGED, VOID -> kind().name();
        };
    }

    private boolean is(Kind wanted) {
        return Ordinals.kind(kind) == wanted;
    }

    private boolean is(OperationKind wanted) {
        return is(Kind.COMPLETED) && Ordinals.operation(operation) == wanted;
    }

    private <T> T part(@Nullable T part, String name) {
        if (part == null) {
            throw Arguments.invalid("the event has no " + name + ": " + this);
        }
        return part;
    }
}
