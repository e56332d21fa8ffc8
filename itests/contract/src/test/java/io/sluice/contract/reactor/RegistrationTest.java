package io.sluice.contract.reactor;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.ErrorCode;
import io.sluice.api.HandlePair;
import io.sluice.api.Interest;
import io.sluice.api.OwnedHandle;
import io.sluice.api.Reactor;
import io.sluice.api.ReactorException;
import io.sluice.api.Registration;
import io.sluice.contract.support.Events;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Who owns a handle, and for how long a registration means it. */
class RegistrationTest extends Contract {
    @Test
    void theReactorOwnsARegisteredHandle() throws IOException {
        Wire wire = sockets();
        OwnedHandle handle = wire.near().handle();
        handle.close();
        refused(ErrorCode.INVALID, handle::release);
        refused(ErrorCode.INVALID, () -> reactor.register(handle, Interest.NONE));
        refused(ErrorCode.INVALID, () -> fixture.reactor(1).register(handle, Interest.NONE));
        wire.far().write("open");
        assertThat(readText(wire.near())).isEqualTo("open");
    }

    @Test
    void aRefusedHandleStaysTheCallers() throws IOException {
        reactor = fixture.reactor(1);
        Registration only = sockets().near();
        HandlePair pair = fixture.socketPair();
        refused(ErrorCode.LIMIT, () -> reactor.register(pair.first(), Interest.READ));
        assertThat(reactor.counters().refusals()).isEqualTo(1);
        reactor.deregister(only);
        peer(pair.second()).write("mine");
        assertThat(readText(register(pair.first()))).isEqualTo("mine");
    }

    @Test
    void aClosedOrReleasedHandleIsRefused() throws IOException {
        HandlePair pair = fixture.socketPair();
        pair.first().close();
        fixture.keep(handles.adopt(pair.second().release()));
        for (OwnedHandle ended : List.of(pair.first(), pair.second())) {
            refused(ErrorCode.INVALID, () -> register(ended));
            refused(ErrorCode.INVALID, ended::value);
            refused(ErrorCode.INVALID, ended::release);
        }
        assertThat(reactor.counters().registrations()).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void deregisterClosesTheHandle(Link link) throws IOException {
        Wire wire = outbound(link);
        reactor.deregister(wire.near());
        assertThat(wire.near().isValid()).isFalse();
        wire.far().expectEnd();
        assertThat(reactor.counters().registrations()).isZero();
    }

    @Test
    void aReusedSlotHasANewIdAndGeneration() throws IOException {
        reactor = fixture.reactor(1);
        List<Registration> all = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            all.add(register(fixture.pipe().first()));
            reactor.deregister(all.get(i));
        }
        assertThat(all.stream().map(Registration::id)).doesNotHaveDuplicates().allMatch(id -> id > 0);
        assertThat(all.stream().map(Registration::generation)).doesNotHaveDuplicates();
        assertThat(all).noneMatch(Registration::isValid);
    }

    @Test
    void aBorrowedHandleOutlivesItsRegistrationAndItsReactor() throws IOException {
        HandlePair pair = fixture.socketPair();
        Peer far = peer(pair.second());
        Registration borrowed = register(handles.borrow(pair.first().value()));
        assertThat(borrowed.handle().isBorrowed()).isTrue();
        long read = parkedRead(borrowed, fixture.buffer(8));
        reactor.deregister(borrowed);
        far.write("still");
        failed(read, ErrorCode.CANCELLED);
        Registration again = register(handles.borrow(pair.first().value()));
        assertThat(readText(again)).isEqualTo("still");
        reactor.close();
        far.write("open");
        assertThat(handles.sockets().localAddress(pair.first())).isNotNull();
    }

    @ParameterizedTest
    @EnumSource
    void releaseGivesTheHandleBackWithItsBytesUnread(Link link) throws IOException {
        Wire wire = inbound(link);
        long read = parkedRead(wire.near(), fixture.buffer(8));
        OwnedHandle handle = reactor.release(wire.near());
        assertThat(wire.near().isValid()).isFalse();
        wire.far().write("kept");
        failed(read, ErrorCode.CANCELLED);
        assertThat(readText(register(handle))).isEqualTo("kept");
    }

    @Test
    void aHandleReleasedDuringAWaitMovesToASecondReactorOrStaysTheCallers() throws IOException {
        Wire wire = sockets();
        long wait = reactor.await(wire.near(), Interest.READ, null);
        silence();
        OwnedHandle handle = reactor.release(wire.near());
        failed(wait, ErrorCode.CANCELLED);
        Reactor first = reactor;
        Registration moved;
        try {
            reactor = fixture.reactor(1);
            moved = register(handle);
        } catch (ReactorException refusal) {
            assertThat(first.capabilities().backend())
                    .as("only a completion port ties a handle")
                    .isEqualTo("iocp");
            reactor = first;
            moved = register(handle);
        }
        wire.far().write("moved");
        assertThat(readText(moved)).isEqualTo("moved");
        Events.silence(first);
    }

    @ParameterizedTest
    @ValueSource(longs = {Long.MIN_VALUE, -1, 0x7fff_fff0, (1L << 40) + 1, Long.MAX_VALUE})
    void aValueThatIsNotOpenCannotBeWrapped(long value) {
        refused(ErrorCode.INVALID, () -> handles.adopt(value));
        refused(ErrorCode.INVALID, () -> handles.borrow(value));
    }

    @Test
    void handlesKnowWhatTheyReferTo(@TempDir Path folder) throws IOException {
        assertThat(fixture.pipe().first().type()).isEqualTo(OwnedHandle.Type.PIPE);
        assertThat(fixture.socketPair().first().type()).isEqualTo(OwnedHandle.Type.STREAM_SOCKET);
        try (OwnedHandle udp = handles.sockets().datagram(StandardProtocolFamily.INET);
                OwnedHandle file = handles.open(Files.createFile(folder.resolve("file")))) {
            assertThat(handles.borrow(udp.value()).type()).isEqualTo(OwnedHandle.Type.DATAGRAM_SOCKET);
            assertThat(handles.borrow(file.value()).type()).isEqualTo(OwnedHandle.Type.FILE);
        }
    }
}
