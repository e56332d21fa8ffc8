package io.sluice.loop;

import io.sluice.api.ErrorCode;
import io.sluice.api.Handles;
import io.sluice.api.Interest;
import io.sluice.api.OperationContext;
import io.sluice.api.Reactor;
import io.sluice.api.ReactorException;
import io.sluice.internal.Arguments;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A thread that polls a reactor and runs wakers, timers, tasks and the callbacks of streams. Get one from an {@link
 * EventLoopGroup}, or {@link #open} your own. Its methods are safe from any thread unless they say otherwise, and the
 * calls of one thread take effect in order.
 *
 * <p>Whatever a callback throws is logged, and the loop carries on. Once the loop is closed, by {@link #stop} or with its
 * group, new work is refused with {@code reactor.cancelled}. A call from another thread that starts something is refused
 * with {@code reactor.limit} while the queue is full; one that cancels, closes or stops never is.
 *
 * <p>A loop fails if its {@linkplain Reactor#failure reactor does}, or if a callback runs out of memory and the heap stays
 * full. It then stops, each refusal names the cause, and a thread of its own ends by throwing that cause.
 */
public final class EventLoop implements Executor, AutoCloseable {
    final Scope scope;
    private final @Nullable LoopSet set;
    private volatile Dispatcher dispatcher;

    EventLoop(Dispatcher dispatcher, Scope scope, @Nullable LoopSet set) {
        this.dispatcher = dispatcher;
        this.scope = scope;
        this.set = set;
    }

    /** Opens a loop on a new reactor, with the arguments and refusals of {@link Reactor#withCapacity}. */
    public static EventLoop open(int capacity, String... backends) {
        return open(Reactor.withCapacity(capacity, backends));
    }

    /**
     * Takes over an unused reactor that the calling thread owns. That thread is the loop's thread, and drives it with
     * {@link #runOnce} or {@link #pollOnce}, until it calls {@link #start}. The caller must {@link #stop} the loop.
     */
    public static EventLoop open(Reactor reactor) {
        Dispatcher dispatcher = new Dispatcher(Arguments.present(reactor, "reactor"));
        return new EventLoop(dispatcher, Scope.openerOf(dispatcher), null);
    }

    /** Returns the loop whose callback is running, or that this thread inherited through {@link #bind}. */
    public static Optional<EventLoop> current() {
        return Optional.ofNullable(Ambient.current());
    }

    /** Returns {@link #current}, or throws {@code reactor.invalid} if there is none. */
    public static EventLoop require() {
        EventLoop loop = Ambient.current();
        if (loop == null) {
            throw Arguments.invalid("thread " + Thread.currentThread().getName()
                    + " has no event loop; run this on a loop, or on a worker from EventLoop.threadFactory");
        }
        return loop;
    }

    /** Describes every loop thread in this process. Taking the snapshot disturbs none of them. */
    public static List<LoopStatus> statuses() {
        return Dispatcher.LIVE.stream().map(Dispatcher::status).toList();
    }

    /** Hands the loop to a new thread, which keeps the JVM alive until {@link #stop}. Loop's thread only. */
    public EventLoop start() {
        dispatcher.start();
        return this;
    }

    /**
     * Waits until something happens, and runs what is due. Only for the thread of a loop that was not started.
     *
     * @return how many callbacks ran, which can be 0
     * @throws ReactorException {@code reactor.cancelled} if the thread is interrupted or the loop has stopped
     */
    public int runOnce() {
        return dispatcher.drive(dispatcher.forever);
    }

    /** Like {@link #runOnce}, but waits no longer than {@code timeout}, which may be zero. */
    public int pollOnce(Duration timeout) {
        if (Arguments.nanos(timeout, "timeout") > 0) {
            try {
                return dispatcher.drive(OperationContext.withTimeout(timeout));
            } catch (ReactorException e) {
                if (e.code() != ErrorCode.TIMEOUT) {
                    throw e;
                }
            }
        }
        return dispatcher.drive(null);
    }

    /**
     * Closes the loop's streams, fails its wakers and timers, runs the tasks it had accepted and closes the reactor. It
     * waits up to three seconds for the loop's thread to end, and logs that thread's stack if it does not. In a callback
     * it returns at once; a loop that another thread drives stops in that thread's next poll.
     *
     * @throws ReactorException {@code reactor.invalid} if the loop belongs to a group
     */
    public void stop() {
        if (set != null) {
            throw Arguments.invalid("this loop is shared; close its group instead");
        }
        dispatcher.stop();
        LoopThread.awaitStop(dispatcher, dispatcher.ended(), System.nanoTime() + Dispatcher.STOP_NANOS);
    }

    /** The same as {@link #stop}. */
    @Override
    public void close() {
        stop();
    }

    /** Tells whether the loop takes new work. */
    public boolean isOpen() {
        return scope.isOpen() && !dispatcher.isStopped();
    }

    /**
     * Tells whether the group now hands out other loops, because its settings changed. This one stays usable: once
     * nothing is open or pending on it, its thread ends and it moves to one of the new threads.
     */
    public boolean isRetired() {
        return dispatcher.isRetired();
    }

    /** Tells whether the caller is the loop's thread. */
    public boolean inLoop() {
        return dispatcher.inLoop();
    }

    /** Tells whether the caller can wait for this loop without holding up this loop or a started one. */
    public boolean mayBlock() {
        return !inLoop() && !(Thread.currentThread() instanceof LoopThread);
    }

    /** Returns the budget for the buffers that streams take for themselves on this loop's thread. */
    public LoopMemory memory() {
        return dispatcher.allocator;
    }

    /** Returns this system's openers. */
    public Handles handles() {
        return dispatcher.reactor.handles();
    }

    /**
     * Has {@code waker} called once when a descriptor is ready in one direction, at once if it is ready already. The
     * directions are independent. A waker that is already waiting in this one is replaced and woken. If the wait cannot
     * be armed, the waker gets {@link Waker#failed}.
     *
     * <p>The descriptor stays the caller's, with its flags untouched. Call {@link #deregister} before closing it.
     *
     * @param direction {@link Interest#READ}, {@link Interest#WRITE} or {@link Interest#PRIORITY}
     */
    public void register(long descriptor, Interest direction, Waker waker) {
        int index = DescriptorWakers.indexOf(direction);
        Arguments.present(waker, "waker");
        if (inLoop()) {
            checkOpen();
            DescriptorWakers.register(this, descriptor, index, waker);
        } else {
            offer(() -> DescriptorWakers.register(this, descriptor, index, waker));
        }
    }

    /** Drops one direction's waker, if there is one, without calling it. From another thread it may still fire first. */
    public void cancel(long descriptor, Interest direction) {
        Runnable cancel = new DescriptorWakers.Cancel(this, descriptor, DescriptorWakers.indexOf(direction));
        if (inLoop()) {
            cancel.run();
        } else {
            post(cancel);
        }
    }

    /**
     * Forgets a descriptor, and gives its wakers {@link Waker#failed}. It waits for the loop as {@link #call} does, so
     * that the descriptor can be closed as soon as this returns.
     */
    public void deregister(long descriptor) {
        onLoop(() -> DescriptorWakers.deregister(this, descriptor));
    }

    /**
     * Has {@code waker} called once at a value of {@link System#nanoTime()}, and never earlier unless through {@link
     * Waker#failed}. If the reactor has no room for a timer, the call throws {@code reactor.limit} on the loop's thread;
     * from any other, the waker is failed with it.
     */
    public Timer registerTimer(long deadlineNanos, Waker waker) {
        Timer timer = new Timer(this, waker);
        timer.restart(deadlineNanos);
        return timer;
    }

    /** Stops a timer without calling its waker. Does nothing if it is not pending. */
    public void cancelTimer(Timer timer) {
        Arguments.present(timer, "timer").cancel();
    }

    /** Returns a future that the loop completes after {@code delay}. Cancelling it frees the timer. */
    public CompletableFuture<@Nullable Void> sleep(Duration delay) {
        CompletableFuture<@Nullable Void> slept = new LoopFuture<>(this);
        return unlessDone(slept, delay, () -> slept.complete(null));
    }

    /** Fails {@code future} with {@code reactor.timeout} unless it is done in time, and returns it. */
    public <T> CompletableFuture<T> timeout(CompletableFuture<T> future, Duration timeout) {
        return unlessDone(
                Arguments.present(future, "future"),
                timeout,
                () -> future.completeExceptionally(new ReactorException(ErrorCode.TIMEOUT, "no result in " + timeout)));
    }

    /**
     * Queues a task, which then runs exactly once, and never inside this call. The queue holds at least 1,024 tasks and
     * at least twice the reactor's capacity.
     *
     * @throws RejectedExecutionException whose cause is {@code reactor.limit} if the queue is full, and {@code
     *     reactor.cancelled} if the loop is closed
     */
    @Override
    public void execute(Runnable task) {
        Arguments.present(task, "task");
        try {
            offer(task);
        } catch (ReactorException refusal) {
            throw new RejectedExecutionException(refusal.getMessage(), refusal);
        }
    }

    /**
     * Queues a command that ends something or delivers a result, even if the queue is full or the group is closed. The
     * caller must bound the number of these itself. Equal commands may be merged while the queue is full.
     *
     * @return false if the loop's thread has ended, so that the command will never run
     */
    public boolean post(Runnable command) {
        return enqueue(Arguments.present(command, "command"), true);
    }

    /**
     * Runs {@code action} on the loop's thread, directly if that is the caller, and returns or throws what it does.
     * Interrupts do not end the wait. Two loops that would wait for each other get {@code reactor.invalid}.
     */
    public <T> T call(Supplier<T> action) {
        Arguments.present(action, "action");
        CompletableFuture<T> result = new CompletableFuture<>();
        if (!onLoop(() -> result.complete(action.get()))) {
            throw dispatcher.closed();
        }
        return result.join();
    }

    /** Returns a task that runs {@code task} with this as the {@link #current} loop, on whatever thread runs it. */
    public Runnable bind(Runnable task) {
        Arguments.present(task, "task");
        return () -> {
            Supplier<@Nullable EventLoop> outer = Ambient.enter(() -> this);
            try {
                task.run();
            } finally {
                Ambient.leave(outer);
            }
        };
    }

    /** Returns a factory for an executor's workers: the threads of {@code base}, with this as their current loop. */
    public ThreadFactory threadFactory(ThreadFactory base) {
        Arguments.present(base, "base");
        return task -> base.newThread(bind(task));
    }

    /**
     * Returns the reactor, for building a {@link LoopResource}. Use it on the loop's thread and do not keep it. Attach a
     * {@link Completion} to each operation, and leave polling, timers and closing to the loop.
     */
    public Reactor reactor() {
        return dispatcher.reactor;
    }

    /** Queues a task, or throws the refusal itself. */
    void offer(Runnable task) {
        checkOpen();
        if (!enqueue(task, false)) {
            throw dispatcher.closed();
        }
    }

    Dispatcher dispatcher() {
        return dispatcher;
    }

    void checkOpen() {
        if (!isOpen()) {
            throw dispatcher.closed();
        }
    }

    static ReactorException closed() {
        return new ReactorException(ErrorCode.CANCELLED, "the event loop has stopped, or its group was closed");
    }

    private boolean enqueue(Runnable command, boolean forced) {
        Dispatcher target = dispatcher;
        CommandQueue.Outcome outcome = forced ? target.queue.force(this, command) : target.queue.offer(this, command);
        if (outcome == CommandQueue.Outcome.ACCEPTED) {
            target.rouse();
            return true;
        }
        if (outcome == CommandQueue.Outcome.FULL) {
            throw new ReactorException(
                    ErrorCode.LIMIT,
                    "the loop's queue is full with " + target.queue.capacity()
                            + " tasks; post more slowly, raise the capacity, or look for a callback that blocks");
        }
        return moveOn(target) && enqueue(command, forced);
    }

    private synchronized boolean moveOn(Dispatcher ended) {
        if (dispatcher == ended && set != null && ended.isRetired() && scope.isOpen()) {
            dispatcher = set.successor();
        }
        return dispatcher != ended;
    }

    /** Returns false if the loop has ended. */
    private boolean onLoop(Runnable action) {
        Dispatcher target = dispatcher;
        if (target.inLoop()) {
            action.run();
            return true;
        }
        CompletableFuture<@Nullable Throwable> outcome = new CompletableFuture<>();
        Runnable command = () -> {
            try {
                action.run();
                outcome.complete(null);
            } catch (Throwable e) {
                outcome.complete(e);
            }
        };
        // If the loop moves, it may move to the calling thread, so the choice between running and waiting is made anew.
        return LoopThread.waitingFor(target.thread(), () -> target.post(this, command) && rethrow(outcome.join()))
                || (moveOn(target) && onLoop(action));
    }

    @SuppressWarnings("unchecked") // Other JVM languages let checked exceptions escape undeclared.
    private static <E extends Throwable> boolean rethrow(@Nullable Throwable thrown) throws E {
        if (thrown != null) {
            throw (E) thrown;
        }
        return true;
    }

    private <T> CompletableFuture<T> unlessDone(CompletableFuture<T> future, Duration delay, Runnable action) {
        Timer timer = registerTimer(System.nanoTime() + Arguments.nanos(delay, "the duration"), new Waker() {
            @Override
            public void wake() {
                action.run();
            }

            @Override
            public void failed(ReactorException cause) {
                future.completeExceptionally(cause);
            }
        });
        var unused = future.whenComplete((value, failure) -> timer.cancel());
        return future;
    }
}
