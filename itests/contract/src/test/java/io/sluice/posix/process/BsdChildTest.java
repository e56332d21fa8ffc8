package io.sluice.posix.process;

import static io.sluice.contract.support.Endings.assertEndsWith;
import static io.sluice.contract.support.Endings.bytes;
import static io.sluice.contract.support.Libc.C;
import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;
import static io.sluice.contract.support.Patience.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.ErrorCode;
import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorSettings;
import io.sluice.contract.support.BackendUnderTest;
import io.sluice.contract.support.Libc;
import io.sluice.contract.support.Loops;
import io.sluice.core.Engine;
import io.sluice.loop.EventLoop;
import io.sluice.loop.EventLoopGroup;
import io.sluice.platform.Processes;
import io.sluice.posix.process.ChildKernelDouble.Flavor;
import io.sluice.posix.sys.Abi;
import io.sluice.spi.Platform;
import io.sluice.streams.ChildProcess;
import io.sluice.streams.Command;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Real children and terminals, which end as the {@link ChildKernelDouble} has them end. */
@Tag("linux")
class BsdChildTest {
    private static final int AHEAD = 64 << 10;

    @RegisterExtension
    final Loops loops = new Loops();

    private volatile Processes.Child spawned;

    @ParameterizedTest
    @EnumSource
    void aTerminalGivesEveryByteAfterTheExit(Flavor flavor) throws IOException {
        ChildProcess child = start(flavor, onTerminal("printf 'last words'"));

        assertThat(child.waitFor(BOUND).succeeded()).isTrue();

        assertThat(all(child)).isEqualTo("last words");
        until(() -> !child.terminal().isOpen(), () -> "the terminal is still open");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void whatTheKernelStillHoldsAtTheExitIsNotDropped(boolean kept) throws IOException {
        int length = AHEAD + 500;
        Command command = onTerminal("printf %" + length + "s x");
        ChildProcess child = start(Flavor.FREEBSD, kept ? command.keepStreamsAfterExit() : command);

        assertThat(child.waitFor(BOUND).succeeded()).isTrue();

        assertThat(all(child)).hasSize(length).endsWith("x");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aChildThatNobodyReadsEndsWhenItIsKilled(boolean byDeadline) throws IOException {
        Command flood = Command.of("cat", "/dev/zero").terminal(80, 24);
        ChildProcess child =
                start(Flavor.MACOSX_CONTROLLING, byDeadline ? flood.deadline(Duration.ofMillis(200)) : flood);
        if (!byDeadline) {
            until(() -> available(child) == AHEAD, () -> "too little was read ahead");
            child.kill();
        }

        assertThat(child.waitFor(BOUND).signal()).isEqualTo(Libc.SIGKILL);
    }

    @Test
    void aCancelEndsTheUsersReadAndNotTheReadingAhead() throws IOException {
        ChildProcess child = start(Flavor.MACOSX_CONTROLLING, onTerminal("read word; printf $word!"));
        var read = child.terminal().readSome(ByteBuffer.allocate(8));

        child.cancel();

        assertEndsWith(ErrorCode.CANCELLED, read);
        join(child.terminal().writeAll(bytes("word\n")));
        assertThat(child.waitFor(BOUND).succeeded()).isTrue();
        assertThat(all(child)).endsWith("word!");
    }

    @Test
    void closingTheTerminalDeliversItsWritesToAChildThatWritesBack() throws IOException {
        ChildProcess child = start(Flavor.FREEBSD, onTerminal("stty raw -echo; printf x; exec cat"));
        assertThat(child.terminal().inputStream(BOUND).read()).isEqualTo('x');
        var write = child.terminal().writeAll(ByteBuffer.allocate(8 * AHEAD));

        join(child.terminal().closeAsync());

        assertThat(write).isCompleted();
    }

    @Test
    void whatIsReadAheadKeepsItsPlaceAmongTheReads() throws IOException {
        ChildProcess child = start(
                Flavor.MACOSX_CONTROLLING, onTerminal("i=0; while [ $i -lt 6000 ]; do printf $i,; i=$((i+1)); done"));
        String first = new String(child.terminal().inputStream(BOUND).readNBytes(10), UTF_8);

        assertThat(child.waitFor(BOUND).succeeded()).isTrue();

        assertThat(first + all(child))
                .isEqualTo(IntStream.range(0, 6000).mapToObj(i -> i + ",").collect(Collectors.joining()));
    }

    @Test
    void aChildThatNobodyReadsIsHeldUpAndCanBeClosed() throws IOException {
        ChildProcess child = start(Flavor.MACOSX, Command.of("cat", "/dev/zero").terminal(80, 24));
        until(() -> available(child) == AHEAD, () -> "too little was read ahead");

        Loops.assertIdle(child.loop());

        assertThat(available(child)).isEqualTo(AHEAD);
        join(child.closeAsync());
    }

    @Test
    void aTerminalThatIsKeptEndsWithItsLastDescendant() throws IOException {
        ChildProcess child = start(
                Flavor.FREEBSD,
                onTerminal("trap '' HUP; stty -echo; exec 3<&0; printf early,; (read word <&3; printf $word) &")
                        .keepStreamsAfterExit());
        child.waitFor(BOUND);

        join(child.terminal().writeAll(bytes("late\n")));

        assertThat(all(child)).isEqualTo("early,late");
    }

    @Test
    void aPendingReadOfAKeptTerminalEndsAtTheExit() throws IOException {
        ChildProcess child =
                start(Flavor.FREEBSD, Command.of("cat").terminal(80, 24).keepStreamsAfterExit());
        var read = child.terminal().readSome(ByteBuffer.allocate(8));
        Loops.settle(child.loop());

        child.kill();

        assertThat(join(read)).isEqualTo(-1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aStoppedChildStillRunsAndCanBeKilled(boolean group) throws IOException {
        Command cat = Command.of("cat");
        ChildProcess child = start(Flavor.MACOSX, group ? cat.ownGroup() : cat);
        Libc.checked(C.kill((int) child.pid(), Abi.constant("SIGSTOP")));
        try {
            until(() -> isStopped(child.pid()), () -> "the child has not stopped");

            assertThat(spawned.reap()).isNull();
        } catch (AssertionError e) {
            C.kill((int) child.pid(), Libc.SIGKILL);
            throw e;
        }
        assertThat(isStopped(child.pid())).isTrue();

        child.kill();
        assertThat(child.waitFor(BOUND).signal()).isEqualTo(Libc.SIGKILL);
    }

    private static Command onTerminal(String script) {
        return Command.of("sh", "-c", script).terminal(80, 24);
    }

    private static String all(ChildProcess child) throws IOException {
        return new String(child.terminal().inputStream(BOUND).readAllBytes(), UTF_8);
    }

    private static int available(ChildProcess child) {
        try {
            return child.terminal().inputStream(BOUND).available();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean isStopped(long pid) {
        try {
            return Files.readString(Path.of("/proc/" + pid + "/stat")).contains(") T ");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private ChildProcess start(Flavor flavor, Command command) throws IOException {
        ChildKernelDouble kernel = new ChildKernelDouble(flavor);
        Processes processes = withResults(Processes.class, new PosixProcesses(kernel), result -> {
            if (result instanceof Processes.Child child) {
                spawned = child;
                OwnedHandle first = child.stream(0);
                kernel.master = first.type() == OwnedHandle.Type.DEVICE ? (int) first.value() : -1;
            }
            return result;
        });
        Engine engine = new Engine();
        engine.usePlatform(withResults(
                Platform.class,
                (Platform) BackendUnderTest.handles(),
                result -> result instanceof Processes ? processes : result));
        engine.install(BackendUnderTest.provider());
        engine.configure(new ReactorSettings(List.of(BackendUnderTest.name()), 16, 1, BOUND, Duration.ZERO));
        EventLoop loop = loops.keep(EventLoopGroup.create(engine.scope("test"))).next();
        return ChildProcess.start(loop, command);
    }

    private static <T> T withResults(Class<T> type, T real, UnaryOperator<Object> filter) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, values) -> {
                    try {
                        return filter.apply(method.invoke(real, values));
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }
}
