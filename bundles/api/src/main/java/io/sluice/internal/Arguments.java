package io.sluice.internal;

import io.sluice.api.ErrorCode;
import io.sluice.api.ReactorException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The argument checks that every bundle shares, so that one mistake has one error everywhere. */
public final class Arguments {

    /** The largest capacity of a reactor, a queue or a pool. */
    public static final int MAX_CAPACITY = 1 << 20;

    /** The most workers or loops. */
    public static final int MAX_THREADS = 1024;

    /** About 73 years: as good as forever, and safe to add to the clock. */
    private static final long MAX_NANOS = Long.MAX_VALUE / 4;

    private Arguments() {}

    /** Returns a {@code reactor.invalid} to throw. */
    public static ReactorException invalid(String reason) {
        return new ReactorException(ErrorCode.INVALID, reason);
    }

    /** Returns the value, or throws {@code reactor.invalid} if it is null. */
    public static <T> T present(@Nullable T value, String name) {
        if (value == null) {
            throw invalid(name + " is null");
        }
        return value;
    }

    /** Returns a copy of the array, or throws {@code reactor.invalid} if it is null or holds a null. */
    public static <T> T[] copyOf(T[] values, String name) {
        T[] copy = present(values, name).clone();
        for (T value : copy) {
            present(value, "one of the " + name);
        }
        return copy;
    }

    /** Returns the value, or throws {@code reactor.limit} if it is outside the inclusive range. */
    public static int range(int value, int min, int max, String name) {
        if (value < min || value > max) {
            throw new ReactorException(ErrorCode.LIMIT, name + " is " + value + "; use " + min + " to " + max);
        }
        return value;
    }

    /** Returns the path, or throws {@code reactor.invalid} if it is null or the kernel does not know its file system. */
    public static Path nativePath(Path path, String name) {
        if (!present(path, name).getFileSystem().equals(FileSystems.getDefault())) {
            throw invalid(path.toUri() + " is not on the default file system");
        }
        return path;
    }

    /** Checks the capacity of a reactor, a queue or a pool. */
    public static int capacity(int capacity) {
        return range(capacity, 1, MAX_CAPACITY, "capacity");
    }

    /** Returns a duration in nanoseconds, shortened so that no deadline overflows. A negative one is invalid. */
    public static long nanos(Duration duration, String name) {
        if (present(duration, name).isNegative()) {
            throw invalid(name + " is " + duration + "; it must not be negative");
        }
        return Math.min(TimeUnit.NANOSECONDS.convert(duration), MAX_NANOS);
    }
}
