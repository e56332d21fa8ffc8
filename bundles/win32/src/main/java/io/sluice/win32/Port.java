package io.sluice.win32;

import io.sluice.api.ReactorException;
import io.sluice.internal.Slots;
import io.sluice.spi.Driver;
import io.sluice.spi.DriverHost;
import io.sluice.spi.Operation;
import io.sluice.spi.Target;
import io.sluice.win32.sys.Layout;
import io.sluice.win32.sys.Win;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One reactor's completion port, with every call that is in flight there. A driver starts calls between {@link #begin}
 * and {@link #started}, and leaves the rest to this class, which is therefore also the keeper between two drivers.
 */
public final class Port implements Driver {
    private static final long CLOSE_TIMEOUT_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final DriverHost host;
    private final Kernel kernel;
    private final PortQueue queue;
    private final Requests requests = new Requests();
    private final PortBindings bindings;
    private final Results results;
    private final SocketPolls polls;
    private final Slots<Request> byOperation = new Slots<>();
    private final Slots<SignalRelay> signalsByTarget = new Slots<>();

    /** Whether taking a packet started a call, whose own packet may be there already. */
    private boolean followedUp;

    /** Opens a port, or throws a {@link ReactorException} and leaves nothing open. */
    public Port(DriverHost host, Kernel kernel) {
        this.host = host;
        this.kernel = kernel;
        queue = new PortQueue(kernel);
        bindings = new PortBindings(kernel, queue.handle);
        results = new Results(kernel);
        polls = new SocketPolls(host, kernel, queue.handle, requests, results);
    }

    /**
     * Names what takes the next step of an operation whose probe has ended or whose socket has become writable. With
     * null, such operations are reported cancelled, and the port refers to no driver.
     */
    public void resumeWith(@Nullable Consumer<Operation> driver) {
        results.resumeWith(driver);
    }

    /** Returns the storage for an operation's call. Follow with {@link #started}, or else {@link #release}. */
    public Request begin(Operation operation) {
        Request request = requests.acquire();
        try {
            bindings.prepare(request, operation.target());
        } catch (RuntimeException e) {
            release(request);
            throw e;
        }
        request.operation = operation.id();
        request.memory.putLong(Layout.OVERLAPPED_POSITION, operation.position());
        return request;
    }

    /** Takes back storage that the kernel never saw. */
    public void release(Request request) {
        requests.release(request);
    }

    BounceBuffer bounceBuffer(Request request, int bytes) {
        return requests.bounceBuffer(request, bytes);
    }

    /** Takes what the call returned. One that failed at once with an error queues no packet, and is reported here. */
    public void started(Request request, Operation operation, int error) {
        request.pended = error == WinError.ERROR_IO_PENDING.code;
        if (error != 0 && !request.pended && !request.hasWarning()) {
            results.report(request, operation, error, 0);
            requests.release(request);
            return;
        }
        byOperation.set(operation.slot(), request);
        followedUp = true;
        if (request.relayed && !bindings.awaitRelay(request)) {
            // Through the queue even so: reporting from here could recurse for as long as empty messages come.
            relayNow(request);
        }
    }

    /** Reports a call that needed no packet, with the bytes that it moved or its negated error code. */
    public void ended(Operation operation, long result) {
        results.end(operation, (int) Math.max(0, -result), Math.max(0, result));
    }

    /** Reports a wait when its socket is ready, or resumes a write when its socket has room. */
    public void park(Operation operation) {
        polls.park(operation);
    }

    /** Reports the operation when its kernel object is signalled. */
    public void awaitSignal(Operation operation) {
        int slot = operation.target().slot();
        SignalRelay relay = signalsByTarget.get(slot);
        if (relay == null) {
            WinHandle object = WinHandle.of(operation);
            relay = new SignalRelay(kernel, queue.handle, object.raw(), object.keptSignals);
            signalsByTarget.set(slot, relay);
        }
        Request request = requests.acquire();
        request.operation = operation.id();
        request.memory.putLong(Layout.OVERLAPPED_STATUS, 0);
        int outcome = relay.arm(request.address);
        if (outcome == SignalRelay.ARMED) {
            byOperation.set(operation.slot(), request);
        } else {
            requests.release(request);
            results.end(operation, outcome, 0);
        }
    }

    @Override
    public void attach(Target target) {
        WinHandle.of(target.handle()).requireAsynchronous();
        polls.watch(target);
    }

    @Override
    public void watch(Target target) {
        polls.watch(target);
    }

    @Override
    public void detach(Target target) {
        polls.detach(target.slot());
        bindings.leave(target.slot());
        closeSignals(target.slot());
    }

    /** Reports the operation cancelled, since only a driver starts one. */
    @Override
    public void submit(Operation operation) {
        operation.completeCancelled();
    }

    @Override
    public void cancel(Operation operation) {
        Request request = byOperation.get(operation.slot());
        SignalRelay signals = signalsByTarget.get(operation.target().slot());
        if (request == null) {
            polls.cancel(operation);
        } else if (signals == null) {
            int error = kernel.cancel(operation.target().handle().raw(), request.address);
            if (error != 0 && error != WinError.ERROR_NOT_FOUND.code) {
                throw WinError.refusal(
                        kernel, error, "cancel a call on " + operation.target().handle());
            }
        } else if (signals.runDown()) {
            byOperation.set(operation.slot(), null);
            requests.release(request);
            operation.completeCancelled();
        }
    }

    @Override
    public void poll(int maxEvents) {
        polls.startDue();
        dispatch(queue.take());
    }

    @Override
    public void await(long deadlineNanos, int maxEvents) {
        dispatch(polls.startDue() ? queue.take() : queue.takeBy(deadlineNanos));
    }

    @Override
    public void wake() {
        queue.wake();
    }

    @Override
    public Driver handOver() {
        resumeWith(null);
        return this;
    }

    @Override
    public void close() {
        resumeWith(null);
        try {
            polls.detachAll();
            long deadline = System.nanoTime() + CLOSE_TIMEOUT_NANOS;
            while (polls.pending() > 0 && deadline - System.nanoTime() > 0) {
                dispatch(queue.takeBy(deadline));
            }
        } finally {
            IntStream.range(0, signalsByTarget.limit()).forEach(this::closeSignals);
            bindings.leaveAll();
            requests.close(kernel, host);
            polls.close();
            queue.close();
        }
    }

    private void dispatch(int count) {
        followedUp = false;
        finishAll(count);
        if (followedUp) {
            finishAll(queue.take());
        }
    }

    private void finishAll(int count) {
        for (int i = 0; i < count; i++) {
            Request request = requests.find(queue.overlapped(i));
            if (request != null) {
                finish(request);
            }
        }
    }

    private void finish(Request request) {
        SocketWatch watch = request.watch;
        if (watch != null) {
            followedUp |= polls.finished(request, watch);
            return;
        }
        if (request.relayed && request.status() == Win.STATUS_PENDING && bindings.awaitRelay(request)) {
            return;
        }
        Operation operation = host.operation(request.operation);
        if (operation != null) {
            byOperation.set(operation.slot(), null);
            results.finished(request, operation);
        }
        requests.release(request);
    }

    private void relayNow(Request request) {
        if (kernel.post(queue.handle, 0, request.address) != 0) {
            finish(request);
        }
    }

    private void closeSignals(int slot) {
        SignalRelay relay = signalsByTarget.get(slot);
        if (relay != null) {
            signalsByTarget.set(slot, null);
            relay.close();
        }
    }
}
