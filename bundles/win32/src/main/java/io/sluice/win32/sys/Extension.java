package io.sluice.win32.sys;

import com.sun.jna.Function;
import com.sun.jna.Pointer;
import java.util.HexFormat;

/** Microsoft's additions to Winsock, under the names of their GUIDs. Each socket's provider has its own. */
public enum Extension {
    WSAID_ACCEPTEX("f17d36b5accbcf1195ca00805f48a192"),
    WSAID_CONNECTEX("b907a225f3dd60468ee976e58c74063e");

    /** The bytes as they lie in memory. */
    final String guid;

    Extension(String guid) {
        this.guid = guid;
    }

    /** Calls the function. The first argument is the socket, and each pointer is a {@code long}. */
    public int call(Object... arguments) {
        long function = Winsock.query(
                (Long) arguments[0],
                Win.SIO_GET_EXTENSION_FUNCTION_POINTER,
                HexFormat.of().parseHex(guid));
        return function < 0
                ? (int) -function
                : NativeAccess.errorOf(
                        Function.getFunction(new Pointer(function)).invokeInt(arguments));
    }
}
