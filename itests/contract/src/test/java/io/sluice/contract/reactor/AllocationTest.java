package io.sluice.contract.reactor;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.sluice.api.BufferPool;
import io.sluice.api.EventBatch;
import io.sluice.api.HandlePair;
import io.sluice.api.Interest;
import io.sluice.api.IoBuffer;
import io.sluice.api.OperationContext;
import io.sluice.api.Registration;
import io.sluice.contract.support.Allocations;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The hot paths allocate nothing once their tables have grown. */
class AllocationTest extends Contract {
    private final OperationContext context = OperationContext.create();
    private EventBatch batch;

    @BeforeEach
    void makeBatch() {
        batch = reactor.newBatch(CAPACITY);
    }

    /** The JVM allocates now and then for its own ends, so one clean window of many is the proof. */
    private static void allocatesNothing(Runnable round) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        assertThat(threads.getCurrentThreadAllocatedBytes())
                .as("the JVM's count")
                .isPositive();
        long least = Long.MAX_VALUE;
        for (long start = System.nanoTime(); least > 0 && Allocations.isInTime(start); ) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < 200; i++) {
                round.run();
            }
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
        }
        assertThat(least).as("bytes allocated in 200 rounds").isZero();
    }

    private void take(int events) {
        for (int taken = 0; taken < events; ) {
            taken += reactor.poll(context, batch);
        }
    }

    @Test
    void pollsAndWakeups() {
        allocatesNothing(() -> {
            reactor.pollNow(batch);
            reactor.wakeup();
            take(1);
        });
    }

    @Test
    void timersThatFireOrAreCancelled() {
        allocatesNothing(() -> {
            reactor.cancelTimer(reactor.scheduleAt(inMillis(1000), this));
            reactor.scheduleAt(System.nanoTime() + 20_000, 7);
            take(1);
        });
    }

    @Test
    void standingInterest() throws IOException {
        reactor.register(fixture.socketPair().first(), Interest.WRITE);
        allocatesNothing(() -> take(1));
    }

    @Test
    void waitsThatEndOrAreCancelled() throws IOException {
        Registration near = sockets().near();
        allocatesNothing(() -> {
            reactor.await(near, Interest.WRITE, this);
            reactor.cancel(reactor.await(near, Interest.READ, this));
            take(2);
        });
    }

    @ParameterizedTest
    @EnumSource
    void readsAndWritesWithADeadline(Link link) throws IOException {
        HandlePair pair = link.open(fixture);
        Registration in = register(pair.first());
        Registration out = register(pair.second());
        IoBuffer source = fixture.buffer(1);
        IoBuffer[] gathered = {source};
        IoBuffer sink = fixture.buffer(8);
        BufferPool pool = fixture.pool(8, 4);
        allocatesNothing(() -> {
            reactor.expireAt(reactor.read(in, sink.clear(), this), inMillis(60_000));
            reactor.pollNow(batch);
            reactor.write(out, source.produce(1), this);
            take(2);
            source.produce(1);
            reactor.write(out, gathered, this);
            take(1);
            reactor.read(in, pool, this);
            take(1);
            batch.get(0).buffer().release();
        });
        assertThat(reactor.counters().bytesRead())
                .isPositive()
                .isEqualTo(reactor.counters().bytesWritten());
    }
}
