package io.sluice.contract.children;

import static io.sluice.contract.children.Children.all;
import static io.sluice.contract.children.Children.cat;
import static io.sluice.contract.children.Children.line;
import static io.sluice.contract.children.Children.puppet;
import static io.sluice.contract.support.Endings.assertEndsWith;
import static io.sluice.contract.support.Endings.assertRefused;
import static io.sluice.contract.support.Endings.failureOf;
import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;
import static io.sluice.contract.support.Patience.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.ErrorCode;
import io.sluice.contract.support.Endings;
import io.sluice.contract.support.Loops;
import io.sluice.contract.support.Patience;
import io.sluice.loop.EventLoop;
import io.sluice.streams.ChildProcess;
import io.sluice.streams.Command;
import io.sluice.streams.ExitStatus;
import io.sluice.streams.IoFuture;
import io.sluice.streams.Redirect;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** What a child promises on every system. */
class ChildProcessTest {
    private static final Duration SOON = Duration.ofMillis(5);

    @RegisterExtension
    final Loops loops = new Loops();

    @Test
    void argumentsEnvironmentAndDirectoryArriveAsGiven(@TempDir Path folder) throws IOException {
        List<String> words =
                List.of("describe", "", "a b", "\"", "a\\", "b c\\", "\\\"x\\\\\"", "$HOME;%PATH%&|<^", "*", "\n\t");
        ChildProcess child = start(puppet(words.toArray(String[]::new))
                .directory(Files.createDirectory(folder.resolve("a b")))
                .environment("SLUICE_SET", "x=y z")
                .withoutVariable("PATH")
                .stderr(Redirect.PIPE));

        List<String> expected = new ArrayList<>(words);
        expected.addAll(List.of("a b", "x=y z", "null"));
        assertThat(Arrays.asList(all(child.stdout()).split("\0", -1))).isEqualTo(expected);
        assertThat(all(child.stderr())).endsWith("to stderr");
        assertThat(child.waitFor(BOUND)).isEqualTo(new ExitStatus(7, 0, false));
        until(() -> registrations() == 0, () -> "a finished child holds " + registrations() + " registrations");
        assertThat(child.stdout().inputStream().read()).isEqualTo(-1);
    }

    @Test
    void errorsCanJoinTheOutputAndInputCanBeEmpty() throws IOException {
        ChildProcess merged = start(puppet("describe").stderr(Redirect.STDOUT));
        ChildProcess unfed = start(cat().stdin(Redirect.DISCARD).stdout(Redirect.DISCARD));

        assertThat(all(merged.stdout())).contains("describe").endsWith("to stderr");
        assertThat(unfed.waitFor(BOUND).succeeded()).isTrue();
        assertThatThrownBy(unfed::stdout).hasMessageContainingAll("reactor.invalid", "Command.stdout(PIPE)");
        assertRefused(ErrorCode.INVALID, merged::terminal);
    }

    @Test
    void aWaitThatEndsEarlyLeavesTheChildRunning() throws IOException {
        ChildProcess child = start(cat());
        CompletableFuture<ExitStatus> cancelled = child.awaitExit();
        child.cancel();
        CompletableFuture<ExitStatus> viaCallback = new CompletableFuture<>();
        child.awaitExit(
                BOUND, (status, failure) -> viaCallback.complete(loops.loop().inLoop() ? status : null));
        CompletableFuture<ExitStatus> viaFuture = child.awaitExit();

        assertEndsWith(ErrorCode.CANCELLED, cancelled);
        assertEndsWith(ErrorCode.TIMEOUT, child.awaitExit(SOON));
        assertThatThrownBy(() -> child.waitFor(SOON)).isInstanceOf(SocketTimeoutException.class);
        assertThat(child.isAlive()).isTrue();

        join(child.stdin().shutdownOutput());
        assertThat(List.of(join(viaCallback), join(viaFuture), child.waitFor(BOUND)))
                .containsOnly(new ExitStatus(0, 0, false));
    }

    @Test
    void terminateKillAndTheDeadlineEachEndAChild() throws IOException {
        ChildProcess terminated = start(cat());
        ChildProcess killed = start(cat());
        long before = System.nanoTime();
        ChildProcess overdue = start(cat().deadline(Duration.ofMillis(50)));

        terminated.terminate();
        killed.kill();

        assertThat(overdue.waitFor(BOUND)).matches(status -> status.timedOut() && status.code() == 137);
        assertThat(System.nanoTime() - before).isGreaterThanOrEqualTo(50_000_000);
        assertThat(terminated.waitFor(BOUND).code()).isEqualTo(143);
        assertThat(killed.waitFor(BOUND)).matches(status -> !status.timedOut() && status.code() == 137);
        killed.kill();
    }

    @Test
    void streamsEndWithTheChildThoughAGrandchildHoldsThem() throws IOException {
        ChildProcess child = start(puppet("parent").stderr(Redirect.PIPE));
        ProcessHandle grandchild =
                ProcessHandle.of(Long.parseLong(line(child.stdout()))).orElseThrow();
        try {
            Future<String> errors = Patience.start(() -> all(child.stderr()));
            IoFuture<Integer> stuckWrite = child.stdin().writeAll(ByteBuffer.allocate(4 << 20));

            assertThat(child.waitFor(BOUND).succeeded()).isTrue();
            assertThat(all(child.stdout())).isEqualTo("last words");
            assertThat(join(errors)).doesNotContain("Exception");
            assertThat(failureOf(stuckWrite)).isInstanceOf(IOException.class).hasMessageContaining("has exited");
            assertThat(grandchild.isAlive()).isTrue();
        } finally {
            grandchild.destroyForcibly();
        }
    }

    @Test
    void aGroupEndsWithItsLeader() throws IOException {
        ChildProcess child = start(puppet("parent").ownGroup());
        long grandchild = Long.parseLong(line(child.stdout()));

        join(child.stdin().writeAll(Endings.bytes("\n")));

        assertThat(child.waitFor(BOUND).succeeded()).isTrue();
        Children.awaitEnd(grandchild);
    }

    @Test
    void aChildIsKilledAndReapedHoweverItsOwnerEnds() throws IOException {
        EventLoop stopped = loops.driven(8).start();
        EventLoop broken = loops.driven(8).start();
        List<ChildProcess> children = List.of(
                start(puppet("sleep")),
                ChildProcess.start(stopped, puppet("sleep")),
                ChildProcess.start(broken, puppet("sleep")));

        join(children.get(0).closeAsync());
        stopped.stop();
        broken.reactor().close();

        for (ChildProcess child : children) {
            assertThat(join(child.awaitExit()).code()).isEqualTo(137);
            assertThat(Children.exists(child.pid())).isFalse();
            assertThat(child.isOpen()).isFalse();
        }
        assertRefused(ErrorCode.CANCELLED, () -> ChildProcess.start(stopped, cat()));
    }

    @Test
    void whatCannotStartIsNamedAndLeavesNothing(@TempDir Path folder) {
        assertThatThrownBy(() -> start(Command.of("sluice-no-such-program")))
                .isInstanceOf(NoSuchFileException.class)
                .hasMessageContainingAll("sluice-no-such-program", "PATH");
        assertThatThrownBy(() -> start(cat().directory(folder.resolve("absent"))))
                .isInstanceOf(NoSuchFileException.class)
                .hasMessageContainingAll("absent", "directory");
        assertRefused(ErrorCode.LIMIT, () -> start(puppet("x".repeat(4 << 20))));
        assertRefused(ErrorCode.LIMIT, () -> ChildProcess.start(loops.driven(2), cat()));
        assertThat(registrations()).isZero();
    }

    @Test
    void aCommandRefusesWhatTheSystemWouldMisread() {
        assertRefused(ErrorCode.INVALID, () -> Command.of(List.of()));
        assertRefused(ErrorCode.INVALID, () -> Command.of(""));
        assertRefused(ErrorCode.INVALID, () -> Command.of("a", "b\0c"));
        assertRefused(ErrorCode.INVALID, () -> Command.of("a", "b", null));
        assertRefused(ErrorCode.INVALID, () -> cat().environment("A=B", "C"));
        assertRefused(ErrorCode.INVALID, () -> cat().stdout(Redirect.STDOUT));
        assertRefused(ErrorCode.INVALID, () -> cat().deadline(Duration.ofSeconds(-1)));
        assertRefused(ErrorCode.INVALID, () -> cat().stderr(Redirect.PIPE).terminal(80, 24));
        assertRefused(ErrorCode.LIMIT, () -> cat().terminal(0, 24));
    }

    private ChildProcess start(Command command) throws IOException {
        return ChildProcess.start(loops.loop(), command);
    }

    private int registrations() {
        return loops.loop().call(loops.loop().reactor()::counters).registrations();
    }
}
