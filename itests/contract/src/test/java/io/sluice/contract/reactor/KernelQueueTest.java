package io.sluice.contract.reactor;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.Capabilities.Feature;
import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.HandlePair;
import io.sluice.api.Interest;
import io.sluice.api.IoBuffer;
import io.sluice.api.OwnedHandle;
import io.sluice.api.Registration;
import io.sluice.contract.support.Events;
import io.sluice.contract.support.Libc;
import io.sluice.contract.support.Patience;
import java.io.IOException;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What goes wrong when requests wait in a kernel queue, and not in a call. */
@Tag("linux")
class KernelQueueTest extends Contract {

    @Test
    void aWaitToWriteSleepsOnAFullSocketWhosePeerHasHalfClosed() throws IOException {
        HandlePair pair = fixture.socketPair();
        handles.sockets().shutdownOutput(pair.second());
        Registration near = register(pair.first());
        Stalled stalled = stall(near);
        sleeps();
        reactor.cancel(stalled.write());
        failed(stalled.write(), ErrorCode.CANCELLED);
        long wait = reactor.await(near, Interest.WRITE, null);
        sleeps();
        peer(pair.second()).read(stalled.written());
        assertThat(succeeded(wait).ready()).isSameAs(Interest.WRITE);
    }

    @Test
    void standingInterestDoesNotReportBytesThatWereReadSince() throws IOException {
        HandlePair pipe = fixture.pipe();
        Peer reader = peer(handles.borrow(pipe.first().value()));
        reactor.register(pipe.first(), Interest.READ);
        silence();
        peer(pipe.second()).write("gone");
        reader.read(4);
        silence();
    }

    @Test
    void aPriorityWaitOnADiskFileParks(@TempDir Path folder) throws IOException {
        Registration file = register(handles.open(Files.createFile(folder.resolve("file"))));
        long wait = reactor.await(file, Interest.PRIORITY, null);
        sleeps();
        reactor.cancel(wait);
        failed(wait, ErrorCode.CANCELLED);
    }

    @Test
    void aPooledReadOfWhatCannotBeReadFails() throws IOException {
        failedInSystem(reactor.read(register(fixture.pipe().second()), fixture.pool(64, 1), null));
        failedInSystem(reactor.read(register(listener()), fixture.pool(64, 1), null));
    }

    @Test
    void aRefusalGoesToTheConnectAndNotToAReadBesideIt() throws IOException {
        OwnedHandle unheard = fixture.keep(handles.sockets().stream(StandardProtocolFamily.INET));
        handles.sockets().bind(unheard, anyLoopbackPort());
        Registration client = register(handles.sockets().stream(StandardProtocolFamily.INET));
        long connect = reactor.connect(client, handles.sockets().localAddress(unheard), null);
        long read = reactor.read(client, fixture.buffer(1), null);
        assertThat(Events.ended(reactor, connect, read).get(0).osError().name()).isEqualTo("ECONNREFUSED");
    }

    @Test
    void aWatchedListenersPortIsFreeAsSoonAsItIsClosed() throws IOException {
        Registration first = reactor.register(listener(), Interest.READ);
        SocketAddress port = handles.sockets().localAddress(first.handle());
        silence();
        reactor.deregister(first);
        reactor.register(listener(port), Interest.READ);
        silence();
        reactor.close();
        listener(port);
    }

    @Test
    void moreResultsThanAnyQueueHoldsEachArriveOnce(@TempDir Path folder) throws IOException {
        reactor = fixture.reactor(10_000);
        Registration file = register(handles.open(Files.writeString(folder.resolve("file"), "x")));
        // The pool's queue bounds file I/O where the kernel does not do it.
        int count = reactor.capabilities().has(Feature.NATIVE_FILE_IO) ? 10_000 : 100;
        Set<Long> reads = start(count, () -> reactor.readAt(file, IoBuffer.allocate(1), 0, null));
        while (!reads.isEmpty()) {
            Event event = Events.succeeded(Events.next(reactor));
            assertThat(reads.remove(event.id())).isTrue();
            assertThat(text(event.buffer())).isEqualTo("x");
        }
        Future<?> waker = duringTheNextWait(reactor::wakeup);
        assertThat(Events.next(reactor).kind()).isEqualTo(Event.Kind.WAKEUP);
        Patience.join(waker);
    }

    @Test
    void moreCancelsThanAnyQueueHoldsAllTakeEffect() {
        reactor = fixture.reactor(1100);
        Set<Long> waits = start(1100, () -> {
            OwnedHandle counter = handles.adopt(Libc.checked(Libc.C.eventfd(0, 0)));
            return reactor.await(register(counter), Interest.READ, null);
        });
        silence();
        waits.forEach(reactor::cancel);
        while (!waits.isEmpty()) {
            Event event = Events.failed(Events.next(reactor), ErrorCode.CANCELLED);
            assertThat(waits.remove(event.id())).isTrue();
        }
    }

    private static Set<Long> start(int count, LongSupplier operation) {
        Set<Long> ids = new HashSet<>();
        while (ids.size() < count) {
            ids.add(operation.getAsLong());
        }
        return ids;
    }

    private OwnedHandle listener() throws IOException {
        return listener(anyLoopbackPort());
    }

    private OwnedHandle listener(SocketAddress address) throws IOException {
        OwnedHandle socket = fixture.keep(handles.sockets().stream(StandardProtocolFamily.INET));
        handles.sockets().listen(socket, address, 1);
        return socket;
    }
}
