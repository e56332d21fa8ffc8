package io.sluice.contract.reactor;

import static io.sluice.contract.support.Libc.C;
import static io.sluice.contract.support.Libc.checked;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.HandlePair;
import io.sluice.api.IoBuffer;
import io.sluice.api.OsError;
import io.sluice.api.Registration;
import io.sluice.api.Sockets;
import io.sluice.contract.support.Events;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.StandardProtocolFamily;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A socket used out of its usual order. Each step has a result, and none hangs or spins. */
@Tag("linux")
class SocketLifeTest extends Contract {
    private static final int F_DUPFD_CLOEXEC = 1030;

    private final Sockets sockets = handles.sockets();

    private Registration fresh() throws IOException {
        return register(sockets.stream(StandardProtocolFamily.INET));
    }

    private static ServerSocket server() throws IOException {
        return new ServerSocket(0, 1, anyLoopbackPort().getAddress());
    }

    private Registration connected(ServerSocket server) throws IOException {
        Registration socket = fresh();
        succeeded(reactor.connect(socket, server.getLocalSocketAddress(), null));
        return socket;
    }

    @Test
    void aSocketThatWasNeverConnectedFailsEachTransferAndAcceptEveryTime() throws IOException {
        Registration socket = fresh();
        for (int attempt = 0; attempt < 2; attempt++) {
            failedInSystem(reactor.read(socket, fixture.buffer(1), null));
            failedInSystem(reactor.read(socket, fixture.pool(1, 1), null));
            failedInSystem(reactor.write(socket, fixture.buffer("x"), null));
            failedInSystem(reactor.accept(socket, null));
        }
        sleeps();
    }

    @Test
    void aSecondConnectOrBindFailsAndTheConnectionGoesOn() throws IOException {
        try (ServerSocket server = server()) {
            Registration socket = connected(server);
            try (Socket far = server.accept()) {
                Event again = failedInSystem(reactor.connect(socket, server.getLocalSocketAddress(), null));
                assertThat(again.osError().name()).isEqualTo("EISCONN");
                assertThatThrownBy(() -> sockets.bind(socket.handle(), anyLoopbackPort()))
                        .isInstanceOf(IOException.class);
                far.getOutputStream().write('a');
                assertThat(readText(socket)).isEqualTo("a");
            }
        }
    }

    @Test
    void aConnectThatGetsNoAnswerExpiresOrEndsWithItsRegistration() throws IOException {
        try (ServerSocket server = server()) {
            // Linux queues one more connection than the backlog, and then stays silent.
            connected(server);
            connected(server);
            long expiring = reactor.connect(fresh(), server.getLocalSocketAddress(), null);
            Registration closing = fresh();
            long cancelled = reactor.connect(closing, server.getLocalSocketAddress(), null);
            sleeps();

            reactor.expireAt(expiring, inMillis(5));
            failed(expiring, ErrorCode.TIMEOUT);
            reactor.deregister(closing);
            failed(cancelled, ErrorCode.CANCELLED);

            assertThat(closing.handle().isOpen()).isFalse();
        }
    }

    @Test
    void endingTheOutputTwiceIsHarmlessAndALaterWriteIsABrokenPipe() throws IOException {
        try (ServerSocket server = server()) {
            Registration socket = connected(server);
            try (Socket far = server.accept()) {
                sockets.shutdownOutput(socket.handle());
                sockets.shutdownOutput(socket.handle());
                Event write = failedInSystem(reactor.write(socket, fixture.buffer("x"), null));
                assertThat(write.osError().kind()).isEqualTo(OsError.Kind.BROKEN_PIPE);

                far.getOutputStream().write('a');
                far.shutdownOutput();

                assertThat(readToEnd(socket)).containsExactly('a');
                assertThat(far.getInputStream().read()).isEqualTo(-1);
                sleeps();
            }
        }
    }

    @Test
    void endingTheOutputFailsAWriteThatIsStalled() throws IOException {
        Wire wire = sockets();
        Stalled stalled = stall(wire.near());

        sockets.shutdownOutput(wire.near().handle());
        assertThat(wire.far().read(stalled.written() + 1)).hasSize(stalled.written());

        assertThat(failedInSystem(stalled.write()).osError().kind()).isEqualTo(OsError.Kind.BROKEN_PIPE);
    }

    @Test
    void aResetEndsAPendingReadAndAStalledWriteTogether() throws IOException {
        try (ServerSocket server = server()) {
            Registration socket = connected(server);
            long read = parkedRead(socket, fixture.buffer(1));
            Stalled stalled;
            try (Socket far = server.accept()) {
                stalled = stall(socket);
                far.setSoLinger(true, 0);
            }

            List<Event> ends = Events.ended(reactor, read, stalled.write());

            // The kernel tells one of them, and a write that found room before the reset succeeds.
            assertThat(ends)
                    .anyMatch(
                            event -> event.osError() != null && event.osError().kind() == OsError.Kind.CONNECTION_LOST);
            sleeps();
        }
    }

    @Test
    void urgentDataNeitherEndsAReadNorMakesItSpin() throws IOException {
        try (ServerSocket server = server()) {
            Registration socket = connected(server);
            try (Socket far = server.accept()) {
                IoBuffer buffer = fixture.buffer(8);
                long read = parkedRead(socket, buffer);
                far.sendUrgentData('!');
                sleeps();

                far.getOutputStream().write('a');

                assertThat(text(succeeded(read).buffer())).isEqualTo("a");
            }
        }
    }

    @Test
    void emptyBuffersAnywhereInAGatheredWriteAreSkipped() throws IOException {
        for (Link link : Link.values()) {
            Wire wire = outbound(link);
            IoBuffer[] buffers = {
                fixture.buffer(1), fixture.buffer("a"), fixture.buffer(1), fixture.buffer("b"), fixture.buffer(1)
            };
            assertThat(succeeded(reactor.write(wire.near(), buffers, null)).result())
                    .isEqualTo(2);
            assertThat(wire.far().readText(2)).isEqualTo("ab");
        }
    }

    @Test
    void aDescriptorPastTheLimitOfSelectIsServed() throws IOException {
        HandlePair pair = fixture.socketPair();
        int high = checked(C.fcntl((int) pair.first().value(), F_DUPFD_CLOEXEC, 4000));
        Registration socket = register(handles.adopt(high));
        long read = parkedRead(socket, fixture.buffer(1));

        peer(pair.second()).write("a");

        assertThat(text(succeeded(read).buffer())).isEqualTo("a");
    }
}
