package io.sluice.contract.loop;

import static io.sluice.contract.support.Endings.assertEndsWith;
import static io.sluice.contract.support.Endings.assertRefused;
import static io.sluice.contract.support.Endings.bytes;
import static io.sluice.contract.support.Endings.failureOf;
import static io.sluice.contract.support.Patience.join;
import static io.sluice.contract.support.Patience.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.sluice.api.ErrorCode;
import io.sluice.api.ReactorException;
import io.sluice.contract.support.Allocations;
import io.sluice.contract.support.Endings;
import io.sluice.contract.support.Loops;
import io.sluice.contract.support.Patience;
import io.sluice.loop.EventLoop;
import io.sluice.loop.Timer;
import io.sluice.streams.IoFuture;
import io.sluice.streams.TcpStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class EventLoopTest {
    private static final long HOUR_NANOS = TimeUnit.HOURS.toNanos(1);

    @RegisterExtension
    final Loops loops = new Loops();

    @Test
    void tasksOfEachThreadRunOnceAndInOrderThroughAFullQueue() {
        EventLoop loop = loops.loop();
        int each = Loops.scaled(100_000);
        int[] next = new int[3];
        List<Future<?>> posters = new ArrayList<>();
        for (int t = 0; t < next.length; t++) {
            int thread = t;
            posters.add(Patience.start(() -> {
                for (int i = 0; i < each; i++) {
                    int number = i;
                    Runnable task = () -> next[thread] += next[thread] == number ? 1 : each;
                    while (!(i % 64 == 0 ? loop.post(task) : accepts(loop, task))) {
                        LockSupport.parkNanos(50_000);
                    }
                }
                return null;
            }));
        }
        posters.forEach(Patience::join);

        assertThat(loop.call(next::clone)).containsOnly(each);
    }

    @Test
    void twoLoopsPassATaskBackAndForthWithoutStalling() {
        EventLoop[] pair = {loops.loop(), loops.driven(8).start()};
        CountDownLatch rounds = new CountDownLatch(Loops.scaled(5_000));
        CompletableFuture<Void> done = new CompletableFuture<>();
        pair[0].execute(new Runnable() {
            @Override
            public void run() {
                rounds.countDown();
                if (rounds.getCount() == 0) {
                    done.complete(null);
                } else {
                    pair[pair[0].inLoop() ? 1 : 0].execute(this);
                }
            }
        });

        join(done);
    }

    @Test
    void aFullQueueRefusesTasksButNotAStreamsCalls() throws IOException {
        EventLoop loop = loops.loop();
        Loops.Pair<TcpStream> tcp = loops.tcp();
        CompletableFuture<Void> gate = Loops.stall(loop);
        IoFuture<Integer> read = tcp.near().readSome(ByteBuffer.allocate(1));
        AtomicInteger ran = new AtomicInteger();
        int accepted = 0;
        while (accepts(loop, ran::incrementAndGet)) {
            accepted++;
        }

        IoFuture<Integer> write = tcp.near().writeSome(bytes("x"));
        tcp.near().cancelRead();
        CompletableFuture<Void> closed = tcp.near().closeAsync();
        gate.complete(null);

        assertEndsWith(ErrorCode.CANCELLED, read);
        assertThat(join(write)).isOne();
        join(closed);
        assertThat(ran).hasValue(accepted).hasValue(1023);
    }

    @Test
    void aTaskThatPostsItselfDoesNotStarveTimers() {
        EventLoop loop = loops.loop();
        CompletableFuture<Void> slept = loop.sleep(Duration.ofMillis(5));
        loop.execute(new Runnable() {
            @Override
            public void run() {
                if (!slept.isDone()) {
                    loop.execute(this);
                }
            }
        });

        join(slept);
    }

    @Test
    void theLoopSurvivesAnInterruptAndAThrowingTask() {
        EventLoop loop = loops.loop();
        loop.execute(() -> Thread.currentThread().interrupt());
        loop.execute(() -> {
            throw new StackOverflowError("from a task");
        });

        Loops.assertIdle(loop);
        assertThat(loops.takeErrors()).singleElement().asString().contains("from a task");
    }

    @Test
    void timersFireInOrderAndNeverEarlyUnlessCancelled() {
        EventLoop loop = loops.driven(8);
        List<String> fired = new ArrayList<>();
        long start = System.nanoTime();
        loop.registerTimer(start + 4_000_000, () -> fired.add("late"));
        loop.registerTimer(start + 2_000_000, () -> fired.add("early"));
        loop.cancelTimer(loop.registerTimer(start, () -> fired.add("cancelled")));
        loop.registerTimer(start, () -> fired.add("moved")).restart(start + 3_000_000);

        while (fired.size() < 3) {
            loop.runOnce();
        }

        assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(4_000_000);
        assertThat(fired).containsExactly("early", "moved", "late");
        assertThat(loop.pollOnce(Duration.ofMillis(1))).isZero();
    }

    @Test
    void aTimerCancelledByAnEarlierOneOfItsBatchNeitherFiresNorFiresItsSuccessor() {
        EventLoop loop = loops.driven(8);
        AtomicInteger wrong = new AtomicInteger();
        Timer[] second = new Timer[1];
        long past = System.nanoTime() - 1_000_000;
        loop.registerTimer(past, () -> {
            loop.cancelTimer(second[0]);
            loop.registerTimer(past + HOUR_NANOS, wrong::incrementAndGet);
        });
        second[0] = loop.registerTimer(past, wrong::incrementAndGet);

        loop.runOnce();
        loop.pollOnce(Duration.ZERO);

        assertThat(wrong).hasValue(0);
    }

    @Test
    void aTimerBeyondTheCapacityIsRefusedOrFailed() {
        EventLoop loop = loops.driven(1);
        loop.registerTimer(System.nanoTime() + HOUR_NANOS, () -> {});

        assertRefused(ErrorCode.LIMIT, () -> loop.registerTimer(0, () -> {}));
        assertEndsWith(ErrorCode.LIMIT, loop.start().sleep(Duration.ZERO));
    }

    @Test
    void aTimeoutFailsOnlyAFutureThatIsLateAndLeavesNoTimer() {
        EventLoop loop = loops.loop();
        loop.timeout(new CompletableFuture<>(), Duration.ofHours(1)).complete("in time");
        loop.sleep(Duration.ofSeconds(Long.MAX_VALUE)).cancel(false);

        assertEndsWith(ErrorCode.TIMEOUT, loop.timeout(new CompletableFuture<>(), Duration.ofMillis(1)));
        assertThat(loop.call(() -> loop.reactor().counters().timers())).isZero();
    }

    @Test
    void restartingATimerAllocatesNothing() {
        EventLoop loop = loops.loop();
        AtomicLong fired = new AtomicLong();
        Timer[] timer = new Timer[1];
        loop.call(() -> timer[0] = loop.registerTimer(System.nanoTime(), () -> {
            fired.incrementAndGet();
            timer[0].restart(System.nanoTime());
        }));

        Allocations.assertNone(loop, fired::get);
    }

    @Test
    void stopRunsAcceptedTasksAndEndsEveryWaiter() throws IOException {
        EventLoop loop = loops.loop();
        TcpStream stream = Loops.tcp(loop, loops.driven(8).start()).near();
        IoFuture<Integer> read = stream.readSome(ByteBuffer.allocate(1));
        CompletableFuture<Void> sleep = loop.sleep(Duration.ofHours(1));
        AtomicInteger woken = new AtomicInteger();
        loop.registerTimer(System.nanoTime() + HOUR_NANOS, () -> {
            woken.incrementAndGet();
            loop.registerTimer(0, woken::incrementAndGet);
        });
        loop.execute(woken::incrementAndGet);

        loop.stop();

        assertThat(woken).hasValue(2);
        assertEndsWith(ErrorCode.CANCELLED, sleep);
        assertThat(failureOf(read)).isInstanceOfAny(ReactorException.class, ClosedChannelException.class);
        Endings.assertRejected(ErrorCode.CANCELLED, loop);
    }

    @Test
    void aCallbackCanStopItsOwnLoop() {
        EventLoop driven = loops.driven(8);
        driven.execute(driven::stop);
        loops.loop().execute(loops.loop()::stop);

        driven.runOnce();

        assertRefused(ErrorCode.CANCELLED, driven::runOnce);
        until(() -> EventLoop.statuses().isEmpty(), () -> "a loop is still there");
    }

    @Test
    void closingTheReactorUnderALoopStrandsNobody() throws IOException {
        EventLoop loop = loops.loop();
        TcpStream stream = loops.tcp().near();
        IoFuture<Integer> read = stream.readSome(ByteBuffer.allocate(1));
        CompletableFuture<Void> sleep = loop.sleep(Duration.ofHours(1));
        Loops.settle(loop);

        loop.reactor().close();

        assertEndsWith(ErrorCode.CANCELLED, read);
        assertEndsWith(ErrorCode.CANCELLED, sleep);
        assertThat(stream.isOpen()).isFalse();
    }

    @Test
    void onlyItsOwnThreadDrivesALoop() {
        EventLoop loop = loops.driven(8);
        loop.execute(() -> assertRefused(ErrorCode.INVALID, loop::runOnce));

        assertThat(loop.runOnce()).isOne();
        Endings.assertCode(ErrorCode.INVALID, Patience.elsewhere(() -> catchThrowable(loop::runOnce)));
        assertRefused(ErrorCode.INVALID, loop.start()::runOnce);
    }

    @Test
    void callbacksAndAnExecutorsWorkersSeeTheAmbientLoop() {
        EventLoop loop = loops.loop();
        ExecutorService workers = Executors.newFixedThreadPool(1, loop.threadFactory(Thread::new));
        loops.keep(workers::shutdown);

        assertThat(loop.call(EventLoop::require)).isSameAs(loop);
        assertThat(join(workers.submit(EventLoop::current))).containsSame(loop);
        assertThat(EventLoop.current()).isEmpty();
        assertRefused(ErrorCode.INVALID, EventLoop::require);
    }

    @Test
    void loopsThatWouldWaitForEachOtherAreRefused() {
        EventLoop first = loops.loop();
        EventLoop second = loops.driven(8).start();

        assertThat(first.call(() -> second.call(() -> "one way"))).isEqualTo("one way");
        assertRefused(ErrorCode.INVALID, () -> first.call(() -> second.call(() -> first.call(() -> "round"))));
    }

    private static boolean accepts(EventLoop loop, Runnable task) {
        try {
            loop.execute(task);
            return true;
        } catch (RejectedExecutionException e) {
            Endings.assertCode(ErrorCode.LIMIT, e.getCause());
            return false;
        }
    }
}
