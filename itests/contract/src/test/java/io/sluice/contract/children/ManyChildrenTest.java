package io.sluice.contract.children;

import static io.sluice.contract.children.Children.all;
import static io.sluice.contract.children.Children.sh;
import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;
import static io.sluice.contract.support.Patience.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.contract.support.Loops;
import io.sluice.loop.EventLoop;
import io.sluice.streams.ChildProcess;
import io.sluice.streams.ExitStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("posix")
class ManyChildrenTest {
    private static final int CHILDREN = Loops.scaled(200);

    /** They come to more than a pipe holds. */
    private static final int NUMBERS = 15_000;

    @RegisterExtension
    final Loops loops = new Loops();

    private final List<ChildProcess> children = new ArrayList<>();

    @Test
    void twoHundredAtOnceGiveEveryByteAndTheirOwnCodesOnNoThread() throws IOException {
        EventLoop loop = loops.driven(1024).start();
        Set<Thread> threads = Thread.getAllStackTraces().keySet();
        for (int i = 0; i < CHILDREN; i++) {
            children.add(ChildProcess.start(
                    loop, sh("read line; seq " + i + " " + NUMBERS + "; sleep 60 & echo $!; exit " + i)));
        }
        assertThat(children).allMatch(ChildProcess::isAlive);
        assertThat(Thread.getAllStackTraces().keySet()).isSubsetOf(threads);

        children.forEach(child -> child.stdin().close());

        for (int i = 0; i < CHILDREN; i++) {
            String output = all(children.get(i).stdout());
            int lastLine = output.lastIndexOf('\n', output.length() - 2) + 1;
            assertThat(output.substring(0, lastLine).equals(numbersFrom(i)))
                    .as("output %d", i)
                    .isTrue();
            ProcessHandle holder = ProcessHandle.of(
                            Long.parseLong(output.substring(lastLine).strip()))
                    .orElseThrow();
            assertThat(holder.destroyForcibly())
                    .as("the grandchild still held the pipe")
                    .isTrue();
            assertThat(children.get(i).waitFor(BOUND)).isEqualTo(new ExitStatus(i, 0, false));
        }
        assertNothingIsLeft(loop);
    }

    @Test
    void twoHundredAreKilledAtTheirDeadlineAndNoEarlier() throws IOException {
        EventLoop loop = loops.driven(1024).start();
        Duration allowed = Duration.ofMillis(500);
        List<CompletableFuture<Long>> lifetimes = new ArrayList<>();
        for (int i = 0; i < CHILDREN; i++) {
            long start = System.nanoTime();
            children.add(ChildProcess.start(
                    loop, sh("sleep 60 & echo $!; read line").deadline(allowed).ownGroup()));
            lifetimes.add(children.get(i).awaitExit().thenApply(status -> System.nanoTime() - start));
        }

        for (int i = 0; i < CHILDREN; i++) {
            assertThat(children.get(i).waitFor(BOUND)).isEqualTo(new ExitStatus(137, 9, true));
            assertThat(join(lifetimes.get(i))).isGreaterThanOrEqualTo(allowed.toNanos());
            // On a busy machine a child can be killed before it has said anything.
            all(children.get(i).stdout()).lines().mapToLong(Long::parseLong).forEach(Children::awaitEnd);
        }
        assertNothingIsLeft(loop);
    }

    private void assertNothingIsLeft(EventLoop loop) {
        assertThat(children).noneMatch(child -> Children.exists(child.pid()));
        until(() -> loop.call(loop.reactor()::counters).registrations() == 0, () -> "registrations are left");
        Loops.assertIdle(loop);
    }

    private static String numbersFrom(int first) {
        return IntStream.rangeClosed(first, NUMBERS)
                .mapToObj(Integer::toString)
                .collect(Collectors.joining("\n", "", "\n"));
    }
}
