package io.sluice.contract.reactor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.OperationKind;
import io.sluice.api.OsError;
import io.sluice.api.OwnedHandle;
import io.sluice.api.Registration;
import io.sluice.api.Sockets;
import io.sluice.contract.support.Events;
import io.sluice.contract.support.Patience;
import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketOption;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Listening, accepting and connecting, on loopback. */
class ConnectionTest extends Contract {
    private final Sockets sockets = handles.sockets();

    private Registration stream(StandardProtocolFamily family) throws IOException {
        return register(sockets.stream(family));
    }

    private Registration listener() throws IOException {
        Registration listener = stream(StandardProtocolFamily.INET);
        sockets.listen(listener.handle(), anyLoopbackPort(), 64);
        return listener;
    }

    private InetSocketAddress address(Registration socket) throws IOException {
        return (InetSocketAddress) sockets.localAddress(socket.handle());
    }

    private Socket client(Registration listener) throws IOException {
        return new Socket(InetAddress.getLoopbackAddress(), address(listener).getPort());
    }

    /** Connects the client, sends a word through, and returns the accepted end. */
    private Registration converse(Registration listener, Registration client) throws IOException {
        long accept = reactor.accept(listener, null);
        long connect = reactor.connect(client, sockets.localAddress(listener.handle()), null);
        List<Event> events = Events.ended(reactor, accept, connect);
        events.forEach(Events::succeeded);
        assertThat(events).extracting(Event::operation).containsExactly(OperationKind.ACCEPT, OperationKind.CONNECT);
        Registration server = register(events.get(0).accepted());
        succeeded(reactor.write(client, fixture.buffer("hello"), null));
        assertThat(readText(server)).isEqualTo("hello");
        return server;
    }

    @Test
    void bothEndsOfAConnectionKnowEachOther() throws IOException {
        Registration client = stream(StandardProtocolFamily.INET);
        assertThat(sockets.remoteAddress(client.handle())).isNull();
        Registration server = converse(listener(), client);
        assertThat(server.handle().type()).isEqualTo(OwnedHandle.Type.STREAM_SOCKET);
        assertThat(sockets.remoteAddress(server.handle())).isEqualTo(address(client));
        assertThat(sockets.remoteAddress(client.handle())).isEqualTo(address(server));
    }

    @Test
    @Tag("posix")
    void aUnixSocketConnectsByPath(@TempDir Path folder) throws IOException {
        SocketAddress path = UnixDomainSocketAddress.of(folder.resolve("s"));
        Registration listener = stream(StandardProtocolFamily.UNIX);
        sockets.listen(listener.handle(), path, 1);
        Registration client = stream(StandardProtocolFamily.UNIX);
        converse(listener, client);
        assertThat(sockets.remoteAddress(client.handle())).isEqualTo(path);
    }

    @Test
    @Tag("posix")
    void aUnixPathThatDoesNotFitEndsTheConnect(@TempDir Path folder) throws IOException {
        SocketAddress path = UnixDomainSocketAddress.of(folder.resolve("s".repeat(200)));
        failed(reactor.connect(stream(StandardProtocolFamily.UNIX), path, null), ErrorCode.INVALID);
    }

    @Test
    void theWildcardAddressReachesThisHost() throws IOException {
        Registration listener = listener();
        SocketAddress wildcard =
                new InetSocketAddress("0.0.0.0", address(listener).getPort());
        succeeded(reactor.connect(stream(StandardProtocolFamily.INET), wildcard, null));
        assertThat(fixture.keep(succeeded(reactor.accept(listener, null)).accepted())
                        .isOpen())
                .isTrue();
    }

    @Test
    void halfCloseEndsOneDirectionOnly() throws IOException {
        Registration client = stream(StandardProtocolFamily.INET);
        Registration server = converse(listener(), client);
        sockets.shutdownOutput(client.handle());
        assertThat(readToEnd(server)).isEmpty();
        succeeded(reactor.write(server, fixture.buffer("reply"), null));
        assertThat(readText(client)).isEqualTo("reply");
    }

    @Test
    void aRefusedConnectIsAResult() throws IOException {
        Registration gone = listener();
        SocketAddress closed = address(gone);
        Registration client = stream(StandardProtocolFamily.INET);
        // With a port of its own, the client cannot be given the closed one and connect to itself.
        sockets.bind(client.handle(), anyLoopbackPort());
        reactor.deregister(gone);
        Event event = failedInSystem(reactor.connect(client, closed, null));
        assertThat(event.failure()).isInstanceOf(ConnectException.class);
        assertThat(event.osError().kind()).isEqualTo(OsError.Kind.CONNECT_FAILED);
    }

    @Test
    void anUnresolvedAddressIsRefused() throws IOException {
        Registration client = stream(StandardProtocolFamily.INET);
        SocketAddress unresolved = InetSocketAddress.createUnresolved("localhost", 1);
        refused(ErrorCode.INVALID, () -> reactor.connect(client, unresolved, null));
        refused(ErrorCode.INVALID, () -> sockets.bind(client.handle(), unresolved));
    }

    @Test
    void aResetFailsAPendingRead() throws IOException {
        Registration listener = listener();
        long read;
        try (Socket client = client(listener)) {
            read = parkedRead(register(succeeded(reactor.accept(listener, null)).accepted()), fixture.buffer(1));
            client.setSoLinger(true, 0);
        }
        Event event = failedInSystem(read);
        assertThat(event.failure()).isInstanceOf(SocketException.class);
        assertThat(event.osError().kind()).isEqualTo(OsError.Kind.CONNECTION_LOST);
    }

    @Test
    void aConnectionThatRacesWithCancelIsAcceptedExactlyOnce() throws IOException {
        Registration listener = listener();
        for (int round = 0; round < 20; round++) {
            long accept = reactor.accept(listener, null);
            assertThat(reactor.pollNow(reactor.newBatch(1))).isZero();
            try (Socket client = client(listener)) {
                reactor.cancel(accept);
                Event event = Events.ended(reactor, accept).get(0);
                if (event.failure() != null) {
                    Events.failed(event, ErrorCode.CANCELLED);
                    event = succeeded(reactor.accept(listener, null));
                }
                try (OwnedHandle accepted = event.accepted()) {
                    assertThat(sockets.remoteAddress(accepted)).isEqualTo(client.getLocalSocketAddress());
                }
            }
        }
    }

    @Test
    void queuedConnectionsAreAcceptedWithNoFurtherStimulus() throws IOException {
        Registration listener = listener();
        long accept = reactor.accept(listener, null);
        sleeps();
        try (Socket first = client(listener);
                Socket second = client(listener)) {
            OwnedHandle one = fixture.keep(succeeded(accept).accepted());
            OwnedHandle two =
                    fixture.keep(succeeded(reactor.accept(listener, null)).accepted());
            assertThat(List.of(sockets.remoteAddress(one), sockets.remoteAddress(two)))
                    .containsExactlyInAnyOrder(first.getLocalSocketAddress(), second.getLocalSocketAddress());
        }
    }

    @Test
    void closeDisposesOfAnAcceptedSocketThatNobodySaw() throws IOException {
        List<Registration> listeners = List.of(listener(), listener());
        try (Socket first = client(listeners.get(0));
                Socket second = client(listeners.get(1))) {
            listeners.forEach(listener -> reactor.accept(listener, null));
            Events.next(reactor).accepted().close();
            reactor.close();
            for (Socket client : List.of(first, second)) {
                client.setSoTimeout((int) Patience.BOUND.toMillis());
                try {
                    assertThat(client.getInputStream().read()).isEqualTo(-1);
                } catch (SocketException neverAccepted) {
                    assertThat(neverAccepted).message().containsAnyOf("reset", "abort");
                }
            }
        }
    }

    @Test
    void aPortIsTakenWhileListenedOnAndFreeOnceClosed() throws IOException {
        Registration listener = listener();
        SocketAddress port = address(listener);
        reactor.deregister(converse(listener, stream(StandardProtocolFamily.INET)));
        OwnedHandle rival = fixture.keep(sockets.stream(StandardProtocolFamily.INET));
        assertThatThrownBy(() -> sockets.listen(rival, port, 1)).isInstanceOf(BindException.class);
        long accept = reactor.accept(listener, null);
        silence();
        reactor.deregister(listener);
        failed(accept, ErrorCode.CANCELLED);
        sockets.listen(fixture.keep(sockets.stream(StandardProtocolFamily.INET)), port, 1);
    }

    @Test
    void optionsReadBackAsSet() throws IOException {
        OwnedHandle socket = stream(StandardProtocolFamily.INET).handle();
        for (SocketOption<Boolean> option :
                List.of(StandardSocketOptions.TCP_NODELAY, StandardSocketOptions.SO_KEEPALIVE)) {
            for (boolean value : new boolean[] {true, false}) {
                sockets.setOption(socket, option, value);
                assertThat(sockets.getOption(socket, option)).as(option.name()).isEqualTo(value);
            }
        }
        sockets.setOption(socket, StandardSocketOptions.SO_LINGER, 3);
        assertThat(sockets.getOption(socket, StandardSocketOptions.SO_LINGER)).isEqualTo(3);
    }
}
