package io.sluice.contract.sockets;

import static io.sluice.contract.support.Endings.assertEndsWith;
import static io.sluice.contract.support.Endings.bytes;
import static io.sluice.contract.support.Endings.failureOf;
import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;
import static io.sluice.contract.support.Patience.until;
import static io.sluice.streams.IoObject.FOREVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.sluice.api.ErrorCode;
import io.sluice.api.IoBuffer;
import io.sluice.api.Sockets;
import io.sluice.contract.streams.StreamContract;
import io.sluice.contract.support.Allocations;
import io.sluice.contract.support.Ending;
import io.sluice.contract.support.Endings;
import io.sluice.contract.support.Loops;
import io.sluice.contract.support.Patience;
import io.sluice.loop.EventLoop;
import io.sluice.streams.IoCallback;
import io.sluice.streams.IoFuture;
import io.sluice.streams.SocketSetup;
import io.sluice.streams.TcpListener;
import io.sluice.streams.TcpStream;
import io.sluice.streams.UdpSocket;
import io.sluice.streams.WinStreamHandle;
import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import jdk.net.ExtendedSocketOptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.condition.OS;

class TcpStreamTest extends StreamContract {
    @Override
    protected Link open() throws IOException {
        Loops.Pair<TcpStream> tcp = loops.tcp();
        return new Link(tcp.near(), tcp.far());
    }

    @Test
    void aHalfClosedConnectionStillCarriesTheAnswer() throws IOException {
        Loops.Pair<TcpStream> tcp = loops.tcp();
        join(tcp.near().shutdownOutput());

        assertThat(tcp.far().channel().read(ByteBuffer.allocate(1))).isEqualTo(-1);
        assertThat(tcp.far().channel().write(bytes("answer"))).isEqualTo(6);
        assertThat(Endings.read(tcp.near(), 6)).isEqualTo("answer");
    }

    @Test
    void bothEndsKnowTheirAddressesAndSendWithoutDelay() throws IOException {
        Loops.Pair<TcpStream> tcp = loops.tcp();

        assertThat(tcp.near().localAddress()).isEqualTo(tcp.far().remoteAddress());
        assertThat(tcp.near().getOption(StandardSocketOptions.TCP_NODELAY)).isTrue();
        assertThat(tcp.far().getOption(StandardSocketOptions.TCP_NODELAY)).isTrue();
    }

    @Test
    @Tag("linux") // Other systems may discard what has been received but not read when a reset arrives.
    void aResetComesAfterAllEarlierBytes() throws IOException {
        Loops.Pair<TcpStream> tcp = loops.tcp();
        join(tcp.far().writeAll(bytes("last words")));
        tcp.far().setOption(StandardSocketOptions.SO_LINGER, 0);
        tcp.far().close();

        assertThat(Endings.read(tcp.near(), 10)).isEqualTo("last words");
        assertThat(failureOf(tcp.near().readSome(ByteBuffer.allocate(1)))).isInstanceOf(SocketException.class);
        Loops.assertIdle(loops.loop());
    }

    @Test
    @Tag("linux") // It reports a reset to one call only.
    void aResetThatAWriteMetIsNoCleanEndForAReader() throws IOException {
        Loops.Pair<TcpStream> tcp = loops.tcp();
        join(tcp.far().writeAll(bytes("last words")));
        tcp.far().setOption(StandardSocketOptions.SO_LINGER, 0);
        tcp.far().close();
        until(() -> !tcp.near().isConnected(), () -> "the reset has not arrived");

        assertThat(failureOf(tcp.near().writeAll(bytes("late")))).isInstanceOf(SocketException.class);

        assertThat(Endings.read(tcp.near(), 10)).isEqualTo("last words");
        assertThat(failureOf(tcp.near().readSome(ByteBuffer.allocate(1)))).isInstanceOf(SocketException.class);
    }

    @Test
    void anAcceptedStreamHasItsListenersLimitOnUnsentBytes() throws IOException {
        TcpListener listener = TcpListener.open(loops.loop(), Loops.anyPort());
        if (!OS.LINUX.isCurrentOs()) {
            Endings.assertRefused(
                    ErrorCode.UNSUPPORTED_PLATFORM, () -> listener.setOption(Sockets.TCP_NOTSENT_LOWAT, 1));
            return;
        }
        listener.setOption(Sockets.TCP_NOTSENT_LOWAT, 70_000);
        join(TcpStream.connect(loops.loop(), listener.localAddress()));

        assertThat(join(listener.accept()).getOption(Sockets.TCP_NOTSENT_LOWAT)).isEqualTo(70_000);
    }

    @Test
    @DisabledIfSystemProperty(named = "sluice.wine", matches = "true", disabledReason = "Wine 8 lacks these options")
    void anAcceptedStreamHasItsListenersKeepAliveTimes() throws IOException {
        TcpListener listener = TcpListener.open(loops.loop(), Loops.anyPort(), 1, (sockets, socket) -> {
            sockets.setOption(socket, ExtendedSocketOptions.TCP_KEEPIDLE, 300);
            sockets.setOption(socket, ExtendedSocketOptions.TCP_KEEPINTERVAL, 11);
            sockets.setOption(socket, ExtendedSocketOptions.TCP_KEEPCOUNT, 4);
        });
        join(TcpStream.connect(loops.loop(), listener.localAddress()));
        TcpStream served = join(listener.accept());

        assertThat(served.getOption(ExtendedSocketOptions.TCP_KEEPIDLE)).isEqualTo(300);
        assertThat(served.getOption(ExtendedSocketOptions.TCP_KEEPINTERVAL)).isEqualTo(11);
        assertThat(served.getOption(ExtendedSocketOptions.TCP_KEEPCOUNT)).isEqualTo(4);
        Endings.assertRefused(ErrorCode.LIMIT, () -> served.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, 0));
        Endings.assertRefused(ErrorCode.LIMIT, () -> served.setOption(ExtendedSocketOptions.TCP_KEEPCOUNT, 128));
    }

    @Test
    void aTakenAddressAndARefusedConnectGiveTheJdksExceptions() throws IOException {
        TcpListener listener = TcpListener.open(loops.loop(), Loops.anyPort());
        InetSocketAddress address = listener.localAddress();
        assertThatThrownBy(() -> TcpListener.open(loops.loop(), address)).isInstanceOf(BindException.class);

        listener.close();

        assertThat(failureOf(TcpStream.connect(loops.loop(), address))).isInstanceOf(ConnectException.class);
    }

    @Test
    void aWildcardListenerKeepsItsLocalClients() throws IOException {
        TcpListener listener = TcpListener.open(loops.loop(), new InetSocketAddress("0.0.0.0", 0));
        InetSocketAddress loopback = new InetSocketAddress(
                InetAddress.getAllByName("127.0.0.1")[0],
                listener.localAddress().getPort());

        assertThatThrownBy(() -> TcpListener.open(loops.loop(), loopback)).isInstanceOf(BindException.class);

        TcpStream client = join(TcpStream.connect(loops.loop(), listener.localAddress()));
        assertThat(join(listener.accept()).remoteAddress()).isEqualTo(client.localAddress());
    }

    @Test
    void anUnresolvedAddressIsLookedUp() throws IOException {
        InetSocketAddress address =
                TcpListener.open(loops.loop(), Loops.anyPort()).localAddress();
        InetSocketAddress unresolved =
                InetSocketAddress.createUnresolved(address.getAddress().getHostAddress(), address.getPort());

        assertThat(join(TcpStream.connect(loops.loop(), unresolved)).remoteAddress())
                .isEqualTo(address);
    }

    @Test
    void ipv6WorksForStreamsAndDatagrams() throws IOException {
        InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getAllByName("::1")[0], 0);
        assumeTrue(
                NetworkInterface.getByInetAddress(anyPort.getAddress()) != null, "this machine has no IPv6 loopback");
        TcpListener listener = TcpListener.open(loops.loop(), anyPort);
        TcpStream client = join(TcpStream.connect(loops.loop(), listener.localAddress()));
        UdpSocket udp = UdpSocket.open(loops.loop(), anyPort);
        join(udp.send(bytes("six"), udp.localAddress()));

        assertThat(join(listener.accept()).remoteAddress()).isEqualTo(client.localAddress());
        assertThat(client.localAddress().getAddress()).isEqualTo(anyPort.getAddress());
        assertThat(join(udp.receive(ByteBuffer.allocate(3))).sender()).isEqualTo(udp.localAddress());
    }

    @Test
    void aSetupComesBeforeTheConnectAndCanFailIt() throws IOException {
        InetSocketAddress address =
                TcpListener.open(loops.loop(), Loops.anyPort()).localAddress();
        SocketSetup keepAlive =
                (sockets, socket) -> sockets.setOption(socket, StandardSocketOptions.SO_KEEPALIVE, true);
        SocketSetup taken = (sockets, socket) -> sockets.bind(socket, address);

        TcpStream stream = join(TcpStream.connect(loops.loop(), address, keepAlive, BOUND));

        assertThat(stream.getOption(StandardSocketOptions.SO_KEEPALIVE)).isTrue();
        assertThat(failureOf(TcpStream.connect(loops.loop(), address, taken, BOUND)))
                .isInstanceOf(IOException.class);
    }

    @Test
    @Tag("linux") // It drops the first packet while the listener's queue is full.
    void aConnectThatGetsNoAnswerTimesOut() throws IOException {
        InetSocketAddress full =
                TcpListener.open(loops.loop(), Loops.anyPort(), 0).localAddress();
        join(TcpStream.connect(loops.loop(), full));
        long before = loops.loop().reactor().counters().registrations();

        assertEndsWith(ErrorCode.TIMEOUT, TcpStream.connect(loops.loop(), full, Duration.ofMillis(20)));
        until(
                () -> loops.loop().reactor().counters().registrations() == before,
                () -> "the socket is still registered");
    }

    @Test
    void aCancelledConnectLeavesNothingOpen() throws IOException {
        EventLoop loop = loops.driven(8).start();
        TcpListener listener = TcpListener.open(loops.loop(), Loops.anyPort());
        CompletableFuture<Void> gate = Loops.stall(loop);

        assertThat(TcpStream.connect(loop, listener.localAddress()).cancel(false))
                .isTrue();
        gate.complete(null);

        Loops.settle(loop);
        until(() -> loop.reactor().counters().registrations() == 0, () -> "the socket is still registered");
    }

    @Test
    void aConnectOnAStoppedLoopFailsItsFuture() throws IOException {
        InetSocketAddress address =
                TcpListener.open(loops.loop(), Loops.anyPort()).localAddress();
        EventLoop stopped = loops.driven(1);
        stopped.stop();

        assertEndsWith(ErrorCode.CANCELLED, TcpStream.connect(stopped, address));
        assertEndsWith(ErrorCode.CANCELLED, WinStreamHandle.connect(stopped, "sluice-unserved", BOUND));
    }

    @Test
    void noClientIsLostToACancelledAccept() throws IOException {
        TcpListener listener = TcpListener.open(loops.loop(), Loops.anyPort());
        SplittableRandom random = new SplittableRandom(6);
        for (int i = 0; i < Loops.scaled(300); i++) {
            try (TcpStream client = join(TcpStream.connect(loops.loop(), listener.localAddress()))) {
                IoFuture<TcpStream> accept = listener.accept();
                Patience.spin(random.nextInt(100_000));
                try (TcpStream served = join(accept.cancel(false) ? listener.accept() : accept)) {
                    assertThat(served.remoteAddress()).isEqualTo(client.localAddress());
                }
            }
        }
    }

    @Test
    @Tag("posix") // Closing a listener must reset the clients in its backlog.
    void aReleasedListenerKeepsNoClientOfACancelledAccept() throws IOException {
        SplittableRandom random = new SplittableRandom(7);
        for (int i = 0; i < Loops.scaled(200); i++) {
            TcpListener listener = TcpListener.open(loops.loop(), Loops.anyPort());
            try (TcpStream client = join(TcpStream.connect(loops.loop(), listener.localAddress()))) {
                IoFuture<TcpStream> accept = listener.accept();
                Patience.spin(random.nextInt(100_000));
                if (!accept.cancel(false)) {
                    join(accept).close();
                }
                join(accept.progress());

                listener.release().close();

                assertThat(join(client.readSome(ByteBuffer.allocate(1)).exceptionally(reset -> -1)))
                        .isEqualTo(-1);
            }
        }
    }

    @Test
    void aFullReactorClosesTheClientThatItCannotServe() throws IOException {
        TcpListener listener = TcpListener.open(loops.driven(1).start(), Loops.anyPort());
        TcpStream client = join(TcpStream.connect(loops.loop(), listener.localAddress()));

        assertEndsWith(ErrorCode.LIMIT, listener.accept());
        assertThat(client.inputStream().read()).isEqualTo(-1);
    }

    @Test
    void aTransferCanCrossLoops() throws IOException {
        EventLoop other = loops.driven(8).start();
        Loops.Pair<TcpStream> first = loops.tcp();
        Loops.Pair<TcpStream> second = Loops.tcp(other, other);
        Ending transfer = new Ending();

        first.far().transferTo(second.near(), FOREVER, transfer);
        join(first.near().writeAll(bytes("across")));
        join(first.near().shutdownOutput());

        assertThat(Endings.read(second.far(), 6)).isEqualTo("across");
        assertThat(transfer.count()).isEqualTo(6);
    }

    @Test
    void callbacksAndTransfersAllocateNothing() throws IOException {
        Loops.Pair<TcpStream> tcp = loops.tcp();
        IoBuffer buffer = IoBuffer.allocate(64).produce(64);
        AtomicLong messages = new AtomicLong();
        var unused = tcp.far().transferTo(tcp.far());
        tcp.near().writeAll(buffer, new IoCallback() {
            @Override
            public void done(long bytes, Throwable failure) {
                if (failure == null && buffer.size() == 0) {
                    tcp.near().readFully(buffer, BOUND, this);
                } else if (failure == null) {
                    messages.incrementAndGet();
                    tcp.near().writeAll(buffer, this);
                }
            }
        });

        Allocations.assertNone(loops.loop(), messages::get);
    }
}
