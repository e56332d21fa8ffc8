package io.sluice.contract.reactor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.BufferPool;
import io.sluice.api.Capabilities;
import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.HandlePair;
import io.sluice.api.Interest;
import io.sluice.api.IoBuffer;
import io.sluice.api.OperationKind;
import io.sluice.api.OsError;
import io.sluice.api.Registration;
import io.sluice.contract.support.Events;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Reads and writes on pipes and stream sockets. */
class StreamTest extends Contract {
    @ParameterizedTest
    @EnumSource
    void aReadWaitsForBytesAndItsEventReturnsTheBuffer(Link link) throws IOException {
        Wire wire = inbound(link);
        IoBuffer buffer = fixture.buffer(16).put("old ".getBytes(UTF_8));
        long read = reactor.read(wire.near(), buffer, "tag");
        sleeps();
        wire.far().write("new");
        assertThat(buffer.isLent()).isTrue();
        Event event = succeeded(read);
        assertThat(event.operation()).isEqualTo(OperationKind.READ);
        assertThat(event.registration()).isSameAs(wire.near());
        assertThat(event.attachment()).isEqualTo("tag");
        assertThat(event.result()).isEqualTo(3);
        assertThat(event.buffer()).isSameAs(buffer);
        assertThat(event.osError()).isNull();
        assertThat(event.source().name())
                .isEqualTo(reactor.capabilities().model().name());
        assertThat(text(buffer)).isEqualTo("old new");
        silence();
    }

    @ParameterizedTest
    @EnumSource
    void aWriteRemovesWhatItWrote(Link link) throws IOException {
        Wire wire = outbound(link);
        IoBuffer buffer = fixture.buffer("skip sent").consume(5);
        Event event = succeeded(reactor.write(wire.near(), buffer, null));
        assertThat(event.operation()).isEqualTo(OperationKind.WRITE);
        assertThat(event.result()).isEqualTo(4);
        assertThat(event.source()).isEqualTo(sourceOfWrites(wire.near()));
        assertThat(buffer.room()).isEqualTo(buffer.capacity());
        assertThat(wire.far().readText(4)).isEqualTo("sent");
    }

    @ParameterizedTest
    @EnumSource
    void bytesThatDidNotFitComeWithNoFurtherStimulus(Link link) throws IOException {
        Wire wire = inbound(link);
        IoBuffer buffer = fixture.buffer(2);
        long read = parkedRead(wire.near(), buffer);
        wire.far().write("abcde");
        assertThat(text(succeeded(read).buffer())).isEqualTo("ab");
        sleeps();
        assertThat(text(succeeded(reactor.read(wire.near(), buffer, null)).buffer()))
                .isEqualTo("cd");
        assertThat(readText(wire.near())).isEqualTo("e");
    }

    @ParameterizedTest
    @EnumSource
    void theEndThatArrivesWithTheLastBytesIsReportedAfterThemAndAgain(Link link) throws IOException {
        Wire wire = inbound(link);
        long read = parkedRead(wire.near(), fixture.buffer(64));
        wire.far().write("last");
        wire.far().close();
        assertThat(text(succeeded(read).buffer())).isEqualTo("last");
        assertThat(readToEnd(wire.near())).isEmpty();
        assertThat(readToEnd(wire.near())).isEmpty();
        sleeps();
    }

    @ParameterizedTest
    @EnumSource
    void aMegabyteCrossesIntactThroughShortTransfers(Link link) throws IOException {
        HandlePair pair = link.open(fixture);
        Registration in = register(pair.first());
        Registration out = register(pair.second());
        byte[] sent = noise(1 << 20);
        IoBuffer source = fixture.buffer(sent.length).put(sent);
        IoBuffer sink = fixture.buffer(sent.length + 1);
        reactor.write(out, source, null);
        reactor.read(in, sink, null);
        for (Event event = Events.next(reactor); event.result() != Event.END_OF_STREAM; event = Events.next(reactor)) {
            assertThat(Events.succeeded(event).result()).isPositive();
            if (event.operation() == OperationKind.READ) {
                reactor.read(in, sink, null);
            } else if (source.size() > 0) {
                reactor.write(out, source, null);
            } else {
                reactor.deregister(out);
            }
        }
        assertThat(Arrays.mismatch(sink.drain(), sent))
                .as("the first wrong byte")
                .isEqualTo(-1);
    }

    @ParameterizedTest
    @EnumSource
    void aStalledWriteResumesWhenThePeerReads(Link link) throws IOException {
        Wire wire = outbound(link);
        Stalled stalled = stall(wire.near());
        sleeps();
        // A write that is with the kernel may need to be read whole. One that waits for readiness has moved nothing.
        boolean inKernel = reactor.capabilities().model() == Capabilities.Model.COMPLETION;
        wire.far().read(Math.max(stalled.written(), inKernel ? stalled.buffer().capacity() : 0));
        assertThat(succeeded(stalled.write()).result()).isPositive();
    }

    @ParameterizedTest
    @EnumSource
    void aStalledWriteFailsWhenThePeerCloses(Link link) throws IOException {
        Wire wire = outbound(link);
        long write = stall(wire.near()).write();
        wire.far().close();
        Event event = Events.ended(reactor, write).get(0);
        // A write that had moved some bytes may report those first.
        for (int more = 0; event.failure() == null && more < 100; more++) {
            event = Events.ended(reactor, reactor.write(wire.near(), fixture.buffer("x"), null))
                    .get(0);
        }
        assertThat(event.failure()).isInstanceOf(IOException.class);
        assertThat(event.osError().kind()).isIn(OsError.Kind.BROKEN_PIPE, OsError.Kind.CONNECTION_LOST);
    }

    @Test
    void aPipeWhoseReaderIsGoneBeforeRegistrationIsBroken() throws IOException {
        HandlePair pipe = fixture.pipe();
        pipe.first().close();
        Event event = failedInSystem(reactor.write(register(pipe.second()), fixture.buffer("x"), null));
        assertThat(event.osError().kind()).isEqualTo(OsError.Kind.BROKEN_PIPE);
        assertThat(event.result()).isZero();
        assertThat(text(event.buffer())).isEqualTo("x");
    }

    @Test
    void aPipeWhoseWriterIsGoneBeforeRegistrationHasEnded() throws IOException {
        HandlePair pipe = fixture.pipe();
        pipe.second().close();
        assertThat(readToEnd(register(pipe.first()))).isEmpty();
    }

    @Test
    @DisabledOnOs(value = OS.FREEBSD, disabledReason = "a pipe works in both directions there")
    void theWrongEndOfAPipeFailsAndDoesNotHang() throws IOException {
        HandlePair pipe = fixture.pipe();
        failedInSystem(reactor.write(register(pipe.first()), fixture.buffer("x"), null));
        failedInSystem(reactor.read(register(pipe.second()), fixture.buffer(1), null));
    }

    @ParameterizedTest
    @EnumSource
    void aScatteredReadFillsEachBufferBeforeTheNext(Link link) throws IOException {
        Wire wire = inbound(link);
        wire.far().write("abcdef");
        IoBuffer[] buffers = {fixture.buffer(2), fixture.buffer("full"), fixture.buffer(3), fixture.buffer(4)};
        IoBuffer[] reused = buffers.clone();
        long read = reactor.read(wire.near(), reused, null);
        Arrays.fill(reused, null);
        long total = succeeded(read).result();
        // A system without scatter for this kind of handle may stop at the end of a buffer.
        while (total < 6) {
            total += succeeded(reactor.read(wire.near(), buffers, null)).result();
        }
        assertThat(Stream.of(buffers).map(Contract::text)).containsExactly("ab", "full", "cde", "f");
    }

    @ParameterizedTest
    @EnumSource
    void aGatheredWriteEmptiesUpTo1024BuffersInOrder(Link link) throws IOException {
        Wire wire = outbound(link);
        byte[] sent = noise(1023);
        IoBuffer[] buffers = new IoBuffer[1024];
        Arrays.setAll(
                buffers, i -> i == 0 ? fixture.buffer(1) : fixture.buffer(1).put(new byte[] {sent[i - 1]}));
        while (buffers[1023].size() > 0) {
            succeeded(reactor.write(wire.near(), buffers, null));
        }
        assertThat(wire.far().read(sent.length)).isEqualTo(sent);
    }

    @ParameterizedTest
    @EnumSource
    void aPooledReadHandsOverABufferOnlyWithBytes(Link link) throws IOException {
        Wire wire = inbound(link);
        BufferPool pool = fixture.pool(8, 2);
        long read = reactor.read(wire.near(), pool, null);
        silence();
        wire.far().write("pooled");
        IoBuffer buffer = succeeded(read).buffer();
        assertThat(text(buffer)).isEqualTo("pooled");
        buffer.release();
        wire.far().close();
        Event end = succeeded(reactor.read(wire.near(), pool, null));
        assertThat(end.result()).isEqualTo(Event.END_OF_STREAM);
        refused(ErrorCode.INVALID, end::buffer);
    }

    @Test
    void idlePooledReadsNeedNoBufferEach() throws IOException {
        BufferPool pool = fixture.pool(8, 2);
        Map<Long, Wire> reads = new HashMap<>();
        for (int i = 0; i < 12; i++) {
            Wire wire = sockets();
            reads.put(reactor.read(wire.near(), pool, null), wire);
        }
        silence();
        reads.forEach((read, wire) -> {
            wire.far().write("x");
            succeeded(read).buffer().release();
        });
    }

    @Test
    void anEmptyPoolEndsTheReadAndLeavesTheBytes() throws IOException {
        Wire wire = sockets();
        BufferPool pool = fixture.pool(8, 1);
        IoBuffer only = pool.take();
        long read = reactor.read(wire.near(), pool, null);
        silence();
        wire.far().write("unread");
        failed(read, ErrorCode.LIMIT);
        only.release();
        IoBuffer buffer = succeeded(reactor.read(wire.near(), pool, null)).buffer();
        assertThat(text(buffer)).isEqualTo("unread");
        buffer.release();
    }

    @Test
    void aDirectionTakesOneOperationAtATime() throws IOException {
        Wire wire = sockets();
        long read = reactor.read(wire.near(), fixture.buffer(1), null);
        long write = reactor.write(wire.near(), fixture.buffer("w"), null);
        IoBuffer spare = fixture.buffer(2).produce(1);
        refused(ErrorCode.INVALID, () -> reactor.read(wire.near(), spare, null));
        refused(ErrorCode.INVALID, () -> reactor.write(wire.near(), spare, null));
        refused(ErrorCode.INVALID, () -> reactor.await(wire.near(), Interest.READ, null));
        refused(ErrorCode.INVALID, () -> reactor.await(wire.near(), Interest.WRITE, null));
        assertThat(spare.isLent()).isFalse();
        wire.far().write("r");
        Events.ended(reactor, read, write).forEach(Events::succeeded);
    }

    @Test
    void hundredsOfOperationsThatEndAtOnceEachReportOnce() throws IOException {
        int pairs = 100;
        reactor = fixture.reactor(2 * pairs);
        List<Registration> ends = new ArrayList<>();
        for (int i = 0; i < pairs; i++) {
            HandlePair pair = fixture.socketPair();
            ends.addAll(List.of(register(pair.first()), register(pair.second())));
        }
        for (int round = 0; round < 5; round++) {
            Set<Long> pending = new HashSet<>();
            ends.forEach(end -> pending.add(reactor.read(end, IoBuffer.allocate(1), null)));
            ends.forEach(
                    end -> pending.add(reactor.write(end, IoBuffer.allocate(1).produce(1), null)));
            while (!pending.isEmpty()) {
                Event event = Events.succeeded(Events.next(reactor));
                assertThat(pending.remove(event.id()) && event.result() == 1).isTrue();
            }
        }
        silence();
    }
}
