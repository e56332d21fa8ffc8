package io.sluice.contract.reactor;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.Interest;
import io.sluice.api.OperationContext;
import io.sluice.api.ReactorException;
import io.sluice.api.Registration;
import io.sluice.contract.support.Events;
import io.sluice.contract.support.Patience;
import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.Future;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Timers on the real clock. Lateness is bounded only for the best of many, since any one can be held up. */
class TimerTest extends Contract {
    @Test
    void aTimerFiresOnceWithItsTokenOrAttachment() {
        long byToken = reactor.scheduleAfter(Duration.ZERO, Long.MIN_VALUE);
        long byObject = reactor.scheduleAt(inMillis(1), "tag");
        Event first = Events.next(reactor, Event.Kind.TIMER, byToken);
        assertThat(first.token()).isEqualTo(Long.MIN_VALUE);
        assertThat(first.attachment()).isNull();
        assertThat(first.source()).isEqualTo(Event.Source.REACTOR);
        assertThat(Events.next(reactor, Event.Kind.TIMER, byObject).attachment())
                .isEqualTo("tag");
        assertThat(reactor.cancelTimer(byToken)).isFalse();
        sleeps();
    }

    @Test
    void timersFireInDeadlineOrderAndTiesInTheOrderStarted() {
        long base = inMillis(2);
        long[] offsets = {3_000_000, 0, 1, 0, 3_000_000, -5_000_000_000L, 0};
        for (int i = 0; i < offsets.length; i++) {
            reactor.scheduleAt(base + offsets[i], i);
        }
        assertThat(Stream.generate(() -> Events.next(reactor).token()).limit(offsets.length))
                .containsExactly(5L, 1L, 3L, 6L, 2L, 0L, 4L);
    }

    @Test
    void aShortTimerIsNeverEarlyAndDoesNotSpin() {
        assertThat(best(300_000, this::waitsForTimer)).as("native waits").isLessThanOrEqualTo(2);
    }

    @Test
    void aShortPollIsNeverEarlyAndDoesNotSpin() {
        assertThat(best(300_000, this::waitsForPoll)).as("native waits").isLessThanOrEqualTo(2);
    }

    /** Windows waits in whole milliseconds at best. */
    @Test
    @Tag("posix")
    void aShortTimerIsNotRoundedUpToAMillisecond() {
        ToLongFunction<Long> lateness = deadline -> {
            waitsForTimer(deadline);
            return System.nanoTime() - deadline;
        };
        Patience.until(() -> best(200_000, lateness) < 700_000, () -> "no timer came within 700 microseconds");
    }

    private static long best(long delayNanos, ToLongFunction<Long> attempt) {
        return LongStream.range(0, 50)
                .map(i -> attempt.applyAsLong(System.nanoTime() + delayNanos))
                .min()
                .orElseThrow();
    }

    private long waitsForTimer(long deadline) {
        return waitsUntil(deadline, () -> Events.next(reactor, Event.Kind.TIMER, reactor.scheduleAt(deadline, 0)));
    }

    private long waitsForPoll(long deadline) {
        return waitsUntil(deadline, () -> {
            try {
                assertThat(reactor.poll(OperationContext.withDeadline(deadline), 1))
                        .isEmpty();
            } catch (ReactorException late) {
                assertThat(late.code()).isEqualTo(ErrorCode.TIMEOUT);
            }
        });
    }

    /** Counts the native waits of an attempt. One that was held up until it needed none says nothing. */
    private long waitsUntil(long deadline, Runnable attempt) {
        long before = reactor.counters().nativeWaits();
        attempt.run();
        assertThat(System.nanoTime() - deadline)
                .as("nanoseconds after the deadline")
                .isNotNegative();
        long waits = reactor.counters().nativeWaits() - before;
        return waits == 0 ? Long.MAX_VALUE : waits;
    }

    @Test
    void aCancelledTimerNeverFiresEvenIfItWasDue() {
        long first = reactor.scheduleAfter(Duration.ZERO, 1);
        long second = reactor.scheduleAfter(Duration.ZERO, 2);
        Events.next(reactor, Event.Kind.TIMER, first);
        assertThat(reactor.cancelTimer(second)).isTrue();
        assertThat(reactor.cancelTimer(second)).isFalse();
        sleeps();
    }

    @Test
    void aStaleIdDoesNotCancelTheTimerInItsSlot() {
        reactor = fixture.reactor(1);
        long stale = reactor.scheduleAfter(Duration.ofHours(1), 0);
        refused(ErrorCode.LIMIT, () -> reactor.scheduleAfter(Duration.ZERO, 0));
        reactor.cancelTimer(stale);
        long live = reactor.scheduleAfter(Duration.ZERO, 0);
        assertThat(LongStream.of(stale, 0, -1, -live, Long.MIN_VALUE, Long.MAX_VALUE))
                .noneMatch(reactor::cancelTimer);
        Events.next(reactor, Event.Kind.TIMER, live);
    }

    @Test
    void anEarlierTimerShortensAWaitThatWasSetForALaterOne() {
        reactor.scheduleAfter(Duration.ofHours(1), 0);
        silence();
        Events.next(reactor, Event.Kind.TIMER, reactor.scheduleAfter(Duration.ofMillis(1), 0));
    }

    @Test
    void theFarthestDeadlinesNeitherFireNorHoldUpAWakeup() {
        reactor.scheduleAfter(ChronoUnit.FOREVER.getDuration(), 0);
        reactor.scheduleAt(System.nanoTime() + Long.MAX_VALUE, 0);
        reactor.scheduleAt(Long.MAX_VALUE, 0);
        Future<?> waker = duringTheNextWait(reactor::wakeup);
        assertThat(reactor.poll(OperationContext.withTimeout(ChronoUnit.FOREVER.getDuration()), CAPACITY))
                .extracting(Event::kind)
                .containsExactly(Event.Kind.WAKEUP);
        Patience.join(waker);
        Events.next(reactor, Event.Kind.TIMER, reactor.scheduleAt(inMillis(-1000), 0));
    }

    @Test
    void aNegativeDelayIsRefused() {
        refused(ErrorCode.INVALID, () -> reactor.scheduleAfter(Duration.ofNanos(-1), 0));
    }

    @Test
    void dueTimersAndReadyHandlesBothGetTurnsWithABudgetOfOne() throws IOException {
        Registration busy = reactor.register(fixture.socketPair().first(), Interest.WRITE);
        Events.next(reactor, Event.Kind.READY, busy.id());
        reactor.scheduleAfter(Duration.ZERO, 0);
        int timers = 0;
        for (int ready = 0; ready < 50; ) {
            if (Events.next(reactor).kind() == Event.Kind.TIMER) {
                reactor.scheduleAt(inMillis(-1), timers++);
            } else {
                ready++;
            }
        }
        assertThat(timers).isGreaterThanOrEqualTo(49);
    }
}
