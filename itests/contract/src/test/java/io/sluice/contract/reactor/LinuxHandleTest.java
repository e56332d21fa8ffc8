package io.sluice.contract.reactor;

import static io.sluice.contract.support.Libc.C;
import static io.sluice.contract.support.Libc.checked;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.HandlePair;
import io.sluice.api.Interest;
import io.sluice.api.OwnedHandle;
import io.sluice.api.Registration;
import io.sluice.contract.support.Events;
import io.sluice.contract.support.LeakCheck;
import io.sluice.contract.support.Libc;
import io.sluice.contract.support.Patience;
import java.io.IOException;
import java.net.Socket;
import java.net.StandardProtocolFamily;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Terminals, procfs files and the kinds of descriptor that only Linux has. */
@Tag("linux")
class LinuxHandleTest extends Contract {
    /** Where the C library's {@code struct termios} has {@code c_cc[VMIN]}. */
    private static final int VMIN_OFFSET = 17 + 6;

    private HandlePair terminal() {
        int master = checked(C.posix_openpt(Libc.O_RDWR | Libc.LINUX_O_NOCTTY));
        checked(C.unlockpt(master));
        int slave = checked(C.open(C.ptsname(master), Libc.O_RDWR | Libc.LINUX_O_NOCTTY));
        return new HandlePair(fixture.keep(handles.adopt(master)), fixture.keep(handles.adopt(slave)));
    }

    @Test
    void aTerminalDeliversEveryByteBeforeItsHangUp() {
        HandlePair terminal = terminal();
        byte[] sent = "0123456789".repeat(20_480).getBytes(UTF_8);
        Future<?> writer = Patience.start(() -> {
            try (OwnedHandle slave = terminal.second()) {
                // A signal cuts even a blocking write short.
                for (int done = 0; done < sent.length; ) {
                    byte[] rest = Arrays.copyOfRange(sent, done, sent.length);
                    done += checked(C.write((int) slave.value(), rest, rest.length));
                }
            }
            return null;
        });
        assertThat(Arrays.mismatch(readToEnd(register(terminal.first())), sent)).isEqualTo(-1);
        Patience.join(writer);
    }

    @Test
    void aWriteThatIsStalledOnATerminalEndsWhenTheOtherSideCloses() {
        HandlePair terminal = terminal();
        byte[] settings = new byte[256];
        checked(C.tcgetattr((int) terminal.second().value(), settings));
        // A terminal that edits lines throws surplus input away, and only a raw one pushes back.
        C.cfmakeraw(settings);
        checked(C.tcsetattr((int) terminal.second().value(), 0, settings));
        Stalled stalled = stall(register(terminal.first()));

        terminal.second().close();

        Events.ended(reactor, stalled.write());
        sleeps();
    }

    @Test
    void aTerminalLeftWithoutAMinimumCountHasNotEndedWhenItIsIdle() {
        HandlePair terminal = terminal();
        byte[] settings = new byte[256];
        checked(C.tcgetattr((int) terminal.second().value(), settings));
        C.cfmakeraw(settings);
        settings[VMIN_OFFSET] = 0;
        checked(C.tcsetattr((int) terminal.second().value(), 0, settings));
        Registration slave = register(terminal.second());
        Peer master = peer(terminal.first());
        long read = reactor.read(slave, fixture.buffer(8), null);
        sleeps();

        master.write("a");
        assertThat(text(succeeded(read).buffer())).isEqualTo("a");
        master.close();

        assertThat(readToEnd(slave)).isEmpty();
    }

    @Test
    void aTypedEndOfInputEndsOneReadOfATerminalThatEditsLines() {
        HandlePair terminal = terminal();
        Registration slave = register(terminal.second());

        peer(terminal.first()).write("\4more\n");

        assertThat(readToEnd(slave)).isEmpty();
        assertThat(readText(slave)).isEqualTo("more\n");
    }

    @Test
    void aReadOfAnIdleTerminalHoldsUpNoTimerAndCanBeCancelled() {
        long read = reactor.read(register(terminal().first()), fixture.buffer(1), null);
        Events.next(reactor, Event.Kind.TIMER, reactor.scheduleAfter(Duration.ofMillis(50), 0));
        reactor.cancel(read);
        failed(read, ErrorCode.CANCELLED);
    }

    @Test
    void linesQueuedInATerminalComeWithNoFurtherStimulus() {
        HandlePair terminal = terminal();
        Registration slave = register(terminal.second());
        long read = parkedRead(slave, fixture.buffer(64));
        peer(terminal.first()).write("one\ntwo\n");
        assertThat(text(succeeded(read).buffer())).isEqualTo("one\n");
        silence();
        assertThat(readText(slave)).isEqualTo("two\n");
    }

    @Test
    void aPositionalReadOfATerminalFailsAndDoesNotWait() {
        long read = reactor.readAt(register(terminal().first()), fixture.buffer(1), 0, null);
        assertThat(failedInSystem(read).osError().name()).isEqualTo("ESPIPE");
    }

    @Test
    void aPriorityWaitOnTheMountTableParks() throws IOException {
        long wait = reactor.await(register(handles.open(Path.of("/proc/self/mounts"))), Interest.PRIORITY, null);
        sleeps();
        reactor.cancel(wait);
        failed(wait, ErrorCode.CANCELLED);
    }

    @Test
    @Tag("urgent")
    void urgentDataEndsAPriorityWaitAndOrdinaryDataDoesNot() throws IOException {
        Registration listener = register(handles.sockets().stream(StandardProtocolFamily.INET));
        handles.sockets().listen(listener.handle(), anyLoopbackPort(), 1);
        try (Socket client = new Socket()) {
            client.connect(handles.sockets().localAddress(listener.handle()));
            Registration server =
                    register(succeeded(reactor.accept(listener, null)).accepted());
            long wait = reactor.await(server, Interest.PRIORITY, null);
            client.getOutputStream().write('x');
            sleeps();
            client.sendUrgentData('!');
            assertThat(succeeded(wait).ready()).isSameAs(Interest.PRIORITY);
        }
    }

    @Test
    void anEventCounterIsWrittenAndRead() {
        Registration counter = register(handles.adopt(checked(C.eventfd(0, 0))));
        assertThat(counter.handle().type()).isEqualTo(OwnedHandle.Type.OTHER);
        long read = parkedRead(counter, fixture.buffer(8));
        long write = reactor.write(counter, fixture.buffer("12345678"), null);
        assertThat(text(Events.ended(reactor, read, write).get(0).buffer())).isEqualTo("12345678");
    }

    @Test
    void aWaitOnAChildsPidfdLeavesItsExitCodeToTheJdk() throws IOException, InterruptedException {
        Process child = new ProcessBuilder("sh", "-c", "read line; exit 7").start();
        try {
            int pidfd = checked(C.syscall(Libc.LINUX_SYS_PIDFD_OPEN, child.pid(), 0L));
            long wait = reactor.await(register(handles.adopt(pidfd)), Interest.READ, null);
            silence();
            child.getOutputStream().close();
            succeeded(wait);
            assertThat(child.waitFor()).isEqualTo(7);
        } finally {
            child.destroy();
        }
    }

    @Test
    void aSignalDescriptorLeavesTheThreadsSignalMaskAlone() throws IOException {
        String before = blockedSignals();
        long[] mask = new long[16];
        mask[0] = 1L << (Libc.SIGPIPE - 1);
        Registration signals = register(handles.adopt(checked(C.signalfd(-1, mask, 0))));
        reactor.read(signals, fixture.buffer(128), null);
        sleeps();
        assertThat(blockedSignals()).isEqualTo(before);
    }

    private static String blockedSignals() throws IOException {
        return Files.readAllLines(Path.of("/proc/thread-self/status")).stream()
                .filter(line -> line.startsWith("SigBlk:"))
                .findAny()
                .orElseThrow();
    }

    @Test
    void aFullDeviceFailsTheWriteAndKeepsItsBytes() throws IOException {
        Registration full = register(handles.open(Path.of("/dev/full"), StandardOpenOption.WRITE));
        Event event = failedInSystem(reactor.write(full, fixture.buffer("kept"), null));
        assertThat(event.osError().name()).isEqualTo("ENOSPC");
        assertThat(text(event.buffer())).isEqualTo("kept");
    }

    @Test
    void noDescriptorThatSluiceOpensIsInheritable() throws IOException {
        List<String> before = LeakCheck.descriptors();
        reactor = fixture.reactor(CAPACITY);
        fixture.pipe();
        fixture.socketPair();
        fixture.keep(handles.open(Path.of("/dev/null")));
        fixture.keep(handles.sockets().datagram(StandardProtocolFamily.INET));
        Registration listener = register(handles.sockets().stream(StandardProtocolFamily.INET));
        handles.sockets().listen(listener.handle(), anyLoopbackPort(), 1);
        Registration client = register(handles.sockets().stream(StandardProtocolFamily.INET));
        succeeded(reactor.connect(client, handles.sockets().localAddress(listener.handle()), null));
        fixture.keep(succeeded(reactor.accept(listener, null)).accepted());
        silence();
        // The JVM's own threads open files for a moment, but none of these kinds.
        assertThat(LeakCheck.descriptors())
                .filteredOn(descriptor -> !before.contains(descriptor))
                .filteredOn(descriptor -> descriptor.matches("\\d+ ((pipe|socket|anon_inode):.*|/dev/null)"))
                .hasSizeGreaterThanOrEqualTo(9)
                .allMatch(descriptor ->
                        C.fcntl(Integer.parseInt(descriptor.split(" ", 2)[0]), Libc.F_GETFD) == Libc.FD_CLOEXEC);
    }
}
