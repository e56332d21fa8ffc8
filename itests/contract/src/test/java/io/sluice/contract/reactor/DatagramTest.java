package io.sluice.contract.reactor;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.IoBuffer;
import io.sluice.api.OperationKind;
import io.sluice.api.Registration;
import io.sluice.contract.support.Events;
import java.io.IOException;
import java.net.PortUnreachableException;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;

/** Datagrams keep their boundaries and name their sender. */
class DatagramTest extends Contract {
    private Registration sender;
    private Registration receiver;
    private SocketAddress destination;

    @BeforeEach
    void bindBoth() throws IOException {
        sender = bound();
        receiver = bound();
        destination = handles.sockets().localAddress(receiver.handle());
    }

    private Registration bound() throws IOException {
        Registration socket = register(handles.sockets().datagram(StandardProtocolFamily.INET));
        handles.sockets().bind(socket.handle(), anyLoopbackPort());
        return socket;
    }

    private void send(IoBuffer datagram) {
        int size = datagram.size();
        assertThat(succeeded(reactor.send(sender, datagram, destination, null)).result())
                .isEqualTo(size);
        assertThat(datagram.size()).isZero();
    }

    private Event receive(int room) {
        return succeeded(reactor.receive(receiver, fixture.buffer(room), null));
    }

    @Test
    void aReceiveWaitsAndNamesTheSender() throws IOException {
        long receive = reactor.receive(receiver, fixture.buffer(4), null);
        sleeps();
        long send = reactor.send(sender, fixture.buffer("ping"), destination, null);
        List<Event> events = Events.ended(reactor, receive, send);
        assertThat(events).extracting(Event::operation).containsExactly(OperationKind.RECEIVE, OperationKind.SEND);
        assertThat(events.get(0).source().name())
                .isEqualTo(reactor.capabilities().model().name());
        assertThat(events.get(1).source()).isEqualTo(sourceOfWrites(sender));
        assertThat(events.get(0).sender()).isEqualTo(handles.sockets().localAddress(sender.handle()));
        assertThat(events.get(0).truncated()).as("an exact fit").isFalse();
        assertThat(text(events.get(0).buffer())).isEqualTo("ping");
    }

    @Test
    void queuedDatagramsComeOneByOneAndAnEmptyOneIsNotTheEnd() {
        send(fixture.buffer("one"));
        send(fixture.buffer(1));
        send(fixture.buffer("three"));
        assertThat(text(receive(64).buffer())).isEqualTo("one");
        assertThat(receive(64).result()).isZero();
        assertThat(text(receive(64).buffer())).isEqualTo("three");
    }

    @Test
    void aLongDatagramIsTruncatedAndSaysSo() {
        send(fixture.buffer("too long"));
        send(fixture.buffer("ok"));
        Event cut = receive(3);
        assertThat(cut.truncated()).isTrue();
        assertThat(cut.result()).isEqualTo(3);
        assertThat(text(cut.buffer())).isEqualTo("too");
        assertThat(receive(3).truncated()).isFalse();
    }

    @Test
    void aNullAddressMeansTheConnectedPeer() {
        failedInSystem(reactor.send(sender, fixture.buffer("nowhere"), null, null));
        succeeded(reactor.connect(sender, destination, null));
        succeeded(reactor.send(sender, fixture.buffer("peer"), null, null));
        assertThat(text(receive(8).buffer())).isEqualTo("peer");
    }

    @Test
    void anOversizedDatagramFailsAndStaysInItsBuffer() {
        IoBuffer huge = fixture.buffer(70_000).produce(70_000);
        failedInSystem(reactor.send(sender, huge, destination, null));
        assertThat(huge.size()).isEqualTo(70_000);
    }

    @Test
    @DisabledIfSystemProperty(
            named = "sluice.wine",
            matches = "true",
            disabledReason = "Wine 8 does not report a closed port")
    void aClosedPortIsReportedToAConnectedSender() {
        succeeded(reactor.connect(sender, destination, null));
        reactor.deregister(receiver);
        succeeded(reactor.send(sender, fixture.buffer("x"), null, null));
        assertThat(failedInSystem(reactor.receive(sender, fixture.buffer(1), null))
                        .failure())
                .isInstanceOf(PortUnreachableException.class);
    }

    @Test
    void aReceiveCanWaitBeforeTheFirstSendBindsTheSocket() throws IOException {
        sender = register(handles.sockets().datagram(StandardProtocolFamily.INET));
        long reply = reactor.receive(sender, fixture.buffer(8), null);
        silence();
        send(fixture.buffer("ping"));
        long answer = reactor.send(receiver, fixture.buffer("pong"), receive(8).sender(), null);
        assertThat(text(Events.succeeded(Events.ended(reactor, reply, answer).get(0))
                        .buffer()))
                .isEqualTo("pong");
    }

    @Test
    void aCancelledReceiveLosesNoDatagram() {
        long receive = reactor.receive(receiver, fixture.buffer(8), null);
        silence();
        reactor.cancel(receive);
        failed(receive, ErrorCode.CANCELLED);
        send(fixture.buffer("kept"));
        assertThat(text(receive(8).buffer())).isEqualTo("kept");
    }
}
