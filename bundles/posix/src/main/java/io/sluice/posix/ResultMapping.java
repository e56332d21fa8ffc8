package io.sluice.posix;

import static io.sluice.posix.sys.NativeAccess.result;

import io.sluice.api.Event;
import io.sluice.api.Interest;
import io.sluice.api.OperationKind;
import io.sluice.api.OsError;
import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorException;
import io.sluice.posix.handle.PosixHandle;
import io.sluice.posix.handle.PosixSerialLines;
import io.sluice.posix.handle.PosixSockets;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Descriptors;
import io.sluice.posix.sys.Errno;
import io.sluice.posix.sys.Libc;
import io.sluice.posix.sys.PollArray;
import io.sluice.spi.DirectBuffer;
import io.sluice.spi.Operation;
import java.net.InetSocketAddress;
import java.net.UnixDomainSocketAddress;
import java.util.Set;

/**
 * What the kernel's answer means for an operation, whichever driver asked. A driver calls {@link #prepare} before each
 * attempt and one of the {@code report} methods after it. Those return true if the operation has ended, and false if it
 * must be attempted again once the handle is ready for what it {@link #needs}.
 */
public final class ResultMapping {

    /** The conditions that end every wait, asked for or not. */
    public static final Interest TROUBLE = Interest.ERROR.with(Interest.HANGUP);

    private static final int PEEK = Abi.constant("MSG_PEEK") | Abi.constant("MSG_DONTWAIT");

    /** A send on macOS waits for room in spite of {@code MSG_DONTWAIT}, as it does on some releases of FreeBSD. */
    private static final boolean SEND_HEEDS_DONTWAIT = Abi.current().system().equals("linux");

    /** These concern the one connection that failed in the queue, and not the listener. */
    private static final Set<String> PASSING_ACCEPT_ERRORS = Set.of(
            "ECONNABORTED", "EPROTO", "ENETDOWN", "ENOPROTOOPT", "EHOSTDOWN", "ENONET", "EHOSTUNREACH", "ENETUNREACH");

    private ResultMapping() {}

    /** Returns the readiness that lets an operation go on. */
    public static Interest needs(Operation operation) {
        return switch (operation.kind()) {
            case WAIT -> operation.interest();
            case READ, READ_AT, RECEIVE, ACCEPT -> Interest.READ;
            default -> Interest.WRITE;
        };
    }

    /**
     * Readies the handle for an attempt: sets {@code O_NONBLOCK} where no flag of the call can stand in for it, and notes
     * a connect so that a later attempt knows it is under way. A standard stream is probed, and keeps its flags.
     * Returns 0, or a negated error to report as the result.
     */
    public static int prepare(Operation operation) {
        PosixHandle handle = handle(operation);
        return switch (operation.kind()) {
            case READ -> handle.type().isSocket() ? 0 : avoidBlocking(handle, Interest.READ);
            case WRITE, SEND ->
                handle.type().isSocket() && SEND_HEEDS_DONTWAIT ? 0 : avoidBlocking(handle, Interest.WRITE);
            case ACCEPT -> handle.makeNonBlocking();
            case CONNECT -> {
                handle.connecting(operation.id());
                // BSD answers a second connect on a failed socket with EINVAL, which would hide the cause.
                yield handle.isConnectResumed() ? Descriptors.takeError(handle.fd()) : handle.makeNonBlocking();
            }
            default -> 0;
        };
    }

    /**
     * Reports a call's result or negated error. An accept must have used {@link Descriptors#SOCKET_FLAGS}. A successful
     * receive and a read from a pool have methods of their own.
     */
    public static boolean report(Operation operation, long result) {
        OperationKind kind = operation.kind();
        if (kind == OperationKind.CONNECT) {
            return reportConnect(operation, (int) -result);
        } else if (result < 0) {
            return reportError(operation, (int) -result);
        } else if (kind == OperationKind.ACCEPT) {
            operation.completeAccept(handle(operation).accepted((int) result));
        } else if (result == 0 && (kind == OperationKind.READ || kind == OperationKind.READ_AT)) {
            if (kind == OperationKind.READ && !hasEnded(handle(operation))) {
                return false;
            }
            operation.complete(Event.END_OF_STREAM);
        } else {
            operation.complete(result);
        }
        return true;
    }

    /** Reports the result of {@code recvmsg} on a message. */
    public static boolean reportReceive(Operation operation, long result, Message message) {
        if (result < 0) {
            return report(operation, result);
        }
        operation.completeReceive((int) result, message.sender(), message.truncated());
        return true;
    }

    /** Reports a read into a buffer of the operation's pool, and gives the buffer back unless bytes arrived. */
    public static boolean reportPooled(Operation operation, long result, DirectBuffer buffer) {
        if (result <= 0) {
            buffer.release();
            return report(operation, result);
        }
        operation.completePooled(buffer, (int) result);
        return true;
    }

    /** Reports a read whose pool refused a buffer. That counts only if bytes wait: an end or an error needs none. */
    public static boolean reportEmptyPool(Operation operation, ReactorException refusal) {
        PosixHandle handle = handle(operation);
        long result = handle.type() == OwnedHandle.Type.STREAM_SOCKET
                ? result(Libc.recv(handle.fd(), new byte[1], 1, PEEK))
                : peekWithoutReading(handle.fd());
        if (result <= 0) {
            return report(operation, result);
        }
        operation.refuse(refusal);
        return true;
    }

    /**
     * Ends an operation that would still block although the handle stands in {@link #TROUBLE}, as a write to a full pty
     * does once the other side is gone. The kernel would report the handle ready without end.
     */
    public static void reportStuck(Operation operation, Interest trouble) {
        boolean hungUp = trouble.includesAny(Interest.HANGUP);
        if (hungUp && operation.kind() == OperationKind.READ) {
            operation.complete(Event.END_OF_STREAM);
        } else {
            operation.fail(Errno.describe(hungUp ? Errno.EPIPE : Errno.EIO), 0);
        }
    }

    private static int avoidBlocking(PosixHandle handle, Interest interest) {
        return handle.isShared() ? SharedTransfers.probe(handle, interest) : handle.makeNonBlocking();
    }

    private static boolean reportError(Operation operation, int code) {
        OperationKind kind = operation.kind();
        PosixHandle handle = handle(operation);
        if (code == Errno.EAGAIN && isReceiverFull(operation, handle)) {
            String remedy = "the receiver's queue is full; connect the socket to wait for room";
            operation.fail(new OsError(code, Errno.name(code), remedy, OsError.Kind.OTHER), 0);
            return true;
        }
        if (code == Errno.EAGAIN && foundNoPort(operation, handle)) {
            String cause = "no local port is free to send from";
            operation.fail(new OsError(code, Errno.name(code), cause, OsError.Kind.ADDRESS_UNAVAILABLE), 0);
            return true;
        }
        if (code == Errno.EAGAIN
                || code == Errno.EINTR
                || (kind == OperationKind.ACCEPT && PASSING_ACCEPT_ERRORS.contains(Errno.name(code)))) {
            return false;
        }
        if (kind == OperationKind.READ && code == Errno.EIO && Descriptors.isPtyMaster(handle.fd())) {
            operation.complete(Event.END_OF_STREAM);
        } else if (handle.type() == OwnedHandle.Type.DATAGRAM_SOCKET
                && Errno.name(code).equals("ECONNREFUSED")) {
            operation.fail(Errno.describe(code, OsError.Kind.PORT_UNREACHABLE), 0);
        } else if (kind == OperationKind.WRITE && Errno.name(code).equals("EPROTOTYPE")) {
            // macOS says this of a connection that is torn down during the call.
            operation.fail(Errno.describe(code, OsError.Kind.CONNECTION_LOST), 0);
        } else {
            operation.fail(Errno.describe(code), 0);
        }
        return true;
    }

    private static boolean reportConnect(Operation operation, int code) {
        PosixHandle handle = handle(operation);
        String name = code == 0 ? "" : Errno.name(code);
        if (name.equals("EINPROGRESS") || name.equals("EALREADY") || code == Errno.EINTR) {
            return false;
        }
        boolean connected = code == 0 || (name.equals("EISCONN") && handle.isConnectResumed());
        handle.connecting(0);
        if (connected) {
            operation.complete(0);
        } else if (name.equals("ETIMEDOUT") || code == Errno.EAGAIN) {
            // EAGAIN is a Unix listener's full queue, and no readiness tells when that has room.
            operation.fail(Errno.describe(code, OsError.Kind.CONNECT_FAILED), 0);
        } else {
            operation.fail(Errno.describe(code), 0);
        }
        return true;
    }

    /** A Unix socket's readiness takes in the queue of its connected peer only, so a wait for any other would spin. */
    private static boolean isReceiverFull(Operation operation, PosixHandle handle) {
        return operation.kind() == OperationKind.SEND
                && operation.address() instanceof UnixDomainSocketAddress
                && PollArray.probe(handle.fd(), Interest.WRITE).includesAny(Interest.WRITE);
    }

    /** The first send binds a socket. If Linux has no port for it, it stays writable, so a wait would spin. */
    private static boolean foundNoPort(Operation operation, PosixHandle handle) {
        return operation.kind() == OperationKind.SEND
                && operation.address() instanceof InetSocketAddress
                && PosixSockets.lacksPort(handle);
    }

    /** A read of no bytes is also what an empty datagram gives, a FIFO before its first writer, and some terminals. */
    private static boolean hasEnded(PosixHandle handle) {
        return switch (handle.type()) {
            case DATAGRAM_SOCKET -> false;
            case PIPE -> PollArray.probe(handle.fd(), Interest.READ).includesAny(Interest.READ);
            case DEVICE ->
                !PosixSerialLines.readsZeroWhenIdle(handle.fd())
                        || PollArray.probe(handle.fd(), Interest.READ).includesAny(Interest.HANGUP);
            default -> true;
        };
    }

    private static int peekWithoutReading(int fd) {
        Interest ready = PollArray.probe(fd, Interest.READ);
        if (ready.isEmpty()) {
            return -Errno.EAGAIN;
        }
        return ready.includesAny(Interest.HANGUP) && Descriptors.available(fd) == 0 ? 0 : 1;
    }

    private static PosixHandle handle(Operation operation) {
        return (PosixHandle) operation.target().handle();
    }
}
