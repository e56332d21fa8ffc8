package io.sluice.posix;

import io.sluice.api.Capabilities;
import io.sluice.api.Capabilities.Feature;
import io.sluice.api.ErrorCode;
import io.sluice.api.Interest;
import io.sluice.api.OperationKind;
import io.sluice.api.ReactorException;
import io.sluice.internal.Slots;
import io.sluice.posix.handle.PosixHandle;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Errno;
import io.sluice.posix.sys.PollArray;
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
    private final NonBlockingCalls calls = new NonBlockingCalls();
    private final @Nullable CachedReads cachedReads = Abi.current().has("RWF_NOWAIT") ? new CachedReads() : null;
    private final Slots<ReadinessState> states = new Slots<>();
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
        ReadinessState state = new ReadinessState(target, handle, poller.add(target, interest), interest);
        states.set(target.slot(), state);
        if (!state.pollable) {
            alwaysReady.update(state);
        }
    }

    @Override
    public void watch(Target target) {
        ReadinessState state = stateOf(target);
        int result = arm(state, state.wanted());
        if (result < 0) {
            throw Errno.refusal(-result, "watch " + target.handle());
        }
    }

    @Override
    public void detach(Target target) {
        ReadinessState state = stateOf(target);
        states.set(target.slot(), null);
        if (state.pollable) {
            poller.remove(target, state.armed);
        } else {
            alwaysReady.remove(state);
        }
    }

    @Override
    public void submit(Operation operation) {
        ReadinessState state = stateOf(operation.target());
        if (isWorthTrying(operation.kind(), state) && calls.attempt(operation, state.fd, state.socket)) {
            return;
        }
        Interest needs = ResultMapping.needs(operation);
        int result = arm(state, state.armed.with(needs).with(state.target.interest()));
        if (result < 0) {
            operation.fail(Errno.describe(-result), 0);
        } else {
            state.park(operation, needs);
        }
    }

    @Override
    public long readCached(Operation operation) {
        return cachedReads == null ? NOT_CACHED : cachedReads.read(operation);
    }

    @Override
    public void cancel(Operation operation) {
        if (stateOf(operation.target()).unpark(operation)) {
            operation.completeCancelled();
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

    private static boolean isWorthTrying(OperationKind kind, ReadinessState state) {
        return switch (kind) {
            case WAIT -> false;
            case WRITE, SEND, CONNECT -> true;
            case READ, RECEIVE, ACCEPT -> {
                Operation writer = state.writer;
                if (writer != null && writer.kind() == OperationKind.CONNECT) {
                    // A read would take the error that belongs to the connect.
                    yield false;
                }
                yield !state.waitedForInput || !state.armed.includesAny(Interest.READ);
            }
            case READ_AT, WRITE_AT, SYNC, SIGNAL, TASK, COPY ->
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
    private int arm(ReadinessState state, Interest interest) {
        if (interest == state.armed) {
            return 0;
        }
        int result = state.pollable ? poller.change(state.target, state.armed, interest) : 0;
        if (result >= 0) {
            state.armed = interest;
            if (!state.pollable) {
                alwaysReady.update(state);
            }
        }
        return result;
    }

    private void dispatch(ReadinessState state, Interest ready) {
        Interest claimed = state.target.interest().select(ready);
        if (!claimed.isEmpty()) {
            host.ready(state.target, ready);
            reported++;
        }
        // The writer goes first: a failed connect's error can be taken only once, and it belongs to the connect.
        claimed = claimed.with(resume(state, state.writer, ready))
                .with(resume(state, state.reader, ready))
                .with(resume(state, state.other, ready));
        if (ready.without(claimed).isEmpty()) {
            state.unclaimed = 0;
        } else if (++state.unclaimed >= UNCLAIMED_LIMIT || !state.pollable) {
            state.unclaimed = 0;
            arm(state, narrowed(state, ready));
        }
    }

    /** Returns the interest without what is ready and unwanted. A hang-up counts against all that is unwanted. */
    private static Interest narrowed(ReadinessState state, Interest ready) {
        Interest kept = ready.includesAny(ResultMapping.TROUBLE) ? Interest.NONE : state.armed.without(ready);
        return kept.with(state.wanted());
    }

    /** Lets a parked operation go on, and returns the part of {@code ready} that it asked for. */
    private Interest resume(ReadinessState state, @Nullable Operation operation, Interest ready) {
        if (operation == null) {
            return Interest.NONE;
        }
        Interest found = ResultMapping.needs(operation).select(ready);
        if (!found.isEmpty() && end(state, operation, found)) {
            state.unpark(operation);
            reported++;
        }
        return found;
    }

    private boolean end(ReadinessState state, Operation operation, Interest found) {
        if (operation.kind() == OperationKind.WAIT) {
            operation.completeWait(found);
            return true;
        }
        return calls.attempt(operation, state.fd, state.socket)
                || (found.includesAny(ResultMapping.TROUBLE) && endIfStuck(state, operation));
    }

    /** The trouble may have passed since it was reported: another operation took the error, or a pty was reopened. */
    private boolean endIfStuck(ReadinessState state, Operation operation) {
        Interest now = PollArray.probe(state.fd, ResultMapping.needs(operation));
        if (!now.includesAny(ResultMapping.TROUBLE)) {
            return false;
        }
        if (!calls.attempt(operation, state.fd, state.socket)) {
            ResultMapping.reportStuck(operation, now);
        }
        return true;
    }

    private ReadinessState stateOf(Target target) {
        return Objects.requireNonNull(states.get(target.slot()), "the target is not attached");
    }

    private final class Findings implements Poller.Listener {
        @Override
        public void ready(long id, Interest ready) {
            ReadinessState state = find(id);
            if (state != null) {
                dispatch(state, ready);
            }
        }

        @Override
        public void failed(long id, int code) {
            ReadinessState state = find(id);
            if (state == null) {
                return;
            }
            fail(state, state.writer, code);
            fail(state, state.reader, code);
            fail(state, state.other, code);
            // Taking the interest back makes the next operation ask again, and so learn of the refusal too.
            arm(state, Interest.NONE);
            if (!state.target.interest().isEmpty()) {
                host.ready(state.target, Interest.ERROR);
                reported++;
            }
        }

        @Override
        public void woken() {
            woken = true;
        }

        private void fail(ReadinessState state, @Nullable Operation operation, int code) {
            if (operation != null) {
                state.unpark(operation);
                operation.fail(Errno.describe(code), 0);
                reported++;
            }
        }

        private @Nullable ReadinessState find(long id) {
            Target target = host.target(id);
            return target == null ? null : states.get(target.slot());
        }
    }
}
