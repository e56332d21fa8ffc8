package io.sluice.contract.reactor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.api.BlockingPool;
import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.OperationKind;
import io.sluice.api.Reactor;
import io.sluice.api.ReactorException;
import io.sluice.contract.support.Events;
import io.sluice.contract.support.Patience;
import io.sluice.internal.Providers;
import io.sluice.spi.PoolProvider;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Finite tasks on a blocking pool, whose results come back as events. */
class TaskTest extends Contract {
    private final Semaphore started = new Semaphore(0);
    private final CountDownLatch finish = new CountDownLatch(1);
    private BlockingPool pool;

    @BeforeEach
    void startPool() {
        pool = BlockingPool.create(1, 1);
    }

    @AfterEach
    void closePool() {
        finish.countDown();
        pool.close();
    }

    /** Occupies the only worker until the test lets it finish. */
    private long running() {
        long task = reactor.submit(
                pool,
                () -> {
                    started.release();
                    finish.await();
                    return "finished";
                },
                null);
        reactor.pollNow(reactor.newBatch(1));
        Patience.until(started::tryAcquire, () -> "the task never started");
        return task;
    }

    @Test
    void aTaskRunsOnAWorkerAndReportsItsValue() {
        Event event = succeeded(reactor.submit(Thread::currentThread, "tag"));
        assertThat(event.operation()).isEqualTo(OperationKind.TASK);
        assertThat(event.source()).isEqualTo(Event.Source.POOL);
        assertThat(event.attachment()).isEqualTo("tag");
        assertThat(event.value()).isInstanceOf(Thread.class).isNotSameAs(Thread.currentThread());
        refused(ErrorCode.INVALID, event::registration);
    }

    @Test
    void theSharedPoolIsTheOneThatItsProviderGivesOut() {
        BlockingPool shared =
                Providers.require(PoolProvider.class, "io.sluice.blocking").shared();
        assertThat(succeeded(reactor.submit(() -> shared.status().running(), null))
                        .value())
                .isNotEqualTo(0);
    }

    @Test
    void aResultWakesAWaitingPollWithoutAWakeupEvent() {
        long task = running();
        Future<?> finisher = duringTheNextWait(finish::countDown);
        assertThat(succeeded(task).value()).isEqualTo("finished");
        Patience.join(finisher);
        sleeps();
    }

    @Test
    void whatATaskThrowsIsItsResult() {
        Error thrown = new StackOverflowError("from the task");
        Callable<?> task = () -> {
            throw thrown;
        };
        assertThat(Events.ended(reactor, reactor.submit(pool, task, null))
                        .get(0)
                        .failure())
                .isSameAs(thrown);
    }

    @Test
    void cancelRemovesOnlyWorkThatHasNotStarted() {
        long running = running();
        AtomicBoolean ran = new AtomicBoolean();
        long queued = reactor.submit(pool, () -> ran.getAndSet(true), null);
        reactor.cancel(running);
        assertThat(reactor.cancel(queued)).isTrue();
        failed(queued, ErrorCode.CANCELLED);
        finish.countDown();
        assertThat(succeeded(running).value()).isEqualTo("finished");
        pool.close();
        assertThat(ran).isFalse();
    }

    @Test
    void aQueuedTaskExpires() {
        running();
        long queued = reactor.submit(pool, () -> 1, null);
        reactor.expireAt(queued, inMillis(1));
        failed(queued, ErrorCode.TIMEOUT);
    }

    @Test
    void aFullPoolEndsTheOperation() {
        running();
        reactor.submit(pool, () -> 1, null);
        failed(reactor.submit(pool, () -> 2, null), ErrorCode.LIMIT);
    }

    @Test
    void aClosedPoolEndsTheOperation() {
        pool.close();
        failed(reactor.submit(pool, () -> 1, null), ErrorCode.INVALID);
    }

    @Test
    void tasksAreBoundedByTheCapacity() {
        reactor = fixture.reactor(1);
        running();
        refused(ErrorCode.LIMIT, () -> reactor.submit(() -> 1, null));
    }

    @Test
    void aTaskMayCloseTheReactorThatWaitsForIt() {
        Reactor closed = reactor;
        reactor.submit(
                pool,
                () -> {
                    closed.close();
                    return null;
                },
                null);
        assertThatThrownBy(() -> Events.next(closed)).isInstanceOf(ReactorException.class);
        pool.close();
        assertThat(closed.counters().quarantined()).isZero();
    }
}
