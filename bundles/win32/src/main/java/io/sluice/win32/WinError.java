package io.sluice.win32;

import static io.sluice.api.OsError.Kind.ACCESS_DENIED;
import static io.sluice.api.OsError.Kind.ADDRESS_UNAVAILABLE;
import static io.sluice.api.OsError.Kind.ALREADY_EXISTS;
import static io.sluice.api.OsError.Kind.BROKEN_PIPE;
import static io.sluice.api.OsError.Kind.CONNECTION_LOST;
import static io.sluice.api.OsError.Kind.CONNECT_FAILED;
import static io.sluice.api.OsError.Kind.EXHAUSTED;
import static io.sluice.api.OsError.Kind.NOT_FOUND;
import static io.sluice.api.OsError.Kind.OTHER;
import static io.sluice.api.OsError.Kind.UNREACHABLE;

import io.sluice.api.ErrorCode;
import io.sluice.api.OsError;
import io.sluice.api.ReactorException;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;

/** Windows' error codes, and what each one means to a user. */
public enum WinError {
    ERROR_INVALID_FUNCTION(1, OTHER),
    ERROR_FILE_NOT_FOUND(2, NOT_FOUND),
    ERROR_PATH_NOT_FOUND(3, NOT_FOUND),
    ERROR_TOO_MANY_OPEN_FILES(4, EXHAUSTED),
    ERROR_ACCESS_DENIED(5, ACCESS_DENIED),
    ERROR_INVALID_HANDLE(6, OTHER),
    ERROR_NOT_ENOUGH_MEMORY(8, EXHAUSTED),
    ERROR_OUTOFMEMORY(14, EXHAUSTED),
    ERROR_SHARING_VIOLATION(32, OTHER),
    ERROR_LOCK_VIOLATION(33, OTHER),
    ERROR_HANDLE_EOF(38, OTHER),
    ERROR_NOT_SUPPORTED(50, OTHER),
    ERROR_NETNAME_DELETED(64, CONNECTION_LOST),
    ERROR_FILE_EXISTS(80, ALREADY_EXISTS),
    ERROR_INVALID_PARAMETER(87, OTHER),
    ERROR_BROKEN_PIPE(109, BROKEN_PIPE),
    ERROR_DISK_FULL(112, OTHER),
    ERROR_SEM_TIMEOUT(121, OTHER),
    ERROR_INSUFFICIENT_BUFFER(122, OTHER),
    ERROR_INVALID_NAME(123, OTHER),
    ERROR_ALREADY_EXISTS(183, ALREADY_EXISTS),
    ERROR_FILENAME_EXCED_RANGE(206, OTHER),
    ERROR_PIPE_BUSY(231, CONNECT_FAILED),
    ERROR_NO_DATA(232, BROKEN_PIPE),
    ERROR_PIPE_NOT_CONNECTED(233, BROKEN_PIPE),
    ERROR_MORE_DATA(234, OTHER),
    ERROR_NO_MORE_ITEMS(259, OTHER),
    ERROR_TOO_MANY_POSTS(298, OTHER),
    ERROR_PIPE_CONNECTED(535, OTHER),
    ERROR_PIPE_LISTENING(536, OTHER),
    ERROR_OPERATION_ABORTED(995, OTHER),
    ERROR_IO_PENDING(997, OTHER),
    ERROR_DEVICE_NOT_CONNECTED(1167, NOT_FOUND),
    ERROR_NOT_FOUND(1168, OTHER),
    ERROR_NO_SYSTEM_RESOURCES(1450, EXHAUSTED),
    ERROR_WORKING_SET_QUOTA(1453, EXHAUSTED),
    ERROR_TIMEOUT(1460, OTHER),
    ERROR_INVALID_USER_BUFFER(1784, EXHAUSTED),
    ERROR_NOT_ENOUGH_QUOTA(1816, EXHAUSTED),
    WSAEACCES(10013, ACCESS_DENIED),
    WSAEFAULT(10014, OTHER),
    WSAEINVAL(10022, OTHER),
    WSAEMFILE(10024, EXHAUSTED),
    WSAEWOULDBLOCK(10035, OTHER),
    WSAEALREADY(10037, OTHER),
    WSAENOTSOCK(10038, OTHER),
    WSAEDESTADDRREQ(10039, OTHER),
    WSAEMSGSIZE(10040, OTHER),
    WSAENOPROTOOPT(10042, OTHER),
    WSAEOPNOTSUPP(10045, OTHER),
    WSAEAFNOSUPPORT(10047, OTHER),
    WSAEADDRINUSE(10048, ADDRESS_UNAVAILABLE),
    WSAEADDRNOTAVAIL(10049, ADDRESS_UNAVAILABLE),
    WSAENETDOWN(10050, UNREACHABLE),
    WSAENETUNREACH(10051, UNREACHABLE),
    WSAENETRESET(10052, CONNECTION_LOST),
    WSAECONNABORTED(10053, CONNECTION_LOST),
    WSAECONNRESET(10054, CONNECTION_LOST),
    WSAENOBUFS(10055, EXHAUSTED),
    WSAEISCONN(10056, OTHER),
    WSAENOTCONN(10057, CONNECTION_LOST),
    WSAESHUTDOWN(10058, BROKEN_PIPE),
    WSAETIMEDOUT(10060, CONNECTION_LOST),
    WSAECONNREFUSED(10061, CONNECT_FAILED),
    WSAEHOSTDOWN(10064, UNREACHABLE),
    WSAEHOSTUNREACH(10065, UNREACHABLE);

    private static final Map<Integer, WinError> BY_CODE =
            Arrays.stream(values()).collect(Collectors.toUnmodifiableMap(error -> error.code, error -> error));

    public final int code;
    private final OsError.Kind kind;

    WinError(int code, OsError.Kind kind) {
        this.code = code;
        this.kind = kind;
    }

    static OsError describe(Kernel kernel, int code) {
        WinError known = BY_CODE.get(code);
        return known == null
                ? new OsError(code, "Windows error " + code, kernel.message(code), OTHER)
                : new OsError(code, known.name(), kernel.message(code), known.kind);
    }

    /** Describes a listed error whose own text would mislead in the place where it arose. */
    public static OsError reworded(int code, String message, OsError.Kind kind) {
        return new OsError(code, String.valueOf(BY_CODE.get(code)), message, kind);
    }

    /** Returns the refusal to throw when Windows will not set something up, such as "open a completion port". */
    static ReactorException refusal(Kernel kernel, int code, String action) {
        OsError error = describe(kernel, code);
        return error.kind() == EXHAUSTED
                ? new ReactorException(
                        ErrorCode.LIMIT, "cannot " + action + "; handles or kernel memory are used up", error)
                : new ReactorException(ErrorCode.INVALID, "cannot " + action, error);
    }

    /** Returns a handle or a count, or throws its {@link #refusal}. */
    static long orRefuse(Kernel kernel, long result, String action) {
        if (result < 0) {
            throw refusal(kernel, (int) -result, action);
        }
        return result;
    }

    /** Returns a handle or a count, or throws as {@link #check} does. */
    public static long orThrow(long result, Object subject) throws IOException {
        check(result < 0 ? (int) -result : 0, subject);
        return result;
    }

    /** Throws the JDK's exception about a path, an address or an action. Running out of handles is a limit. */
    public static void check(int code, Object subject) throws IOException {
        if (code != 0) {
            OsError error = describe(NativeKernel.INSTANCE, code);
            if (error.kind() == EXHAUSTED) {
                throw refusal(NativeKernel.INSTANCE, code, "open " + subject);
            }
            throw error.toException(subject.toString());
        }
    }
}
