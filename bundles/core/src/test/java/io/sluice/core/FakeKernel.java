package io.sluice.core;

import io.sluice.api.ErrorCode;
import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/** The clock, the seeded luck and the open objects that fake drivers share. Time passes only when told to. */
final class FakeKernel {
    /** What every injected fault says. */
    static final String INJECTED = "injected fault";

    /** How long, on the real clock, one thread may wait for another. */
    static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("sluice.patienceSeconds", 30));

    /** The calls that can be made to fail. */
    enum Call {
        PROBE,
        OPEN,
        ATTACH,
        WATCH,
        DETACH,
        SUBMIT,
        CANCEL,
        FLUSH,
        POLL,
        AWAIT,
        WAKE,
        HAND_OVER,
        CLOSE
    }

    final Random random;
    final List<FakeHandle> handles = new ArrayList<>();
    final List<FakeDriver> drivers = new CopyOnWriteArrayList<>();

    /** How often a transfer is short, a result late, a cancel beaten, a wait cut short or a report stale. */
    volatile int mischiefPercent;

    /** How often a driver call or a transfer fails. */
    volatile int faultPercent;

    /** How many of a thousand faults in a call are an {@link OutOfMemoryError}. */
    volatile int outOfMemoryPerMille;

    /** Whether a driver call has run out of memory. */
    volatile boolean ranOutOfMemory;

    /** Whether drivers have stopped reporting anything. */
    volatile boolean stuck;

    /** Whether a thread is blocked in a wait that has no deadline. */
    volatile boolean blocked;

    private final Map<Call, Runnable> doomed = new ConcurrentHashMap<>();
    private final AtomicLong now;

    FakeKernel(long seed) {
        // Neighbouring seeds start a Random with nearly the same numbers.
        random = new Random(new SplittableRandom(seed).nextLong());
        // Half of all clocks overflow within seconds, as System.nanoTime() may.
        now = new AtomicLong(random.nextBoolean() ? Long.MAX_VALUE - 2_000_000_001 : random.nextLong());
    }

    long now() {
        return now.get();
    }

    void advance(long nanos) {
        now.addAndGet(nanos);
    }

    FakeHandle open(OwnedHandle.Type type, boolean borrowed) {
        FakeHandle handle = new FakeHandle(handles.size(), type, borrowed);
        handles.add(handle);
        return handle;
    }

    boolean mischief() {
        return random.nextInt(100) < mischiefPercent;
    }

    boolean fault() {
        return random.nextInt(100) < faultPercent;
    }

    void failNext(Call call) {
        doomed.put(call, () -> fail(call));
    }

    void failNext(Call call, Error error) {
        doomed.put(call, () -> {
            throw error;
        });
    }

    void mayFail(Call call) {
        Runnable failure = doomed.remove(call);
        if (failure != null) {
            failure.run();
        } else if (fault()) {
            if (call != Call.PROBE && outOfMemoryPerMille > 0 && random.nextInt(1000) < outOfMemoryPerMille) {
                ranOutOfMemory = true;
                throw new OutOfMemoryError(INJECTED + " in " + call);
            }
            fail(call);
        }
    }

    private static void fail(Call call) {
        throw new ReactorException(ErrorCode.LIMIT, INJECTED + " in " + call);
    }

    /** Fails with an {@link Error}, which the engine does not catch as it does a driver's exceptions. */
    static void check(boolean holds, String violation) {
        if (!holds) {
            throw new AssertionError(violation);
        }
    }
}
