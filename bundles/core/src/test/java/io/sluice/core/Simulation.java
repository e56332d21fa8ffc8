package io.sluice.core;

import static io.sluice.core.FakeKernel.check;

import io.sluice.api.BufferPool;
import io.sluice.api.ErrorCode;
import io.sluice.api.EventBatch;
import io.sluice.api.Interest;
import io.sluice.api.IoBuffer;
import io.sluice.api.OperationContext;
import io.sluice.api.OperationKind;
import io.sluice.api.OwnedHandle;
import io.sluice.api.Reactor;
import io.sluice.api.ReactorException;
import io.sluice.api.Registration;
import io.sluice.core.Model.Channel;
import io.sluice.core.Model.Pending;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** One reactor's life, from open to close, in random steps by its user, its peers and an operator. */
final class Simulation implements Life {
    private static final long MILLISECOND = 1_000_000;
    private static final List<Interest> INTERESTS =
            List.of(Interest.NONE, Interest.READ, Interest.WRITE, Interest.READ.with(Interest.WRITE));

    private final Rig rig;
    private final FakeKernel kernel;
    private final Random random;
    private final Model model;
    private final Map<String, Integer> seen;
    private final Reactor reactor;
    private final BufferPool buffers = BufferPool.create(4, 2);
    private final Operator operator;
    private final List<Channel> released = new ArrayList<>();
    private final Dice dice;

    Simulation(Rig rig, Map<String, Integer> seen) {
        this.rig = rig;
        this.seen = seen;
        kernel = rig.kernel;
        random = kernel.random;
        model = new Model(kernel, seen);
        dice = new Dice(random);
        operator = new Operator(rig);
        // Few slots, so that each is reused all the time and every table is often full.
        reactor = rig.open(1 + random.nextInt(6));
        operator.misbehave();
        kernel.outOfMemoryPerMille = random.nextInt(3) == 0 ? random.nextInt(300) : 0;
        dice.weigh(8, this::register);
        dice.weigh(3, () -> dice.withAny(model.registered, this::modify));
        dice.weigh(4, () -> dice.withAny(model.registered, this::end));
        dice.weigh(30, () -> dice.withAny(model.registered, this::startOperation));
        dice.weigh(12, () -> dice.withAny(model.registered, this::peerActs));
        dice.weigh(2, this::startTask);
        dice.weigh(4, rig.pool::runOne);
        dice.weigh(6, () -> dice.withAny(List.copyOf(model.operations.keySet()), this::cancelOrExpire));
        dice.weigh(5, this::schedule);
        dice.weigh(2, () -> dice.withAny(model.timers, this::cancelTimer));
        dice.weigh(2, () -> dice.withAny(model.endedIds, this::useStaleId));
        dice.weigh(1, this::wakeup);
        dice.weigh(25, this::poll);
        dice.weigh(3, () -> kernel.advance(random.nextLong(20 * MILLISECOND)));
        dice.weigh(4, () -> dice.withAny(rig.backends(), operator::stopOrStart));
        dice.weigh(1, operator::stopOrStartPool);
        dice.weigh(2, operator::reconfigure);
        dice.weigh(2, this::settle);
    }

    @Override
    public void step() {
        if (!reactor.isOpen()) {
            refused(ErrorCode.INVALID, () -> reactor.pollNow(reactor.newBatch(1)));
            return;
        }
        try {
            dice.roll();
        } catch (ReactorException e) {
            if (!e.getMessage().contains(FakeKernel.INJECTED)) {
                throw e;
            }
        } catch (OutOfMemoryError e) {
            check(e.equals(reactor.failure()) || e.getMessage().endsWith("WAKE"), "it ran on after " + e);
        }
        if (!reactor.isOpen()) {
            check(reactor.failure() instanceof OutOfMemoryError && kernel.drivers.isEmpty(), "it failed only in part");
            seen.merge("failed", 1, Integer::sum);
            return;
        }
        model.checkAgainst(reactor.counters());
        if (operator.isInGap() || !operator.hasPool()) {
            model.operations.values().forEach(pending -> pending.stranded = true);
        }
    }

    @Override
    public void close() {
        try {
            reactor.close();
        } catch (OutOfMemoryError e) {
            check(e.equals(reactor.failure()), "an error in the close is not on record");
        }
        while (rig.pool.runOne()) {
            check(model.operations.values().stream().allMatch(pending -> pending.runs <= 1), "a task ran twice");
        }
        released.forEach(channel -> channel.handle.close());
        for (FakeHandle handle : kernel.handles) {
            check(!handle.isOpen() && handle.closes == (handle.isBorrowed() ? 0 : 1), "a handle was not closed once");
        }
        long stillLent = model.operations.values().stream()
                .filter(pending -> pending.buffers.stream().anyMatch(IoBuffer::isLent))
                .count();
        check(stillLent <= (reactor.failure() == null ? 0 : reactor.counters().quarantined()), "a buffer stayed lent");
        check(buffers.taken() == 0, "a buffer never returned to its pool");
        for (String line : rig.log) {
            check(line.contains(FakeKernel.INJECTED) || line.startsWith("Open reactors stay"), "logged: " + line);
        }
    }

    private void register() {
        Channel channel = released.stream()
                .filter(each -> model.operationsOn(each).findAny().isEmpty())
                .findAny()
                .orElseGet(this::openChannel);
        Interest interest = random.nextBoolean() ? Interest.NONE : dice.any(INTERESTS);
        if (model.registered.size() + model.deregistered.size() == reactor.capacity()) {
            refused(ErrorCode.LIMIT, () -> reactor.register(channel.handle, interest));
            return;
        }
        channel.registration = reactor.register(channel.handle, interest);
        channel.registration.attach(channel);
        channel.interest = interest;
        model.issued(channel.registration.id());
        released.remove(channel);
        model.registered.add(channel);
    }

    private Channel openChannel() {
        OwnedHandle.Type type = random.nextBoolean() ? OwnedHandle.Type.STREAM_SOCKET : OwnedHandle.Type.DEVICE;
        Channel channel = new Channel(kernel.open(type, random.nextInt(4) == 0));
        released.add(channel);
        return channel;
    }

    private void modify(Channel channel) {
        Interest interest = dice.any(INTERESTS);
        reactor.modify(channel.registration, interest);
        channel.interest = interest;
    }

    private void end(Channel channel) {
        model.operationsOn(channel).forEach(pending -> pending.cancelled = true);
        model.registered.remove(channel);
        boolean release = random.nextInt(3) == 0;
        if (release) {
            check(reactor.release(channel.registration) == channel.handle && channel.handle.isOpen(), "a bad release");
        } else {
            reactor.deregister(channel.registration);
        }
        (release ? released : model.deregistered).add(channel);
        check(channel.handle.references == 0 || !(release || channel.handle.isBorrowed()), "the kernel kept a handle");
        refused(ErrorCode.INVALID, () -> reactor.await(channel.registration, Interest.READ, null));
    }

    private void peerActs(Channel channel) {
        channel.handle.available += random.nextInt(3) == 0 ? random.nextInt(12) : 0;
        channel.handle.room += random.nextInt(3) == 0 ? random.nextInt(12) : 0;
    }

    private void startOperation(Channel channel) {
        Registration registration = channel.registration;
        IoBuffer[] lent = Stream.generate(() -> IoBuffer.allocate(1 + random.nextInt(6)))
                .limit(1 + random.nextInt(2))
                .toArray(IoBuffer[]::new);
        switch (random.nextInt(7)) {
            case 0, 1 ->
                start(
                        new Pending(OperationKind.READ, channel, Interest.READ, List.of(lent)),
                        pending -> reactor.read(registration, lent, pending));
            case 2 ->
                start(
                        new Pending(OperationKind.READ, channel, Interest.READ, List.of()),
                        pending -> reactor.read(registration, buffers, pending));
            case 3, 4 -> {
                long position = channel.bytesWritten;
                for (IoBuffer buffer : lent) {
                    position += buffer.put(channel.handle.bytesAt(position, buffer.capacity()))
                            .size();
                }
                start(
                        new Pending(OperationKind.WRITE, channel, Interest.WRITE, List.of(lent)),
                        pending -> reactor.write(registration, lent, pending));
            }
            case 5 ->
                start(
                        new Pending(OperationKind.WAIT, channel, dice.any(INTERESTS.subList(1, 4)), List.of()),
                        pending -> reactor.await(registration, pending.direction, pending));
            default -> {
                if (channel.handle.type().isSocket()) {
                    start(
                            new Pending(OperationKind.ACCEPT, channel, Interest.READ, List.of()),
                            pending -> reactor.accept(registration, pending));
                } else {
                    start(new Pending(OperationKind.READ_AT, channel, Interest.NONE, List.of(lent[0])), pending -> {
                        pending.position = random.nextLong(1L << 40);
                        return reactor.readAt(registration, lent[0], pending.position, pending);
                    });
                }
            }
        }
    }

    private void startTask() {
        start(
                new Pending(OperationKind.TASK, null, Interest.NONE, List.of()),
                pending -> reactor.submit(() -> pending.runs++, pending));
    }

    /** Starts an operation, which may be refused only for a reason that the model can see. */
    private void start(Pending pending, ToLongFunction<Pending> call) {
        boolean busy =
                model.operationsOn(pending.channel).anyMatch(other -> other.direction.includesAny(pending.direction));
        long undirected = model.operations.values().stream()
                .filter(other -> other.direction.isEmpty())
                .count();
        boolean full = model.operations.size() == 4 * reactor.capacity()
                || (pending.direction.isEmpty() && undirected == reactor.capacity());
        try {
            model.operations.put(model.issued(call.applyAsLong(pending)), pending);
            check(!busy && !full, "an operation was let in beyond a limit");
        } catch (ReactorException e) {
            ErrorCode expected = busy ? ErrorCode.INVALID : full ? ErrorCode.LIMIT : null;
            check(e.code() == expected || (e.code() == ErrorCode.UNAVAILABLE && operator.isInGap()), "refused: " + e);
            check(pending.buffers.stream().noneMatch(IoBuffer::isLent), "a refused operation kept a buffer");
        }
    }

    private void cancelOrExpire(long id) {
        Pending pending = model.operations.get(id);
        if (random.nextBoolean()) {
            pending.cancelled |= reactor.cancel(id);
            return;
        }
        long deadline = soon();
        if (reactor.expireAt(id, deadline)) {
            pending.expired |= model.isPast(pending.expiry);
            pending.expiry = deadline;
        }
    }

    private void schedule() {
        long deadline = model.timers.isEmpty() || random.nextBoolean()
                ? soon()
                : dice.any(model.timers).deadline();
        if (model.timers.size() == reactor.capacity()) {
            refused(ErrorCode.LIMIT, () -> reactor.scheduleAt(deadline, deadline));
        } else {
            model.timers.add(new Model.Timer(deadline, model.issued(reactor.scheduleAt(deadline, deadline))));
        }
    }

    private void cancelTimer(Model.Timer timer) {
        check(reactor.cancelTimer(timer.id()), "a pending timer could not be cancelled");
        model.timers.remove(timer);
        model.endedIds.add(timer.id());
    }

    private void useStaleId(long id) {
        check(!reactor.cancel(id) && !reactor.expireAt(id, soon()) && !reactor.cancelTimer(id), "a stale id matched");
    }

    private void wakeup() {
        model.wakeupRequested = true;
        reactor.wakeup();
    }

    private void poll() {
        EventBatch batch = reactor.newBatch(1 + random.nextInt(reactor.capacity()));
        // With no driver at all the reactor would sleep on the real clock.
        if (kernel.drivers.isEmpty() || random.nextBoolean()) {
            reactor.pollNow(batch);
        } else {
            long deadline = kernel.now() + 1 + random.nextLong(3 * MILLISECOND);
            check(
                    reactor.poll(OperationContext.withDeadline(deadline), batch) > 0 || model.isPast(deadline),
                    "an early return");
        }
        for (int i = 0; i < batch.size(); i++) {
            model.accept(batch.get(i));
        }
    }

    /** Lets the world behave until the reactor has caught up, so that anything lost or stalled shows. */
    private void settle() {
        operator.behave();
        model.registered.forEach(channel -> channel.reportedReady = false);
        for (int round = 0; round < 8 * reactor.capacity() + 8; round++) {
            poll();
            while (rig.pool.runOne()) {
                poll();
            }
        }
        operator.checkServed();
        check(model.timers.isEmpty(), "a timer never fired");
        check(model.operations.values().stream().allMatch(pending -> pending.expiry == null), "a deadline was lost");
        model.checkSettled(kernel.drivers.get(0));
        operator.misbehave();
    }

    private long soon() {
        return kernel.now() + random.nextLong(-MILLISECOND, 30 * MILLISECOND);
    }

    private static void refused(ErrorCode code, Runnable call) {
        try {
            call.run();
        } catch (ReactorException e) {
            check(e.code() == code, "refused with the wrong code: " + e);
            return;
        }
        throw new AssertionError("not refused with " + code);
    }
}
