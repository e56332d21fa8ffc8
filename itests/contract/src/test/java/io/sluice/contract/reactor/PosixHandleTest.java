package io.sluice.contract.reactor;

import static io.sluice.contract.support.Libc.C;
import static io.sluice.contract.support.Libc.checked;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.Event;
import io.sluice.api.HandlePair;
import io.sluice.api.Interest;
import io.sluice.api.IoBuffer;
import io.sluice.api.OwnedHandle;
import io.sluice.api.Reactor;
import io.sluice.api.Registration;
import io.sluice.contract.support.Events;
import io.sluice.contract.support.Libc;
import io.sluice.contract.support.Patience;
import io.sluice.posix.handle.PosixHandle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Descriptors that are shared, blocking, or of a kind that the kernel cannot watch. */
@Tag("posix")
class PosixHandleTest extends Contract {
    /** Opens a pipe as another library would: blocking and inheritable. */
    private HandlePair plainPipe() {
        int[] ends = new int[2];
        checked(C.pipe(ends));
        return new HandlePair(fixture.keep(handles.adopt(ends[0])), fixture.keep(handles.adopt(ends[1])));
    }

    private OwnedHandle duplicate(OwnedHandle handle) {
        return fixture.keep(handles.adopt(checked(C.dup((int) handle.value()))));
    }

    private static int flags(OwnedHandle handle, int command) {
        return checked(C.fcntl((int) handle.value(), command));
    }

    @Test
    void aWriteToAStandardStreamIsAPlainCallOnEveryBackend() throws IOException {
        Wire wire = outbound(Link.PIPE);
        PosixHandle.of(wire.near().handle()).markShared();

        Event event = succeeded(reactor.write(wire.near(), fixture.buffer("out"), null));

        assertThat(event.source()).isEqualTo(Event.Source.READINESS);
    }

    @Test
    void aDuplicateDoesNotKeepADeregisteredPipeReporting() throws IOException {
        HandlePair pipe = fixture.pipe();
        duplicate(pipe.first());
        Registration near = reactor.register(pipe.first(), Interest.READ);
        silence();
        reactor.deregister(near);
        peer(pipe.second()).write("x");
        sleeps();
        assertThat(reactor.counters().staleResults())
                .as("reports after the first")
                .isLessThanOrEqualTo(1);
    }

    @Test
    void twoDescriptorsOfOnePipeReportSeparately() throws IOException {
        HandlePair pipe = fixture.pipe();
        Registration copy = register(duplicate(pipe.first()));
        Registration original = reactor.register(pipe.first(), Interest.READ);
        long wait = reactor.await(copy, Interest.READ, null);
        silence();
        reactor.deregister(original);
        peer(pipe.second()).write("x");
        succeeded(wait);
    }

    @Test
    void aWaitLeavesTheFlagsOfABlockingDescriptorAlone() {
        HandlePair pipe = plainPipe();
        OwnedHandle witness = duplicate(pipe.first());
        int before = flags(witness, Libc.F_GETFL);
        Registration near = register(pipe.first());
        peer(pipe.second()).write("x");
        succeeded(reactor.await(near, Interest.READ, null));
        OwnedHandle released = reactor.release(near);
        assertThat(flags(witness, Libc.F_GETFL)).isEqualTo(before);
        assertThat(flags(released, Libc.F_GETFD) & Libc.FD_CLOEXEC).isZero();
    }

    @Test
    void aBlockingPipeNeverBlocksTheOwner() {
        HandlePair idle = plainPipe();
        long read = parkedRead(register(idle.first()), fixture.buffer(1));
        stall(register(plainPipe().second()));
        peer(idle.second()).write("x");
        succeeded(read);
    }

    @Test
    void aPipeReportsReadinessAndThenHangUp() throws IOException {
        Wire wire = inbound(Link.PIPE);
        reactor.modify(wire.near(), Interest.READ);
        sleeps();
        wire.far().close();
        assertThat(Events.next(reactor, Event.Kind.READY, wire.near().id()).ready())
                .isSameAs(Interest.READ.with(Interest.HANGUP));
    }

    @Test
    void aWaitToWriteEndsWhenThePipesReaderCloses() throws IOException {
        Wire wire = outbound(Link.PIPE);
        long write = stall(wire.near()).write();
        reactor.cancel(write);
        Events.ended(reactor, write);
        long wait = reactor.await(wire.near(), Interest.WRITE, null);
        silence();
        wire.far().close();
        assertThat(succeeded(wait).ready().includesAny(Interest.ERROR.with(Interest.HANGUP)))
                .isTrue();
    }

    @Test
    void theNullDeviceIsAlwaysReadyAndAtItsEnd() throws IOException {
        Registration device =
                register(handles.open(Path.of("/dev/null"), StandardOpenOption.READ, StandardOpenOption.WRITE));
        assertThat(device.handle().type()).isEqualTo(OwnedHandle.Type.DEVICE);
        assertThat(readToEnd(device)).isEmpty();
        assertThat(succeeded(reactor.write(device, fixture.buffer("gone"), null))
                        .result())
                .isEqualTo(4);
        isAlwaysReady(device);
    }

    @Test
    void aDiskFileIsAlwaysReady(@TempDir Path folder) throws IOException {
        isAlwaysReady(register(handles.open(Files.createFile(folder.resolve("empty")))));
    }

    private void isAlwaysReady(Registration registration) {
        assertThat(succeeded(reactor.await(registration, Interest.READ, null)).ready())
                .isSameAs(Interest.READ);
        reactor.modify(registration, Interest.READ);
        Events.next(reactor, Event.Kind.READY, registration.id());
        Events.next(reactor, Event.Kind.READY, registration.id());
        reactor.modify(registration, Interest.NONE);
        sleeps();
    }

    @Test
    void twoThreadsEachSeeTheirOwnSystemError() throws IOException {
        OwnedHandle readOnly = fixture.keep(handles.open(Path.of("/dev/null")));
        Future<?> other = Patience.start(() -> {
            Reactor own = fixture.reactor(1);
            Registration readEnd = own.register(readOnly, Interest.NONE);
            IoBuffer buffer = fixture.buffer("x");
            for (int round = 0; round < 300; round++) {
                assertThat(Events.ended(own, own.write(readEnd, buffer, null))
                                .get(0)
                                .osError()
                                .name())
                        .isEqualTo("EBADF");
            }
            return null;
        });
        Wire wire = sockets();
        IoBuffer buffer = fixture.buffer(1);
        do {
            long read = parkedRead(wire.near(), buffer.clear());
            wire.far().write("x");
            succeeded(read);
        } while (!other.isDone());
        Patience.join(other);
    }

    /** The JVM has a handler for SIGPIPE that does nothing, so the signal only interrupts the wait. */
    @Test
    void signalsNeitherHastenNorPostponeATimer() {
        long owner = C.pthread_self();
        AtomicBoolean fired = new AtomicBoolean();
        Future<?> storm = Patience.start(() -> {
            while (!fired.get()) {
                assertThat(C.pthread_kill(owner, Libc.SIGPIPE)).isZero();
                LockSupport.parkNanos(1_000_000);
            }
            return null;
        });
        try {
            long deadline = inMillis(200);
            Events.next(reactor, Event.Kind.TIMER, reactor.scheduleAt(deadline, 0));
            assertThat(System.nanoTime() - deadline).isBetween(0L, Patience.BOUND.toNanos() / 6);
            silence();
        } finally {
            fired.set(true);
            Patience.join(storm);
        }
    }
}
