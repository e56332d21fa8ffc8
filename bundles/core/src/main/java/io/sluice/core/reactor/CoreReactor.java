package io.sluice.core.reactor;

import io.sluice.api.BlockingPool;
import io.sluice.api.BufferPool;
import io.sluice.api.Capabilities;
import io.sluice.api.Counters;
import io.sluice.api.Event;
import io.sluice.api.EventBatch;
import io.sluice.api.Handles;
import io.sluice.api.Interest;
import io.sluice.api.IoBuffer;
import io.sluice.api.OperationContext;
import io.sluice.api.OperationKind;
import io.sluice.api.OwnedHandle;
import io.sluice.api.Reactor;
import io.sluice.api.ReactorStatus;
import io.sluice.api.Registration;
import io.sluice.api.RegistrationStatus;
import io.sluice.core.backend.InstalledBackend;
import io.sluice.core.timer.Timeline;
import io.sluice.internal.Arguments;
import io.sluice.internal.Log;
import io.sluice.spi.NativeHandle;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The {@link Reactor} that callers hold. It wires the parts together, admits each call and passes it on. */
public final class CoreReactor implements Reactor {
    static final Log LOG = new Log("io.sluice.core");

    private final MutableCounters counters = new MutableCounters();
    private final Ownership ownership = new Ownership();
    private final WakeSignal wakeSignal = new WakeSignal();
    private final ReactorLock lock = new ReactorLock(ownership, wakeSignal);
    private final long id;
    private final int capacity;
    private final Environment environment;
    private final String opener;
    private final Consumer<CoreReactor> onClosed;
    private final Timeline timeline;
    private final CurrentDriver current;
    private final Timers timers;
    private final Registrations registrations;
    private final Operations operations;
    private final Requests requests;
    private final Handover handover;
    private final Teardown teardown;
    private final PollCycle cycle;

    public CoreReactor(
            long id,
            int capacity,
            List<String> backends,
            Environment environment,
            String opener,
            Consumer<CoreReactor> onClosed) {
        this.id = id;
        this.capacity = capacity;
        this.environment = environment;
        this.opener = opener;
        this.onClosed = onClosed;
        ReadyQueue queue = new ReadyQueue();
        PoolOffload offload = new PoolOffload(wakeSignal);
        timeline = new Timeline(environment.clock);
        current = new CurrentDriver(wakeSignal, timeline);
        timers = new Timers(capacity, counters);
        registrations = new Registrations(capacity, current, queue, counters);
        operations = new Operations(capacity, environment, current, offload, queue, timeline, counters);

        Drain drain = new Drain(current, operations, offload, wakeSignal, timeline);
        ReactorHost host = new ReactorHost(capacity, registrations, operations.table, counters);
        handover = new Handover(
                environment, backends, host, current, registrations, operations, drain, queue, timeline, counters);
        requests = new Requests(environment, current, handover, registrations, operations);
        teardown = new Teardown(environment, registrations, operations, drain, handover, counters);
        Delivery delivery = new Delivery(queue, timers, registrations, operations, wakeSignal, counters);
        cycle = new PollCycle(
                environment,
                lock,
                wakeSignal,
                current,
                handover,
                operations,
                offload,
                timers,
                delivery,
                timeline,
                counters);
    }

    public long id() {
        return id;
    }

    public void open() {
        lock.visit(handover::open);
    }

    public void leave(InstalledBackend stopping) {
        lock.visit(() -> {
            try {
                if (isOpen()) {
                    handover.leave(stopping);
                } else {
                    close();
                }
            } catch (Error e) {
                // The backend has other reactors to leave, and this one's owner learns of it in its next call.
                LOG.error("A reactor failed while its backend stopped, and is closed", fail(e));
            }
        });
    }

    public void nudge() {
        wakeSignal.nudgeOrLog();
    }

    public List<RegistrationStatus> inspect() {
        return Inspection.of(registrations, operations.table);
    }

    @Override
    public int capacity() {
        return capacity;
    }

    @Override
    public Capabilities capabilities() {
        return current.capabilities();
    }

    @Override
    public Counters counters() {
        return isOpen()
                ? counters.snapshot(registrations.size(), operations.table.size(), timers.size())
                : counters.snapshot(0, 0, 0);
    }

    @Override
    public void countBytes(long read, long written) {
        counters.countBeside(read, written);
    }

    @Override
    public ReactorStatus status() {
        Optional<String> backend = Optional.ofNullable(current.backend()).map(InstalledBackend::name);
        return new ReactorStatus(id, opener, ownership.ownerName(), backend, capacity, counters());
    }

    @Override
    public Handles handles() {
        return environment.platform();
    }

    @Override
    public boolean isOpen() {
        return !lock.isClosed();
    }

    @Override
    public @Nullable Throwable failure() {
        return lock.failure();
    }

    @Override
    public Registration register(OwnedHandle handle, Interest interest) {
        lock.enter();
        try {
            return registrations.add(
                    (NativeHandle) Arguments.present(handle, "handle"), Arguments.present(interest, "interest"));
        } catch (Error e) {
            throw fail(e);
        } finally {
            lock.exit();
        }
    }

    @Override
    public void modify(Registration registration, Interest interest) {
        lock.enter();
        try {
            registrations.modify(registrations.valid(registration), Arguments.present(interest, "interest"));
        } catch (Error e) {
            throw fail(e);
        } finally {
            lock.exit();
        }
    }

    @Override
    public void deregister(Registration registration) {
        lock.enter();
        try {
            teardown.deregister(registrations.valid(registration));
        } catch (Error e) {
            throw fail(e);
        } finally {
            lock.exit();
        }
    }

    @Override
    public OwnedHandle release(Registration registration) {
        lock.enter();
        try {
            return teardown.release(registrations.valid(registration));
        } catch (Error e) {
            throw fail(e);
        } finally {
            lock.exit();
        }
    }

    @Override
    public long await(Registration registration, Interest interest, @Nullable Object attachment) {
        return start(OperationKind.WAIT, registration, Arguments.present(interest, "interest"), attachment);
    }

    @Override
    public long read(Registration registration, IoBuffer buffer, @Nullable Object attachment) {
        return start(OperationKind.READ, registration, Arguments.present(buffer, "buffer"), attachment);
    }

    @Override
    public long read(Registration registration, IoBuffer[] buffers, @Nullable Object attachment) {
        return start(OperationKind.READ, registration, Arguments.present(buffers, "buffers"), attachment);
    }

    @Override
    public long read(Registration registration, BufferPool pool, @Nullable Object attachment) {
        return start(OperationKind.READ, registration, Arguments.present(pool, "pool"), attachment);
    }

    @Override
    public long read(Registration registration, BufferPool pool, int maxBytes, @Nullable Object attachment) {
        Arguments.range(maxBytes, 1, Integer.MAX_VALUE, "maxBytes");
        return request(OperationKind.READ, registration, Arguments.present(pool, "pool"), maxBytes, null, attachment);
    }

    @Override
    public long write(Registration registration, IoBuffer buffer, @Nullable Object attachment) {
        return start(OperationKind.WRITE, registration, Arguments.present(buffer, "buffer"), attachment);
    }

    @Override
    public long write(Registration registration, IoBuffer[] buffers, @Nullable Object attachment) {
        return start(OperationKind.WRITE, registration, Arguments.present(buffers, "buffers"), attachment);
    }

    @Override
    public long readAt(Registration registration, IoBuffer buffer, long position, @Nullable Object attachment) {
        return startAt(OperationKind.READ_AT, registration, buffer, position, attachment);
    }

    @Override
    public long writeAt(Registration registration, IoBuffer buffer, long position, @Nullable Object attachment) {
        return startAt(OperationKind.WRITE_AT, registration, buffer, position, attachment);
    }

    @Override
    public long copy(
            Registration file,
            long position,
            int count,
            Registration sink,
            long sinkPosition,
            @Nullable Object attachment) {
        lock.enter();
        try {
            return requests.startCopy(file, position, count, sink, sinkPosition, attachment);
        } catch (Error e) {
            throw fail(e);
        } finally {
            lock.exit();
        }
    }

    @Override
    public long sync(Registration registration, boolean metadata, @Nullable Object attachment) {
        return request(OperationKind.SYNC, registration, null, metadata ? 1 : 0, null, attachment);
    }

    @Override
    public long accept(Registration registration, @Nullable Object attachment) {
        return start(OperationKind.ACCEPT, registration, null, attachment);
    }

    @Override
    public long connect(Registration registration, SocketAddress address, @Nullable Object attachment) {
        return request(OperationKind.CONNECT, registration, null, 0, Admission.checkAddress(address), attachment);
    }

    @Override
    public long receive(Registration registration, IoBuffer buffer, @Nullable Object attachment) {
        return start(OperationKind.RECEIVE, registration, Arguments.present(buffer, "buffer"), attachment);
    }

    @Override
    public long send(
            Registration registration, IoBuffer buffer, @Nullable SocketAddress address, @Nullable Object attachment) {
        SocketAddress destination = address == null ? null : Admission.checkAddress(address);
        return request(
                OperationKind.SEND, registration, Arguments.present(buffer, "buffer"), 0, destination, attachment);
    }

    @Override
    public long awaitSignal(Registration registration, @Nullable Object attachment) {
        return start(OperationKind.SIGNAL, registration, null, attachment);
    }

    @Override
    public long submit(Callable<?> task, @Nullable Object attachment) {
        return requestTask(null, task, attachment);
    }

    @Override
    public long submit(BlockingPool pool, Callable<?> task, @Nullable Object attachment) {
        return requestTask(Arguments.present(pool, "pool"), task, attachment);
    }

    @Override
    public boolean cancel(long operation) {
        lock.enter();
        try {
            return operations.cancel(operation);
        } catch (Error e) {
            throw fail(e);
        } finally {
            lock.exit();
        }
    }

    @Override
    public boolean expireAt(long operation, long deadlineNanos) {
        lock.enter();
        try {
            return operations.expireAt(operation, timeline.fromClock(deadlineNanos));
        } catch (Error e) {
            throw fail(e);
        } finally {
            lock.exit();
        }
    }

    @Override
    public long scheduleAt(long deadlineNanos, long token) {
        lock.checkOwner();
        try {
            return timers.add(timeline.fromClock(deadlineNanos), token, null);
        } catch (Error e) {
            throw fail(e);
        }
    }

    @Override
    public long scheduleAt(long deadlineNanos, Object attachment) {
        lock.checkOwner();
        try {
            return timers.add(timeline.fromClock(deadlineNanos), 0, Arguments.present(attachment, "attachment"));
        } catch (Error e) {
            throw fail(e);
        }
    }

    @Override
    public long scheduleDeadline(long deadlineNanos, Object attachment) {
        lock.checkOwner();
        try {
            return timers.addUncounted(timeline.fromClock(deadlineNanos), Arguments.present(attachment, "attachment"));
        } catch (Error e) {
            throw fail(e);
        }
    }

    @Override
    public long scheduleAfter(Duration delay, long token) {
        return scheduleAt(environment.clock.getAsLong() + Arguments.nanos(delay, "delay"), token);
    }

    @Override
    public boolean cancelTimer(long timer) {
        lock.checkOwner();
        return timers.cancel(timer);
    }

    @Override
    public ReactorBatch newBatch(int maxEvents) {
        return new ReactorBatch(Arguments.range(maxEvents, 1, capacity, "maxEvents"));
    }

    @Override
    public List<Event> poll(OperationContext context, int maxEvents) {
        ReactorBatch batch = newBatch(maxEvents);
        poll(context, batch);
        return batch.toList();
    }

    @Override
    public int poll(OperationContext context, EventBatch batch) {
        return fill(Arguments.present(context, "context"), checked(batch));
    }

    @Override
    public int pollNow(EventBatch batch) {
        return fill(null, checked(batch));
    }

    @Override
    public void wakeup() {
        wakeSignal.requestWakeup();
    }

    @Override
    public void disown() {
        ownership.giveUp();
    }

    @Override
    public void close() {
        lock.visit(this::tearDown);
        onClosed.accept(this);
    }

    private void tearDown() {
        boolean sound = isOpen();
        lock.markClosed();
        try {
            cycle.watch(null);
            teardown.closeAll();
        } catch (RuntimeException | Error e) {
            lock.markFailed(e);
            salvage();
            if (sound) {
                throw e;
            }
            LOG.error("A reactor that had failed could not close in order; busy buffers are quarantined", e);
        }
    }

    private void salvage() {
        try {
            teardown.salvage();
        } catch (Error again) {
            lock.markCloseUnfinished();
            throw again;
        }
        onClosed.accept(this);
    }

    /** Ends a reactor whose state an error may have left half changed, and returns the error. */
    private Error fail(Error error) {
        lock.markFailed(error);
        try {
            close();
        } catch (RuntimeException | Error stillNoRoom) {
            // The owner's own close takes it up again.
        }
        return error;
    }

    private int fill(@Nullable OperationContext context, ReactorBatch batch) {
        lock.enter();
        try {
            return cycle.poll(context, batch);
        } catch (Error e) {
            throw fail(e);
        } finally {
            lock.exit();
        }
    }

    private long request(
            OperationKind kind,
            Registration registration,
            @Nullable Object data,
            long position,
            @Nullable SocketAddress address,
            @Nullable Object attachment) {
        lock.enter();
        try {
            return requests.start(kind, registration, data, position, address, attachment);
        } catch (Error e) {
            throw fail(e);
        } finally {
            lock.exit();
        }
    }

    private long requestTask(@Nullable BlockingPool pool, Callable<?> task, @Nullable Object attachment) {
        lock.enter();
        try {
            return requests.startTask(pool, task, attachment);
        } catch (Error e) {
            throw fail(e);
        } finally {
            lock.exit();
        }
    }

    private long start(
            OperationKind kind, Registration registration, @Nullable Object data, @Nullable Object attachment) {
        return request(kind, registration, data, 0, null, attachment);
    }

    private long startAt(
            OperationKind kind,
            Registration registration,
            IoBuffer buffer,
            long position,
            @Nullable Object attachment) {
        Arguments.present(buffer, "buffer");
        return request(kind, registration, buffer, Admission.checkPosition(position), null, attachment);
    }

    private ReactorBatch checked(EventBatch batch) {
        if (!(Arguments.present(batch, "batch") instanceof ReactorBatch own)) {
            throw Arguments.invalid("the batch did not come from newBatch");
        }
        Arguments.range(own.capacity(), 1, capacity, "the batch's capacity");
        return own;
    }
}
