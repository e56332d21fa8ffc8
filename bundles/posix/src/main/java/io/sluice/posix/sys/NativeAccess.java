package io.sluice.posix.sys;

import com.sun.jna.Function;
import com.sun.jna.FunctionMapper;
import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import io.sluice.api.ErrorCode;
import io.sluice.api.ReactorException;
import java.security.PrivilegedAction;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Binds mapping classes to the C library, and says why if that cannot be done. Safe from any thread. */
public final class NativeAccess {

    private NativeAccess() {}

    /** Throws {@code reactor.unsupported_platform} unless the system is known and its C library can be called. */
    public static void require() {
        Abi abi = Abi.current();
        try {
            Libc.load();
        } catch (LinkageError e) {
            throw new ReactorException(
                    ErrorCode.UNSUPPORTED_PLATFORM,
                    "JNA cannot call the C library of " + abi + "; check that its jar is there and that the folder"
                            + " jna.tmpdir is writable and allows execution: "
                            + Objects.requireNonNullElse(e.getCause(), e));
        }
    }

    /** Like {@link #require()}, for a feature that only one of {@code systems} has. */
    public static void require(String feature, String... systems) {
        if (!Abi.isKnown() || !List.of(systems).contains(Abi.current().system())) {
            throw new ReactorException(
                    ErrorCode.UNSUPPORTED_PLATFORM,
                    feature + " needs " + String.join(" or ", systems) + " on " + String.join(" or ", Abi.PROCESSORS)
                            + ", and this is " + System.getProperty("os.name") + " on "
                            + System.getProperty("os.arch"));
        }
        require();
    }

    /**
     * Binds every native method of a class, so one missing function fails them all.
     *
     * <p>The first binding starts JNA's cleaner thread. Before Java 24 a new thread keeps the class loader of each frame
     * that is on its creator's stack, a backend's included, and only a privileged block hides those frames.
     */
    @SuppressWarnings("removal")
    public // AccessController has no replacement for this on Java 17.
    static void bind(Class<?> mapping) {
        java.security.AccessController.doPrivileged((PrivilegedAction<Class<?>>) () -> {
            Native.register(mapping, CLibrary.LIBRARY);
            return mapping;
        });
    }

    /** Looks up a function that only newer C libraries have. */
    public static Optional<Function> function(String name) {
        try {
            return Optional.of(CLibrary.LIBRARY.getFunction(name));
        } catch (UnsatisfiedLinkError absent) {
            return Optional.empty();
        }
    }

    /** Returns the address of one of the C library's variables. */
    public static Pointer variable(String name) {
        return CLibrary.LIBRARY.getGlobalVariableAddress(name);
    }

    /** Turns the -1 of the call that this thread has just made into its negated {@code errno}. */
    public static long result(long returned) {
        return returned == -1 ? -Native.getLastError() : returned;
    }

    /** Like {@link #result(long)}, for a call that returns an {@code int}. */
    public static int result(int returned) {
        return returned == -1 ? -Native.getLastError() : returned;
    }

    private static final class CLibrary {
        private static final FunctionMapper SYMBOLS =
                (library, method) -> Abi.current().symbol(method.getName());

        static final NativeLibrary LIBRARY = NativeLibrary.getProcess(Map.of(Library.OPTION_FUNCTION_MAPPER, SYMBOLS));
    }
}
