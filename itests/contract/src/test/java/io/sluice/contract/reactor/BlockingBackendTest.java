package io.sluice.contract.reactor;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.Capabilities;
import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.Interest;
import io.sluice.api.OwnedHandle;
import io.sluice.api.Reactor;
import io.sluice.api.Reactors;
import io.sluice.api.Registration;
import io.sluice.contract.support.Events;
import io.sluice.contract.support.Patience;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The blocking backend serves timers, wakeups, file I/O and tasks, and says so when asked for more. */
class BlockingBackendTest extends Contract {
    @BeforeEach
    void openOnThePool() {
        reactor = fixture.keep(Reactor.withCapacity(CAPACITY, "blocking"));
    }

    @Test
    void claimsNoNativeFeatureAndIsNeverTheDefault() {
        assertThat(reactor.capabilities())
                .isEqualTo(new Capabilities("blocking", Capabilities.Model.BLOCKING, Set.of()));
        assertThat(Reactors.shared().settings().backends()).doesNotContain("blocking");
    }

    @Test
    void servesTimersWakeupsAndTasks() {
        long deadline = inMillis(2);
        Events.next(reactor, Event.Kind.TIMER, reactor.scheduleAt(deadline, 0));
        assertThat(System.nanoTime() - deadline).isNotNegative();
        Future<?> waker = duringTheNextWait(reactor::wakeup);
        Events.next(reactor, Event.Kind.WAKEUP, 0);
        Patience.join(waker);
        assertThat(succeeded(reactor.submit(() -> 7, null)).value()).isEqualTo(7);
        sleeps();
    }

    @Test
    void servesPositionalFileWorkAndNothingElseOnAFile(@TempDir Path folder) throws IOException {
        Registration file = register(handles.open(
                Files.createFile(folder.resolve("file")), StandardOpenOption.READ, StandardOpenOption.WRITE));
        List<Event> events = List.of(
                succeeded(reactor.writeAt(file, fixture.buffer("pool"), 2, null)),
                succeeded(reactor.sync(file, true, null)),
                succeeded(reactor.readAt(file, fixture.buffer(8), 2, null)));
        assertThat(events).extracting(Event::source).containsOnly(Event.Source.POOL);
        assertThat(text(events.get(2).buffer())).isEqualTo("pool");
        refused(ErrorCode.UNSUPPORTED_PLATFORM, () -> reactor.modify(file, Interest.READ));
        refused(ErrorCode.UNSUPPORTED_PLATFORM, () -> reactor.await(file, Interest.READ, null));
        reactor.close();
    }

    @ParameterizedTest
    @EnumSource
    void refusesAStreamByNameAndLeavesItWithTheCaller(Link link) throws IOException {
        OwnedHandle stream = link.open(fixture).first();
        for (Interest interest : List.of(Interest.NONE, Interest.READ)) {
            assertThat(refused(ErrorCode.UNSUPPORTED_PLATFORM, () -> reactor.register(stream, interest)))
                    .hasMessageContaining("blocking");
        }
        assertThat(fixture.reactor(1).register(stream, Interest.NONE).isValid()).isTrue();
    }
}
