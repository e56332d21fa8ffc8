package io.sluice.contract.streams;

import static io.sluice.contract.streams.Call.End.DONE;
import static io.sluice.contract.streams.Call.End.TIMEOUT;
import static io.sluice.contract.support.Endings.bytes;
import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;
import static io.sluice.contract.support.Patience.until;
import static io.sluice.streams.IoObject.FOREVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.IoBuffer;
import io.sluice.api.ReactorException;
import io.sluice.contract.support.Endings;
import io.sluice.contract.support.Loops;
import io.sluice.contract.support.Loops.Pair;
import io.sluice.contract.support.Patience;
import io.sluice.loop.EventLoop;
import io.sluice.loop.LoopMemory;
import io.sluice.loop.memory.BufferAllocator;
import io.sluice.streams.PositionalFile;
import io.sluice.streams.TcpStream;
import io.sluice.streams.TransferOptions;
import io.sluice.streams.UdpSocket;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The buffers that the library takes come from one budget for each loop. {@link SlowPeerTest} sees them given back. */
class MemoryBudgetTest extends OnWires {
    private static final int LIMIT = 1 << 20;
    private static final int STEP = 64 << 10;

    /** More streams than the budget has steps for. */
    private static final int CROWD = LIMIT / STEP + 8;

    private LoopMemory memory;

    @BeforeEach
    void shrink() {
        memory = loops.loop().memory();
        memory.setLimitBytes(LIMIT);
    }

    @Test
    void aReadWithoutAPoolGetsALargerBufferOnlyAfterOneThatWasFilled() throws IOException {
        Wire wire = wire(StreamType.FILE);
        memory = wire.loop().memory();
        wire.feed("x".repeat((32 << 10) + 1));
        List<Integer> capacities = new ArrayList<>();

        for (String more : List.of("", "", "x")) {
            wire.feed(more);
            CompletableFuture<IoBuffer> read = new CompletableFuture<>();
            Form.CALLBACK_ON_LOOP.run(
                    wire.loop(), () -> wire.source.readSome(BOUND, (buffer, failure) -> read.complete(buffer)));
            capacities.add(join(read).capacity());
            assertThat(memory.usedBytes()).isEqualTo(join(read).capacity());
            join(read).release();
        }

        assertThat(capacities).containsExactly(32 << 10, 256 << 10, 32 << 10);
    }

    @Test
    void eachLoopHasALimitThatCanBeSetAndSeen() {
        assertThatThrownBy(() -> memory.setLimitBytes(LIMIT - 1)).isInstanceOf(ReactorException.class);

        assertThat(memory.limitBytes()).isEqualTo(LIMIT);
        assertThat(loops.driven(4).memory().limitBytes()).isGreaterThan(LIMIT);
        assertThat(List.of(memory.usedBytes(), memory.heldBytes())).containsOnly(0L);
    }

    @ParameterizedTest
    @MethodSource(Cases.OF + "all")
    void callsGiveBackWhatTheyTook(StreamType type, Form form) throws IOException {
        Wire wire = wire(type);
        LoopMemory own = wire.loop().memory();
        byte[] bytes = wire.overflow();
        Call write = form.write(wire.sink, bytes);
        if (!form.isCallback()) {
            until(() -> own.usedBytes() > 0, () -> "a write from the heap took no memory");
        }
        wire.resume();
        if (!type.hasPeer()) {
            write.end();
        }

        Wire.assertSame(
                form.readFully(wire.source, bytes.length, BOUND)
                        .assertEnds(DONE)
                        .bytes(),
                bytes);
        wire.suspend();
        form.readSome(wire.source, STEP, SOON).assertEnds(TIMEOUT);
        wire.close();

        until(() -> own.usedBytes() == 0, () -> own.usedBytes() + " bytes are still in use");
    }

    @ParameterizedTest
    @MethodSource(Cases.OF + "types")
    void whenMemoryIsShortReadsWaitAndNothingIsDropped(StreamType type) throws IOException {
        List<Pair<TcpStream>> crowd = crowd();
        byte[] bytes = Endings.noise(1, STEP + 1_000);
        List<Call> reads = new ArrayList<>();
        crowd.forEach(pair -> reads.add(Form.FUTURE.readFully(pair.near(), bytes.length, BOUND)));
        Wire wire = Wire.open(type, loops, loops.loop(), loops.loop());
        List<Call> writes =
                Cases.forms().map(form -> form.write(wire.sink, bytes)).toList();
        if (!type.hasPeer()) {
            writes.forEach(Call::end);
        }
        Cases.forms().forEach(form -> reads.add(form.readFully(wire.source, bytes.length, BOUND)));

        crowd.forEach(pair -> Form.CALLBACK.write(pair.far(), bytes));

        for (Call read : reads) {
            Wire.assertSame(read.assertEnds(DONE).bytes(), bytes);
            assertThat(memory.heldBytes()).isLessThanOrEqualTo(LIMIT);
        }
    }

    @ParameterizedTest
    @MethodSource(Cases.OF + "types")
    void writesAndClosesDoNotWaitForMemoryThatReadsHold(StreamType type) throws IOException {
        EventLoop reader = type.spansLoops() ? loops.driven(16).start() : loops.loop();
        Wire wire = Wire.open(type, loops, reader, loops.loop());
        for (Pair<TcpStream> pair : crowd()) {
            Form.FUTURE.readFully(pair.near(), 2 * STEP, FOREVER);
            Form.CALLBACK.write(pair.far(), new byte[STEP - 1]);
        }
        Loops.settle(loops.loop());
        byte[] bytes = Endings.noise(2, STEP + 1_000);
        Call read = type.hasPeer() ? Form.CALLBACK.readFully(wire.source, 5 * bytes.length, BOUND) : null;

        Cases.forms().forEach(form -> form.write(wire.sink, bytes).assertEnds(DONE));
        CompletableFuture<Void> closed = wire.sink.closeAsync();

        if (read != null) {
            Wire.assertSame(read.assertEnds(DONE).bytes(), Wire.concat(bytes, bytes, bytes, bytes, bytes));
            assertThat(Form.CALLBACK.readSome(wire.source, 1, BOUND).count()).isEqualTo(-1);
            wire.source.close();
        }
        join(closed);
        assertThat(memory.heldBytes()).isLessThanOrEqualTo(LIMIT);
    }

    @Test
    void aCopyThatWaitsForMemoryIsNotIdle() throws IOException {
        Duration idle = Duration.ofMillis(20);
        Wire from = wire(StreamType.PIPE);
        Pair<TcpStream> to = loops.tcp();
        from.feed("waited");
        from.sink.close();
        BufferAllocator allocator = BufferAllocator.of(loops.loop());
        List<IoBuffer> all = Stream.<IoBuffer>generate(allocator.smallWrites::poll)
                .takeWhile(Objects::nonNull)
                .toList();

        Call copy = Form.FUTURE.transfer(from.source, to.near(), TransferOptions.DEFAULT.withIdleTimeout(idle));
        pause(idle.multipliedBy(5));
        all.forEach(IoBuffer::release);

        assertThat(copy.assertEnds(DONE).count()).isEqualTo(6);
    }

    /** Each client of the crowd sends to an echo, and never reads. */
    @Test
    void stalledPeersCannotHoldItAll() throws IOException {
        EventLoop clients = loops.driven(256).start();
        ByteBuffer flood = ByteBuffer.allocate(4 << 20);
        for (int i = 0; i < 2 * CROWD; i++) {
            Wire wire = Wire.open(StreamType.TCP, loops, loops.loop(), clients);
            var unused = List.of(wire.source.transferTo(wire.sourceOutput()), wire.sink.writeAll(flood.duplicate()));
        }
        long before;
        do {
            before = loops.loop().reactor().counters().bytesRead();
            join(loops.loop().sleep(Duration.ofMillis(20)));
        } while (loops.loop().reactor().counters().bytesRead() > before);
        assertThat(memory.usedBytes()).isLessThan(LIMIT);

        for (StreamType type : Cases.typesWithPeer().toList()) {
            Wire from = Wire.open(type, loops, loops.loop(), clients);
            Wire to = Wire.open(type, loops, type.spansLoops() ? clients : loops.loop(), loops.loop());
            byte[] bytes = Endings.noise(3, 3 * STEP);
            var unused = List.of(from.source.transferTo(to.sink), from.sink.writeAll(ByteBuffer.wrap(bytes)));

            Wire.assertSame(to.source.inputStream(BOUND).readNBytes(bytes.length), bytes);
            assertThat(memory.heldBytes()).isLessThanOrEqualTo(LIMIT);
        }
    }

    @Test
    void positionalReadsAndReceivesWaitForMemoryToo(@TempDir Path folder) throws IOException {
        byte[] bytes = Endings.noise(4, STEP);
        PositionalFile file = PositionalFile.open(loops.loop(), Files.write(folder.resolve("file"), bytes));
        List<ByteBuffer> blocks = Stream.generate(() -> ByteBuffer.allocate(STEP))
                .limit(2 * CROWD)
                .toList();
        loops.loop()
                .call(() ->
                        blocks.stream().map(block -> file.readFullyAt(0, block)).toList())
                .forEach(Patience::join);
        assertThat(blocks).map(ByteBuffer::flip).containsOnly(ByteBuffer.wrap(bytes));

        List<Call> receives = new ArrayList<>();
        List<InetSocketAddress> addresses = new ArrayList<>();
        for (int i = 0; i < CROWD; i++) {
            UdpSocket socket = UdpSocket.open(loops.loop(), Loops.anyPort());
            addresses.add(socket.localAddress());
            receives.add(Form.FUTURE.receive(socket, BOUND));
        }
        UdpSocket sender = UdpSocket.open(loops.loop(), Loops.anyPort());
        Collections.reverse(addresses);
        addresses.forEach(address -> join(sender.send(bytes("x"), address)));

        assertThat(receives).map(Call::text).containsOnly("x");
        assertThat(memory.heldBytes()).isLessThanOrEqualTo(LIMIT);
    }

    /** Returns connections whose near ends are on the loop with the small budget. */
    private List<Pair<TcpStream>> crowd() throws IOException {
        EventLoop clients = loops.driven(256).start();
        List<Pair<TcpStream>> crowd = new ArrayList<>();
        for (int i = 0; i < CROWD; i++) {
            Pair<TcpStream> pair = Loops.tcp(loops.loop(), clients);
            pair.far().setOption(StandardSocketOptions.SO_LINGER, 0);
            crowd.add(pair);
        }
        return crowd;
    }
}
