package io.sluice.contract.children;

import static io.sluice.contract.children.Children.all;
import static io.sluice.contract.children.Children.cat;
import static io.sluice.contract.children.Children.line;
import static io.sluice.contract.support.Endings.bytes;
import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.join;
import static io.sluice.contract.support.Patience.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.ReactorSettings;
import io.sluice.contract.support.BackendUnderTest;
import io.sluice.contract.support.Loops;
import io.sluice.core.Engine;
import io.sluice.loop.EventLoop;
import io.sluice.loop.EventLoopGroup;
import io.sluice.platform.Processes;
import io.sluice.spi.Backend;
import io.sluice.spi.Platform;
import io.sluice.streams.ChildProcess;
import io.sluice.streams.ExitStatus;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Real children on an engine of the test's own, whose backend can be taken away and whose platform can misbehave. */
class ExitWatchTest {
    @RegisterExtension
    final Loops loops = new Loops();

    private final Engine engine = new Engine();
    private final Backend backend = BackendUnderTest.provider();
    private final AtomicInteger withheld = new AtomicInteger();
    private volatile boolean withholding;
    private volatile boolean refusingToWatch;
    private volatile long lastPid;

    @Test
    void anExitWithoutAStatusIsWaitedForAgainWithoutSpinning() throws IOException {
        EventLoop loop = loop(BOUND);
        ChildProcess child = ChildProcess.start(loop, cat());
        withholding = true;
        child.kill();
        until(() -> withheld.get() > 14, () -> "the status was not asked for again");

        Loops.assertIdle(loop);
        assertThat(child.isAlive()).isTrue();

        withholding = false;
        assertThat(child.waitFor(BOUND).code()).isEqualTo(137);
    }

    @Test
    void aChildThatCannotBeWatchedIsKilledAndReaped() {
        refusingToWatch = true;

        assertThatThrownBy(() -> ChildProcess.start(loop(BOUND), cat())).hasMessage("planted");

        assertThat(Children.exists(lastPid)).isFalse();
    }

    @Test
    void aChildAndItsPendingCallsOutliveTheBackend() throws IOException {
        ChildProcess child = ChildProcess.start(loop(BOUND), cat());
        join(child.stdin().writeAll(bytes("before\n")));
        assertThat(line(child.stdout())).isEqualTo("before");
        var exit = child.awaitExit();

        engine.remove(backend);
        var written = child.stdin()
                .writeAll(bytes("during"))
                .thenCompose(count -> child.stdin().shutdownOutput());
        engine.install(backend);

        assertThat(all(child.stdout())).isEqualTo("during");
        join(written);
        assertThat(join(exit)).isEqualTo(new ExitStatus(0, 0, false));
    }

    @Test
    void deadlineAndCloseWorkWithNoBackend() throws IOException {
        EventLoop loop = loop(BOUND.multipliedBy(2));
        ChildProcess closed = ChildProcess.start(loop, cat());
        ChildProcess overdue = ChildProcess.start(loop, cat().deadline(Duration.ofMillis(100)));

        engine.remove(backend);

        join(closed.closeAsync());
        assertThat(overdue.waitFor(BOUND).timedOut()).isTrue();
    }

    @Test
    void anExitIsSeenEvenPastTheGracePeriod() throws IOException {
        EventLoop loop = loop(Duration.ofMillis(5));
        ChildProcess child = ChildProcess.start(loop, cat());
        engine.remove(backend);
        until(() -> loop.reactor().counters().operations() == 0, () -> "the grace period did not end the wait");

        child.stdin().close();

        assertThat(child.waitFor(BOUND).succeeded()).isTrue();
    }

    private EventLoop loop(Duration grace) {
        engine.usePlatform(watched(Platform.class, (Platform) BackendUnderTest.handles()));
        engine.install(backend);
        engine.configure(new ReactorSettings(List.of(BackendUnderTest.name()), 16, 1, grace, Duration.ZERO));
        return loops.keep(EventLoopGroup.create(engine.scope("test"))).next();
    }

    private <T> T watched(Class<T> type, T real) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, values) -> {
                    if (method.getName().equals("reap") && withholding) {
                        withheld.incrementAndGet();
                        return null;
                    }
                    if (method.getName().equals("openExit") && refusingToWatch) {
                        throw new IOException("planted");
                    }
                    Object result;
                    try {
                        result = method.invoke(real, values);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                    if (result instanceof Processes.Child child) {
                        lastPid = child.pid();
                        return watched(Processes.Child.class, child);
                    }
                    return result instanceof Processes processes ? watched(Processes.class, processes) : result;
                }));
    }
}
