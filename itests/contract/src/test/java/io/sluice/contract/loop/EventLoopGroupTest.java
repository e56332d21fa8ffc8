package io.sluice.contract.loop;

import static io.sluice.contract.support.Endings.assertEndsWith;
import static io.sluice.contract.support.Endings.assertRefused;
import static io.sluice.contract.support.Endings.bytes;
import static io.sluice.contract.support.Patience.join;
import static io.sluice.contract.support.Patience.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.api.ErrorCode;
import io.sluice.contract.support.AdjustableReactors;
import io.sluice.contract.support.Endings;
import io.sluice.contract.support.Loops;
import io.sluice.loop.EventLoop;
import io.sluice.loop.EventLoopGroup;
import io.sluice.streams.IoFuture;
import io.sluice.streams.TcpStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class EventLoopGroupTest {
    @RegisterExtension
    final Loops loops = new Loops();

    private final AdjustableReactors reactors = new AdjustableReactors(16, 2);
    private EventLoopGroup group;

    @BeforeEach
    void start() {
        group = loops.keep(reactors.newGroup());
    }

    @Test
    void handsOutEachLoopInTurn() {
        assertThat(List.of(group.next(), group.next())).hasSameElementsAs(group.loops());
        assertRefused(ErrorCode.INVALID, group.next()::stop);
    }

    @Test
    void closingAScopeEndsWhatItOpenedAndNothingElse() throws IOException {
        EventLoopGroup scope = group.scope("consumer");
        EventLoop loop = scope.loops().get(0);
        Loops.Pair<TcpStream> tcp = Loops.tcp(loop, group.loops().get(0));
        IoFuture<Integer> read = tcp.near().readSome(ByteBuffer.allocate(1));
        CompletableFuture<Void> sleep = loop.call(() -> EventLoop.require().sleep(Duration.ofHours(1)));
        CompletableFuture<Void> nested = scope.scope("part").next().sleep(Duration.ofHours(1));
        CompletableFuture<Void> others = group.loops().get(0).sleep(Duration.ofHours(1));

        scope.close();

        assertThat(List.of(read, sleep, nested)).allMatch(CompletableFuture::isCompletedExceptionally);
        assertThat(others).isNotDone();
        assertThat(tcp.far().inputStream().read()).isEqualTo(-1);
        assertRefused(ErrorCode.CANCELLED, scope::next);
        Endings.assertRejected(ErrorCode.CANCELLED, loop);
    }

    @Test
    @Tag("once")
    void aBlockedLoopDoesNotHangTheCloseAndIsReported() {
        EventLoopGroup scope = group.scope("consumer");
        EventLoop loop = scope.next();
        CompletableFuture<Void> sleep = loop.sleep(Duration.ofHours(1));
        CompletableFuture<Void> gate = Loops.stall(loop);

        scope.close();

        assertThat(loops.takeErrors()).singleElement().asString().contains("is busy", "\tat ");
        gate.complete(null);
        assertEndsWith(ErrorCode.CANCELLED, sleep);
    }

    @Test
    void newSettingsGiveFreshLoopsAndOldOnesEndWithTheirLastRegistration() throws IOException {
        EventLoop old = group.next();
        Loops.Pair<TcpStream> tcp = Loops.tcp(old, old);

        reactors.set(32, 1);

        assertThat(group.next().reactor().capacity()).isEqualTo(32);
        awaitThreads(2);
        assertThat(old.isRetired()).isTrue();
        join(tcp.far().writeAll(bytes("still")));
        assertThat(Endings.read(tcp.near(), 5)).isEqualTo("still");

        tcp.near().close();
        tcp.far().close();
        awaitThreads(1);
        assertThat(old.call(() -> old.reactor().capacity())).isEqualTo(32);
    }

    @Test
    void aKeptLoopLosesNoTaskWhileItsThreadsComeAndGo() {
        EventLoop kept = group.next();
        int[] ran = new int[1];
        for (int change = 1; change <= 50; change++) {
            reactors.set(16 + change, 1);
            group.next();
            for (int i = 0; i < 20; i++) {
                kept.execute(() -> ran[0]++);
            }
            assertThat(kept.call(() -> ran[0])).isEqualTo(change * 20);
        }
        awaitThreads(1);
    }

    @Test
    void theOldLoopsServeUntilFreshOnesCanOpen() {
        reactors.refuse(true);
        reactors.set(32, 2);
        assertThat(group.next().reactor().capacity()).isEqualTo(16);

        reactors.refuse(false);
        assertThat(group.next().reactor().capacity()).isEqualTo(32);
    }

    private static void awaitThreads(int count) {
        until(() -> EventLoop.statuses().size() == count, () -> "loops: " + EventLoop.statuses());
    }
}
