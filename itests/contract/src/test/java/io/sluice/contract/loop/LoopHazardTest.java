package io.sluice.contract.loop;

import static io.sluice.contract.support.Patience.join;
import static io.sluice.contract.support.Patience.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.sluice.api.ErrorCode;
import io.sluice.api.HandlePair;
import io.sluice.api.Interest;
import io.sluice.api.Reactor;
import io.sluice.api.ReactorException;
import io.sluice.contract.support.AdjustableReactors;
import io.sluice.contract.support.BackendUnderTest;
import io.sluice.contract.support.Endings;
import io.sluice.contract.support.Loops;
import io.sluice.contract.support.Patience;
import io.sluice.internal.Log;
import io.sluice.loop.EventLoop;
import io.sluice.loop.EventLoopGroup;
import io.sluice.loop.Timer;
import io.sluice.spi.DirectBuffer;
import io.sluice.streams.Pipe;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Calls that overtake each other or fail halfway, and that must strand no thread, waiter or timer. */
class LoopHazardTest {
    private static final Duration HOUR = Duration.ofHours(1);

    @RegisterExtension
    final Loops loops = new Loops();

    @Test
    void aWakeThatFailedIsTriedAgainByTheNextTask() {
        Reactor real = BackendUnderTest.open(8);
        AtomicBoolean failing = new AtomicBoolean();
        EventLoop loop = loopOn(real, (method, arguments) -> {
            if (method.equals("wakeup") && failing.getAndSet(false)) {
                throw new ReactorException(ErrorCode.LIMIT, "no wake");
            }
        });
        until(() -> real.counters().nativeWaits() > 0, () -> "the loop never slept");
        CompletableFuture<Void> first = new CompletableFuture<>();

        failing.set(true);
        loop.execute(() -> first.complete(null));
        loop.execute(() -> {});

        join(first);
        assertThat(loops.takeErrors()).singleElement().asString().contains("no wake");
    }

    @Test
    void aKeptLoopCanBeCalledFromTheThreadThatItMovesTo() {
        AdjustableReactors reactors = new AdjustableReactors(16, 1);
        EventLoopGroup group = loops.keep(reactors.newGroup());
        EventLoop kept = group.next();
        reactors.set(32, 1);
        EventLoop fresh = group.next();
        until(() -> EventLoop.statuses().size() == 1, () -> "the old thread is still there");

        assertThat(join(CompletableFuture.supplyAsync(() -> kept.call(fresh::inLoop), fresh)))
                .isTrue();
    }

    @Test
    void aFutureThatEndsBeforeItsTimeoutIsArmedLeavesNoTimer() {
        EventLoop loop = loops.loop();
        CompletableFuture<String> future = new CompletableFuture<>();
        CompletableFuture<Void> gate = Loops.stall(loop);
        loop.execute(() -> future.complete("in time"));
        Future<String> limited = loop.timeout(future, HOUR);

        gate.complete(null);

        assertThat(join(limited)).isEqualTo("in time");
        assertThat(loop.call(() -> loop.reactor().counters().timers())).isZero();
    }

    @Test
    void aCancelOrRestartOnTheLoopOverridesAStartThatIsStillQueued() {
        EventLoop loop = loops.driven(8);
        List<String> fired = new CopyOnWriteArrayList<>();
        Timer cancelled = Patience.elsewhere(() -> loop.registerTimer(System.nanoTime(), () -> fired.add("cancelled")));
        Timer postponed = Patience.elsewhere(() -> loop.registerTimer(System.nanoTime(), () -> fired.add("postponed")));

        loop.cancelTimer(cancelled);
        postponed.restart(System.nanoTime() + HOUR.toNanos());
        for (int turn = 0; turn < 3; turn++) {
            loop.pollOnce(Duration.ZERO);
        }

        assertThat(fired).isEmpty();
        assertThat(loop.reactor().counters().timers()).isOne();
    }

    @Test
    void aRestartThatIsRefusedLeavesADueTimerToFire() {
        EventLoop loop = loops.driven(2);
        List<Object> happened = new CopyOnWriteArrayList<>();
        long now = System.nanoTime();
        Timer due = loop.registerTimer(now, () -> happened.add("fired"));
        loop.registerTimer(now - 1, () -> {
            loop.registerTimer(now + HOUR.toNanos(), () -> {});
            loop.registerTimer(now + HOUR.toNanos(), () -> {});
            happened.add(((ReactorException) catchThrowable(() -> due.restart(now))).code());
        });

        loop.pollOnce(Duration.ZERO);

        assertThat(happened).containsExactly(ErrorCode.LIMIT, "fired");
    }

    @Test
    void aCheckedExceptionThatEscapesACallReachesItsCaller() {
        EventLoop loop = loops.loop();
        IOException thrown = new IOException("as other JVM languages throw it");

        assertThat(Patience.elsewhere(() -> catchThrowable(() -> loop.call(() -> undeclared(thrown)))))
                .isSameAs(thrown);
    }

    /** The JDK's own log fails like this when its first line comes while no descriptor is left. */
    @Test
    void aLogThatThrowsCostsNeitherTheLoopNorAnEvent() {
        EventLoop loop = loops.loop();
        Log.redirect((logger, level, message, cause) -> {
            throw new ExceptionInInitializerError("no time zone data");
        });
        CompletableFuture<Void> second = new CompletableFuture<>();

        loop.execute(() -> {
            long now = System.nanoTime();
            loop.registerTimer(now, () -> undeclared(new IllegalStateException("this is meant to be thrown")));
            loop.registerTimer(now, () -> second.complete(null));
        });

        join(second);
        Loops.assertIdle(loop);
    }

    @Test
    void noWakerOfAScopeRunsAfterItsCloseHasReturned() throws IOException {
        EventLoopGroup scope =
                loops.keep(new AdjustableReactors(256, 1).newGroup()).scope("consumer");
        EventLoop loop = scope.next();
        AtomicInteger ended = new AtomicInteger();
        for (int i = 0; i < 100; i++) {
            HandlePair pair = loops.keep(loop.handles().socketPair());
            loop.register(pair.first().value(), Interest.READ, () -> {
                LockSupport.parkNanos(200_000);
                ended.incrementAndGet();
            });
        }
        Loops.settle(loop);

        scope.close();

        assertThat(ended).hasValue(100);
    }

    @SuppressWarnings("unchecked")
    private static <E extends Throwable> Object undeclared(Throwable thrown) throws E {
        throw (E) thrown;
    }

    @Test
    void aCallWhoseBufferIsQuarantinedFailsWithTheCause() throws IOException {
        ReactorException cause = new ReactorException(ErrorCode.UNAVAILABLE, "never given back");
        EventLoop loop = loopOn(BackendUnderTest.open(8), (method, arguments) -> {
            if (method.matches("read|write")) {
                if (arguments[1] instanceof DirectBuffer buffer) {
                    buffer.lend();
                }
                throw cause;
            }
        });
        Pipe pipe = Pipe.open(loop);

        assertThat(Endings.failureOf(pipe.source().readSome(ByteBuffer.allocate(1))))
                .isSameAs(cause);
        assertThat(Endings.failureOf(pipe.sink().writeAll(ByteBuffer.allocate(1))))
                .isSameAs(cause);
    }

    /** Starts a loop on a reactor that shows {@code fault} the name and the arguments of each call first. */
    private EventLoop loopOn(Reactor real, BiConsumer<String, Object[]> fault) {
        Object faulty = Proxy.newProxyInstance(
                Reactor.class.getClassLoader(), new Class<?>[] {Reactor.class}, (proxy, method, arguments) -> {
                    fault.accept(method.getName(), arguments);
                    try {
                        return method.invoke(real, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
        return loops.keep(EventLoop.open((Reactor) faulty)).start();
    }
}
