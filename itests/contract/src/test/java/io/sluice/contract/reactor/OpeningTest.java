package io.sluice.contract.reactor;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.Capabilities;
import io.sluice.api.Counters;
import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.Interest;
import io.sluice.api.OperationKind;
import io.sluice.api.OwnedHandle;
import io.sluice.api.Reactor;
import io.sluice.api.ReactorException;
import io.sluice.api.ReactorStatus;
import io.sluice.api.Reactors;
import io.sluice.api.Registration;
import io.sluice.api.RegistrationStatus;
import io.sluice.contract.support.BackendUnderTest;
import io.sluice.contract.support.Events;
import io.sluice.contract.support.Patience;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Opening a reactor, and what it says about itself. */
class OpeningTest extends Contract {
    @Test
    void runsOnTheBackendThatWasNamed() {
        Capabilities capabilities = reactor.capabilities();
        assertThat(capabilities.backend()).isEqualTo(BackendUnderTest.name());
        assertThat(capabilities.model()).isNotEqualTo(Capabilities.Model.BLOCKING);
        assertThat(capabilities.features())
                .contains(Capabilities.Feature.STREAMS)
                .containsAnyOf(Capabilities.Feature.READINESS, Capabilities.Feature.SOCKET_READINESS);
        assertThat(Reactors.shared().backends())
                .anyMatch(each -> each.name().equals(capabilities.backend()) && each.active());
    }

    @Test
    void acceptsABackendNameAsPeopleTypeIt() {
        String typed = " " + BackendUnderTest.name().toUpperCase(Locale.ROOT).replace('_', '-') + "\r\n";
        assertThat(fixture.keep(Reactor.withCapacity(1, typed)).capabilities()).isEqualTo(reactor.capabilities());
    }

    @Test
    void neverSubstitutesForAnInactiveBackend() {
        String foreign = BackendUnderTest.name().equals("iocp") ? "epoll" : "iocp";
        for (String name : List.of(foreign, "nosuchbackend")) {
            ReactorException refusal = refused(ErrorCode.UNSUPPORTED_PLATFORM, () -> Reactor.withCapacity(1, name));
            assertThat(refusal.reason()).contains(name);
            assertThat(refusal.retryable()).isFalse();
        }
    }

    @Test
    void takesTheFirstActiveBackendOfTheCallersList() {
        Reactor chosen = fixture.keep(Reactor.withCapacity(1, "nosuchbackend", BackendUnderTest.name(), "blocking"));
        assertThat(chosen.capabilities()).isEqualTo(reactor.capabilities());
    }

    @ParameterizedTest
    @ValueSource(ints = {Integer.MIN_VALUE, -1, 0, 1_048_577, Integer.MAX_VALUE})
    void refusesACapacityOutOfRange(int capacity) {
        assertThat(refused(ErrorCode.LIMIT, () -> BackendUnderTest.open(capacity))
                        .retryable())
                .isFalse();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 1_048_576})
    void worksAtTheEndsOfTheCapacityRange(int capacity) throws IOException {
        reactor = fixture.reactor(capacity);
        Wire wire = sockets();
        wire.far().write("x");
        assertThat(readText(wire.near())).isEqualTo("x");
        assertThat(reactor.capacity()).isEqualTo(capacity);
    }

    @Test
    void refusesNullBackendNames() {
        refused(ErrorCode.INVALID, () -> Reactor.withCapacity(1, (String[]) null));
        refused(ErrorCode.INVALID, () -> Reactor.withCapacity(1, (String) null));
    }

    @Test
    void isListedWithItsOwnerUntilItCloses() {
        ReactorStatus status = reactor.status();
        assertThat(status.backend()).contains(BackendUnderTest.name());
        assertThat(status.thread()).isEqualTo(Thread.currentThread().getName());
        assertThat(status.opener()).isEqualTo("application");
        assertThat(status.capacity()).isEqualTo(CAPACITY);
        assertThat(Reactors.shared().reactors()).contains(status);
        reactor.close();
        assertThat(Reactors.shared().reactors()).noneMatch(each -> each.id() == status.id());
    }

    @Test
    void listsItsRegistrationsToAnotherThreadWhileItWaits() throws IOException {
        Registration near = sockets().near();
        reactor.read(near, fixture.buffer(1), null);
        RegistrationStatus expected = new RegistrationStatus(
                near.id(),
                near.handle().value(),
                OwnedHandle.Type.STREAM_SOCKET,
                Interest.NONE,
                List.of(OperationKind.READ),
                0,
                false,
                java.util.Optional.empty());
        List<RegistrationStatus> listed = new CopyOnWriteArrayList<>();
        Future<?> lister = duringTheNextWait(() -> {
            listed.addAll(Reactors.shared().registrations(reactor.status().id()));
            reactor.wakeup();
        });
        Events.next(reactor, Event.Kind.WAKEUP, 0);
        Patience.join(lister);
        assertThat(listed).containsExactly(expected);
    }

    @Test
    void countsWhatItHoldsAndWhatItDid() throws IOException {
        Wire wire = sockets();
        succeeded(reactor.write(wire.near(), fixture.buffer("abc"), null));
        wire.far().write("z");
        readText(wire.near());
        reactor.wakeup();
        Events.next(reactor);
        reactor.scheduleAfter(Duration.ofHours(1), 0);
        reactor.read(wire.near(), fixture.buffer(1), null);
        Counters counters = reactor.counters();
        assertThat(counters).isEqualTo(new Counters(1, 1, 1, 3, counters.nativeWaits(), 3, 1, 1, 3, 0, 0, 0, 0));
    }
}
