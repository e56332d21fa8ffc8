package io.sluice.posix;

import io.sluice.api.Capabilities;
import io.sluice.api.Capabilities.Feature;
import io.sluice.api.ErrorCode;
import io.sluice.api.Interest;
import io.sluice.api.OperationKind;
import io.sluice.api.ReactorException;
import io.sluice.internal.Slots;
import io.sluice.spi.Driver;
import io.sluice.spi.DriverHost;
import io.sluice.spi.Operation;
import io.sluice.spi.Target;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The driver of every readiness backend: it makes calls that never block, and asks a {@link Poller} when to make them.
 *
 * <p>Interest that an operation needed stays with the kernel after the operation, so a busy stream costs no change per
 * message. It is dropped once readiness keeps arriving that nobody wants. A write is tried at once. A read is tried at
 * once only while the kernel is not watching for input; otherwise the next poll tells, and no call is wasted. A wait is
 * only ever ended by what the kernel reports after it began.
 */
public final class ReadinessDriver implements Driver {

    /** A peer can answer before the events of the last read and write have been handled, which takes two polls. */
    private static final int UNCLAIMED_LIMIT = 3;

    /** Bounds the calls that one poll makes while its batches fill up with events that nobody wants. */
    private static final int MAX_ROUNDS = 16;

    private final DriverHost host;
    private final Attempts attempts = new Attempts();
    private final Slots<Watch> watches = new Slots<>();
    private final AlwaysReady alwaysReady = new AlwaysReady();
    private final Findings findings = new Findings();
    private final Poller poller;
    private int reported;
    private boolean kernelFirst;
    private boolean woken;

    /** Creates a driver that owns the poller that it opens. If this throws, nothing is left open. */
    public ReadinessDriver(DriverHost host, Supplier<Poller> opener) {
        this.host = host;
        this.poller = opener.get();
    }

    /** Describes a backend that uses this driver. Touches no native code. */
    public static Capabilities capabilities(String backend) {
        return new Capabilities(
                backend,
                Capabilities.Model.READINESS,
                Set.of(Feature.STREAMS, Feature.READINESS, Feature.SOCKET_READINESS));
    }

    @Override
    public void attach(Target target) {
        PosixHandle handle = PosixHandle.of(target.handle());
        // Nearly every socket is read from, and asking now saves a change later.
        Interest interest = target.interest().isEmpty() && handle.type().isSocket() ? Interest.READ : target.interest();
        Watch watch = new Watch(target, handle, poller.add(target, interest), interest);
        watches.set(target.slot(), watch);
        if (!watch.pollable) {
            alwaysReady.update(watch);
        }
    }

    @Override
    public void watch(Target target) {
        Watch watch = watchOf(target);
        int result = arm(watch, watch.wanted());
        if (result < 0) {
            throw Errno.refusal(-result, "watch " + target.handle());
        }
    }

    @Override
    public void detach(Target target) {
        Watch watch = watchOf(target);
        watches.set(target.slot(), null);
        if (watch.pollable) {
            poller.remove(target, watch.armed);
        } else {
            alwaysReady.remove(watch);
        }
    }

    @Override
    public void submit(Operation operation) {
        Watch watch = watchOf(operation.target());
        if (isWorthTrying(operation.kind(), watch) && attempts.attempt(operation, watch.fd, watch.socket)) {
            return;
        }
        Interest needs = Outcomes.needs(operation);
        int result = arm(watch, watch.armed.with(needs).with(watch.target.interest()));
        if (result < 0) {
            operation.fail(Errno.describe(-result), 0);
        } else {
            watch.park(operation, needs);
        }
    }

    @Override
    public void cancel(Operation operation) {
        if (watchOf(operation.target()).unpark(operation)) {
            operation.withdraw();
        }
    }

    @Override
    public void poll(int maxEvents) {
        reported = 0;
        kernelFirst = !kernelFirst;
        if (kernelFirst) {
            pollKernel(maxEvents);
        }
        for (int turns = alwaysReady.size(); turns > 0 && reported < maxEvents; turns--) {
            dispatch(alwaysReady.next(), AlwaysReady.CONDITIONS);
        }
        if (!kernelFirst && reported < maxEvents) {
            pollKernel(maxEvents - reported);
        }
    }

    @Override
    public void await(long deadlineNanos, int maxEvents) {
        if (woken || alwaysReady.size() > 0) {
            poll(maxEvents);
        } else {
            poller.await(deadlineNanos, maxEvents, findings);
        }
        woken = false;
    }

    @Override
    public void wake() {
        poller.wake();
    }

    @Override
    public void close() {
        poller.close();
    }

    private static boolean isWorthTrying(OperationKind kind, Watch watch) {
        return switch (kind) {
            case WAIT -> false;
            case WRITE, SEND, CONNECT -> true;
            case READ, RECEIVE, ACCEPT -> {
                Operation writer = watch.writer;
                if (writer != null && writer.kind() == OperationKind.CONNECT) {
                    // A read would take the error that belongs to the connect.
                    yield false;
                }
                yield !watch.waitedForInput || !watch.armed.includesAny(Interest.READ);
            }
            case READ_AT, WRITE_AT, SYNC, SIGNAL, TASK ->
                throw new ReactorException(
                        ErrorCode.UNSUPPORTED_PLATFORM, "a readiness backend does not serve " + kind + " operations");
        };
    }

    private void pollKernel(int maxEvents) {
        int before = reported;
        for (int round = 0; round < MAX_ROUNDS; round++) {
            if (!poller.poll(maxEvents, findings) || reported != before) {
                return;
            }
        }
    }

    @SuppressWarnings("ReferenceEquality") // Each set of conditions exists once.
    private int arm(Watch watch, Interest interest) {
        if (interest == watch.armed) {
            return 0;
        }
        int result = watch.pollable ? poller.change(watch.target, watch.armed, interest) : 0;
        if (result >= 0) {
            watch.armed = interest;
            if (!watch.pollable) {
                alwaysReady.update(watch);
            }
        }
        return result;
    }

    private void dispatch(Watch watch, Interest ready) {
        Interest claimed = watch.target.interest().select(ready);
        if (!claimed.isEmpty()) {
            host.ready(watch.target, ready);
            reported++;
        }
        // The writer goes first: a failed connect's error can be taken only once, and it belongs to the connect.
        claimed = claimed.with(resume(watch, watch.writer, ready))
                .with(resume(watch, watch.reader, ready))
                .with(resume(watch, watch.other, ready));
        if (ready.without(claimed).isEmpty()) {
            watch.unclaimed = 0;
        } else if (++watch.unclaimed >= UNCLAIMED_LIMIT || !watch.pollable) {
            watch.unclaimed = 0;
            arm(watch, narrowed(watch, ready));
        }
    }

    /** Returns the interest without what is ready and unwanted. A hang-up counts against all that is unwanted. */
    private static Interest narrowed(Watch watch, Interest ready) {
        Interest kept = ready.includesAny(Outcomes.TROUBLE) ? Interest.NONE : watch.armed.without(ready);
        return kept.with(watch.wanted());
    }

    /** Lets a parked operation go on, and returns the part of {@code ready} that it asked for. */
    private Interest resume(Watch watch, @Nullable Operation operation, Interest ready) {
        if (operation == null) {
            return Interest.NONE;
        }
        Interest found = Outcomes.needs(operation).select(ready);
        if (!found.isEmpty() && end(watch, operation, found)) {
            watch.unpark(operation);
            reported++;
        }
        return found;
    }

    private boolean end(Watch watch, Operation operation, Interest found) {
        if (operation.kind() == OperationKind.WAIT) {
            operation.completeWait(found);
            return true;
        }
        return attempts.attempt(operation, watch.fd, watch.socket)
                || (found.includesAny(Outcomes.TROUBLE) && endIfStuck(watch, operation));
    }

    /** The trouble may have passed since it was reported: another operation took the error, or a pty was reopened. */
    private boolean endIfStuck(Watch watch, Operation operation) {
        Interest now = PollArray.probe(watch.fd, Outcomes.needs(operation));
        if (!now.includesAny(Outcomes.TROUBLE)) {
            return false;
        }
        if (!attempts.attempt(operation, watch.fd, watch.socket)) {
            Outcomes.reportStuck(operation, now);
        }
        return true;
    }

    private Watch watchOf(Target target) {
        return Objects.requireNonNull(watches.get(target.slot()), "the target is not attached");
    }

    private final class Findings implements Poller.Listener {
        @Override
        public void ready(long id, Interest ready) {
            Watch watch = find(id);
            if (watch != null) {
                dispatch(watch, ready);
            }
        }

        @Override
        public void failed(long id, int code) {
            Watch watch = find(id);
            if (watch == null) {
                return;
            }
            fail(watch, watch.writer, code);
            fail(watch, watch.reader, code);
            fail(watch, watch.other, code);
            // Taking the interest back makes the next operation ask again, and so learn of the refusal too.
            arm(watch, Interest.NONE);
            if (!watch.target.interest().isEmpty()) {
                host.ready(watch.target, Interest.ERROR);
                reported++;
            }
        }

        @Override
        public void woken() {
            woken = true;
        }

        private void fail(Watch watch, @Nullable Operation operation, int code) {
            if (operation != null) {
                watch.unpark(operation);
                operation.fail(Errno.describe(code), 0);
                reported++;
            }
        }

        private @Nullable Watch find(long id) {
            Target target = host.target(id);
            return target == null ? null : watches.get(target.slot());
        }
    }
}
