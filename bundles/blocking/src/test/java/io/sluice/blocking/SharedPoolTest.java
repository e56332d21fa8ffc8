package io.sluice.blocking;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.ErrorCode;
import io.sluice.api.PoolStatus;
import io.sluice.api.ReactorException;
import io.sluice.internal.Log;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SharedPoolTest {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final SharedPool pool = new SharedPool(new PoolSize(1, 2));

    @AfterEach
    void leaveNoWorker() {
        Log.redirect(null);
        pool.stop(PATIENCE);
        assertThat(workers()).isEmpty();
    }

    @Test
    void startsDaemonWorkersOnFirstUseAndCannotBeClosed() throws Exception {
        assertThat(pool.status()).isEqualTo(new PoolStatus(1, 2, 0, 0, 0, 0));
        assertThat(workers()).isEmpty();
        assertThatThrownBy(pool::close).hasMessageStartingWith("reactor.invalid");
        assertThat(pool.submit(() -> Thread.currentThread().isDaemon()).get(30, SECONDS))
                .isTrue();
    }

    @Test
    void aResizeServesNewTasksWhileTheOldPoolDrains() throws Exception {
        try (Blocker blocker = new Blocker(pool)) {
            CompletableFuture<String> old = pool.submit(() -> "old");
            pool.resize(new PoolSize(2, 5));
            assertThat(pool.status()).isEqualTo(new PoolStatus(2, 5, 1, 1, 0, 0));
            assertThat(pool.submit(() -> "new").get(30, SECONDS)).isEqualTo("new");
            assertThat(old).isNotDone();
            blocker.release();
            assertThat(old.get(30, SECONDS)).isEqualTo("old");
        }
    }

    @Test
    void aStopReportsTheStuckWorkerWhoseQueueStillRunsLater() throws Exception {
        List<String> lines = new ArrayList<>();
        Log.redirect((logger, level, message, cause) -> lines.add(message));
        try (Blocker blocker = new Blocker(pool)) {
            CompletableFuture<String> behind = pool.submit(() -> "ran");
            pool.stop(Duration.ofMillis(10));
            assertThat(lines).singleElement().asString().contains("still busy", "1 tasks wait", "Blocker");
            blocker.release();
            assertThat(behind.get(30, SECONDS)).isEqualTo("ran");
        }
    }

    @Test
    void everyAcceptedTaskRunsOnceAcrossCancelsResizesAndStop() throws Exception {
        List<Producer> producers = IntStream.range(0, 3).mapToObj(Producer::new).toList();
        producers.forEach(Thread::start);
        SplittableRandom random = new SplittableRandom(1);
        for (int resizes = 0; resizes < 100 || (pool.status().completed() < 5_000 && resizes < 20_000); resizes++) {
            pool.resize(new PoolSize(1 + random.nextInt(4), 1 + random.nextInt(40)));
            LockSupport.parkNanos(1_000_000);
        }
        assertThat(producers).as("no resize looked like a close").allMatch(Thread::isAlive);
        pool.stop(PATIENCE);
        long expected = 0;
        for (Producer producer : producers) {
            producer.join();
            assertThat(producer.balances).allMatch(balance -> balance.get() == 0);
            expected += producer.accepted;
        }
        assertThat(pool.status().completed()).isEqualTo(expected).isGreaterThanOrEqualTo(5_000);
    }

    /** Submits until the pool closes. A task's balance goes up when it is owed a run, and down with each run. */
    private final class Producer extends Thread {
        final List<AtomicInteger> balances = new ArrayList<>();
        long accepted;
        private final SplittableRandom random;

        Producer(int seed) {
            random = new SplittableRandom(seed);
        }

        @Override
        public void run() {
            while (true) {
                AtomicInteger balance = new AtomicInteger();
                balances.add(balance);
                try {
                    if (offer(balance)) {
                        balance.incrementAndGet();
                        accepted++;
                    }
                } catch (ReactorException | RejectedExecutionException thrown) {
                    ReactorException refusal = (ReactorException) Objects.requireNonNullElse(thrown.getCause(), thrown);
                    if (refusal.code() != ErrorCode.LIMIT) {
                        return;
                    }
                    LockSupport.parkNanos(10_000);
                }
            }
        }

        private boolean offer(AtomicInteger balance) {
            if (random.nextBoolean()) {
                pool.execute(balance::decrementAndGet);
                return true;
            }
            CompletableFuture<?> future = pool.submit(balance::decrementAndGet);
            return random.nextBoolean() || !future.cancel(false);
        }
    }

    private static List<Thread> workers() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("sluice-blocking-"))
                .toList();
    }
}
