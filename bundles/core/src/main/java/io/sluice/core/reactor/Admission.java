package io.sluice.core.reactor;

import io.sluice.api.Capabilities;
import io.sluice.api.ErrorCode;
import io.sluice.api.Interest;
import io.sluice.api.OperationKind;
import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorException;
import io.sluice.internal.Arguments;
import io.sluice.spi.NativeHandle;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Decides whether a handle or a request makes sense, and whether a backend can serve it. */
final class Admission {
    private Admission() {}

    static void checkHandle(Capabilities backend, NativeHandle handle, Interest interest) {
        if (!isStorage(handle) && !backend.has(Capabilities.Feature.STREAMS)) {
            throw unsupported(backend, handle.toString());
        }
        if (!interest.isEmpty()) {
            checkReadiness(backend, handle);
        }
    }

    /** Checks that the request suits the handle, whatever the backend. */
    static void checkKind(OperationKind kind, NativeHandle handle) {
        OwnedHandle.Type type = handle.type();
        String needs = switch (kind) {
            case READ, WRITE ->
                isStorage(handle) || type == OwnedHandle.Type.WAITABLE
                        ? "a stream; use readAt and writeAt on files"
                        : null;
            case READ_AT, WRITE_AT, SYNC ->
                isStorage(handle) || type == OwnedHandle.Type.DEVICE ? null : "a file or a device";
            case COPY ->
                type == OwnedHandle.Type.FILE || type == OwnedHandle.Type.STREAM_SOCKET
                        ? null
                        : "a file or a connection";
            case ACCEPT, CONNECT -> type.isSocket() ? null : "a socket";
            case RECEIVE, SEND -> type == OwnedHandle.Type.DATAGRAM_SOCKET ? null : "a datagram socket";
            case WAIT, SIGNAL, TASK -> null;
        };
        if (needs != null) {
            throw Arguments.invalid("cannot " + describe(kind, handle) + ": it needs " + needs);
        }
    }

    /** Checks that the backend serves the request. */
    static void checkFeature(Capabilities backend, OperationKind kind, NativeHandle handle) {
        if (kind == OperationKind.WAIT) {
            checkReadiness(backend, handle);
        } else if (kind == OperationKind.COPY && !handle.takesCopies()) {
            throw new ReactorException(ErrorCode.UNSUPPORTED_PLATFORM, "the system cannot copy a file to " + handle);
        } else if (kind == OperationKind.SIGNAL) {
            if (!backend.has(Capabilities.Feature.OBJECT_WAIT)) {
                throw unsupported(backend, "waits for kernel objects");
            }
            if (handle.type() != OwnedHandle.Type.WAITABLE && handle.type() != OwnedHandle.Type.PIPE) {
                throw Arguments.invalid("cannot " + describe(kind, handle) + ": it needs a waitable kernel object");
            }
        }
    }

    static boolean needsPool(Capabilities backend, OperationKind kind) {
        return switch (kind) {
            case READ_AT, WRITE_AT -> !backend.has(Capabilities.Feature.NATIVE_FILE_IO);
            case SYNC -> !backend.has(Capabilities.Feature.NATIVE_FILE_SYNC);
            case TASK, COPY -> true;
            default -> false;
        };
    }

    static SocketAddress checkAddress(@Nullable SocketAddress address) {
        SocketAddress given = Arguments.present(address, "address");
        if (given instanceof InetSocketAddress inet && inet.isUnresolved()) {
            throw Arguments.invalid("the address " + inet + " is not resolved; look the name up first");
        }
        return given;
    }

    static long checkPosition(long position) {
        if (position < 0 || position > Long.MAX_VALUE - Integer.MAX_VALUE) {
            throw Arguments.invalid("position is " + position + ", which no file has");
        }
        return position;
    }

    static String describe(OperationKind kind, NativeHandle handle) {
        return kind.name().toLowerCase(Locale.ROOT).replace('_', ' ') + " on " + handle;
    }

    private static void checkReadiness(Capabilities backend, NativeHandle handle) {
        boolean served = backend.has(Capabilities.Feature.READINESS)
                || (handle.type().isSocket() && backend.has(Capabilities.Feature.SOCKET_READINESS));
        if (!served) {
            throw unsupported(backend, "readiness of " + handle);
        }
    }

    private static boolean isStorage(NativeHandle handle) {
        return handle.type() == OwnedHandle.Type.FILE || handle.type() == OwnedHandle.Type.DIRECTORY;
    }

    private static ReactorException unsupported(Capabilities backend, String what) {
        String advice = backend.model() == Capabilities.Model.BLOCKING
                ? "; it has only timers, wakeups, positional file I/O and tasks. If its ReactorService was bound by"
                        + " accident, bind Reactors or filter on (!(reactor.model=blocking))"
                : "";
        return new ReactorException(
                ErrorCode.UNSUPPORTED_PLATFORM,
                "the " + backend.backend() + " backend does not serve " + what + advice);
    }
}
