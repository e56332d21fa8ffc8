package io.sluice.bench.work;

import io.sluice.api.Reactor;
import io.sluice.bench.harness.Subject;
import io.sluice.loop.EventLoop;
import io.sluice.loop.Timer;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;
import org.agrona.DeadlineTimerWheel;
import org.jspecify.annotations.Nullable;

/** Keeps many timers pending. One operation cancels a random one and schedules it anew, minutes ahead. */
public abstract class TimerChurn implements Subject.Workload {
    private static final long NEAREST_NANOS = TimeUnit.MINUTES.toNanos(20);
    private static final int SPAN_BITS = 38;
    private static final int BATCH = 1024;

    final int pending;
    private final SplittableRandom random = new SplittableRandom(1);
    private boolean filled;

    TimerChurn(int pending) {
        this.pending = pending;
    }

    /** Starts timer {@code index}. Each kind takes its time in the form that is cheapest for it. */
    abstract void schedule(int index, long nowNanos, long delayNanos);

    /** Returns false if timer {@code index} was not pending, where that can be known. */
    abstract boolean cancel(int index);

    @Override
    public long run(long untilNanos, Histogram latency) throws Exception {
        return churn(untilNanos);
    }

    final long churn(long untilNanos) {
        long now = System.nanoTime();
        for (int i = 0; !filled && i < pending; i++) {
            schedule(i, now, delay());
        }
        filled = true;
        long operations = 0;
        do {
            replaceSome(now);
            operations += BATCH;
            now = System.nanoTime();
        } while (now - untilNanos < 0);
        return operations;
    }

    private void replaceSome(long now) {
        for (int i = 0; i < BATCH; i++) {
            int index = random.nextInt(pending);
            if (!cancel(index)) {
                throw new IllegalStateException("a timer was not pending");
            }
            schedule(index, now, delay());
        }
    }

    private long delay() {
        return NEAREST_NANOS + random.nextLong(1L << SPAN_BITS);
    }

    /** A reactor's timers, with tokens. */
    public static final class Tokens extends TimerChurn {
        private final Reactor reactor = Reactor.withCapacity(pending, "epoll");
        private final long[] ids = new long[pending];

        public Tokens(int pending) {
            super(pending);
        }

        @Override
        void schedule(int index, long nowNanos, long delayNanos) {
            ids[index] = reactor.scheduleAt(nowNanos + delayNanos, index);
        }

        @Override
        boolean cancel(int index) {
            return reactor.cancelTimer(ids[index]);
        }

        @Override
        public void close() {
            reactor.close();
        }
    }

    /** A loop's timers, which either are new each time or are restarted. */
    public static final class Wakers extends TimerChurn {
        private final EventLoop loop = EventLoop.open(pending, "epoll");
        private final @Nullable Timer[] timers = new Timer[pending];
        private final boolean reuse;

        public Wakers(int pending, boolean reuse) {
            super(pending);
            this.reuse = reuse;
        }

        @Override
        void schedule(int index, long nowNanos, long delayNanos) {
            Timer timer = timers[index];
            if (reuse && timer != null) {
                timer.restart(nowNanos + delayNanos);
            } else {
                timers[index] = loop.registerTimer(nowNanos + delayNanos, () -> {});
            }
        }

        @Override
        boolean cancel(int index) {
            // A restart cancels.
            if (!reuse) {
                loop.cancelTimer(Objects.requireNonNull(timers[index]));
            }
            return true;
        }

        @Override
        public void close() {
            loop.stop();
        }
    }

    /** Agrona's wheel, with one turn as long as the span of the deadlines and about four timers to a tick. */
    public static final class Wheel extends TimerChurn {
        private final int ticks = Math.max(1, Integer.highestOneBit(pending) / 2);
        private final DeadlineTimerWheel wheel =
                new DeadlineTimerWheel(TimeUnit.NANOSECONDS, System.nanoTime(), (1L << SPAN_BITS) / ticks, ticks);
        private final long[] ids = new long[pending];

        public Wheel(int pending) {
            super(pending);
        }

        @Override
        void schedule(int index, long nowNanos, long delayNanos) {
            ids[index] = wheel.scheduleTimer(nowNanos + delayNanos);
        }

        @Override
        boolean cancel(int index) {
            return wheel.cancelTimer(ids[index]);
        }

        @Override
        public void close() {
            wheel.clear();
        }
    }

    /** A floor for tokens: it checks the row that an id names and rewrites it. Nothing could ever fire. */
    public static final class ArrayRow extends TimerChurn {
        private static final int ID = 0;
        private static final int DEADLINE = 1;
        private static final int TOKEN = 2;
        private static final int WIDTH = 3;

        private final long[] rows = new long[pending * WIDTH];
        private final long[] ids = new long[pending];
        private long generation;

        public ArrayRow(int pending) {
            super(pending);
        }

        @Override
        void schedule(int index, long nowNanos, long delayNanos) {
            long id = (++generation << Integer.SIZE) | index;
            rows[index * WIDTH + ID] = id;
            rows[index * WIDTH + DEADLINE] = nowNanos + delayNanos;
            rows[index * WIDTH + TOKEN] = index;
            ids[index] = id;
        }

        @Override
        boolean cancel(int index) {
            // As with any token, the row is known only once the id has been loaded.
            long id = ids[index];
            return rows[(int) id * WIDTH + ID] == id;
        }

        @Override
        public void close() {}
    }

    /** A floor for timers that are new objects: it only stores one in the caller's array. */
    public static final class NewObject extends TimerChurn {
        private record Handle(long deadlineNanos) {}

        private final @Nullable Handle[] handles = new Handle[pending];

        public NewObject(int pending) {
            super(pending);
        }

        @Override
        void schedule(int index, long nowNanos, long delayNanos) {
            handles[index] = new Handle(nowNanos + delayNanos);
        }

        @Override
        boolean cancel(int index) {
            return handles[index] != null;
        }

        @Override
        public void close() {}
    }

    /** An executor's timers, used from its own thread, where they are cheapest. */
    public static final class Futures extends TimerChurn {
        private final Future<?>[] futures = new Future<?>[pending];
        private final Scheduler scheduler;

        public Futures(int pending, Scheduler scheduler) {
            super(pending);
            this.scheduler = scheduler;
        }

        @Override
        public long run(long untilNanos, Histogram latency) throws Exception {
            return scheduler.executor().submit(() -> churn(untilNanos)).get();
        }

        @Override
        void schedule(int index, long nowNanos, long delayNanos) {
            futures[index] = scheduler.schedule(() -> {}, delayNanos);
        }

        @Override
        boolean cancel(int index) {
            return futures[index].cancel(false);
        }

        @Override
        public void close() {
            scheduler.stop().run();
        }
    }
}
