package io.sluice.contract.reactor;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.HandlePair;
import io.sluice.api.Interest;
import io.sluice.api.Registration;
import io.sluice.contract.support.Events;
import io.sluice.contract.support.Patience;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A reactor passes from thread to thread, and its operations do not die with the thread that started them. */
class OwnerThreadTest extends Contract {
    @ParameterizedTest
    @EnumSource
    void aReadOutlivesTheThreadThatStartedIt(Link link) throws IOException {
        Wire wire = inbound(link);
        reactor.disown();
        long read = Patience.elsewhere(() -> parkedRead(wire.near(), fixture.buffer(8)));
        silence();
        wire.far().write("late");
        assertThat(text(succeeded(read).buffer())).isEqualTo("late");
    }

    @Test
    void standingInterestOutlivesTheThreadThatSetIt() throws IOException {
        Wire wire = sockets();
        reactor.disown();
        Patience.elsewhere(() -> {
            reactor.modify(wire.near(), Interest.READ);
            return reactor.pollNow(reactor.newBatch(1));
        });
        silence();
        wire.far().write("x");
        assertThat(Events.next(reactor, Event.Kind.READY, wire.near().id()).ready())
                .isSameAs(Interest.READ);
    }

    @Test
    void fourThreadsOpenPollPollAndClose() throws IOException {
        reactor = Patience.elsewhere(() -> fixture.reactor(4));
        HandlePair pair = fixture.socketPair();
        Peer far = peer(pair.second());
        Registration near = Patience.elsewhere(() -> register(pair.first()));
        for (String word : List.of("second", "third")) {
            far.write(word);
            assertThat(Patience.elsewhere(() -> readText(near))).isEqualTo(word);
        }
        Patience.elsewhere(() -> parkedRead(near, fixture.buffer(1)));
        reactor.close();
        far.expectEnd();
    }

    @Test
    void theFormerOwnerIsRefusedOnceAnotherThreadTookOver() {
        reactor.disown();
        assertThat(reactor.status().thread()).isEqualTo("none");
        Future<Event> owner = Patience.start(() -> Events.next(reactor));
        Patience.until(() -> reactor.counters().polls() > 0, () -> "the other thread never polled");
        refused(ErrorCode.INVALID, () -> reactor.scheduleAfter(Duration.ZERO, 0));
        reactor.wakeup();
        Patience.join(owner);
    }
}
