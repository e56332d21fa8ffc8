package io.sluice.blocking;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.BlockingPool;
import io.sluice.api.PoolStatus;
import io.sluice.internal.Log;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BlockingPoolTest {
    @AfterEach
    void leaveNoWorker() {
        Log.redirect(null);
        assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(t -> t.getName().startsWith("sluice-pool-"));
    }

    @ParameterizedTest
    @CsvSource({"0,1,workers", "1025,1,workers", "1,0,capacity", "1,1048577,capacity"})
    void aSizeOutOfRangeIsRefused(int workers, int capacity, String name) {
        assertThatThrownBy(() -> BlockingPool.create(workers, capacity))
                .hasMessageStartingWith("reactor.limit: " + name);
    }

    /** A step below zero submits a task; any other cancels one of those that wait. */
    @Property(tries = 200, seed = "1")
    void admitsCancelsAndOrdersLikeABoundedList(
            @ForAll @IntRange(min = 1, max = 5) int capacity,
            @ForAll @Size(max = 60) List<@IntRange(min = -6, max = 4) Integer> steps)
            throws InterruptedException {
        record Waiting(int number, CompletableFuture<?> future) {}
        List<Waiting> model = new ArrayList<>();
        List<Integer> ran = new CopyOnWriteArrayList<>();
        BlockingPool pool = BlockingPool.create(1, capacity);
        long refused = 0;
        try (pool;
                Blocker blocker = new Blocker(pool)) {
            for (int i = 0; i < steps.size(); i++) {
                int number = i;
                if (steps.get(i) >= 0 && !model.isEmpty()) {
                    assertThat(model.remove(steps.get(i) % model.size())
                                    .future()
                                    .cancel(true))
                            .isTrue();
                } else if (model.size() < capacity) {
                    model.add(new Waiting(number, pool.submit(() -> ran.add(number))));
                } else {
                    assertThatThrownBy(() -> pool.execute(() -> ran.add(-1))).hasMessageStartingWith("reactor.limit");
                    refused++;
                }
                assertThat(pool.status().queued()).isEqualTo(model.size());
            }
            blocker.release();
        }
        assertThat(ran).isEqualTo(model.stream().map(Waiting::number).toList());
        assertThat(pool.status()).isEqualTo(new PoolStatus(1, capacity, 0, 0, model.size() + 1, refused));
    }

    @Test
    void oneRunnableQueuedTwiceInFreedPlacesRunsTwice() throws InterruptedException {
        AtomicInteger runs = new AtomicInteger();
        Runnable task = runs::incrementAndGet;
        try (BlockingPool pool = BlockingPool.create(1, 2);
                Blocker blocker = new Blocker(pool)) {
            pool.submit(() -> 0).cancel(false);
            pool.submit(() -> 0).cancel(false);
            pool.execute(task);
            pool.execute(task);
            blocker.release();
        }
        assertThat(runs).hasValue(2);
    }

    @Test
    void aRunningTaskIsNeitherCancelledNorInterrupted() throws Exception {
        try (BlockingPool pool = BlockingPool.create(1, 1);
                Blocker blocker = new Blocker(pool)) {
            assertThat(blocker.result.cancel(true)).isFalse();
            blocker.release();
            assertThat(blocker.result.get(30, SECONDS).isDaemon()).isFalse();
        }
    }

    @Test
    void aBurstWakesAsManyWorkersAsItNeeds() throws Exception {
        CyclicBarrier together = new CyclicBarrier(4);
        try (BlockingPool pool = BlockingPool.create(4, 4)) {
            for (int round = 0; round < 500; round++) {
                CompletableFuture.allOf(Stream.generate(() -> pool.submit(() -> together.await(30, SECONDS)))
                                .limit(4)
                                .toArray(CompletableFuture<?>[]::new))
                        .get();
            }
        }
    }

    @Test
    void aTaskThatArrivesAsTheWorkerFallsAsleepIsNotStranded() throws Exception {
        SplittableRandom random = new SplittableRandom(1);
        try (BlockingPool pool = BlockingPool.create(2, 1)) {
            for (int round = 0; round < 3_000; round++) {
                for (int pause = random.nextInt(2_000); pause > 0; pause--) {
                    Thread.onSpinWait();
                }
                assertThat(pool.submit(() -> true).get(30, SECONDS)).isTrue();
            }
        }
    }

    @Test
    void aFailureReachesItsFutureOrTheLogAndHarmsNoLaterTask() throws Exception {
        List<Throwable> logged = new CopyOnWriteArrayList<>();
        Log.redirect((logger, level, message, cause) -> {
            logged.add(cause);
            throw new IllegalStateException("the log is broken too");
        });
        Error error = new StackOverflowError();
        IOException failure = new IOException();
        try (BlockingPool pool = BlockingPool.create(1, 4)) {
            CompletableFuture<?> failed = pool.submit(() -> {
                throw failure;
            });
            pool.execute(() -> {
                Thread.currentThread().interrupt();
                throw error;
            });
            assertThat(pool.submit(Thread::interrupted).get(30, SECONDS)).isFalse();
            assertThatThrownBy(failed::get).cause().isSameAs(failure);
        }
        assertThat(logged).containsExactly(error);
    }

    @Test
    void aWorkerCanNeitherCreateAPoolNorCloseItsOwn() {
        try (BlockingPool pool = BlockingPool.create(1, 2)) {
            assertThatThrownBy(pool.submit(() -> BlockingPool.create(1, 1))::get)
                    .hasMessageContaining("do not nest");
            assertThatThrownBy(pool.submit(() -> pool.close(Duration.ZERO))::get)
                    .hasMessageContaining("its own pool");
        }
    }

    @Test
    void closeWithATimeoutNamesTheBusyWorkerAndRefusesNewTasks() throws Exception {
        try (BlockingPool pool = BlockingPool.create(3, 1);
                Blocker blocker = new Blocker(pool)) {
            List<Thread> busy = pool.close(Duration.ofMillis(10));
            assertThatThrownBy(() -> pool.execute(() -> {})).hasMessageStartingWith("reactor.invalid");
            blocker.release();
            assertThat(busy).containsExactly(blocker.result.get(30, SECONDS));
        }
    }

    @Test
    void anInterruptedCloseStillJoinsAndKeepsTheInterrupt() {
        BlockingPool pool = BlockingPool.create(1, 1);
        CompletableFuture<?> slow = pool.submit(() -> {
            Thread.sleep(50);
            return true;
        });
        Thread.currentThread().interrupt();
        pool.close();
        assertThat(Thread.interrupted()).isTrue();
        assertThat(slow).isCompleted();
    }

    @Test
    void aWorkerOutlivesAFailureThatThereIsNoMemoryToReport() throws Exception {
        PrintStream err = System.err;
        Log.redirect((logger, level, message, cause) -> {
            throw new OutOfMemoryError("in the log");
        });
        System.setErr(new PrintStream(OutputStream.nullOutputStream()) {
            @Override
            public void println(String line) {
                throw new OutOfMemoryError("in the log's fallback");
            }
        });
        try (BlockingPool pool = BlockingPool.create(1, 2)) {
            pool.execute(() -> {
                throw new OutOfMemoryError("in a task");
            });
            assertThat(pool.submit(() -> "served").get(30, SECONDS)).isEqualTo("served");
        } finally {
            System.setErr(err);
        }
    }
}
