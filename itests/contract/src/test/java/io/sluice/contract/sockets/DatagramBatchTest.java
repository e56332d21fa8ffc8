package io.sluice.contract.sockets;

import static io.sluice.contract.support.Endings.assertCode;
import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.sluice.api.Counters;
import io.sluice.api.ErrorCode;
import io.sluice.api.IoBuffer;
import io.sluice.contract.support.Allocations;
import io.sluice.contract.support.Ending;
import io.sluice.contract.support.Endings;
import io.sluice.contract.support.Loops;
import io.sluice.streams.DatagramBatch;
import io.sluice.streams.IoCallback;
import io.sluice.streams.Openers;
import io.sluice.streams.UdpSocket;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.PortUnreachableException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DatagramBatchTest {
    private static final int SOL_SOCKET = 1;
    private static final int LINUX_SO_NO_CHECK = 11;

    @RegisterExtension
    final Loops loops = new Loops();

    private UdpSocket sender;
    private UdpSocket receiver;
    private InetSocketAddress to;

    @BeforeEach
    void open() throws IOException {
        sender = socket();
        receiver = socket();
        to = receiver.localAddress();
    }

    /** Runs of one length and one address, which Linux sends as one message, begin and end anywhere. */
    @Test
    void anyBatchArrivesAsItsDatagramsInOrder() throws IOException {
        List<UdpSocket> receivers = List.of(receiver, socket());
        List<InetSocketAddress> addresses = List.of(to, receivers.get(1).localAddress());
        DatagramBatch batch = DatagramBatch.allocate(70, 1400);
        for (int seed = 0; seed < Loops.scaled(100); seed++) {
            Random random = new Random(seed);
            List<List<ByteBuffer>> due = List.of(new ArrayList<>(), new ArrayList<>());
            int length = 0;
            int peer = 0;
            int total = 0;
            while (batch.room() > 0 && total < 40_000) {
                length = random.nextInt(8) > 0 ? length : random.nextInt(3) * random.nextInt(700);
                peer = random.nextInt(16) > 0 ? peer : 1 - peer;
                byte[] datagram = Endings.noise(random.nextInt(), length);
                batch.add(addresses.get(peer)).put(datagram);
                due.get(peer).add(ByteBuffer.wrap(datagram));
                total += length;
            }

            assertThat(send(batch).count())
                    .isEqualTo(due.get(0).size() + due.get(1).size());

            assertThat(batch.size()).isZero();
            for (int i = 0; i < receivers.size(); i++) {
                assertThat(receive(receivers.get(i), due.get(i).size()))
                        .as("seed %d", seed)
                        .isEqualTo(due.get(i));
            }
        }
    }

    @Test
    @Tag("linux")
    void aRunThatIsLongerThanOneMessageArrivesWhole() throws IOException {
        DatagramBatch batch = DatagramBatch.allocate(9, 9000);
        List<ByteBuffer> due = new ArrayList<>();
        for (int i = 0; i < 9; i++) {
            due.add(ByteBuffer.wrap(Endings.noise(i, 9000)));
            batch.add(to).put(due.get(i).array());
        }

        assertThat(send(batch).count()).isEqualTo(9);

        assertThat(receive(receiver, 9)).isEqualTo(due);
        Counters counters = loops.loop().reactor().counters();
        assertThat(List.of(counters.bytesRead(), counters.bytesWritten())).containsOnly(9 * 9000L);
    }

    /** Linux refuses to cut segments for a socket that sends no checksums. */
    @Test
    @Tag("linux")
    void aSocketThatCannotSendSegmentsSendsTheDatagramsOneByOne() throws IOException {
        Openers openers = loops.openers();
        UdpSocket unchecked = UdpSocket.open(
                loops.loop(),
                Loops.anyPort(),
                (sockets, socket) -> openers.setOption(socket, SOL_SOCKET, LINUX_SO_NO_CHECK, new byte[] {1, 0, 0, 0}));
        sender = unchecked;

        assertThat(send(batchOf("aa", "bb", "c")).count()).isEqualTo(3);

        assertThat(receive(receiver, 3))
                .map(bytes -> UTF_8.decode(bytes).toString())
                .containsExactly("aa", "bb", "c");
    }

    @Test
    @Tag("linux")
    void oneReceiveTakesAllThatWaitsWithEachSenderAndCut() throws IOException {
        UdpSocket other = socket();
        join(sender.send(Endings.bytes("ab"), to));
        join(other.send(Endings.bytes("long"), to));
        join(sender.send(Endings.bytes(""), to));
        join(sender.send(Endings.bytes("z"), to));
        DatagramBatch batch = DatagramBatch.allocate(3, 2);

        assertThat(receiveInto(receiver, batch, BOUND).count()).isEqualTo(3);

        List<String> got = new ArrayList<>();
        for (int i = 0; i < batch.size(); i++) {
            got.add(new String(batch.data(i).drain(), UTF_8) + batch.isTruncated(i) + batch.address(i));
        }
        assertThat(got)
                .containsExactly(
                        "abfalse" + sender.localAddress(),
                        "lotrue" + other.localAddress(),
                        "false" + sender.localAddress());
        assertCode(ErrorCode.INVALID, receiveInto(receiver, batch, BOUND).failure());
        assertThat(receiveInto(receiver, batch.clear(), BOUND).count()).isOne();
    }

    @Test
    void aFailureLeavesItsDatagramFirstAndTheRestCanFollow() {
        DatagramBatch batch = batchOf("a");
        batch.add(InetSocketAddress.createUnresolved("unresolved.invalid", 1));
        batch.add(to).put(new byte[] {'b'});

        Ending failed = send(batch);

        assertCode(ErrorCode.INVALID, failed.failure());
        assertThat(batch.size()).isEqualTo(2);
        assertThat(send(batch.consume(1)).count()).isOne();
        assertThat(receive(receiver, 2)).map(ByteBuffer::get).containsExactly((byte) 'a', (byte) 'b');
    }

    @Test
    @Tag("linux")
    void aConnectedSocketLearnsThatItsPeerIsGone() throws IOException {
        sender.connect(to);
        join(receiver.closeAsync());
        to = null;

        assertThat(send(batchOf("a")).count()).isOne();

        assertThat(send(batchOf("b")).failure()).isInstanceOf(PortUnreachableException.class);
    }

    @Test
    void aBatchIsItsCallsUntilThatEnds() {
        DatagramBatch batch = DatagramBatch.allocate(2, 8);
        Ending read = new Ending();
        receiver.receive(batch, BOUND, read);

        assertCode(ErrorCode.INVALID, catchThrowable(batch::clear));
        assertCode(ErrorCode.INVALID, send(batch).failure());
        receiver.cancelRead();

        assertCode(ErrorCode.CANCELLED, read.failure());
        assertCode(
                ErrorCode.TIMEOUT,
                receiveInto(receiver, batch, Duration.ofMillis(2)).failure());
        assertThat(send(batch).count()).as("an empty batch").isZero();
    }

    @Test
    void aCloseLetsABatchGoOut() {
        Ending sent = new Ending();
        sender.send(batchOf("a", "b"), BOUND, sent);
        sender.close();

        assertThat(sent.count()).isEqualTo(2);
        assertThat(receive(receiver, 2)).hasSize(2);
    }

    @Test
    void aDatagramThatAnotherCallHasIsNotRemoved() {
        DatagramBatch batch = batchOf("a", "b");

        Throwable refusal = loops.loop().call(() -> {
            sender.send(batch.data(1), to, BOUND, (count, failure) -> {});
            return catchThrowable(batch::clear);
        });

        assertCode(ErrorCode.INVALID, refusal);
        assertThat(batch.size()).isEqualTo(2);
    }

    @Test
    void limitsAreRefused() {
        DatagramBatch one = DatagramBatch.allocate(1, 1);
        one.add(null);

        assertCode(ErrorCode.LIMIT, catchThrowable(() -> one.add(null)));
        assertCode(ErrorCode.LIMIT, catchThrowable(() -> one.data(1)));
        assertCode(ErrorCode.LIMIT, catchThrowable(() -> DatagramBatch.allocate(1025, 1)));
        assertCode(ErrorCode.LIMIT, catchThrowable(() -> DatagramBatch.allocate(1, 65_537)));
    }

    @Test
    @Tag("linux")
    void aBatchThatGoesToAndFroAllocatesNothing() {
        AtomicLong rounds = new AtomicLong();
        DatagramBatch batch = batchOf("aa", "bb", "cc");
        IoCallback step = new IoCallback() {
            @Override
            public void done(long count, Throwable failure) {
                if (failure == null && rounds.incrementAndGet() % 2 == 1) {
                    receiver.receive(batch, BOUND, this);
                } else if (failure == null) {
                    receiver.send(batch, BOUND, this);
                }
            }
        };
        receiver.send(batch, BOUND, step);

        Allocations.assertNone(loops.loop(), rounds::get);
    }

    private UdpSocket socket() throws IOException {
        return UdpSocket.open(loops.loop(), Loops.anyPort());
    }

    private DatagramBatch batchOf(String... texts) {
        DatagramBatch batch = DatagramBatch.allocate(8, 8);
        for (String text : texts) {
            batch.add(to).put(text.getBytes(UTF_8));
        }
        return batch;
    }

    private Ending send(DatagramBatch batch) {
        Ending sent = new Ending();
        sender.send(batch, BOUND, sent);
        return sent;
    }

    private static Ending receiveInto(UdpSocket socket, DatagramBatch batch, Duration timeout) {
        Ending received = new Ending();
        socket.receive(batch, timeout, received);
        return received;
    }

    private static List<ByteBuffer> receive(UdpSocket socket, int count) {
        List<ByteBuffer> received = new ArrayList<>();
        DatagramBatch batch = DatagramBatch.allocate(5, 9000);
        while (received.size() < count) {
            assertThat(receiveInto(socket, batch.clear(), BOUND).count()).isEqualTo(batch.size());
            for (int i = 0; i < batch.size(); i++) {
                IoBuffer data = batch.data(i);
                received.add(ByteBuffer.wrap(data.drain()));
            }
        }
        return received;
    }
}
