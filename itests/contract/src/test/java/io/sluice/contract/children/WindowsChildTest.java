package io.sluice.contract.children;

import static io.sluice.contract.children.Children.all;
import static io.sluice.contract.support.Endings.assertRefused;
import static io.sluice.contract.support.Patience.BOUND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.ErrorCode;
import io.sluice.contract.support.Loops;
import io.sluice.streams.ChildProcess;
import io.sluice.streams.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

@Tag("windows")
class WindowsChildTest {
    private static final int STILL_ACTIVE = 259;

    @RegisterExtension
    final Loops loops = new Loops();

    @Test
    void manyChildrenGiveTheirOwnOutputAndCode() throws IOException {
        var loop = loops.driven(1024).start();
        List<ChildProcess> children = new ArrayList<>();
        for (int i = 0; i < Loops.scaled(200); i++) {
            children.add(ChildProcess.start(
                    loop,
                    Command.of("cmd", "/c", "echo %Word%& exit " + (STILL_ACTIVE + i))
                            .environment("word", "replaced")
                            .environment("WORD", "child" + i)));
        }

        for (int i = 0; i < children.size(); i++) {
            assertThat(all(children.get(i).stdout()).strip()).isEqualTo("child" + i);
            assertThat(children.get(i).waitFor(BOUND).code()).isEqualTo(STILL_ACTIVE + i);
        }
    }

    /** A bystander that inherited a child's end of a pipe would keep that stream from ending. */
    @Test
    void whatProcessBuilderStartsMeanwhileInheritsNoPipe() throws Exception {
        Command command = Command.of("cmd", "/c", "echo done").keepStreamsAfterExit();
        List<ChildProcess> children = new ArrayList<>();
        List<Process> bystanders = new CopyOnWriteArrayList<>();
        try {
            for (int round = 0; round < 8; round++) {
                FutureTask<Boolean> start = new FutureTask<>(() -> bystanders.add(new ProcessBuilder("cmd").start()));
                new Thread(start).start();
                children.add(ChildProcess.start(loops.loop(), command));
                start.get();
            }

            for (ChildProcess child : children) {
                assertThat(all(child.stdout()).strip()).isEqualTo("done");
                assertThat(child.waitFor(BOUND).code()).isZero();
            }
        } finally {
            bystanders.forEach(Process::destroy);
        }
    }

    @Test
    void aBatchFileAndATerminalAreRefused(@TempDir Path folder) throws IOException {
        Path batch = Files.writeString(folder.resolve("tool.cmd"), "exit 0");

        for (String name : List.of(batch.toString(), "tool")) {
            Command command = Command.of(name).environment("PATH", folder.toString());
            assertThatThrownBy(() -> ChildProcess.start(loops.loop(), command)).hasMessageContaining("batch file");
        }
        assertRefused(
                ErrorCode.UNSUPPORTED_PLATFORM,
                () -> ChildProcess.start(loops.loop(), Command.of("cmd").terminal(80, 24)));
    }
}
