package io.sluice.contract.reactor;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.EventBatch;
import io.sluice.api.HandlePair;
import io.sluice.api.Interest;
import io.sluice.api.OperationKind;
import io.sluice.api.Registration;
import io.sluice.contract.support.Events;
import io.sluice.contract.support.Patience;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Standing interest and one-shot waits. Sockets are used throughout, because every backend can watch those. */
class ReadinessTest extends Contract {
    private Wire readable() throws IOException {
        Wire wire = sockets();
        reactor.modify(wire.near(), Interest.READ);
        wire.far().write("x");
        return wire;
    }

    private Event ready(Registration registration) {
        return Events.next(reactor, Event.Kind.READY, registration.id());
    }

    @Test
    void interestIsReportedForAsLongAsItHolds() throws IOException {
        Registration near = readable().near();
        near.attach("tag");
        for (int poll = 0; poll < 3; poll++) {
            Event event = ready(near);
            assertThat(event.ready()).isSameAs(Interest.READ);
            assertThat(event.registration()).isSameAs(near);
            assertThat(event.attachment()).isEqualTo("tag");
            assertThat(event.failure()).isNull();
        }
        reactor.modify(near, Interest.NONE);
        assertThat(readText(near)).isEqualTo("x");
        reactor.modify(near, Interest.READ);
        sleeps();
    }

    @Test
    void interestGivenAtRegistrationStands() throws IOException {
        Registration near = reactor.register(fixture.socketPair().first(), Interest.READ.with(Interest.WRITE));
        assertThat(near.interest()).isSameAs(Interest.READ.with(Interest.WRITE));
        assertThat(ready(near).ready()).isSameAs(Interest.WRITE);
    }

    @Test
    void modifyReplacesTheInterest() throws IOException {
        Registration near = readable().near();
        ready(near);
        reactor.modify(near, Interest.WRITE);
        assertThat(ready(near).ready()).isSameAs(Interest.WRITE);
        reactor.modify(near, Interest.NONE);
        sleeps();
    }

    @Test
    void aHungUpHandleWithoutInterestCostsNoWakeups() throws IOException {
        Wire wire = readable();
        ready(wire.near());
        reactor.modify(wire.near(), Interest.NONE);
        wire.far().close();
        sleeps();
    }

    @Test
    void theEndOfTheStreamCountsAsReadable() throws IOException {
        Wire wire = sockets();
        reactor.modify(wire.near(), Interest.READ);
        silence();
        wire.far().close();
        assertThat(ready(wire.near()).ready().includesAny(Interest.READ)).isTrue();
    }

    @Test
    void aHalfCloseIsNotAHangUp() throws IOException {
        HandlePair pair = fixture.socketPair();
        handles.sockets().shutdownOutput(pair.second());
        assertThat(ready(reactor.register(pair.first(), Interest.READ)).ready()).isSameAs(Interest.READ);
    }

    @Test
    void aBudgetOfOneReachesEveryReadyHandle() throws IOException {
        Set<Long> unseen = new HashSet<>();
        for (int i = 0; i < 8; i++) {
            unseen.add(readable().near().id());
        }
        Patience.until(
                () -> {
                    unseen.remove(Events.next(reactor).id());
                    return unseen.isEmpty();
                },
                () -> "starved: " + unseen);
    }

    @Test
    void aHandleThatTakesADeregisteredOnesPlaceGetsNoneOfItsEvents() throws IOException {
        reactor = fixture.reactor(2);
        Registration a = readable().near();
        Registration b = readable().near();
        EventBatch batch = reactor.newBatch(2);
        Patience.until(() -> reactor.pollNow(batch) == 2, () -> "the two were never ready together");
        Event ofB = batch.get(batch.get(0).id() == b.id() ? 0 : 1);
        reactor.modify(a, Interest.NONE);
        reactor.deregister(b);
        reactor.register(fixture.socketPair().first(), Interest.READ);
        assertThat(ofB.kind()).isEqualTo(Event.Kind.VOID);
        silence();
    }

    @Test
    void deregisterVoidsEventsInAListAndThoseNotYetReturned() throws IOException {
        List<Registration> both = List.of(readable().near(), readable().near());
        Event returned = Events.next(reactor);
        both.forEach(reactor::deregister);
        assertThat(returned.kind()).isEqualTo(Event.Kind.VOID);
        sleeps();
    }

    @Test
    void aWaitEndsOnceAndOnlyWhenItsConditionHolds() throws IOException {
        Wire wire = sockets();
        long wait = reactor.await(wire.near(), Interest.READ, "tag");
        sleeps();
        wire.far().write("x");
        Event event = succeeded(wait);
        assertThat(event.operation()).isEqualTo(OperationKind.WAIT);
        assertThat(event.ready()).isSameAs(Interest.READ);
        assertThat(event.attachment()).isEqualTo("tag");
        sleeps();
    }

    @Test
    void aWaitReportsWhatWasReadyBeforeItBegan() throws IOException {
        Wire wire = sockets();
        wire.far().write("x");
        succeeded(reactor.await(wire.near(), Interest.READ, null));
        succeeded(reactor.await(wire.near(), Interest.READ, null));
        assertThat(readText(wire.near())).isEqualTo("x");
    }

    @Test
    void aWaitDoesNotReportBytesThatWereReadSince() throws IOException {
        Wire wire = sockets();
        wire.far().write("x");
        succeeded(reactor.await(wire.near(), Interest.READ, null));
        succeeded(reactor.read(wire.near(), fixture.buffer(1), null));
        reactor.await(wire.near(), Interest.READ, null);
        silence();
    }

    @Test
    void readAndWriteWaitsOnAFullSocketEachFireOnce() throws IOException {
        Wire wire = sockets();
        Stalled stalled = stall(wire.near());
        reactor.cancel(stalled.write());
        long written = stalled.written()
                + Events.ended(reactor, stalled.write()).get(0).result();
        long readable = reactor.await(wire.near(), Interest.READ, null);
        long writable = reactor.await(wire.near(), Interest.WRITE, null);
        silence();
        wire.far().write("x");
        assertThat(succeeded(readable).ready()).isSameAs(Interest.READ);
        silence();
        wire.far().read((int) written);
        assertThat(succeeded(writable).ready()).isSameAs(Interest.WRITE);
        sleeps();
    }

    @Test
    void racingReadAndWriteWaitsBothFinish() throws IOException {
        Wire wire = sockets();
        for (int round = 0; round < 100; round++) {
            long readable = reactor.await(wire.near(), Interest.READ, null);
            long writable = reactor.await(wire.near(), Interest.WRITE, null);
            wire.far().write("x");
            Events.ended(reactor, readable, writable).forEach(Events::succeeded);
            assertThat(readText(wire.near())).isEqualTo("x");
        }
    }

    @Test
    void aWaitLeavesTheStandingInterestInForce() throws IOException {
        Wire wire = sockets();
        reactor.modify(wire.near(), Interest.READ);
        succeeded(reactor.await(wire.near(), Interest.WRITE, null));
        sleeps();
        wire.far().write("x");
        ready(wire.near());
    }

    @Test
    void aWaitForNothingIsRefused() throws IOException {
        Registration near = sockets().near();
        refused(ErrorCode.INVALID, () -> reactor.await(near, Interest.NONE, null));
    }
}
