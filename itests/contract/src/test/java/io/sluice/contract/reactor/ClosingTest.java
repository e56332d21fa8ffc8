package io.sluice.contract.reactor;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.BufferPool;
import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.IoBuffer;
import io.sluice.api.OwnedHandle;
import io.sluice.api.Reactor;
import io.sluice.contract.support.Events;
import io.sluice.contract.support.Patience;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Closing a reactor, whatever it is doing and whichever thread asks. */
class ClosingTest extends Contract {
    @ParameterizedTest
    @EnumSource
    void closeEndsAPendingReadAndClosesItsHandle(Link link) throws IOException {
        Wire wire = inbound(link);
        OwnedHandle handle = wire.near().handle();
        IoBuffer buffer = fixture.buffer(8);
        parkedRead(wire.near(), buffer);
        reactor.close();
        assertThat(reactor.isOpen()).isFalse();
        assertThat(wire.near().isValid()).isFalse();
        assertThat(handle.isOpen()).isFalse();
        assertThat(buffer.room()).isEqualTo(8);
        assertThat(reactor.counters().quarantined()).isZero();
    }

    @Test
    void closeEndsAStalledWriteAndThePeerSeesTheEnd() throws IOException {
        Wire wire = outbound(Link.SOCKETS);
        Stalled stalled = stall(wire.near());
        reactor.close();
        assertThat(stalled.buffer().isLent()).isFalse();
        assertThat(wire.far().read(stalled.written() + 65_536).length)
                .isBetween(
                        stalled.written(), stalled.written() + stalled.buffer().capacity());
    }

    @Test
    void aSecondCloseLeavesAFileOnTheSameNumberAlone(@TempDir Path folder) throws IOException {
        Wire wire = inbound(Link.PIPE);
        OwnedHandle handle = wire.near().handle();
        parkedRead(wire.near(), fixture.buffer(1));
        reactor.close();
        try (var first = Files.newOutputStream(folder.resolve("first"));
                var second = Files.newOutputStream(folder.resolve("second"))) {
            reactor.close();
            handle.close();
            first.write('1');
            second.write('2');
        }
        assertThat(folder.resolve("first")).hasContent("1");
        assertThat(folder.resolve("second")).hasContent("2");
    }

    @Test
    void closeFromAnotherThreadCancelsAWaitingPoll() throws IOException {
        reactor.read(sockets().near(), fixture.buffer(1), null);
        Future<?> closer = duringTheNextWait(reactor::close);
        assertThat(refused(ErrorCode.CANCELLED, () -> Events.next(reactor)).retryable())
                .isFalse();
        Patience.join(closer);
    }

    @Test
    void closeReturnsThePoolBuffersOfEventsThatNobodySaw() throws IOException {
        BufferPool pool = fixture.pool(8, 8);
        for (int i = 0; i < 4; i++) {
            Wire wire = sockets();
            wire.far().write("x");
            reactor.read(wire.near(), pool, null);
        }
        Events.next(reactor).buffer().release();
        reactor.close();
        assertThat(pool.taken()).isZero();
    }

    @Test
    void wakeupsThatRaceWithCloseNeverReachAReusedDescriptor(@TempDir Path folder) throws IOException {
        AtomicReference<Reactor> current = new AtomicReference<>(reactor);
        Future<?> waker = Patience.start(() -> {
            for (Reactor target = current.get(); target != null; target = current.get()) {
                target.wakeup();
            }
            return null;
        });
        List<Path> files = Stream.of("a", "b", "c").map(folder::resolve).toList();
        try {
            for (int round = 0; round < 50; round++) {
                Reactor victim = fixture.reactor(1);
                current.set(victim);
                Events.next(victim, Event.Kind.WAKEUP, 0);
                victim.close();
                List<OwnedHandle> opened = new ArrayList<>();
                for (Path file : files) {
                    opened.add(handles.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE));
                }
                victim.wakeup();
                opened.forEach(OwnedHandle::close);
            }
        } finally {
            current.set(null);
            Patience.join(waker);
        }
        assertThat(files).allSatisfy(file -> assertThat(file).isEmptyFile());
    }

    @Test
    void anInterruptedThreadClosesCompletelyAndStaysInterrupted() throws IOException {
        IoBuffer buffer = fixture.buffer(1);
        parkedRead(sockets().near(), buffer);
        Thread.currentThread().interrupt();
        reactor.close();
        assertThat(Thread.interrupted()).isTrue();
        assertThat(buffer.isLent()).isFalse();
    }
}
