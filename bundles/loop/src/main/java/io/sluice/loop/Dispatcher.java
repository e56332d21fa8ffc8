package io.sluice.loop;

import io.sluice.api.Counters;
import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.EventBatch;
import io.sluice.api.OperationContext;
import io.sluice.api.Reactor;
import io.sluice.api.ReactorException;
import io.sluice.internal.Arguments;
import io.sluice.internal.FailedLoops;
import io.sluice.internal.Heap;
import io.sluice.internal.Log;
import io.sluice.internal.Slots;
import io.sluice.loop.memory.BufferAllocator;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One reactor and the thread that polls it, behind one or more {@link EventLoop}s.
 *
 * <pre>
 * from              when                                to
 * RUNNING           retire                              RETIRED
 * RUNNING, RETIRED  stop, or the reactor is closed      STOPPING
 * RUNNING, RETIRED  the reactor or the loop fails       STOPPING
 * RETIRED           nothing is open, pending or queued  HANDED_OVER
 * STOPPING          every waiter has been told          STOPPED
 * </pre>
 */
final class Dispatcher implements CommandQueue.Runner, Supplier<@Nullable EventLoop> {
    /** The longest that a stop waits for the kernel, or for a callback that does not return. */
    static final long STOP_NANOS = TimeUnit.SECONDS.toNanos(3);

    static final Log LOG = new Log("io.sluice.loop");
    static final Set<Dispatcher> LIVE = ConcurrentHashMap.newKeySet();

    /** Each event can hold a pooled buffer, and a pool stays as large as it has been. */
    private static final int MAX_BATCH = 128;

    private static final int MIN_QUEUE = 1024;
    private static final int COMMANDS_PER_CLOCK_READ = 64;
    private static final long COMMAND_SLICE_NANOS = 250_000;
    private static final long FAILURE_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final int ATTEMPTS_TO_END = 20;

    private enum State {
        RUNNING,
        RETIRED,
        STOPPING,
        HANDED_OVER,
        STOPPED
    }

    final Reactor reactor;
    final long reactorId;
    final CommandQueue queue;
    final Activity activity = new Activity();
    final ResourceTable resources = new ResourceTable();
    final Slots<DescriptorWakers> descriptorWakers = new Slots<>();
    final BufferAllocator allocator = new BufferAllocator(this::postOwn, Watchdog::alert);
    final OperationContext forever = OperationContext.create();

    private final EventBatch batch;

    /** On whose behalf the commands run that serve all owners. */
    private final EventLoop self;

    private final AtomicBoolean asleep = new AtomicBoolean();
    private final AtomicReference<State> state = new AtomicReference<>(State.RUNNING);
    private final List<CompletableFuture<?>> sweeps = new ArrayList<>();
    private final CompletableFuture<?> ended = new CompletableFuture<>();
    private volatile Thread thread = Thread.currentThread();
    private boolean turning;
    private volatile @Nullable Throwable failure;

    /** Whether the owner has asked for the stop, and so needs no reminder of a failure. */
    private volatile boolean dismissed;

    /** The thread's class does not tell: a loop can be opened from another loop's callback. */
    private volatile boolean started;

    /** Takes over a reactor that the calling thread owns. */
    Dispatcher(Reactor reactor) {
        this.reactor = reactor;
        this.reactorId = reactor.status().id();
        this.batch = reactor.newBatch(Math.min(reactor.capacity(), MAX_BATCH));
        // Every registration can have a read and a write on their way in.
        this.queue = new CommandQueue(Math.max(MIN_QUEUE, 2 * reactor.capacity()));
        this.self = new EventLoop(this, Scope.openerOf(this), null);
        Watchdog.add(this);
    }

    boolean inLoop() {
        return thread == Thread.currentThread();
    }

    boolean isStarted() {
        return started;
    }

    boolean isStopped() {
        State now = state.get();
        return now == State.STOPPING || now == State.STOPPED || reactor.failure() != null;
    }

    boolean isRetired() {
        State now = state.get();
        return now == State.RETIRED || now == State.HANDED_OVER;
    }

    boolean hasFailed() {
        return failure != null;
    }

    /** Returns what ends or refuses work once the loop is closed. */
    ReactorException closed() {
        Throwable cause = failure != null ? failure : reactor.failure();
        return cause == null
                ? EventLoop.closed()
                : new ReactorException(ErrorCode.CANCELLED, "the event loop has failed with " + cause);
    }

    Thread thread() {
        return thread;
    }

    CompletableFuture<?> ended() {
        return ended;
    }

    LoopStatus status() {
        return new LoopStatus(
                reactorId,
                thread,
                activity.owner(),
                activity.callbacks(),
                activity.stalledFor(),
                queue.size(),
                queue.capacity(),
                resources.countByOwner(),
                isRetired(),
                allocator);
    }

    /** Returns the loop whose callback is running. */
    @Override
    public @Nullable EventLoop get() {
        return activity.loop();
    }

    /** Called after a command is queued. The queue's atomic update pairs with the store in {@link #poll}. */
    void rouse() {
        if (asleep.get() && asleep.compareAndSet(true, false)) {
            wake();
        }
    }

    /** Queues a command that must not be refused. Returns false if the loop has ended. */
    boolean post(EventLoop owner, Runnable command) {
        if (queue.force(owner, command) == CommandQueue.Outcome.CLOSED) {
            return false;
        }
        rouse();
        return true;
    }

    /** Excludes {@link #claim}, to which a thread that has not started yet would look like one that has ended. */
    synchronized void start() {
        checkDrivable();
        Thread starter = thread;
        reactor.disown();
        try {
            thread = LoopThread.create(this::runToEnd, reactorId);
            started = true;
            thread.start();
        } catch (RuntimeException | Error e) {
            started = false;
            thread = starter;
            throw e;
        }
    }

    /** Takes one turn on the caller's thread; a null context does not wait. Returns how many callbacks ran. */
    int drive(@Nullable OperationContext context) {
        checkDrivable();
        long before = activity.callbacks();
        Supplier<@Nullable EventLoop> outer = Ambient.enter(this);
        turning = true;
        try {
            turn(context);
        } finally {
            try {
                finishIfStopping();
            } finally {
                turning = false;
                Ambient.leave(outer);
            }
        }
        if (failure != null) {
            throw closed();
        }
        return (int) (activity.callbacks() - before);
    }

    void retire() {
        state.compareAndSet(State.RUNNING, State.RETIRED);
        wake();
    }

    void stop() {
        dismissed = true;
        FailedLoops.clear(reactorId);
        beginStop();
        wake();
        if (!isStarted() && claim() && !turning && !ended.isDone()) {
            try {
                drive(null);
            } catch (ReactorException e) {
                // The last poll fails if the reactor was closed first, and the loop has stopped all the same.
                if (!ended.isDone()) {
                    throw e;
                }
            }
        }
    }

    /** Evicts what closed scopes have left here. The future completes when all of it has ended. */
    CompletableFuture<?> sweep(EventLoop onBehalfOf) {
        CompletableFuture<?> swept = new CompletableFuture<>();
        Runnable command = () -> {
            evictOrphans();
            // Behind the failures that the evictions have posted.
            post(onBehalfOf, () -> sweeps.add(swept));
        };
        return post(onBehalfOf, command) ? swept : ended;
    }

    @Override
    public void run(EventLoop owner, Runnable command) {
        activity.begin(owner);
        try {
            command.run();
        } catch (Throwable e) {
            report(owner, null, e);
        }
    }

    /** What the caller asked for stands even if the wake fails, so it is not told; the next caller tries again. */
    private void wake() {
        try {
            reactor.wakeup();
        } catch (RuntimeException | OutOfMemoryError e) {
            asleep.set(true);
            LOG.error("a loop's backend failed to wake it", e);
        }
    }

    private void beginStop() {
        if (!state.compareAndSet(State.RUNNING, State.STOPPING)) {
            state.compareAndSet(State.RETIRED, State.STOPPING);
        }
    }

    /** Allocates nothing. The first cause stands. */
    private void fail(Throwable cause) {
        if (failure == null) {
            failure = cause;
        }
        beginStop();
    }

    /** A loop that was never started passes to the next thread that asks, once its own thread has ended. */
    private synchronized boolean claim() {
        if (!started && !thread.isAlive()) {
            thread = Thread.currentThread();
        }
        return inLoop();
    }

    private void checkDrivable() {
        if (ended.isDone()) {
            throw closed();
        }
        if (isStarted()) {
            throw Arguments.invalid("the loop has been started, and its own thread polls it");
        }
        if (!inLoop() && !claim()) {
            throw Arguments.invalid("the loop belongs to thread " + thread.getName() + "; poll or start it there");
        }
        if (turning) {
            throw Arguments.invalid("a callback cannot poll or start the loop that is running it");
        }
    }

    /** A failure leaves the thread at last, so that the handler of uncaught exceptions hears of it. */
    private void runToEnd() {
        for (int attempt = 0; attempt < ATTEMPTS_TO_END && !ended.isDone(); attempt++) {
            try {
                turnUntilEnded();
            } catch (Throwable e) {
                fail(e);
                LockSupport.parkNanos(FAILURE_PAUSE_NANOS);
            }
        }
        if (!ended.isDone()) {
            end(State.STOPPED);
        }
        if (failure instanceof Error error) {
            throw error;
        }
        if (failure != null) {
            throw new IllegalStateException("the loop failed", failure);
        }
    }

    private void turnUntilEnded() {
        Ambient.enter(this);
        while (!ended.isDone()) {
            if (failure == null) {
                guardedTurn(forever);
            }
            finishIfStopping();
            if (state.get() == State.RETIRED && resources.isEmpty() && isQuiet() && queue.closeIfEmpty()) {
                end(State.HANDED_OVER);
            }
        }
    }

    private boolean isQuiet() {
        Counters counters = reactor.counters();
        return counters.registrations() + counters.operations() + counters.timers() == 0;
    }

    private void guardedTurn(OperationContext context) {
        try {
            turn(context);
        } catch (Throwable e) {
            boolean expected = Thread.interrupted()
                    || !reactor.isOpen()
                    || (e instanceof ReactorException refusal && refusal.code() == ErrorCode.TIMEOUT);
            if (!expected) {
                LOG.error("a poll on " + thread.getName() + " failed; the loop carries on", e);
                LockSupport.parkNanos(FAILURE_PAUSE_NANOS);
            }
        }
    }

    private void turn(@Nullable OperationContext context) {
        int count = poll(context);
        for (int i = 0; i < count; i++) {
            dispatch(batch.get(i));
        }
        runCommands();
        activity.idle();
        if (!sweeps.isEmpty() && resources.orphans().isEmpty()) {
            completeSweeps();
        }
    }

    private int poll(@Nullable OperationContext context) {
        if (context == null || !queue.isEmpty()) {
            return reactor.pollNow(batch);
        }
        asleep.set(true);
        try {
            return queue.isEmpty() ? reactor.poll(context, batch) : reactor.pollNow(batch);
        } finally {
            asleep.setRelease(false);
        }
    }

    private void dispatch(Event event) {
        EventLoop owner = null;
        try {
            if (event.attachment() instanceof Completion completion) {
                owner = completion.loop;
                activity.begin(owner);
                completion.completed(event);
            } else if (event.kind() == Event.Kind.TIMER && resources.get((int) event.token()) instanceof Timer timer) {
                owner = timer.loop();
                activity.begin(owner);
                timer.fire(event.id());
            }
        } catch (Throwable e) {
            report(owner, null, e);
        }
    }

    /** Commands get a slice of time, so that a flood of them cannot starve I/O and timers. */
    private void runCommands() {
        long sliceEnd = 0;
        for (int ran = 1; queue.runNext(this); ran++) {
            if (ran == 1) {
                sliceEnd = System.nanoTime() + COMMAND_SLICE_NANOS;
            } else if (ran % COMMANDS_PER_CLOCK_READ == 0 && System.nanoTime() - sliceEnd > 0) {
                return;
            }
        }
    }

    private void postOwn(Runnable command) {
        post(self, command);
    }

    /**
     * Logs what a callback threw, with the stream that it was given to if there is one. It never throws.
     *
     * <p>If the heap is still full once the callback has unwound, the error was not that callback's doing. It strikes
     * the streams' own code as well, and leaves reads and accepts that nobody starts again, so the loop fails.
     */
    void report(@Nullable EventLoop owner, @Nullable Object stream, Throwable thrown) {
        try {
            if (thrown instanceof OutOfMemoryError && Heap.isShort()) {
                fail(thrown);
            } else if (reactor.failure() == null) {
                log(owner, stream, thrown);
            }
        } catch (OutOfMemoryError e) {
            fail(e);
        } catch (Throwable unprintable) {
            LOG.error("a callback threw, and so did the name of its stream; the loop carries on", thrown);
        }
    }

    private void log(@Nullable EventLoop owner, @Nullable Object stream, Throwable thrown) {
        Throwable refusal = thrown instanceof RejectedExecutionException ? thrown.getCause() : thrown;
        // A waiter that a stop woke often tries to wait again. That refusal is how it ends, and is no news.
        if (owner != null
                && !owner.isOpen()
                && refusal instanceof ReactorException e
                && e.code() == ErrorCode.CANCELLED) {
            return;
        }
        String whose = owner == null ? "" : " of " + owner.scope.owner;
        String where = stream == null ? "" : " for " + stream;
        LOG.error("a callback" + whose + where + " threw on " + thread.getName() + "; the loop carries on", thrown);
    }

    private void evictOrphans() {
        ReactorException cause = closed();
        for (LoopResource orphan : resources.orphans()) {
            run(orphan.loop(), () -> {
                if (orphan.slot != LoopResource.UNLISTED) {
                    orphan.evict(cause);
                }
            });
        }
    }

    private void finishIfStopping() {
        if (!reactor.isOpen()) {
            Throwable cause = reactor.failure();
            if (cause != null) {
                fail(cause);
                // Its own close may have found no memory.
                reactor.close();
            }
            beginStop();
        }
        if ((state.get() == State.STOPPED || state.get() == State.HANDED_OVER) && !ended.isDone()) {
            end(state.get());
        }
        if (state.get() != State.STOPPING) {
            return;
        }
        boolean interrupted = Thread.interrupted();
        evictOrphans();
        activity.idle();
        OperationContext patience = OperationContext.withDeadline(System.nanoTime() + STOP_NANOS);
        while (!resources.isEmpty() && reactor.isOpen() && System.nanoTime() - patience.deadlineNanos() < 0) {
            guardedTurn(patience);
        }
        try {
            reactor.close();
        } finally {
            evictOrphans();
            do {
                runCommands();
            } while (!queue.closeIfEmpty());
            end(State.STOPPED);
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void end(State last) {
        state.set(last);
        activity.idle();
        try {
            if (failure != null) {
                announceFailure();
            }
        } finally {
            Watchdog.remove(this);
        }
        try {
            reactor.close();
        } finally {
            completeSweeps();
            ended.complete(null);
        }
    }

    private void announceFailure() {
        String message = "the loop of reactor " + reactorId + " on " + thread.getName() + " has failed with " + failure
                + "; all that was open on it is closed";
        FailedLoops.add(reactorId, message);
        if (dismissed) {
            FailedLoops.clear(reactorId);
        }
        LOG.error(message, failure);
    }

    private void completeSweeps() {
        sweeps.forEach(swept -> swept.complete(null));
        sweeps.clear();
    }
}
