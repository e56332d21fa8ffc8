package io.sluice.posix.sys;

import com.sun.jna.Pointer;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Calls C functions through {@code java.lang.foreign}, which is reached by reflection since the source is Java 17. An
 * object holds the {@code errno} of one thread at a time.
 *
 * <p>One handle serves every function. On these processors an integer argument takes a register or a stack slot of its
 * own whatever its width, and a function ignores those that it does not declare.
 */
final class Downcalls {
    private static final int FIRST_JAVA = 22;
    private static final int ARGUMENTS = 7;

    /** Whether the JVM has the API, and lets this module use it without a warning. */
    static final boolean ENABLED = isEnabled();

    private static final @Nullable MethodHandle CALL = ENABLED ? link() : null;

    /**
     * No constant, so that it is compiled alone. Each call slices the state's segment, and inlined into a large method
     * that allocation can survive.
     */
    private final MethodHandle handle = Objects.requireNonNull(CALL);

    private final ByteBuffer state = new NativeBlock(Long.BYTES).bytes();
    private final Object stateSegment = segment("ofBuffer", Buffer.class, state);

    /** Returns a function for {@link #call}. One that the C library lacks must not be called. */
    static Object function(String name) {
        if (!ENABLED) {
            return name;
        }
        return segment(
                "ofAddress",
                long.class,
                NativeAccess.function(name).map(Pointer::nativeValue).orElse(0L));
    }

    /** Calls a function that returns a {@code long}, and gives its result or the negated {@code errno}. */
    long call(Object function, long a, long b, long c, long d, long e, long f, long g) {
        long returned = invoke(function, a, b, c, d, e, f, g);
        return returned == -1 ? -state.getInt(0) : returned;
    }

    /** Like the other, for up to four arguments. */
    long call(Object function, long a, long b, long c, long d) {
        return call(function, a, b, c, d, 0, 0, 0);
    }

    /** Like {@link #call}, for a function that returns an {@code int}, and leaves the register's upper half undefined. */
    int callInt(Object function, long a, long b, long c, long d) {
        int returned = (int) invoke(function, a, b, c, d, 0, 0, 0);
        return returned == -1 ? -state.getInt(0) : returned;
    }

    private long invoke(Object function, long a, long b, long c, long d, long e, long f, long g) {
        try {
            return (long) handle.invokeExact(function, stateSegment, a, b, c, d, e, f, g);
        } catch (RuntimeException | Error unchecked) {
            throw unchecked;
        } catch (Throwable checked) {
            throw new LinkageError("a downcall threw a checked exception", checked);
        }
    }

    /** On the class path and in a container, JNA's warning is the only one, and enables the access as it is given. */
    private static boolean isEnabled() {
        Libc.load();
        try {
            return Runtime.version().feature() >= FIRST_JAVA
                    && (Boolean) Module.class.getMethod("isNativeAccessEnabled").invoke(Downcalls.class.getModule());
        } catch (ReflectiveOperationException e) {
            throw unexpected(e);
        }
    }

    /** Returns a handle that takes the function, the captured state and the arguments. */
    private static MethodHandle link() {
        try {
            Class<?> linker = type("Linker");
            Class<?> option = type("Linker$Option");
            Class<?> layout = type("MemoryLayout");
            Class<?> descriptor = type("FunctionDescriptor");
            Object word = type("ValueLayout").getField("JAVA_LONG").get(null);
            Object signature = descriptor
                    .getMethod("of", layout, layout.arrayType())
                    .invoke(null, word, arrayOf(layout, word, ARGUMENTS));
            Object errno =
                    option.getMethod("captureCallState", String[].class).invoke(null, (Object) new String[] {"errno"});
            MethodHandle downcall = (MethodHandle) linker.getMethod("downcallHandle", descriptor, option.arrayType())
                    .invoke(linker.getMethod("nativeLinker").invoke(null), signature, arrayOf(option, errno, 1));
            return downcall.asType(MethodType.methodType(long.class, Object.class, Object.class)
                    .appendParameterTypes(Collections.nCopies(ARGUMENTS, long.class)));
        } catch (ReflectiveOperationException e) {
            throw unexpected(e);
        }
    }

    private static Object segment(String factory, Class<?> parameter, Object argument) {
        try {
            return type("MemorySegment").getMethod(factory, parameter).invoke(null, argument);
        } catch (ReflectiveOperationException e) {
            throw unexpected(e);
        }
    }

    private static Object arrayOf(Class<?> type, Object element, int length) {
        return Collections.nCopies(length, element).toArray((Object[]) Array.newInstance(type, length));
    }

    private static Class<?> type(String name) throws ClassNotFoundException {
        return Class.forName("java.lang.foreign." + name);
    }

    private static LinkageError unexpected(ReflectiveOperationException cause) {
        return new LinkageError("java.lang.foreign of Java " + Runtime.version() + " cannot be used", cause);
    }
}
