package io.sluice.win32;

import static io.sluice.win32.WinError.ERROR_BROKEN_PIPE;
import static io.sluice.win32.WinError.ERROR_HANDLE_EOF;
import static io.sluice.win32.WinError.ERROR_MORE_DATA;
import static io.sluice.win32.WinError.ERROR_NO_DATA;
import static io.sluice.win32.WinError.ERROR_PIPE_CONNECTED;
import static io.sluice.win32.WinError.ERROR_PIPE_NOT_CONNECTED;
import static io.sluice.win32.WinError.ERROR_TIMEOUT;
import static io.sluice.win32.WinError.WSAECONNABORTED;
import static io.sluice.win32.WinError.WSAECONNREFUSED;
import static io.sluice.win32.WinError.WSAECONNRESET;
import static io.sluice.win32.WinError.WSAEMSGSIZE;
import static io.sluice.win32.WinError.WSAETIMEDOUT;

import io.sluice.api.Event;
import io.sluice.api.OperationKind;
import io.sluice.api.OsError;
import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorException;
import io.sluice.spi.DirectBuffer;
import io.sluice.spi.Operation;
import io.sluice.win32.sys.Addresses;
import io.sluice.win32.sys.Win;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns the end of an overlapped call into the outcome of its operation. */
final class Results {
    /** A plain cancel would claim that nothing was written, and its user would send the same bytes again. */
    private static final OsError TORN = WinError.reworded(
            WinError.ERROR_OPERATION_ABORTED.code,
            "a write longer than the pipe's buffer was cancelled, and the reader may have a part of it; close the pipe",
            OsError.Kind.OTHER);

    private static final OsError TORN_ON_DEVICE = WinError.reworded(
            WinError.ERROR_OPERATION_ABORTED.code,
            "a write was cancelled or timed out, and the device may have sent a part of it",
            OsError.Kind.OTHER);

    private final Kernel kernel;

    /** The driver's way to take an operation's next step. Without a driver, the reactor holds it for the next one. */
    private @Nullable Consumer<Operation> resumer;

    Results(Kernel kernel) {
        this.kernel = kernel;
    }

    /** Tells whether an error only says that a message is longer than the buffer. */
    private static boolean isOverflow(int error) {
        return error == ERROR_MORE_DATA.code || error == WSAEMSGSIZE.code;
    }

    void resumeWith(@Nullable Consumer<Operation> driver) {
        resumer = driver;
    }

    void resume(Operation operation) {
        if (resumer == null || operation.isCancelling()) {
            operation.completeCancelled();
            return;
        }
        try {
            resumer.accept(operation);
        } catch (ReactorException refusal) {
            // Its stack trace would keep the driver's classes loaded.
            operation.refuse(ReactorException.shared(refusal.code(), refusal.reason()));
        }
    }

    /** Reports a call whose packet has come. */
    void finished(Request request, Operation operation) {
        int status = request.status();
        int bytes = request.bytesMoved();
        if (status != Win.STATUS_CANCELLED) {
            report(request, operation, status >= 0 ? 0 : errorOf(request, WinHandle.of(operation)), bytes);
        } else if (bytes > 0 && (operation.bufferCount() > 0 || request.pooled != null)) {
            report(request, operation, 0, bytes);
        } else if (request.divisible) {
            operation.fail(WinHandle.of(operation).type() == OwnedHandle.Type.PIPE ? TORN : TORN_ON_DEVICE, 0);
        } else {
            operation.completeCancelled();
        }
    }

    /** Reports a call that has ended, with or without a packet. */
    void report(Request request, Operation operation, int error, int bytes) {
        switch (operation.kind()) {
            case READ, READ_AT, RECEIVE -> read(request, operation, error, bytes);
            case ACCEPT -> accepted(request, operation, error);
            case CONNECT -> end(operation, error == 0 ? SocketCalls.connected(WinHandle.of(operation)) : error, 0);
            // A client that came before the call, and even left again, has connected: its bytes can be read.
            case SIGNAL ->
                end(operation, error == ERROR_PIPE_CONNECTED.code || error == ERROR_NO_DATA.code ? 0 : error, 0);
            default -> end(operation, error, bytes);
        }
    }

    void end(Operation operation, int error, long bytes) {
        if (error == 0) {
            operation.complete(bytes);
        } else {
            fail(operation, error, bytes);
        }
    }

    void fail(Operation operation, int code, long progress) {
        OsError error = WinError.describe(kernel, code);
        OsError.Kind kind = error.kind();
        if (isDatagram(operation) && (code == WSAECONNRESET.code || code == WSAECONNREFUSED.code)) {
            kind = OsError.Kind.PORT_UNREACHABLE;
        } else if (operation.kind() == OperationKind.CONNECT && code == WSAETIMEDOUT.code) {
            kind = OsError.Kind.CONNECT_FAILED;
        }
        operation.fail(new OsError(code, error.name(), error.message(), kind), progress);
    }

    private int errorOf(Request request, WinHandle handle) {
        return handle.type().isSocket() ? SocketCalls.errorOf(handle, request) : kernel.errorOf(request.status());
    }

    private void read(Request request, Operation operation, int error, int bytes) {
        DirectBuffer pooled = request.pooled;
        if (error == ERROR_HANDLE_EOF.code
                || error == ERROR_BROKEN_PIPE.code
                || error == ERROR_PIPE_NOT_CONNECTED.code) {
            operation.complete(Event.END_OF_STREAM);
        } else if (error != 0 && !isOverflow(error)) {
            fail(operation, error, 0);
        } else if (request.probe) {
            resume(operation);
        } else if (operation.kind() == OperationKind.RECEIVE) {
            operation.completeReceive(bytes, Addresses.decode(request.data), error != 0);
        } else if (bytes == 0) {
            readNothing(request, operation);
        } else if (pooled != null) {
            request.pooled = null;
            operation.completePooled(pooled, bytes);
        } else {
            if (request.bounceBuffer != null) {
                request.bounceBuffer.scatter(operation, bytes);
            }
            operation.complete(bytes);
        }
    }

    /** No bytes mean the end on a connection or a file. Elsewhere they are an empty message, or a device's timeout. */
    private void readNothing(Request request, Operation operation) {
        OwnedHandle.Type type = operation.target().handle().type();
        if (type == OwnedHandle.Type.STREAM_SOCKET || operation.kind() == OperationKind.READ_AT) {
            operation.complete(Event.END_OF_STREAM);
        } else if (type == OwnedHandle.Type.DEVICE && !request.pended) {
            // The device is set never to wait, so another read would spin.
            fail(operation, ERROR_TIMEOUT.code, 0);
        } else {
            request.returnPooled();
            resume(operation);
        }
    }

    private void accepted(Request request, Operation operation, int error) {
        WinHandle socket = request.accepting;
        int outcome =
                error == 0 ? SocketCalls.accepted(WinHandle.of(operation), Objects.requireNonNull(socket)) : error;
        if (outcome == 0) {
            request.accepting = null;
            operation.completeAccept(Objects.requireNonNull(socket));
        } else if (outcome == WSAECONNRESET.code
                || outcome == WSAECONNABORTED.code
                || outcome == WinError.ERROR_NETNAME_DELETED.code) {
            // The client gave up while it was queued, which is no failure of the listener.
            operation.completeCancelled();
        } else {
            fail(operation, outcome, 0);
        }
    }

    private static boolean isDatagram(Operation operation) {
        return operation.target().handle().type() == OwnedHandle.Type.DATAGRAM_SOCKET;
    }
}
