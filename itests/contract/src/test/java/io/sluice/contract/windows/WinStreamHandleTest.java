package io.sluice.contract.windows;

import static io.sluice.contract.support.Endings.assertEndsWith;
import static io.sluice.contract.support.Endings.assertRefused;
import static io.sluice.contract.support.Endings.bytes;
import static io.sluice.contract.support.Endings.failureOf;
import static io.sluice.contract.support.Endings.read;
import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.jna.WString;
import io.sluice.api.ErrorCode;
import io.sluice.api.HandlePair;
import io.sluice.api.Interest;
import io.sluice.api.IoBuffer;
import io.sluice.api.OwnedHandle;
import io.sluice.api.Reactor;
import io.sluice.contract.support.BackendUnderTest;
import io.sluice.contract.support.Ending;
import io.sluice.contract.support.Endings;
import io.sluice.contract.support.Events;
import io.sluice.contract.support.Loops;
import io.sluice.contract.support.Patience;
import io.sluice.loop.EventLoop;
import io.sluice.streams.IoFuture;
import io.sluice.streams.WinPipeListener;
import io.sluice.streams.WinPipeListener.Framing;
import io.sluice.streams.WinStreamHandle;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

class WinStreamHandleTest extends OnWindows {

    private Loops.Pair<WinStreamHandle> connected(Framing framing) throws IOException {
        try (WinPipeListener listener = WinPipeListener.open(loops.loop(), name, framing)) {
            IoFuture<WinStreamHandle> server = listener.accept();
            Loops.settle(loops.loop());
            WinStreamHandle client = join(WinStreamHandle.connect(loops.loop(), "\\\\.\\pipe\\" + name, BOUND));
            return new Loops.Pair<>(join(server), client);
        }
    }

    private static void assertCarries(WinStreamHandle from, WinStreamHandle to) {
        ByteBuffer waitedFor = ByteBuffer.allocate(5);
        IoFuture<Integer> read = to.readFully(waitedFor);
        Loops.settle(to.loop());
        join(from.writeAll(bytes("firstsecond")));
        join(read);
        assertThat(Endings.text(waitedFor) + read(to, 6)).isEqualTo("firstsecond");
    }

    @Test
    void aRefusedHandleStaysTheCallersAndPendingCallsGoOn(@TempDir Path folder) throws IOException {
        Loops.Pair<WinStreamHandle> pipe = pipe();
        WinStreamHandle stream = pipe.near();
        long held = stream.nativeHandle();
        IoFuture<Integer> pending = stream.readSome(ByteBuffer.allocate(8));
        long[] reader = new long[1];
        long[] writer = new long[1];
        assertThat(Win32.CALLS.CreatePipe(reader, writer, 0, 0)).isTrue();
        Path file = Files.createFile(folder.resolve("file"));

        assertUnsupported(stream::assign, reader[0], "synchronous");
        assertUnsupported(stream::assign, writer[0], "synchronous");
        assertUnsupported(stream::assign, handles.open(file).release(), "WinRandomAccessHandle");
        assertUnsupported(stream::assign, handles.open(folder).release(), "directory");
        assertUnsupported(stream::assign, openers.event(null, false).release(), "WinObjectHandle");
        assertUnsupported(stream::assign, Win32.CALLS.CreateIoCompletionPort(-1, 0, 0, 0), "is not a file");
        assertRefused(ErrorCode.INVALID, () -> stream.assign(held));
        assertRefused(ErrorCode.INVALID, () -> stream.assign(-1));

        join(pipe.far().writeAll(bytes("on")));
        assertThat(join(pending)).isEqualTo(2);
        assertThat(stream.nativeHandle()).isEqualTo(held);
    }

    @Test
    void aConsoleIsRefusedAsOneEvenIfOpenedOverlapped() {
        Win32.CALLS.FreeConsole();
        assertThat(Win32.CALLS.AllocConsole()).isTrue();
        try {
            for (int flags : new int[] {0, Win32.FILE_FLAG_OVERLAPPED}) {
                long console = Win32.open("CONIN$", Win32.GENERIC_READ | Win32.GENERIC_WRITE, flags);
                assertUnsupported(new WinStreamHandle(loops.loop())::assign, console, "is a console");
                long writeOnly = Win32.open("CONOUT$", Win32.GENERIC_WRITE, flags);
                assertUnsupported(new WinStreamHandle(loops.loop())::assign, writeOnly, "is a console");
            }
        } finally {
            Win32.CALLS.FreeConsole();
        }
    }

    @Test
    void assignClosesTheOldHandleAndCancelsItsRead() throws IOException {
        Loops.Pair<WinStreamHandle> old = pipe();
        IoFuture<Integer> pending = old.near().readSome(ByteBuffer.allocate(8));
        HandlePair next = handles.pipe();

        old.near().assign(next.first());

        assertEndsWith(ErrorCode.CANCELLED, pending);
        assertThat(failureOf(old.far().writeAll(bytes("x")))).isInstanceOf(IOException.class);
        assertCarries(WinStreamHandle.of(loops.loop(), next.second()), old.near());
    }

    @Test
    void aMessageOfTwiceTheBufferComesInTwoGoodReads() throws IOException {
        Loops.Pair<WinStreamHandle> pipe = connected(Framing.MESSAGES);
        byte[] message = Endings.noise(1, 8192);
        for (boolean readFirst : new boolean[] {true, false}) {
            ByteBuffer received = ByteBuffer.allocate(message.length);
            IoFuture<Integer> early = readFirst ? pipe.near().readSome(received.limit(4096)) : null;
            join(pipe.far().writeAll(ByteBuffer.wrap(message)));

            assertThat(join(readFirst ? early : pipe.near().readSome(received.limit(4096))))
                    .isEqualTo(4096);
            assertThat(join(pipe.near().readSome(received.limit(8192)))).isEqualTo(4096);
            assertThat(received.array()).isEqualTo(message);
        }
    }

    @Test
    void aReadStopsAtTheEndOfAMessageOnBothSides() throws IOException {
        Loops.Pair<WinStreamHandle> pipe = connected(Framing.MESSAGES);
        for (WinStreamHandle end : List.of(pipe.near(), pipe.far())) {
            join(end.writeAll(bytes("one")));
            join(end.writeAll(bytes("three")));
        }
        for (WinStreamHandle end : List.of(pipe.near(), pipe.far())) {
            assertThat(join(end.readSome(ByteBuffer.allocate(64)))).isEqualTo(3);
            assertThat(join(end.readSome(ByteBuffer.allocate(64)))).isEqualTo(5);
        }
    }

    @Test
    void aGatheredWriteAndALongWriteAreOneMessageEach() throws IOException {
        Loops.Pair<WinStreamHandle> pipe = connected(Framing.MESSAGES);
        IoBuffer[] parts = {
            IoBuffer.allocate(2).produce(2), IoBuffer.allocate(3).produce(3)
        };
        ByteBuffer received = ByteBuffer.allocate(200_000);
        Ending gathered = new Ending();
        pipe.far().writeSome(parts, BOUND, gathered);
        assertThat(gathered.count()).isEqualTo(5);
        byte[] message = Endings.noise(2, 150_000);
        IoFuture<Integer> written = pipe.far().writeAll(ByteBuffer.wrap(message));

        assertThat(join(pipe.near().readSome(ByteBuffer.allocate(64)))).isEqualTo(5);
        assertThat(join(pipe.near().readSome(received)))
                .isEqualTo(message.length)
                .isEqualTo(join(written));
        assertThat(received.flip()).isEqualTo(ByteBuffer.wrap(message));
    }

    @Test
    void aLongMessageThatIsCancelledHalfReadDoesNotClaimThatNothingWentOut() throws IOException {
        Loops.Pair<WinStreamHandle> pipe = connected(Framing.MESSAGES);
        Ending write = new Ending();
        pipe.far().writeSome(IoBuffer.allocate(1 << 20).produce(1 << 20), BOUND, write);
        join(pipe.near().readSome(ByteBuffer.allocate(100)));

        pipe.far().cancel();

        // Windows may know the progress, or not.
        if (join(write) < 100) {
            assertThat(write.failure()).hasMessageContaining("the reader may have a part of it");
        }
    }

    @Test
    @DisabledIfSystemProperty(
            named = "sluice.wine",
            matches = "true",
            disabledReason = "Wine 8's mailslots are synchronous")
    void aMailslotIsRead() throws IOException {
        String path = "\\\\.\\mailslot\\" + name;
        WinStreamHandle slot = new WinStreamHandle(loops.loop());
        slot.assign(Win32.CALLS.CreateMailslotW(new WString(path), 0, -1, 0));
        WinStreamHandle sender = new WinStreamHandle(loops.loop());
        sender.assign(Win32.open(path, Win32.GENERIC_WRITE, Win32.FILE_FLAG_OVERLAPPED));
        ByteBuffer received = ByteBuffer.allocate(64);
        IoFuture<Integer> read = slot.readSome(received);
        Loops.settle(loops.loop());

        join(sender.writeAll(bytes("post")));

        join(read);
        assertThat(Endings.text(received)).isEqualTo("post");
    }

    @Test
    void clientsThatComeTogetherAreAllServed() throws IOException {
        WinPipeListener listener = WinPipeListener.open(loops.loop(), name, Framing.BYTES);
        List<CompletableFuture<WinStreamHandle>> clients = Stream.generate(
                        () -> WinStreamHandle.connect(loops.loop(), name, BOUND))
                .limit(8)
                .toList();
        for (int i = 0; i < clients.size(); i++) {
            join(join(listener.accept()).writeAll(bytes(Integer.toString(i))));
        }
        assertThat(clients.stream().map(client -> read(join(client), 1))).doesNotHaveDuplicates();
    }

    @Test
    void aClientThatLeftBeforeTheAcceptIsStillHeard() throws IOException {
        WinPipeListener listener = WinPipeListener.open(loops.loop(), name, Framing.BYTES);
        assertEndsWith(ErrorCode.TIMEOUT, listener.accept(Duration.ofMillis(5)));
        try (WinStreamHandle client = WinStreamHandle.of(loops.loop(), openers.pipeClient(name))) {
            join(client.writeAll(bytes("bye")));
        }
        assertThat(join(listener.accept()).inputStream().readAllBytes())
                .asString(UTF_8)
                .isEqualTo("bye");
    }

    @Test
    @DisabledIfSystemProperty(
            named = "sluice.wine",
            matches = "true",
            disabledReason = "Wine 8 ignores FILE_FLAG_FIRST_PIPE_INSTANCE")
    void aSecondListenerCannotTakeAName() throws IOException {
        loops.keep(WinPipeListener.open(loops.loop(), name, Framing.BYTES));
        assertThatThrownBy(() -> WinPipeListener.open(loops.loop(), name, Framing.BYTES))
                .isInstanceOf(java.net.BindException.class);
    }

    @Test
    void aNameThatIsBusyMissingOrMalformedSaysSo() throws IOException {
        EventLoop loop = loops.loop();
        assertThat(failureOf(WinStreamHandle.connect(loop, name, BOUND))).isInstanceOf(NoSuchFileException.class);
        WinPipeListener listener = WinPipeListener.open(loop, name, Framing.BYTES);
        loops.keep(openers.pipeClient(name));
        assertThat(failureOf(WinStreamHandle.connect(loop, name, Duration.ofMillis(10))))
                .isInstanceOf(java.net.ConnectException.class);
        listener.close();
        for (String malformed : List.of("", "a\0b", "\\\\.\\C:", "n".repeat(300))) {
            assertRefused(ErrorCode.INVALID, () -> openers.pipeClient(malformed));
        }
    }

    @Test
    void aHandleThatHasBeenReadMovesToAnotherLoopAndOutlivesTheFirst() throws IOException {
        HandlePair pipe = handles.pipe();
        WinStreamHandle writer = WinStreamHandle.of(loops.loop(), pipe.second());
        EventLoop first = loops.driven(4).start();
        WinStreamHandle before = WinStreamHandle.of(first, pipe.first());
        assertCarries(writer, before);
        IoFuture<Integer> pending = before.readSome(ByteBuffer.allocate(1));

        WinStreamHandle after = WinStreamHandle.of(loops.loop(), before.release());

        assertEndsWith(ErrorCode.CANCELLED, pending);
        assertCarries(writer, after);
        first.close();
        assertEndsWith(ErrorCode.TIMEOUT, after.readSome(ByteBuffer.allocate(1), Duration.ofMillis(5)));
        assertCarries(writer, after);
    }

    @Test
    void aBorrowedHandleIsNeverTiedAndWorksWhenItsOwnerTiesIt() throws IOException {
        HandlePair pipe = loops.keep(handles.pipe());
        WinStreamHandle writer = WinStreamHandle.of(loops.loop(), pipe.second());
        try (WinStreamHandle reader =
                WinStreamHandle.of(loops.loop(), handles.borrow(pipe.first().value()))) {
            assertCarries(writer, reader);
            long port = Win32.CALLS.CreateIoCompletionPort(pipe.first().value(), 0, 0, 0);
            assertThat(port).isPositive();
            assertCarries(writer, reader);
            Win32.CALLS.CloseHandle(port);
        }
    }

    @Test
    void aHandleThatSkipsPacketsOnSuccessDoesNotHang() throws IOException {
        HandlePair pipe = handles.pipe();
        for (OwnedHandle end : List.of(pipe.first(), pipe.second())) {
            assertThat(Win32.CALLS.SetFileCompletionNotificationModes(end.value(), (byte) 1))
                    .isTrue();
        }
        assertCarries(WinStreamHandle.of(loops.loop(), pipe.second()), WinStreamHandle.of(loops.loop(), pipe.first()));
    }

    @Test
    void reactorsWithEveryKindOfCallPendingLeaveNoHandleBehind() throws IOException {
        openAndAbandonEverything();
        long before = Win32.openHandles();
        int rounds = 20;
        for (int i = 0; i < rounds; i++) {
            openAndAbandonEverything();
        }
        // The JVM and the thread pool open handles of their own, but not one for each round.
        Patience.until(
                () -> Win32.openHandles() - before < rounds, () -> before + " handles became " + Win32.openHandles());
    }

    private void openAndAbandonEverything() throws IOException {
        try (HandlePair pipe = handles.pipe();
                HandlePair sockets = handles.socketPair();
                Reactor reactor = BackendUnderTest.open(8)) {
            OwnedHandle listener = handles.sockets().stream(StandardProtocolFamily.INET);
            handles.sockets().listen(listener, Loops.anyPort(), 1);
            reactor.accept(reactor.register(listener, Interest.NONE), null);
            reactor.read(reactor.register(pipe.first(), Interest.NONE), IoBuffer.allocate(1), null);
            reactor.read(
                    reactor.register(handles.borrow(sockets.second().value()), Interest.NONE),
                    IoBuffer.allocate(1),
                    null);
            reactor.register(sockets.first(), Interest.READ);
            reactor.awaitSignal(reactor.register(openers.event(null, false), Interest.NONE), null);
            Events.silence(reactor);
        }
    }
}
