package io.sluice.win32.sys;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import io.sluice.api.ErrorCode;
import io.sluice.api.ReactorException;
import io.sluice.internal.Arguments;
import java.security.PrivilegedAction;
import java.util.Set;

/** Binds mapping classes to Windows' libraries, and says why if that cannot be done. Safe from any thread. */
public final class NativeAccess {
    private static final String SYSTEM = System.getProperty("os.name", "");
    private static final String PROCESSOR = System.getProperty("os.arch", "");

    private NativeAccess() {}

    public static boolean isWindows() {
        return SYSTEM.startsWith("Windows")
                && Set.of("amd64", "x86_64", "aarch64").contains(PROCESSOR);
    }

    /** Throws {@code reactor.unsupported_platform} unless this is Windows and it can be called. */
    public static void require(String feature) {
        if (!isWindows()) {
            throw new ReactorException(
                    ErrorCode.UNSUPPORTED_PLATFORM,
                    feature + " needs Windows on x86-64 or aarch64, and this is " + SYSTEM + " on " + PROCESSOR);
        }
        try {
            Kernel32.load();
        } catch (LinkageError e) {
            throw new ReactorException(
                    ErrorCode.UNSUPPORTED_PLATFORM,
                    "JNA cannot call Windows; check that its jar is there and that the folder jna.tmpdir is writable"
                            + " and allows loading a library: " + e);
        }
    }

    /**
     * Binds every native method of a class. The privileged block keeps a backend's frames, and so its class loader,
     * away from the cleaner thread that JNA starts.
     */
    @SuppressWarnings("removal")
    public // AccessController has no replacement for this on Java 17.
    static void bind(Class<?> mapping, String library) {
        java.security.AccessController.doPrivileged((PrivilegedAction<NativeLibrary>) () -> {
            NativeLibrary loaded = NativeLibrary.getInstance(library);
            Native.register(mapping, loaded);
            return loaded;
        });
    }

    /** Turns the {@code BOOL} of the call that this thread has just made into 0 or its error code. */
    public static int errorOf(int succeeded) {
        return succeeded != 0 ? 0 : Native.getLastError();
    }

    /** Turns the result of a Winsock call into 0 or its error code. */
    public static int socketErrorOf(int result) {
        return result == 0 ? 0 : Native.getLastError();
    }

    /** Turns either of Windows' two ways to return no handle into the negated error code. */
    public static long handleOf(long returned) {
        return returned == 0 || returned == Win.INVALID_HANDLE_VALUE ? -Native.getLastError() : returned;
    }

    /** Returns text as Windows takes it, or throws {@code reactor.invalid} if it would be cut short. */
    public static char[] wide(String text) {
        if (text.indexOf('\0') >= 0) {
            throw Arguments.invalid("a name cannot hold the character U+0000");
        }
        return (text + '\0').toCharArray();
    }
}
