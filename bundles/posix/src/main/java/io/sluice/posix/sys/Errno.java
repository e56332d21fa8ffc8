package io.sluice.posix.sys;

import io.sluice.api.ErrorCode;
import io.sluice.api.OsError;
import io.sluice.api.OsError.Kind;
import io.sluice.api.ReactorException;
import java.io.IOException;

/** The system's error numbers, and what each one means to a user. */
public final class Errno {

    /** The call would block. */
    public static final int EAGAIN = Abi.constant("EAGAIN");

    /** A signal interrupted the call. */
    public static final int EINTR = Abi.constant("EINTR");

    /** The descriptor is not open, or not for this. */
    public static final int EBADF = Abi.constant("EBADF");

    /** The operation is not permitted. */
    public static final int EPERM = Abi.constant("EPERM");

    public static final int EIO = Abi.constant("EIO");
    public static final int EPIPE = Abi.constant("EPIPE");
    public static final int ENOTCONN = Abi.constant("ENOTCONN");

    private Errno() {}

    /** Returns the symbol of an {@code errno}, such as {@code EPIPE}. */
    public static String name(int code) {
        return Abi.current().errorName(code);
    }

    /** Describes an {@code errno}. */
    public static OsError describe(int code) {
        return describe(code, kind(name(code)));
    }

    /** Describes an {@code errno} whose meaning depends on the call that gave it. */
    public static OsError describe(int code, Kind kind) {
        return new OsError(code, name(code), text(code), kind);
    }

    /** FreeBSD's {@code strerror} has one buffer for all threads. */
    private static synchronized String text(int code) {
        return Libc.strerror(code);
    }

    /** Returns the refusal to throw when the kernel will not set something up, such as "watch pipe handle 5". */
    public static ReactorException refusal(int code, String action) {
        OsError error = describe(code);
        String cannot = "cannot " + action;
        return switch (error.name()) {
            case "EMFILE", "ENFILE" ->
                new ReactorException(
                        ErrorCode.LIMIT, cannot + "; close handles or raise the limit on open files", error);
            case "ENOMEM", "ENOBUFS", "ENOSPC" ->
                new ReactorException(ErrorCode.LIMIT, cannot + "; kernel memory or a kernel quota is used up", error);
            case "ENOSYS", "EPERM", "EACCES", "EOPNOTSUPP", "ENOTSUP" ->
                new ReactorException(
                        ErrorCode.UNSUPPORTED_PLATFORM,
                        cannot + "; the kernel lacks this or a policy forbids it",
                        error);
            default -> new ReactorException(ErrorCode.INVALID, cannot, error);
        };
    }

    /** Returns a call's result, or throws its {@link #refusal}. */
    public static int orRefuse(int result, String action) {
        if (result < 0) {
            throw refusal(-result, action);
        }
        return result;
    }

    /**
     * Returns a call's result, or throws the JDK's exception about a path, an address or an action. Running out of
     * descriptors is {@code reactor.limit}.
     */
    public static int orThrow(int result, Object subject) throws IOException {
        if (result >= 0) {
            return result;
        }
        OsError error = describe(-result);
        if (error.kind() == Kind.EXHAUSTED) {
            throw refusal(-result, "open " + subject);
        }
        throw error.toException(subject.toString());
    }

    private static Kind kind(String name) {
        return switch (name) {
            case "ENOENT", "ENODEV" -> Kind.NOT_FOUND;
            case "EEXIST" -> Kind.ALREADY_EXISTS;
            case "EACCES", "EPERM" -> Kind.ACCESS_DENIED;
            case "EADDRINUSE", "EADDRNOTAVAIL" -> Kind.ADDRESS_UNAVAILABLE;
            case "ECONNREFUSED" -> Kind.CONNECT_FAILED;
            case "EHOSTUNREACH", "ENETUNREACH", "EHOSTDOWN", "ENETDOWN" -> Kind.UNREACHABLE;
            case "ECONNRESET", "ECONNABORTED", "ENETRESET", "ETIMEDOUT", "ENOTCONN" -> Kind.CONNECTION_LOST;
            case "EPIPE" -> Kind.BROKEN_PIPE;
            case "EMFILE", "ENFILE", "ENOMEM", "ENOBUFS" -> Kind.EXHAUSTED;
            default -> Kind.OTHER;
        };
    }
}
