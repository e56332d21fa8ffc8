package io.sluice.contract.reactor;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.EventBatch;
import io.sluice.api.Interest;
import io.sluice.api.IoBuffer;
import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorException;
import io.sluice.api.Registration;
import io.sluice.contract.support.Events;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Cancel, expiry and deregistration against operations in the kernel. */
class CancellationTest extends Contract {
    @ParameterizedTest
    @EnumSource
    void aCancelledReadReportsOnceAndTakesNoLaterBytes(Link link) throws IOException {
        Wire wire = inbound(link);
        IoBuffer buffer = fixture.buffer(8);
        long read = parkedRead(wire.near(), buffer);
        assertThat(reactor.cancel(read)).isTrue();
        assertThat(buffer.isLent()).as("lent until the event").isTrue();
        Event event = failed(read, ErrorCode.CANCELLED);
        assertThat(((ReactorException) event.failure()).retryable()).isFalse();
        assertThat(reactor.cancel(read)).isFalse();
        wire.far().write("later");
        sleeps();
        assertThat(buffer.size()).isZero();
        assertThat(readText(wire.near())).isEqualTo("later");
    }

    @Test
    void anOperationCanBeCancelledTwiceAndBeforeAnyPoll() throws IOException {
        Registration near = sockets().near();
        long wait = reactor.await(near, Interest.READ, null);
        reactor.cancel(wait);
        reactor.cancel(wait);
        failed(wait, ErrorCode.CANCELLED);
        long read = reactor.read(near, fixture.pool(1, 1), null);
        reactor.cancel(read);
        failed(read, ErrorCode.CANCELLED);
        silence();
    }

    @ParameterizedTest
    @EnumSource
    void aByteThatRacesWithCancelIsReportedOrStaysUnread(Link link) throws IOException {
        Wire wire = inbound(link);
        byte[] sent = noise(300);
        IoBuffer received = fixture.buffer(sent.length + 1);
        EventBatch batch = reactor.newBatch(1);
        for (int i = 0; i < sent.length; i++) {
            long read = reactor.read(wire.near(), received, null);
            boolean ended = i % 2 == 0 && reactor.pollNow(batch) == 1;
            if (i % 3 == 0) {
                reactor.cancel(read);
            }
            wire.far().write(new byte[] {sent[i]});
            reactor.cancel(read);
            Event event = ended ? batch.get(0) : Events.ended(reactor, read).get(0);
            if (event.failure() != null) {
                assertThat(Events.failed(event, ErrorCode.CANCELLED).result()).isZero();
            }
        }
        wire.far().close();
        assertThat(received.put(readToEnd(wire.near())).drain()).isEqualTo(sent);
    }

    @ParameterizedTest
    @EnumSource
    void aCancelledWriteReportsExactlyWhatThePeerGets(Link link) throws IOException {
        Wire wire = outbound(link);
        Stalled stalled = stall(wire.near());
        reactor.cancel(stalled.write());
        int moved = (int) Events.ended(reactor, stalled.write()).get(0).result();
        assertThat(stalled.buffer().size()).isEqualTo(stalled.buffer().capacity() - moved);
        reactor.deregister(wire.near());
        assertThat(wire.far().read(stalled.written() + 65_536).length).isEqualTo(stalled.written() + moved);
    }

    @ParameterizedTest
    @EnumSource
    void aLongWriteThatIsCancelledAfterThePeerReadAPartReportsThatPart(Link link) throws IOException {
        Wire wire = outbound(link);
        byte[] sent = noise(1 << 20);
        IoBuffer buffer = fixture.buffer(sent.length).put(sent);
        long write = reactor.write(wire.near(), buffer, null);
        List<Event> early = Events.within(reactor, Duration.ofMillis(10));
        int taken = wire.far().read(100).length;
        reactor.cancel(write);
        int moved = (int)
                (early.isEmpty() ? Events.ended(reactor, write) : early).get(0).result();
        reactor.deregister(wire.near());

        assertThat(moved).isGreaterThanOrEqualTo(taken);
        assertThat(wire.far().read(sent.length)).isEqualTo(Arrays.copyOfRange(sent, taken, moved));
    }

    @Test
    void cancellingOneDirectionLeavesTheOther() throws IOException {
        Wire wire = sockets();
        long read = reactor.read(wire.near(), fixture.buffer(1), null);
        long write = stall(wire.near()).write();
        reactor.cancel(write);
        Events.ended(reactor, write);
        wire.far().write("x");
        succeeded(read);
    }

    @Test
    void deregisterCancelsAReadAndThePeerSeesTheEnd() throws IOException {
        Wire wire = sockets();
        OwnedHandle handle = wire.near().handle();
        long read = parkedRead(wire.near(), fixture.buffer(1));
        reactor.deregister(wire.near());
        assertThat(failed(read, ErrorCode.CANCELLED).registration()).isSameAs(wire.near());
        assertThat(handle.isOpen()).isFalse();
        assertThat(reactor.counters().registrations()).isZero();
        wire.far().expectEnd();
    }

    @Test
    void aLateResultDoesNotReachTheNextRegistration() throws IOException {
        Wire old = sockets();
        long oldRead = parkedRead(old.near(), fixture.buffer(8));
        old.far().write("old");
        reactor.deregister(old.near());
        Wire next = sockets();
        long nextRead = reactor.read(next.near(), fixture.buffer(8), null);
        assertThat(Events.ended(reactor, oldRead).get(0).registration()).isSameAs(old.near());
        silence();
        next.far().write("next");
        assertThat(text(succeeded(nextRead).buffer())).isEqualTo("next");
    }

    @Test
    void aStaleIdDoesNotTouchTheOperationInItsSlot() throws IOException {
        Wire wire = sockets();
        long stale = succeeded(reactor.await(wire.near(), Interest.WRITE, null)).id();
        long read = parkedRead(wire.near(), fixture.buffer(1));
        long timer = reactor.scheduleAfter(Duration.ofHours(1), 0);
        for (long id : new long[] {stale, timer, wire.near().id(), 0, -1, -read, Long.MIN_VALUE, Long.MAX_VALUE}) {
            assertThat(reactor.cancel(id)).as("cancel(%d)", id).isFalse();
            assertThat(reactor.expireAt(id, System.nanoTime()))
                    .as("expireAt(%d)", id)
                    .isFalse();
        }
        assertThat(reactor.cancelTimer(read)).isFalse();
        wire.far().write("x");
        succeeded(read);
    }

    @Test
    void anOperationExpiresNoEarlierThanItsLastDeadline() throws IOException {
        Wire wire = sockets();
        long read = reactor.read(wire.near(), fixture.buffer(8), null);
        reactor.expireAt(read, inMillis(1));
        long deadline = inMillis(20);
        assertThat(reactor.expireAt(read, deadline)).isTrue();
        failed(read, ErrorCode.TIMEOUT);
        assertThat(System.nanoTime() - deadline).isNotNegative();
        wire.far().write("kept");
        assertThat(readText(wire.near())).isEqualTo("kept");
    }

    @Test
    void aDeadlineEndsWithItsOperation() throws IOException {
        Wire wire = sockets();
        long first = reactor.await(wire.near(), Interest.WRITE, null);
        long deadline = inMillis(5);
        reactor.expireAt(first, deadline);
        Events.ended(reactor, first);
        reactor.read(wire.near(), fixture.buffer(1), null);
        silence();
    }

    @Test
    void cancelExpiryAndDeregisterWorkWhenEveryTableIsFull() throws IOException {
        reactor = fixture.reactor(1);
        Registration near = sockets().near();
        reactor.scheduleAfter(Duration.ofHours(1), 0);
        long write = stall(near).write();
        long read = reactor.read(near, fixture.buffer(1), null);
        assertThat(reactor.expireAt(read, System.nanoTime())).isTrue();
        failed(read, ErrorCode.TIMEOUT);
        long wait = reactor.await(near, Interest.READ, null);
        assertThat(reactor.cancel(wait)).isTrue();
        reactor.deregister(near);
        Events.ended(reactor, write, wait);
        assertThat(reactor.counters().operations()).isZero();
    }
}
