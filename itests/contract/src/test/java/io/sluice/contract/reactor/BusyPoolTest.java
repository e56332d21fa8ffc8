package io.sluice.contract.reactor;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.BufferPool;
import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.IoBuffer;
import io.sluice.contract.support.BackendUnderTest;
import io.sluice.contract.support.Events;
import io.sluice.contract.support.Patience;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Pools under enough traffic that a backend may keep some of their buffers ready in the kernel. */
class BusyPoolTest extends Contract {
    private static final int MESSAGES = 200;

    @Test
    void aPoolIsWholeAgainOnceItsConnectionsAreIdle() throws IOException {
        BufferPool pool = fixture.pool(64, 256);
        Wire wire = sockets();
        exchange(wire, pool, MESSAGES);
        long read = reactor.read(wire.near(), pool, null);
        Patience.until(
                () -> {
                    silence();
                    return pool.taken() == 0;
                },
                () -> pool.taken() + " buffers stay out");
        sleeps();
        wire.far().write("late");
        assertThat(received(read)).isEqualTo("late");
    }

    @Test
    void aSmallPoolIsNeverDrawnOnAhead() throws IOException {
        BufferPool pool = fixture.pool(64, 8);
        exchange(sockets(), pool, MESSAGES);
        assertThat(pool.taken()).isZero();
    }

    @Test
    void aReadGetsTheLastBufferWhereverItIsKept() throws IOException {
        BufferPool pool = fixture.pool(64, 64);
        Wire pipe = inbound(Link.PIPE);
        exchange(sockets(), pool, MESSAGES);
        List<IoBuffer> mine = new ArrayList<>(Stream.generate(pool::take)
                .limit(pool.capacity() - pool.taken())
                .toList());
        pipe.far().write("x");
        while (mine.size() < pool.capacity()) {
            mine.add(succeeded(reactor.read(pipe.near(), pool, null)).buffer());
            pipe.far().write("x");
        }
        failed(reactor.read(pipe.near(), pool, null), ErrorCode.LIMIT);
        mine.forEach(IoBuffer::release);
        assertThat(readText(pipe.near())).isEqualTo("x");
    }

    /** io_uring has 16 groups of provided buffers, so a later pool gets its buffers taken ahead only in a reused one. */
    @Test
    void manyPoolsEachGetTheirOwnBuffersBack() throws IOException {
        boolean takesAhead = BackendUnderTest.name().equals("io_uring");
        reactor = fixture.reactor(64);
        List<Wire> wires = new ArrayList<>();
        while (wires.size() < (takesAhead ? 48 : 2)) {
            wires.add(sockets());
        }
        for (int size = 16; size < 36; size++) {
            BufferPool pool = fixture.pool(size, 256);
            Patience.until(
                    () -> {
                        burst(wires, pool);
                        return !takesAhead || pool.taken() > 0;
                    },
                    () -> "no buffer of " + pool.bufferBytes() + " bytes was taken ahead");
            burst(wires, pool);
        }
    }

    @Test
    void bytesThatComeBetweenReadsStayInTheSocket() throws IOException {
        Wire wire = sockets();
        exchange(wire, fixture.pool(64, 256), MESSAGES);
        wire.far().write("unasked");
        silence();
        assertThat(peer(reactor.release(wire.near())).readText(7)).isEqualTo("unasked");
    }

    @Test
    void theEndOfABusyStreamCostsNoBuffer() throws IOException {
        BufferPool pool = fixture.pool(64, 256);
        Wire wire = sockets();
        exchange(wire, pool, MESSAGES);
        wire.far().close();
        assertThat(succeeded(reactor.read(wire.near(), pool, null)).result()).isEqualTo(Event.END_OF_STREAM);
    }

    @Test
    void aPoolThatItsUserDropsIsCollected() throws IOException {
        WeakReference<BufferPool> dropped = usedOnce(sockets());
        Patience.until(
                () -> {
                    silence();
                    System.gc();
                    return dropped.refersTo(null);
                },
                () -> "the reactor keeps the pool");
    }

    private WeakReference<BufferPool> usedOnce(Wire wire) {
        BufferPool pool = BufferPool.create(64, 256);
        exchange(wire, pool, MESSAGES);
        return new WeakReference<>(pool);
    }

    private void exchange(Wire wire, BufferPool pool, int messages) {
        for (int i = 0; i < messages; i++) {
            long read = reactor.read(wire.near(), pool, null);
            wire.far().write("message " + i);
            IoBuffer buffer = succeeded(read).buffer();
            assertThat(buffer.capacity()).isEqualTo(pool.bufferBytes());
            assertThat(text(buffer)).isEqualTo("message " + i);
            buffer.release();
            assertThat(pool.taken()).isLessThanOrEqualTo(pool.capacity() / 4);
        }
    }

    /** Has all the reads end in one poll, so that the pool is busy however slow the machine is. */
    private void burst(List<Wire> wires, BufferPool pool) {
        for (int i = 0; i < wires.size(); i++) {
            wires.get(i).far().write("message " + i);
        }
        long[] reads = wires.stream()
                .mapToLong(wire -> reactor.read(wire.near(), pool, null))
                .toArray();
        List<Event> events = Events.ended(reactor, reads);
        for (int i = 0; i < wires.size(); i++) {
            IoBuffer buffer = Events.succeeded(events.get(i)).buffer();
            assertThat(buffer.capacity()).isEqualTo(pool.bufferBytes());
            assertThat(text(buffer)).isEqualTo("message " + i);
            buffer.release();
        }
    }

    private String received(long read) {
        IoBuffer buffer = succeeded(read).buffer();
        String text = text(buffer);
        buffer.release();
        return text;
    }
}
