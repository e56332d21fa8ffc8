package io.sluice.contract.children;

import static io.sluice.contract.children.Children.all;
import static io.sluice.contract.children.Children.line;
import static io.sluice.contract.children.Children.sh;
import static io.sluice.contract.support.Endings.assertRefused;
import static io.sluice.contract.support.Endings.bytes;
import static io.sluice.contract.support.Endings.failureOf;
import static io.sluice.contract.support.Libc.C;
import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;
import static io.sluice.contract.support.Patience.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.ErrorCode;
import io.sluice.api.IoBuffer;
import io.sluice.contract.support.Libc;
import io.sluice.contract.support.Loops;
import io.sluice.posix.sys.Abi;
import io.sluice.streams.ChildProcess;
import io.sluice.streams.Command;
import io.sluice.streams.ExitStatus;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** What a child inherits on a POSIX system, who reaps it, and its terminal. */
@Tag("posix")
class PosixChildTest {
    private static final int LINUX_SIGUSR1 = 10;

    @RegisterExtension
    final Loops loops = new Loops();

    @TempDir
    Path folder;

    @Test
    void aSignalIsToldFromAnExitCode() throws IOException {
        assertThat(start(sh("kill -TERM $$")).waitFor(BOUND)).isEqualTo(new ExitStatus(143, 15, false));
        assertThat(start(sh("exit 143")).waitFor(BOUND)).isEqualTo(new ExitStatus(143, 0, false));
    }

    @Test
    void terminateLetsTheChildFinish() throws IOException {
        ChildProcess child = start(sh("trap 'echo bye; exit 3' TERM; echo ready; while :; do sleep 0.01; done"));
        assertThat(line(child.stdout())).isEqualTo("ready");

        child.terminate();

        assertThat(all(child.stdout())).isEqualTo("bye\n");
        assertThat(child.waitFor(BOUND).code()).isEqualTo(3);
    }

    @Test
    @Tag("linux")
    void theChildHasThreeDescriptorsAndDefaultSignals() throws IOException {
        // The JVM blocks SIGQUIT in its threads, and the JDK opens files without close-on-exec.
        long before = C.signal(LINUX_SIGUSR1, Libc.SIG_IGN);
        loops.keep(new FileInputStream("/dev/null"));
        try {
            ChildProcess cat = start(Command.of("cat", "/proc/self/status", "-"));
            String status = "";
            while (!status.contains("SigCgt")) {
                status += line(cat.stdout()) + "\n";
            }

            assertThat(status).containsPattern("SigBlk:\\s0+\n").containsPattern("SigIgn:\\s0+\n");
            until(
                    () -> Path.of("/proc/" + cat.pid() + "/fd").toFile().list().length == 3,
                    () -> "the child has more than its standard streams");
        } finally {
            C.signal(LINUX_SIGUSR1, before);
        }
    }

    @Test
    void textAndInheritedBytesPassUnchanged() throws IOException {
        C.setenv("SLUICE_RAW", new byte[] {(byte) 0xFF, 'x', 0}, 1);
        try {
            ChildProcess child = start(Command.of("sh", "-c", "printf %s \"$0$SLUICE_RAW\"", "é"));

            assertThat(child.stdout().inputStream(BOUND).readAllBytes()).containsExactly(0xC3, 0xA9, 0xFF, 'x');
            assertThat(all(start(Command.of("env").environment("A", "1").withoutInheritedEnvironment())
                            .stdout()))
                    .isEqualTo("A=1\n");
            assertRefused(ErrorCode.INVALID, () -> start(Command.of("echo", "\uD800")));
        } finally {
            C.unsetenv("SLUICE_RAW");
        }
    }

    @Test
    void theSearchFollowsTheChildsPathAndNeverAShell() throws IOException {
        script("denied/tool", "#!/bin/sh\necho denied", "rw-------");
        script("good/tool", "#!/bin/sh\necho good", "rwx------");
        Path plain = script("good/plain", "echo run by a shell", "rwx------");
        Path crlf = script("good/crlf", "#!/bin/sh\r\n", "rwx------");
        Command tool = Command.of("tool").directory(folder.resolve("good"));

        assertThat(all(start(tool.environment("PATH", folder + "/denied:" + folder + "/good"))
                        .stdout()))
                .isEqualTo("good\n");
        assertThat(all(start(Command.of("good/tool").directory(folder)).stdout()))
                .isEqualTo("good\n");
        assertThatThrownBy(() -> start(tool.environment("PATH", folder + "/denied")))
                .isInstanceOf(AccessDeniedException.class);
        assertThatThrownBy(() -> start(tool.environment("PATH", ":."))).isInstanceOf(NoSuchFileException.class);
        assertThatThrownBy(() -> start(Command.of(plain.toString()))).hasMessageContaining("#! line");
        assertThatThrownBy(() -> start(Command.of(crlf.toString()))).hasMessageContaining("interpreter");
    }

    @Test
    void theJdksChildKeepsItsStatus() throws Exception {
        Process theirs = new ProcessBuilder("sh", "-c", "read line; exit 7").start();
        ChildProcess ours = start(Command.of("cat"));

        theirs.getOutputStream().close();
        join(ours.stdin().shutdownOutput());

        assertThat(ours.waitFor(BOUND).code()).isZero();
        assertThat(theirs.waitFor()).isEqualTo(7);
        theirs.destroy();
    }

    @Test
    void aStatusThatOtherCodeTookIsAnErrorAndNoCode() throws IOException {
        ChildProcess child = start(Command.of("cat"));
        CompletableFuture<Void> gate = Loops.stall(loops.loop());
        child.kill();
        assertThat(C.waitpid((int) child.pid(), new int[1], 0)).isEqualTo(child.pid());

        gate.complete(null);

        assertThat(failureOf(child.awaitExit())).isInstanceOf(IOException.class).hasMessageContaining("other code");
    }

    @Test
    void anIgnoredSigchldLosesNoStatus() throws IOException {
        C.signal(Abi.constant("SIGCHLD"), Libc.SIG_IGN);
        try {
            assertThat(start(sh("exit 5")).waitFor(BOUND).code()).isEqualTo(5);
        } finally {
            C.signal(Abi.constant("SIGCHLD"), Libc.SIG_DFL);
        }
    }

    @Test
    void aGrandchildThatNeverStopsWritingCannotKeepTheOutputOpen() throws IOException {
        ChildProcess child = start(sh("yes & read line"));
        assertThat(line(child.stdout())).isEqualTo("y");
        join(child.stdin().shutdownOutput());
        child.waitFor(BOUND);

        assertThat(child.stdout().inputStream(BOUND).transferTo(OutputStream.nullOutputStream()))
                .isLessThanOrEqualTo(1 << 20);
    }

    @Test
    @Tag("linux")
    void aWriteThatGetsFurtherAsTheChildExitsFailsWithThatCause() throws IOException {
        ChildProcess child = start(Command.of("sleep", "60"));
        FileInputStream descendant = loops.keep(new FileInputStream("/proc/" + child.pid() + "/fd/0"));
        CompletableFuture<Throwable> write = new CompletableFuture<>();
        child.stdin().writeAll(IoBuffer.allocate(1 << 21).produce(1 << 21), (bytes, failed) -> write.complete(failed));
        Loops.settle(loops.loop());
        CompletableFuture<Void> gate = Loops.stall(loops.loop());
        child.kill();
        Children.awaitEnd(child.pid());
        assertThat(descendant.read(new byte[1 << 20])).isPositive();

        gate.complete(null);

        assertThat(join(write)).isInstanceOf(IOException.class).hasMessageContaining("exited");
        until(() -> !child.stdin().isOpen(), () -> "the input is still open");
    }

    @Test
    void aDirectoryThatMayNotBeEnteredIsNamed() throws IOException {
        Path locked = Files.createDirectory(folder.resolve("locked"));
        Files.setPosixFilePermissions(locked, PosixFilePermissions.fromString("rw-------"));
        Command command = Command.of("true").directory(locked);

        if (Files.isExecutable(locked)) {
            // Nothing keeps root out.
            assertThat(start(command).waitFor(BOUND).succeeded()).isTrue();
        } else {
            assertThatThrownBy(() -> start(command))
                    .isInstanceOf(AccessDeniedException.class)
                    .hasMessageContaining(locked.toString());
        }
    }

    @Test
    void streamsCanBeKeptForADescendant() throws IOException {
        ChildProcess child = start(sh("exec 3<&0; cat <&3 &").keepStreamsAfterExit());
        child.waitFor(BOUND);

        join(child.stdin().writeAll(bytes("late")));
        join(child.stdin().shutdownOutput());

        assertThat(all(child.stdout())).isEqualTo("late");
    }

    @Test
    @Tag("linux")
    void aTerminalControlsTheChildAndHasASize() throws IOException {
        ChildProcess child = start(sh("stty -echo; stty size </dev/tty; read line; stty size; exec cat")
                .terminal(80, 24));
        assertThat(line(child.terminal())).isEqualTo("24 80");

        child.resize(132, 50);
        join(child.terminal().writeAll(bytes("\nping\n")));
        assertThat(line(child.terminal())).isEqualTo("50 132");
        assertThat(line(child.terminal())).isEqualTo("ping");

        join(child.terminal().writeAll(bytes("\003")));
        assertThat(child.waitFor(BOUND).signal()).isEqualTo(2);
    }

    @Test
    @Tag("linux")
    void aTerminalGivesEveryByteThoughAGrandchildHoldsIt() throws IOException {
        ChildProcess child = start(
                sh("trap '' HUP; sleep 60 & echo $!; head -c 200000 /dev/zero").terminal(80, 24));
        ProcessHandle grandchild =
                ProcessHandle.of(Long.parseLong(line(child.terminal()))).orElseThrow();
        try {
            assertThat(child.terminal().inputStream(BOUND).readAllBytes()).hasSize(200_000);
            assertThat(grandchild.isAlive()).isTrue();
        } finally {
            grandchild.destroyForcibly();
        }
    }

    @Test
    @Tag("linux")
    void aChildThatClosesItsTerminalIsNotHungUp() throws IOException {
        ChildProcess child = start(sh("exec <&- >&- 2>&-; sleep 0.05; exit 4").terminal(80, 24));

        assertThat(all(child.terminal())).isEmpty();
        assertThat(child.waitFor(BOUND).code()).isEqualTo(4);
    }

    private ChildProcess start(Command command) throws IOException {
        return ChildProcess.start(loops.loop(), command);
    }

    private Path script(String name, String text, String permissions) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.setPosixFilePermissions(
                Files.writeString(file, text), PosixFilePermissions.fromString(permissions));
    }
}
