package io.sluice.contract.reactor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.EventBatch;
import io.sluice.api.OperationContext;
import io.sluice.api.Reactor;
import io.sluice.api.ReactorException;
import io.sluice.api.Registration;
import io.sluice.contract.support.Events;
import io.sluice.contract.support.Patience;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The budget, the context and the wakeups that bound a poll. */
class PollTest extends Contract {
    @Test
    void aPollReturnsNoMoreThanItsBudgetAndKeepsTheRest() {
        LongStream.range(0, 5).forEach(token -> reactor.scheduleAfter(Duration.ZERO, token));
        List<Event> first = reactor.poll(OperationContext.create(), 2);
        EventBatch batch = reactor.newBatch(2);
        assertThat(reactor.poll(OperationContext.create(), batch)).isEqualTo(2);
        assertThat(batch.get(1).token()).isEqualTo(3);
        assertThat(reactor.pollNow(batch)).isEqualTo(1);
        assertThat(batch.size()).isEqualTo(1);
        assertThat(batch.capacity()).isEqualTo(2);
        assertThat(batch.get(0).token()).isEqualTo(4);
        assertThat(first)
                .as("a list outlives later polls")
                .extracting(Event::token)
                .containsExactly(0L, 1L);
        assertThatThrownBy(() -> batch.get(1)).isInstanceOf(ReactorException.class);
        assertThatThrownBy(() -> batch.get(-1)).isInstanceOf(ReactorException.class);
        assertThat(reactor.pollNow(batch)).isZero();
    }

    @ParameterizedTest
    @ValueSource(ints = {Integer.MIN_VALUE, -1, 0, CAPACITY + 1, Integer.MAX_VALUE})
    void aBudgetOutOfRangeIsRefused(int maxEvents) {
        refused(ErrorCode.LIMIT, () -> reactor.poll(OperationContext.create(), maxEvents));
        refused(ErrorCode.LIMIT, () -> reactor.newBatch(maxEvents));
    }

    @Test
    void aRefusedPollLosesNoEvent() {
        long timer = reactor.scheduleAfter(Duration.ZERO, 0);
        OperationContext cancelled = OperationContext.create();
        cancelled.cancel();
        assertThat(refused(ErrorCode.CANCELLED, () -> reactor.poll(cancelled, 1))
                        .retryable())
                .isFalse();
        OperationContext past = OperationContext.withDeadline(inMillis(-1));
        assertThat(refused(ErrorCode.TIMEOUT, () -> reactor.poll(past, 1)).retryable())
                .isFalse();
        Events.next(reactor, Event.Kind.TIMER, timer);
    }

    @Test
    void cancellingAContextEndsEveryPollUnderIt() {
        OperationContext context = OperationContext.create();
        Reactor second = fixture.reactor(1);
        second.disown();
        Future<?> other = Patience.start(() -> refused(ErrorCode.CANCELLED, () -> second.poll(context, 1)));
        Future<?> canceller = duringTheNextWait(context::cancel);
        refused(ErrorCode.CANCELLED, () -> reactor.poll(context, 1));
        Patience.join(other);
        Patience.join(canceller);
        sleeps();
    }

    @Test
    void cancellingAnEarlierContextDoesNotDisturbALaterPoll() {
        OperationContext earlier = OperationContext.create();
        reactor.scheduleAfter(Duration.ofMillis(1), 0);
        reactor.poll(earlier, 1);
        earlier.cancel();
        sleeps();
    }

    @Test
    void anInterruptEndsAWaitingPollAsRetryable() {
        Future<?> interrupter = duringTheNextWait(Thread.currentThread()::interrupt);
        Throwable thrown = catchThrowable(() -> Events.next(reactor));
        assertThat(Thread.interrupted()).as("the interrupt status").isTrue();
        assertThat(thrown).isInstanceOfSatisfying(ReactorException.class, e -> {
            assertThat(e.code()).isEqualTo(ErrorCode.CANCELLED);
            assertThat(e.retryable()).isTrue();
        });
        Patience.join(interrupter);
        sleeps();
    }

    @Test
    void wakeupsCoalesceIntoOneEvent() {
        IntStream.range(0, 100_000).forEach(i -> reactor.wakeup());
        assertThat(Events.next(reactor, Event.Kind.WAKEUP, 0).source()).isEqualTo(Event.Source.REACTOR);
        sleeps();
        assertThat(reactor.counters().wakeups()).isEqualTo(1);
    }

    @Test
    void twoThreadsThatWakeEachOtherNeverStall() {
        int rounds = 1000;
        Reactor other = fixture.reactor(1);
        other.disown();
        Future<?> echo = Patience.start(() -> {
            for (int round = 0; round < rounds; round++) {
                Events.next(other, Event.Kind.WAKEUP, 0);
                reactor.wakeup();
            }
            return null;
        });
        for (int round = 0; round < rounds; round++) {
            other.wakeup();
            Events.next(reactor, Event.Kind.WAKEUP, 0);
        }
        Patience.join(echo);
    }

    @Test
    void constantWakeupsDoNotStarveInputOrTimers() throws IOException {
        Wire wire = sockets();
        Set<Long> pending = new HashSet<>(
                List.of(parkedRead(wire.near(), fixture.buffer(1)), reactor.scheduleAfter(Duration.ZERO, 0)));
        wire.far().write("x");
        Patience.until(
                () -> {
                    reactor.wakeup();
                    pending.remove(Events.next(reactor).id());
                    return pending.isEmpty();
                },
                () -> "starved: " + pending);
    }

    @Test
    void operationsThatEndAtOnceDoNotStarveOneThatWaited() throws IOException {
        Wire slow = sockets();
        Registration fast = sockets().near();
        long read = parkedRead(slow.near(), fixture.buffer(1));
        slow.far().write("x");
        int writes = 0;
        do {
            assertThat(writes++).as("writes before the read's turn").isLessThan(200);
            reactor.write(fast, fixture.buffer("x"), null);
        } while (Events.next(reactor).id() != read);
    }

    @Test
    void anEventRefusesThePartsThatItLacks() {
        reactor.wakeup();
        Event event = Events.next(reactor);
        Stream.<ThrowingCallable>of(event::registration, event::operation, event::buffer, event::accepted)
                .forEach(part -> refused(ErrorCode.INVALID, part));
        assertThat(Arrays.asList(event.attachment(), event.failure(), event.osError(), event.sender(), event.value()))
                .containsOnlyNulls();
    }
}
