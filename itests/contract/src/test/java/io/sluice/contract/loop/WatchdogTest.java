package io.sluice.contract.loop;

import static io.sluice.contract.support.Patience.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.contract.support.AdjustableReactors;
import io.sluice.contract.support.Loops;
import io.sluice.internal.Log;
import io.sluice.loop.EventLoop;
import io.sluice.loop.EventLoopGroup;
import io.sluice.loop.LoopStatus;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("once")
class WatchdogTest {
    private static final String THRESHOLD = "sluice.stallMillis";
    private static final Duration TEN_LOOKS = Duration.ofMillis(50);

    @RegisterExtension
    final Loops loops = new Loops();

    private final List<String> logged = new CopyOnWriteArrayList<>();

    @BeforeEach
    void beImpatient() {
        System.setProperty(THRESHOLD, "20");
        Log.copyTo((logger, level, message, cause) -> logged.add(message));
    }

    @AfterEach
    void restore() {
        System.clearProperty(THRESHOLD);
        Log.copyTo(null);
    }

    @Test
    void aBlockedCallbackIsReportedOnceWithItsOwnerAndStack() {
        System.setProperty(THRESHOLD, "400"); // Long enough for the callback to reach the place where it blocks.
        EventLoopGroup group = loops.keep(new AdjustableReactors(8, 1).newGroup());
        EventLoop loop = group.scope("gateway").scope("modbus").next();
        CompletableFuture<Void> gate = Loops.stall(loop);

        until(() -> !logged.isEmpty(), () -> "no report of " + status());
        // The length grows with each look, so after two changes a second report would be in the log.
        for (int look = 0; look < 2; look++) {
            Duration before = status().stalled();
            until(() -> status().stalled().compareTo(before) > 0, () -> "the stall does not grow in " + status());
        }
        assertThat(status().stalled()).isGreaterThan(Duration.ofMillis(400));
        assertThat(status().owner()).contains("gateway/modbus");
        assertThat(logged)
                .singleElement()
                .asString()
                .contains(status().thread().getName(), "a callback of gateway/modbus", "Loops.lambda$stall");

        gate.complete(null);
        until(() -> logged.size() == 2, logged::toString);
        assertThat(logged.get(1)).contains("runs again");
        assertThat(status().stalled()).isZero();
    }

    @Test
    void itSleepsWhileTheLoopsAreIdleAndAStallWakesIt() {
        EventLoop loop = loops.loop();
        Loops.settle(loop);
        awaitSleep();

        CompletableFuture<Void> gate = Loops.stall(loop);
        until(() -> !status().stalled().isZero(), () -> "no stall in " + status());
        assertThat(status().owner()).contains("application");
        gate.complete(null);
    }

    @Test
    void itCarriesOnAfterAnErrorAndLogsOnlyTheFirst() {
        AdjustableReactors reactors = new AdjustableReactors(8, 1);
        EventLoop loop = loops.keep(reactors.newGroup()).next();
        AtomicLong errors = new AtomicLong();
        reactors.whenRead(() -> {
            if (Thread.currentThread().getName().equals("sluice-watchdog") && errors.incrementAndGet() <= 2) {
                throw new InternalError("broken");
            }
        });

        CompletableFuture<Void> gate = Loops.stall(loop);

        until(() -> errors.get() > 2 && !status().stalled().isZero(), () -> "no stall in " + status());
        gate.complete(null);
        assertThat(loops.takeErrors()).singleElement().asString().contains("watchdog", "broken");
    }

    @Test
    void aLoopOnTheCallersThreadIsWatchedToo() {
        EventLoop loop = loops.driven(8);
        loop.execute(() -> until(() -> !logged.isEmpty(), () -> "no report"));
        loop.runOnce();

        assertThat(logged.get(0)).startsWith(Thread.currentThread().getName() + " has been blocked");
    }

    @Test
    void itsThreadEndsWithTheLastLoop() {
        EventLoop first = loops.driven(8);
        EventLoop second = loops.driven(8).start();
        first.stop();
        assertThat(watchdog())
                .hasValueSatisfying(thread -> assertThat(thread.isDaemon()).isTrue());

        second.stop();
        until(() -> watchdog().isEmpty(), () -> "the watchdog is still there");
    }

    @Test
    void itHoldsNoLoopThatEndedWhileItSlept() {
        loops.loop();
        WeakReference<?> ended = endALoopWhileItSleeps();

        until(
                () -> {
                    System.gc();
                    return ended.get() == null;
                },
                () -> "the ended loop is still reachable");
    }

    private static WeakReference<?> endALoopWhileItSleeps() {
        try (EventLoop loop = EventLoop.open(8, "blocking").start()) {
            Thread thread = loop.call(Thread::currentThread);
            awaitSleep();
            return new WeakReference<>(thread);
        }
    }

    @Test
    void aMistypedThresholdIsNamed() {
        System.setProperty(THRESHOLD, "2s");
        loops.loop();

        assertThat(loops.takeErrors()).singleElement().asString().contains(THRESHOLD, "\"2s\"");
    }

    private static LoopStatus status() {
        return EventLoop.statuses().get(0);
    }

    private static void awaitSleep() {
        AtomicLong waits = new AtomicLong(-1);
        until(() -> waits.getAndSet(waitsAfter(TEN_LOOKS)) == waits.get(), () -> "the watchdog keeps waking");
    }

    private static long waitsAfter(Duration pause) {
        try {
            Thread.sleep(pause.toMillis());
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
        return ManagementFactory.getThreadMXBean()
                .getThreadInfo(watchdog().orElseThrow().getId())
                .getWaitedCount();
    }

    private static Optional<Thread> watchdog() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals("sluice-watchdog"))
                .findAny();
    }
}
