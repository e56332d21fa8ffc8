package io.sluice.core;

import static io.sluice.core.FakeKernel.check;

import io.sluice.api.ErrorCode;
import io.sluice.api.Event;
import io.sluice.api.Interest;
import io.sluice.api.IoBuffer;
import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorException;
import io.sluice.api.Registration;
import io.sluice.loop.Completion;
import io.sluice.loop.EventLoop;
import io.sluice.loop.LoopResource;
import io.sluice.loop.Timer;
import io.sluice.loop.Waker;
import io.sluice.spi.Platform;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** The calls that a loop's users make, and what each one entitles them to. */
final class LoopModel {
    private static final int DESCRIPTORS = 4;

    /** Clear of the values that the fake kernel gives to the handles it opens. */
    private static final int FIRST_DESCRIPTOR = 10_000;

    private final FakeKernel kernel;
    private final EventLoop loop;
    private final Map<String, Integer> seen;
    private final Runnable callBack;
    private final Dice dice;

    /** The latest borrowing of each descriptor, which carries its readiness. */
    private final FakeHandle[] descriptors = new FakeHandle[DESCRIPTORS];

    /** The wakers that have been neither called nor dropped. */
    private final List<Waiter> waiters = new ArrayList<>();

    private final List<Alarm> alarms =
            IntStream.range(0, 4).mapToObj(i -> new Alarm()).toList();
    private final List<CompletableFuture<Void>> limited = new ArrayList<>();
    private final List<Reader> readers = new ArrayList<>();
    private int tasksAccepted;
    private int tasksRun;

    /** Creates a model that counts each kind of outcome in {@code seen}, and ends each callback with {@code callBack}. */
    LoopModel(FakeKernel kernel, EventLoop loop, Map<String, Integer> seen, Runnable callBack) {
        this.kernel = kernel;
        this.loop = loop;
        this.seen = seen;
        this.callBack = callBack;
        dice = new Dice(kernel.random);
        Arrays.setAll(descriptors, i -> new FakeHandle(FIRST_DESCRIPTOR + i, OwnedHandle.Type.PIPE, true));
    }

    /** Returns a platform that can only borrow. */
    Platform platform() {
        return (Platform) Proxy.newProxyInstance(
                Platform.class.getClassLoader(), new Class<?>[] {Platform.class}, (proxy, method, arguments) -> {
                    int index = (int) (long) arguments[0] - FIRST_DESCRIPTOR;
                    FakeHandle fresh = new FakeHandle(FIRST_DESCRIPTOR + index, OwnedHandle.Type.PIPE, true);
                    fresh.conditions = descriptors[index].conditions;
                    descriptors[index] = fresh;
                    return fresh;
                });
    }

    void peerActs() {
        descriptors[kernel.random.nextInt(DESCRIPTORS)].conditions =
                dice.any(List.of(Interest.NONE, Interest.NONE, Interest.READ, Interest.WRITE));
        dice.withAny(readers, reader -> reader.handle.available += kernel.random.nextInt(3));
    }

    void register() {
        Waiter waiter = new Waiter();
        Runnable effect = () -> {
            // A stopping loop fails the newcomer, and so replaces nobody.
            waiters.stream().filter(waiter::sharesPlace).forEach(earlier -> earlier.owed |= loop.isOpen());
            waiters.add(waiter);
        };
        inOrder(effect, () -> loop.register(waiter.descriptor, waiter.direction, waiter));
    }

    void cancel() {
        Waiter place = new Waiter();
        inOrder(
                () -> waiters.removeIf(waiter -> place.sharesPlace(waiter) && !waiter.owed),
                () -> loop.cancel(place.descriptor, place.direction));
    }

    /** From another thread it would wait for a turn. */
    void deregister() {
        int descriptor = new Waiter().descriptor;
        if (loop.inLoop()) {
            loop.deregister(descriptor);
            waiters.stream().filter(waiter -> waiter.descriptor == descriptor).forEach(waiter -> waiter.owed = true);
        }
    }

    /** Makes a call, and applies its effect to the model at the moment that the loop does. */
    private void inOrder(Runnable effect, Runnable call) {
        if (loop.inLoop()) {
            call.run();
            effect.run();
        } else {
            loop.execute(effect);
            call.run();
        }
    }

    void startTimer() {
        dice.any(alarms).start(kernel.now() + kernel.random.nextLong(-1_000_000, 30_000_000));
    }

    void cancelTimer() {
        dice.any(alarms).cancel();
    }

    void execute() {
        int number = tasksAccepted;
        loop.execute(() -> {
            check(tasksRun++ == number, "a task ran twice or out of order");
            called("task");
        });
        tasksAccepted++;
    }

    void limitFuture() {
        try {
            limited.add(loop.timeout(new CompletableFuture<>(), Duration.ofHours(1)));
        } catch (ReactorException e) {
            checkNoRoom(e);
        }
    }

    void completeFuture() {
        dice.withAny(limited, future -> future.complete(null));
        limited.removeIf(CompletableFuture::isDone);
    }

    void read() {
        if (loop.inLoop() && loop.isOpen() && loop.reactor().isOpen() && readers.size() < 2) {
            new Reader().start();
        }
    }

    boolean hasArmedTimer() {
        return alarms.stream().anyMatch(alarm -> alarm.deadline != null && alarm.queued == 0);
    }

    /** Checks that nothing which could have happened is still waiting, once a well-behaved kernel has been polled. */
    void checkSettled() {
        check(tasksRun == tasksAccepted, "a task never ran");
        for (Waiter waiter : waiters) {
            check(!waiter.owed, "a waker that was replaced or deregistered was never called");
            check(
                    !waiter.direction.includesAny(descriptors[waiter.descriptor - FIRST_DESCRIPTOR].ready()),
                    "a waker missed its descriptor's readiness");
        }
        check(alarms.stream().allMatch(alarm -> alarm.deadline == null), "a timer never fired");
        check(readers.stream().allMatch(reader -> reader.handle.available == 0), "a read missed its bytes");
        limited.removeIf(CompletableFuture::isDone);
        check(loop.reactor().counters().timers() == limited.size(), "a timer outlived its purpose");
        long watched = waiters.stream()
                .mapToInt(waiter -> waiter.descriptor)
                .distinct()
                .count();
        check(loop.reactor().counters().registrations() == watched + readers.size(), "a registration was left behind");
    }

    void checkStopped() {
        check(tasksRun == tasksAccepted, "the stop dropped a task");
        check(waiters.isEmpty() && readers.isEmpty(), "the stop stranded a waker or a read");
        check(alarms.stream().allMatch(alarm -> alarm.deadline == null), "the stop stranded a timer");
        check(limited.stream().allMatch(CompletableFuture::isDone), "the stop stranded a future");
    }

    private void checkNoRoom(ReactorException refusal) {
        if (refusal.code() != ErrorCode.LIMIT) {
            throw refusal;
        }
        check(loop.reactor().counters().timers() == loop.reactor().capacity(), "a timer was refused with room left");
    }

    private void called(String outcome) {
        seen.merge(outcome, 1, Integer::sum);
        callBack.run();
    }

    private final class Waiter implements Waker {
        final int descriptor = FIRST_DESCRIPTOR + kernel.random.nextInt(DESCRIPTORS);
        final Interest direction = kernel.random.nextBoolean() ? Interest.READ : Interest.WRITE;

        /** Whether it has lost its place, and must be called for that. */
        boolean owed;

        private boolean ended;

        boolean sharesPlace(Waiter other) {
            return descriptor == other.descriptor && direction == other.direction;
        }

        @Override
        public void wake() {
            check(waiters.remove(this), "a waker was woken twice, or after its cancel");
            ended = true;
            called(owed ? "waker replaced" : "waker woken");
        }

        /** A cancel cannot take back the failure of a wait that was never armed. */
        @Override
        public void failed(ReactorException cause) {
            check(!ended, "a waker was called twice");
            check(cause.code() != ErrorCode.CANCELLED || owed || !loop.isOpen(), "a waker was cancelled by nobody");
            check(cause.code() != ErrorCode.INVALID, "a waker failed with " + cause);
            waiters.remove(this);
            ended = true;
            called("waker " + cause.code());
        }
    }

    /** One timer, on which the last call wins. */
    private final class Alarm implements Waker {
        Long deadline;

        /** The other thread's calls that have yet to take effect. Until they have, an older deadline may fire. */
        int queued;

        private Timer timer;
        private int era;

        void start(long at) {
            try {
                if (timer == null) {
                    timer = loop.registerTimer(at, this);
                } else {
                    timer.restart(at);
                }
                made(at);
            } catch (ReactorException e) {
                checkNoRoom(e);
            }
        }

        void cancel() {
            if (timer != null) {
                loop.cancelTimer(timer);
                made(null);
            }
        }

        private void made(Long wanted) {
            deadline = wanted;
            if (loop.inLoop()) {
                era++;
                queued = 0;
            } else {
                int then = era;
                queued++;
                loop.execute(() -> queued -= era == then ? 1 : 0);
            }
        }

        @Override
        public void wake() {
            if (queued == 0) {
                check(deadline != null, "a timer fired twice, or after its cancel");
                check(kernel.now() - deadline >= 0, "a timer fired early");
                deadline = null;
            }
            called("timer fired");
        }

        @Override
        public void failed(ReactorException cause) {
            check(cause.code() == (loop.isOpen() ? ErrorCode.LIMIT : ErrorCode.CANCELLED), "a timer got " + cause);
            if (queued <= 1 || !loop.isOpen()) {
                deadline = null;
            }
            called("timer " + cause.code());
        }
    }

    /** A stream of one read, which a stop must wait for. */
    private final class Reader extends LoopResource {
        final FakeHandle handle = kernel.open(OwnedHandle.Type.PIPE, false);
        private final IoBuffer buffer = IoBuffer.allocate(4);
        private Registration registration;

        Reader() {
            super(loop);
        }

        void start() {
            try (handle) {
                registration = loop.reactor().register(handle, Interest.NONE);
                loop.reactor().read(registration, buffer, new Completion(loop) {
                    @Override
                    protected void completed(Event event) {
                        check(event.result() == handle.bytesRead, "a read lost bytes");
                        check(Arrays.equals(buffer.drain(), handle.bytesAt(0, (int) event.result())), "wrong bytes");
                        end();
                        called(loop.isOpen() ? "read" : "read during the stop");
                    }
                });
                enlist();
                readers.add(this);
            } catch (ReactorException refused) {
                deregister();
            }
        }

        @Override
        protected void evict(ReactorException cause) {
            deregister();
            if (!loop.reactor().isOpen()) {
                end();
            }
        }

        private void end() {
            check(readers.remove(this) && !buffer.isLent(), "a read ended twice, or kept its buffer");
            deregister();
            delist();
        }

        private void deregister() {
            if (registration != null && registration.isValid()) {
                loop.reactor().deregister(registration);
            }
        }
    }
}
