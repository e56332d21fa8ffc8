package io.sluice.contract.support;

import static io.sluice.contract.support.Patience.until;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.sluice.loop.EventLoop;
import java.lang.management.ManagementFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** Shows that a loop repeats some work without allocating. */
public final class Allocations {
    private static final int STEPS = 2_000;
    private static final int FEWEST_STEPS = 50;

    /** A slow machine's window ends early, so that it fits between two runs of a timer that allocates. */
    private static final long WINDOW_NANOS = TimeUnit.SECONDS.toNanos(1);

    private Allocations() {}

    /** Passes if in some window of steps the loop's thread allocates not one byte. Early ones load classes and compile. */
    public static void assertNone(EventLoop loop, LongSupplier steps) {
        long thread = threadOf(loop);
        long least = Long.MAX_VALUE;
        for (long start = System.nanoTime(); least > 0 && isInTime(start); ) {
            long before = allocatedBy(thread);
            awaitWindow(steps);
            least = Math.min(least, allocatedBy(thread) - before);
        }
        assertThat(least).as("bytes allocated in the best window").isZero();
    }

    /** A downcall of {@code java.lang.foreign} allocates until the optimizing compiler has had its turn. */
    public static boolean isInTime(long startNanos) {
        return System.nanoTime() - startNanos < Patience.BOUND.toNanos();
    }

    /** Returns how many bytes the loop's thread has allocated. */
    public static long soFar(EventLoop loop) {
        return allocatedBy(threadOf(loop));
    }

    private static void awaitWindow(LongSupplier steps) {
        long start = System.nanoTime();
        long first = steps.getAsLong();
        until(
                () -> steps.getAsLong() - first >= (System.nanoTime() - start < WINDOW_NANOS ? STEPS : FEWEST_STEPS),
                () -> "the work stopped at step " + steps.getAsLong());
    }

    private static long threadOf(EventLoop loop) {
        return loop.call(Thread::currentThread).getId();
    }

    private static long allocatedBy(long thread) {
        long bytes = ((ThreadMXBean) ManagementFactory.getThreadMXBean()).getThreadAllocatedBytes(thread);
        assertThat(bytes).as("the JVM's count").isPositive();
        return bytes;
    }
}
