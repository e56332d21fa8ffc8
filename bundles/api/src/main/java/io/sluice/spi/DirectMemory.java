package io.sluice.spi;

import io.sluice.api.ErrorCode;
import io.sluice.api.ReactorException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Takes direct memory from the JDK. Before the JDK refuses, it collects and sleeps for half a second, which would stall a
 * loop once for each of its connections. So a refusal stands for a while, for requests that are no smaller.
 */
public final class DirectMemory {
    private static final long REFUSAL_STANDS_NANOS = TimeUnit.SECONDS.toNanos(1);

    private static final Pattern OPTION = Pattern.compile("-XX:MaxDirectMemorySize=(\\d{1,18})([kKmMgGtT]?)");

    private record Refusal(int bytes, long atNanos, String reason) {}

    private static volatile @Nullable Refusal last;
    private static volatile long limitBytes;

    private DirectMemory() {}

    /** Returns how much direct memory this JVM allows. A runtime without {@code java.management} is taken to allow its heap. */
    public static long limitBytes() {
        if (limitBytes == 0) {
            boolean managed = ModuleLayer.boot()
                    .findModule("java.management")
                    .filter(DirectMemory.class.getModule()::canRead)
                    .isPresent();
            limitBytes = limitIn(managed ? ManagementFactory.getRuntimeMXBean().getInputArguments() : List.of());
        }
        return limitBytes;
    }

    /** The last option counts, and without one the limit is the largest heap. */
    static long limitIn(List<String> options) {
        long limit = Runtime.getRuntime().maxMemory();
        for (String option : options) {
            Matcher size = OPTION.matcher(option);
            if (size.matches()) {
                int unit = size.group(2).isEmpty()
                        ? 0
                        : "kmgt".indexOf(size.group(2).toLowerCase(Locale.ROOT)) + 1;
                limit = Long.parseLong(size.group(1)) << (10 * unit);
            }
        }
        return limit;
    }

    /** Returns zeroed memory, or throws {@code reactor.limit}. */
    static ByteBuffer allocate(int bytes) {
        Refusal refusal = last;
        if (refusal == null || bytes < refusal.bytes || System.nanoTime() - refusal.atNanos > REFUSAL_STANDS_NANOS) {
            try {
                return ByteBuffer.allocateDirect(bytes);
            } catch (OutOfMemoryError e) {
                refusal = new Refusal(bytes, System.nanoTime(), String.valueOf(e.getMessage()));
                last = refusal;
            }
        }
        throw new ReactorException(
                ErrorCode.LIMIT,
                "direct memory is used up; release buffers or raise -XX:MaxDirectMemorySize: " + refusal.reason);
    }
}
