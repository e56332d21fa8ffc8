package io.sluice.core;

import static io.sluice.core.FakeKernel.check;

import io.sluice.api.Interest;
import io.sluice.core.FakeKernel.Call;
import io.sluice.spi.Driver;
import io.sluice.spi.DriverHost;
import io.sluice.spi.Operation;
import io.sluice.spi.Target;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** A driver that takes every liberty which {@link Driver} allows, and fails the test if the engine takes one more. */
final class FakeDriver implements Driver {
    private static final long NANOS_PER_CALL = 1000;
    private static final int MAX_CALLS = 200_000;

    final FakeBackend backend;
    final boolean keeper;

    private final FakeKernel kernel;
    private final DriverHost host;
    private final Map<Target, Interest> targets = new LinkedHashMap<>();
    private final Set<Target> inherited = new HashSet<>();
    private final List<FakeRequest> requests = new ArrayList<>();
    private final Semaphore wakes = new Semaphore(0);
    private volatile boolean ended;
    private Target lastDetached;
    private long lastReported;
    private int calls;

    /** Opens a driver, which takes over everything that {@code predecessor} has. */
    FakeDriver(FakeBackend backend, DriverHost host, FakeDriver predecessor, boolean keeper) {
        this.backend = backend;
        this.kernel = backend.kernel();
        this.host = host;
        this.keeper = keeper;
        if (predecessor != null) {
            check(predecessor.backend.name().equals(backend.name()), "a keeper went to another backend");
            targets.putAll(predecessor.targets);
            inherited.addAll(targets.keySet());
            requests.addAll(predecessor.requests);
            predecessor.end();
        }
        kernel.drivers.add(this);
    }

    /** Tells whether this driver accepted the target. One that it inherited and then refused does not count. */
    boolean serves(Target target) {
        return targets.containsKey(target) && !inherited.contains(target);
    }

    @Override
    public void attach(Target target) {
        enter(Call.ATTACH);
        check(!serves(target), "attached twice");
        inherited.remove(target);
        check(target.handle().isOpen() && target.slot() < host.capacity(), "attached a closed handle or a bad slot");
        if (targets.put(target, target.interest()) == null) {
            handle(target).references++;
        }
    }

    @Override
    public void watch(Target target) {
        enter(Call.WATCH);
        check(targets.put(target, target.interest()) != null, "watched without being attached");
    }

    @Override
    public void detach(Target target) {
        check(requests.stream().noneMatch(request -> request.handle == target.handle()), "detached with a request");
        check(targets.remove(target) != null, "detached without being attached");
        handle(target).references--;
        lastDetached = target;
        enter(Call.DETACH);
    }

    @Override
    public void submit(Operation operation) {
        enter(Call.SUBMIT);
        check(serves(operation.target()), "submitted without being attached");
        check(requests.stream().noneMatch(request -> request.id == operation.id()), "submitted twice");
        check(operation.slot() < 4 * host.capacity(), "submitted in a bad slot");
        FakeRequest request = new FakeRequest(kernel, operation);
        requests.add(request);
        request.handle.references++;
        if (kernel.mischief()) {
            step(request);
        }
    }

    @Override
    public void cancel(Operation operation) {
        enter(Call.CANCEL);
        FakeRequest request = requests.stream()
                .filter(each -> each.id == operation.id() && !each.cancelled)
                .findAny()
                .orElseThrow(() -> new AssertionError("cancelled twice, or not in this driver"));
        request.cancelled = true;
        if (kernel.mischief()) {
            step(request);
        }
    }

    @Override
    public void flush() {
        enter(Call.FLUSH);
    }

    @Override
    public void poll(int maxEvents) {
        enter(Call.POLL);
        harvest();
    }

    @Override
    public void await(long deadlineNanos, int maxEvents) {
        enter(Call.AWAIT);
        if (harvest() || wakes.drainPermits() > 0) {
            return;
        }
        if (deadlineNanos != NO_DEADLINE) {
            long left = Math.max(0, deadlineNanos - kernel.now());
            kernel.advance(kernel.mischief() ? left / 2 : left);
        } else {
            block();
        }
    }

    private void block() {
        kernel.blocked = true;
        try {
            check(wakes.tryAcquire(FakeKernel.PATIENCE.toSeconds(), TimeUnit.SECONDS), "a wait was never woken");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            kernel.blocked = false;
        }
    }

    @Override
    public void wake() {
        check(!ended, "woken after its end");
        kernel.mayFail(Call.WAKE);
        wakes.release();
    }

    @Override
    public Driver handOver() {
        enter(Call.HAND_OVER);
        return backend.keeps() ? new FakeDriver(backend, host, this, true) : null;
    }

    @Override
    public void close() {
        check(!ended, "closed after its end");
        check(
                requests.isEmpty() || kernel.stuck || kernel.ranOutOfMemory,
                "closed with results that were never collected");
        requests.forEach(FakeRequest::drop);
        targets.keySet().forEach(target -> handle(target).references--);
        end();
        kernel.mayFail(Call.CLOSE);
    }

    private void end() {
        ended = true;
        kernel.drivers.remove(this);
    }

    private void enter(Call call) {
        check(!ended, "called after its end");
        check(!keeper || (call != Call.SUBMIT && call != Call.ATTACH && call != Call.WATCH), "a keeper got new work");
        check(++calls < MAX_CALLS, "the engine spins");
        kernel.advance(NANOS_PER_CALL);
        kernel.mayFail(call);
    }

    /** Reports in any order, and tells whether anything was or soon will be reported. */
    private boolean harvest() {
        boolean active = false;
        List<FakeRequest> shuffled = new ArrayList<>(requests);
        Collections.shuffle(shuffled, kernel.random);
        for (FakeRequest request : shuffled) {
            active |= kernel.mischief() || step(request);
        }
        for (Map.Entry<Target, Interest> watched : targets.entrySet()) {
            Interest ready = watched.getValue().select(handle(watched.getKey()).ready());
            if (!ready.isEmpty() && !kernel.stuck) {
                host.ready(watched.getKey(), ready);
                active = true;
            }
        }
        if (kernel.mischief()) {
            reportStale();
        }
        return active;
    }

    private boolean step(FakeRequest request) {
        if (kernel.stuck || !request.progress()) {
            return false;
        }
        if (!kernel.mischief()) {
            check(host.operation(request.id) == request.operation, "the host lost an operation");
            requests.remove(request);
            request.handle.references--;
            lastReported = request.id;
            request.report();
        }
        return true;
    }

    private void reportStale() {
        if (lastDetached != null) {
            check(host.target(lastDetached.id()) == null, "a stale id found a registration");
            host.ready(lastDetached, Interest.READ.with(Interest.HANGUP));
        }
        if (requests.stream().noneMatch(request -> request.id == lastReported)) {
            check(host.operation(lastReported) == null, "a stale id found an operation");
        }
    }

    private static FakeHandle handle(Target target) {
        return (FakeHandle) target.handle();
    }
}
