package io.sluice.contract.sockets;

import static io.sluice.contract.support.Endings.assertEndsWith;
import static io.sluice.contract.support.Endings.assertRefused;
import static io.sluice.contract.support.Endings.bytes;
import static io.sluice.contract.support.Endings.failureOf;
import static io.sluice.contract.support.Endings.text;
import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.ErrorCode;
import io.sluice.api.IoBuffer;
import io.sluice.api.OwnedHandle;
import io.sluice.contract.support.Allocations;
import io.sluice.contract.support.Ending;
import io.sluice.contract.support.Endings;
import io.sluice.contract.support.Loops;
import io.sluice.contract.support.Patience;
import io.sluice.streams.BlockingDatagrams;
import io.sluice.streams.Datagram;
import io.sluice.streams.DatagramCallback;
import io.sluice.streams.IoCallback;
import io.sluice.streams.IoFuture;
import io.sluice.streams.UdpSocket;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.PortUnreachableException;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;

class UdpSocketTest {
    private static final Duration SOON = Duration.ofMillis(5);

    @RegisterExtension
    final Loops loops = new Loops();

    private UdpSocket sender;
    private UdpSocket receiver;
    private InetSocketAddress from;
    private InetSocketAddress to;

    @BeforeEach
    void open() throws IOException {
        sender = UdpSocket.open(loops.loop(), Loops.anyPort());
        receiver = UdpSocket.open(loops.loop(), Loops.anyPort());
        from = sender.localAddress();
        to = receiver.localAddress();
    }

    @Test
    void eachFormKeepsBoundariesAndReportsTruncation() throws IOException {
        Ending sent = new Ending();
        sender.send(IoBuffer.allocate(8).put(new byte[] {1, 2, 3, 4}), to, BOUND, sent);
        assertThat(sent.count()).isEqualTo(4);
        assertThat(join(sender.send(bytes("too long"), to))).isEqualTo(8);
        sender.blocking(BOUND).send(bytes(""), to);
        sender.blocking(BOUND).send(bytes("fit"), to);

        CompletableFuture<Datagram> first = new CompletableFuture<>();
        receiver.receive(
                IoBuffer.allocate(3),
                BOUND,
                (length, origin, truncated, failure) -> first.complete(new Datagram(length, origin, truncated)));
        assertThat(join(first)).isEqualTo(new Datagram(3, from, true));
        ByteBuffer buffer = ByteBuffer.allocate(3);
        assertThat(join(receiver.receive(buffer))).isEqualTo(new Datagram(3, from, true));
        assertThat(text(buffer)).isEqualTo("too");
        BlockingDatagrams blocking = receiver.blocking(BOUND);
        assertThat(blocking.receive(buffer.clear())).isEqualTo(new Datagram(0, from, false));
        assertThat(blocking.receive(buffer)).isEqualTo(new Datagram(3, from, false));
        assertThat(text(buffer)).isEqualTo("fit");
    }

    @Test
    void theLongestDatagramPassesAndALongerOneStaysInItsBuffer() {
        ByteBuffer longest = ByteBuffer.wrap(Endings.noise(1, 65_507));
        ByteBuffer received = ByteBuffer.allocate(70_000);
        join(sender.send(longest, to));
        assertThat(join(receiver.receive(received)).truncated()).isFalse();
        assertThat(received.flip()).isEqualTo(longest.flip());

        for (int length : new int[] {65_530, 70_000}) {
            ByteBuffer tooLong = ByteBuffer.allocate(length);
            assertThat(failureOf(sender.send(tooLong, to))).isInstanceOf(IOException.class);
            assertThat(tooLong.position()).isZero();
        }
    }

    @Test
    void noDatagramIsLostToOrCutByACancelledReceive() {
        SplittableRandom random = new SplittableRandom(7);
        for (int i = 0; i < Loops.scaled(300); i++) {
            join(sender.send(bytes("number " + i), to));
            IoFuture<Datagram> tiny = receiver.receive(ByteBuffer.allocate(1));
            Patience.spin(random.nextInt(100_000));
            if (tiny.cancel(false)) {
                ByteBuffer buffer = ByteBuffer.allocate(32);
                assertThat(join(receiver.receive(buffer)).sender()).isEqualTo(from);
                assertThat(text(buffer)).isEqualTo("number " + i);
            } else {
                assertThat(join(tiny).truncated()).isTrue();
            }
        }
    }

    @Test
    void aReceiveEndsAtATimeoutACancelOrAClose() {
        ByteBuffer buffer = ByteBuffer.allocate(1);
        assertThatThrownBy(() -> receiver.blocking(SOON).receive(buffer)).isInstanceOf(SocketTimeoutException.class);
        IoFuture<Datagram> cancelled = receiver.receive(buffer);
        IoFuture<Datagram> waiting = receiver.receive(buffer);
        receiver.cancelRead();
        assertEndsWith(ErrorCode.CANCELLED, waiting);
        assertEndsWith(ErrorCode.CANCELLED, cancelled);

        IoFuture<Datagram> closed = receiver.receive(buffer);
        receiver.close();

        assertEndsWith(ErrorCode.CANCELLED, closed);
        assertThat(failureOf(receiver.receive(buffer))).isInstanceOf(ClosedChannelException.class);
    }

    @Test
    void aConnectedSocketHearsOnePeer() throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(8);
        receiver.connect(from);
        join(UdpSocket.open(loops.loop(), Loops.anyPort()).send(bytes("stranger"), to));
        join(sender.send(bytes("peer"), to));
        assertThat(join(receiver.receive(buffer)).sender()).isEqualTo(receiver.remoteAddress());
    }

    @Test
    @DisabledIfSystemProperty(
            named = "sluice.wine",
            matches = "true",
            disabledReason = "Wine 8 does not report a closed port")
    void aConnectedSocketLearnsThatItsPeerIsGone() throws IOException {
        receiver.connect(from);
        join(sender.closeAsync());
        join(receiver.send(bytes("anyone?"), null));

        assertThat(failureOf(receiver.receive(ByteBuffer.allocate(1)))).isInstanceOf(PortUnreachableException.class);
    }

    @Test
    void misuseIsRefusedAndCostsNoDatagram() throws IOException {
        join(sender.send(bytes("x"), to));

        assertEndsWith(ErrorCode.INVALID, receiver.receive(ByteBuffer.allocate(0)));
        assertEndsWith(ErrorCode.INVALID, sender.send(bytes("x"), InetSocketAddress.createUnresolved("localhost", 9)));
        assertThatThrownBy(() -> UdpSocket.open(loops.loop(), to)).isInstanceOf(BindException.class);
        try (OwnedHandle stream = loops.tcp().near().release()) {
            assertRefused(ErrorCode.UNSUPPORTED_PLATFORM, () -> receiver.assign(stream));
        }

        assertThat(join(receiver.receive(ByteBuffer.allocate(1))).length()).isOne();
    }

    @Test
    @Tag("posix") // Windows decodes each sender anew.
    void callbacksBetweenSteadyPeersAllocateNothing() {
        AtomicLong bounces = new AtomicLong();
        class Bouncer implements IoCallback, DatagramCallback {
            private final IoBuffer buffer = IoBuffer.allocate(64);
            private final UdpSocket socket;

            Bouncer(UdpSocket socket) {
                this.socket = socket;
            }

            @Override
            public void done(long bytes, Throwable failure) {
                if (failure == null) {
                    socket.receive(buffer, BOUND, this);
                }
            }

            @Override
            public void done(int length, InetSocketAddress origin, boolean truncated, Throwable failure) {
                if (failure == null) {
                    bounces.incrementAndGet();
                    socket.send(buffer, origin, BOUND, this);
                }
            }
        }
        new Bouncer(receiver).done(0, null);
        sender.send(IoBuffer.allocate(8).produce(8), to, BOUND, new Bouncer(sender));

        Allocations.assertNone(loops.loop(), bounces::get);
    }

    @Test
    void aSocketMovesToAnotherLoop() {
        UdpSocket moved = new UdpSocket(loops.driven(4).start());
        join(sender.send(bytes("x"), to));

        moved.assign(receiver.release());

        assertThat(join(moved.receive(ByteBuffer.allocate(1))).sender()).isEqualTo(from);
    }

    @Test
    @Tag("linux") // It sends multicast through the interface that the sender is bound to.
    void aMemberHearsItsGroupUntilItLeaves() throws IOException {
        NetworkInterface loopback = NetworkInterface.getByInetAddress(InetAddress.getAllByName("127.0.0.1")[0]);
        InetAddress group = InetAddress.getAllByName("239.255.71.7")[0];
        UdpSocket member = UdpSocket.open(loops.loop(), new InetSocketAddress(group, 0));
        sender.setOption(StandardSocketOptions.IP_MULTICAST_TTL, 0);
        assertRefused(ErrorCode.INVALID, () -> member.join(from.getAddress(), loopback));

        member.join(group, loopback);
        join(sender.send(bytes("all"), member.localAddress()));
        assertThat(join(member.receive(ByteBuffer.allocate(8))).length()).isEqualTo(3);

        member.leave(group, loopback);
        assertThatThrownBy(() -> member.leave(group, loopback)).isInstanceOf(IOException.class);
    }
}
