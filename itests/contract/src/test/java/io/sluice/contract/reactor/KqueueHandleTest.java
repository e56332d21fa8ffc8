package io.sluice.contract.reactor;

import static io.sluice.contract.support.Libc.C;
import static io.sluice.contract.support.Libc.checked;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.HandlePair;
import io.sluice.api.Interest;
import io.sluice.api.IoBuffer;
import io.sluice.api.OperationContext;
import io.sluice.api.OsError;
import io.sluice.api.OwnedHandle;
import io.sluice.api.Reactor;
import io.sluice.api.ReactorException;
import io.sluice.api.Registration;
import io.sluice.contract.support.BackendUnderTest;
import io.sluice.contract.support.Events;
import io.sluice.contract.support.Libc;
import io.sluice.contract.support.Patience;
import io.sluice.itests.support.ChildProcess;
import io.sluice.kqueue.StandInBackend;
import io.sluice.posix.process.ProcessExits;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.KeventList;
import io.sluice.posix.sys.Kqueues;
import io.sluice.posix.sys.NativeBlock;
import java.io.IOException;
import java.lang.ref.Reference;
import java.net.StandardProtocolFamily;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What kqueue does in its own way. The tags {@code macosx} and {@code freebsd} mark what only one kernel does. */
@Tag("posix")
@Tag("kqueue")
class KqueueHandleTest extends Contract {
    private final Kqueues kernel = StandInBackend.kernel();

    @TempDir
    Path folder;

    @Test
    void aTimerCenturiesAwayLeavesTheWaitOpenToAWakeup() {
        reactor.scheduleAfter(Duration.ofNanos(Long.MAX_VALUE), 0);
        Future<?> waker = duringTheNextWait(reactor::wakeup);
        // The helpers' polls have deadlines, which would hide the timer's.
        assertThat(reactor.poll(OperationContext.create(), 1))
                .extracting(Event::kind)
                .containsExactly(Event.Kind.WAKEUP);
        Patience.join(waker);
    }

    @Test
    @Tag("macosx")
    void theControllingTerminalIsRefusedAndStaysWithTheCaller() throws Exception {
        assertThat(ChildProcess.runJava(
                        "--enable-native-access=ALL-UNNAMED",
                        "-Dsluice.backend=" + BackendUnderTest.name(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        UnderATerminal.class.getName()))
                .satisfiesExactly(
                        refusal -> assertThat(refusal).contains("reactor.unsupported_platform", "under its own name"),
                        written -> assertThat(written).isEqualTo("wrote 1"));
    }

    @Test
    @Tag("macosx")
    void aFifoWhoseEndWouldBeMissedIsRefusedAndOneWithoutAnEndIsServed() throws IOException {
        Path fifo = fifo();
        OwnedHandle reader = handles.open(fifo, READ);
        OwnedHandle writer = handles.open(fifo, WRITE);
        for (OwnedHandle end : new OwnedHandle[] {reader, writer}) {
            assertThat(refused(ErrorCode.UNSUPPORTED_PLATFORM, () -> register(end)))
                    .hasMessageContaining("open it with both READ and WRITE");
            assertThat(end.isOpen()).isTrue();
        }

        long read = parkedRead(register(handles.open(fifo, READ, WRITE)), fixture.buffer(1));
        checked(C.write((int) writer.value(), new byte[] {'x'}, 1));
        assertThat(text(succeeded(read).buffer())).isEqualTo("x");
    }

    @Test
    @Tag("freebsd")
    void aParkedReadOfAFifoEndsWhenTheWriterCloses() throws IOException {
        Path fifo = fifo();
        Registration reader = register(handles.open(fifo, READ));
        OwnedHandle writer = fixture.keep(handles.open(fifo, WRITE));
        long read = parkedRead(reader, fixture.buffer(1));
        writer.close();
        assertThat(succeeded(read).result()).isEqualTo(Event.END_OF_STREAM);
    }

    @Test
    @Tag("freebsd")
    void aPriorityWaitOnASocketIsRefusedAndOtherWaitsGoOn() throws IOException {
        OwnedHandle socket = fixture.keep(handles.sockets().stream(StandardProtocolFamily.INET));
        assertThat(refused(ErrorCode.UNSUPPORTED_PLATFORM, () -> reactor.register(socket, Interest.PRIORITY)))
                .hasMessageContaining("use the backend poll");

        Registration near = sockets().near();
        refused(ErrorCode.UNSUPPORTED_PLATFORM, () -> reactor.modify(near, Interest.PRIORITY));
        assertThat(failedInSystem(reactor.await(near, Interest.PRIORITY, null))
                        .osError()
                        .name())
                .isEqualTo("EOPNOTSUPP");
        succeeded(reactor.await(near, Interest.WRITE, null));
    }

    /** Both kernels refuse a write filter on a kqueue, so the waits for input succeed only if none is asked for. */
    @Test
    void aKqueueThatWatchesAChildIsReadableFromItsExitOn() throws Exception {
        Process child = new ProcessBuilder("sh", "-c", "read line; exit 7").start();
        int queue = ProcessExits.openKqueue(kernel, (int) child.pid());
        try {
            Registration exit = register(handles.borrow(queue));
            long wait = reactor.await(exit, Interest.READ, null);
            sleeps();
            child.getOutputStream().close();
            assertThat(succeeded(wait).ready()).isSameAs(Interest.READ);
            assertThat(child.waitFor()).isEqualTo(7);

            assertThat(failedInSystem(reactor.await(exit, Interest.WRITE, null))
                            .osError()
                            .name())
                    .isEqualTo("EINVAL");
            succeeded(reactor.await(exit, Interest.READ, null));
        } finally {
            reactor.close();
            kernel.close(queue);
            child.destroy();
        }
    }

    @Test
    void theKqueueForAChildHoldsItsExitAndLeavesTheStatusToTheParent() throws IOException {
        KeventList events = new KeventList(kernel.abi(), 1);
        NativeBlock noWait = new NativeBlock(Abi.constant("sizeof(struct timespec)"));
        noWait.putTimespec(0, 0);
        int[] child = new int[1];
        int[] status = new int[1];
        // The JDK would reap a child of its own at once.
        assertThat(C.posix_spawn(child, "/bin/sleep", 0, 0, new String[] {"sleep", "600"}, new String[0]))
                .isZero();
        int queue = -1;
        try {
            int opened = ProcessExits.openKqueue(kernel, child[0]);
            queue = opened;
            IntSupplier collect = () -> kernel.call(opened, 0, 0, events.address(), 1, noWait.address());
            assertThat(collect.getAsInt()).isZero();
            checked(C.kill(child[0], Libc.SIGKILL));
            Patience.until(() -> collect.getAsInt() == 1, () -> "the exit was not reported");
        } finally {
            C.kill(child[0], Libc.SIGKILL);
            C.waitpid(child[0], status, 0);
            if (queue >= 0) {
                kernel.close(queue);
            }
            Reference.reachabilityFence(noWait);
        }

        assertThat(events.ident(0)).isEqualTo(child[0]);
        assertThat(events.filter(0)).isEqualTo(kernel.abi().value("EVFILT_PROC"));
        assertThat(status).containsExactly(Libc.SIGKILL);
    }

    @Test
    void aKqueueForAChildThatHasGoneIsReadableAtOnce() throws Exception {
        Process child = new ProcessBuilder("true").start();
        child.waitFor();
        int queue = ProcessExits.openKqueue(kernel, (int) child.pid());
        try {
            succeeded(reactor.await(register(handles.borrow(queue)), Interest.READ, null));
        } finally {
            reactor.close();
            kernel.close(queue);
            child.destroy();
        }
    }

    @Test
    void aPipeWhoseWriterHasClosedIsAdoptedAndEnds() throws IOException {
        HandlePair pipe = fixture.pipe();
        pipe.second().close();
        Registration reader = register(pipe.first());
        assertThat(succeeded(reactor.await(reader, Interest.READ, null)).ready())
                .isSameAs(Interest.READ.with(Interest.HANGUP));
        assertThat(readToEnd(reader)).isEmpty();
    }

    @Test
    void aPipeWhoseReaderHasClosedIsAdoptedAndStaysBroken() throws IOException {
        HandlePair pipe = fixture.pipe();
        pipe.first().close();
        Registration writer = reactor.register(pipe.second(), Interest.WRITE);
        for (int poll = 0; poll < 3; poll++) {
            assertThat(Events.next(reactor, Event.Kind.READY, writer.id()).ready())
                    .isSameAs(Interest.WRITE.with(Interest.ERROR));
        }
        reactor.modify(writer, Interest.NONE);
        assertThat(failedInSystem(reactor.write(writer, fixture.buffer("x"), null))
                        .osError()
                        .kind())
                .isEqualTo(OsError.Kind.BROKEN_PIPE);
        sleeps();
    }

    @Test
    void interestInAHangUpAloneSleepsThroughInputAndThenStands() throws IOException {
        for (Link link : Link.values()) {
            Wire wire = inbound(link);
            reactor.modify(wire.near(), Interest.HANGUP);
            wire.far().write("unread");
            sleeps();
            wire.far().close();
            for (int poll = 0; poll < 3; poll++) {
                assertThat(Events.next(reactor, Event.Kind.READY, wire.near().id())
                                .ready())
                        .isSameAs(Interest.HANGUP);
            }
            reactor.deregister(wire.near());
        }
    }

    @Test
    void aSecondRegistrationOfOneDescriptorIsRefusedAndTheFirstGoesOn() throws IOException {
        Wire wire = sockets();
        long read = parkedRead(wire.near(), fixture.buffer(1));
        refused(
                ErrorCode.INVALID,
                () -> register(handles.borrow(wire.near().handle().value())));
        wire.far().write("x");
        succeeded(read);
    }

    @Test
    void uncachedFileIoIsPoolWork() throws Exception {
        OpenOption direct = (OpenOption) Class.forName("com.sun.nio.file.ExtendedOpenOption")
                .getField("DIRECT")
                .get(null);
        // A temporary folder can be on tmpfs, which refuses direct I/O before Linux 6.6.
        Path path = Files.createTempFile(Path.of("target"), "uncached", null);
        Registration file = register(handles.open(path, READ, WRITE, DELETE_ON_CLOSE, direct));
        byte[] block = noise(4096);
        IoBuffer buffer = IoBuffer.allocateAligned(block.length, block.length).put(block);

        Event write = succeeded(reactor.writeAt(file, buffer, block.length, null));
        Event read = succeeded(reactor.readAt(file, buffer, block.length, null));

        assertThat(List.of(write.source(), read.source())).containsOnly(Event.Source.POOL);
        assertThat(buffer.drain()).isEqualTo(block);
    }

    private Path fifo() {
        Path fifo = folder.resolve("fifo");
        checked(C.mkfifo(fifo.toString(), 0600));
        return fifo;
    }

    /** Starts a session on a new pseudo-terminal, and registers {@code /dev/tty}. */
    static final class UnderATerminal {
        private UnderATerminal() {}

        public static void main(String[] arguments) throws IOException {
            checked(C.setsid());
            int master = checked(C.posix_openpt(Libc.O_RDWR));
            checked(C.grantpt(master));
            checked(C.unlockpt(master));
            // The first terminal that a session's leader opens becomes its controlling one.
            checked(C.open(C.ptsname(master), Libc.O_RDWR));
            try (Reactor reactor = BackendUnderTest.open(1)) {
                OwnedHandle terminal = BackendUnderTest.handles().open(Path.of("/dev/tty"), READ, WRITE);
                try {
                    reactor.register(terminal, Interest.READ);
                } catch (ReactorException refusal) {
                    System.out.println(refusal.getMessage());
                }
                System.out.println("wrote " + C.write((int) terminal.value(), new byte[] {'x'}, 1));
            }
            // Closing the master at exit hangs the terminal up, which must not end this process first.
            C.signal(Libc.SIGHUP, Libc.SIG_IGN);
        }
    }
}
