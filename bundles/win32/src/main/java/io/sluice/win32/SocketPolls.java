package io.sluice.win32;

import io.sluice.api.ErrorCode;
import io.sluice.api.Interest;
import io.sluice.api.OperationKind;
import io.sluice.api.ReactorException;
import io.sluice.internal.Slots;
import io.sluice.spi.DriverHost;
import io.sluice.spi.NativeHandle;
import io.sluice.spi.Operation;
import io.sluice.spi.Target;
import io.sluice.win32.sys.Afd;
import io.sluice.win32.sys.Win;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Socket readiness. A poll answers once and at once if its condition holds, so starting another in each turn makes
 * interest level-triggered. Polls go through the port's own handles to the socket driver, and tie no socket.
 */
final class SocketPolls {
    /** Cancelling searches the calls pending on one handle, so each handle serves only this many sockets. */
    private static final int SOCKETS_PER_DRIVER = 64;

    /** Some layered providers break {@code SIO_BASE_HANDLE}, and answer one of these with the next socket down. */
    private static final int[] LAYER_QUERIES = {Win.SIO_BSP_HANDLE_SELECT, Win.SIO_BSP_HANDLE_POLL, Win.SIO_BSP_HANDLE};

    private static final int MAX_LAYERS = 8;

    private final DriverHost host;
    private final Kernel kernel;
    private final long port;
    private final Requests requests;
    private final Results results;
    private final Slots<SocketWatch> watches = new Slots<>();
    private final Map<Integer, Long> drivers = new HashMap<>();
    private final ArrayDeque<SocketWatch> due = new ArrayDeque<>();
    private int pending;

    SocketPolls(DriverHost host, Kernel kernel, long port, Requests requests, Results results) {
        this.host = host;
        this.kernel = kernel;
        this.port = port;
        this.requests = requests;
        this.results = results;
    }

    /** Applies a target's standing interest. */
    void watch(Target target) {
        if (watches.get(target.slot()) != null || !target.interest().isEmpty()) {
            changed(watchOf(target));
        }
    }

    void park(Operation operation) {
        SocketWatch watch = watchOf(operation.target());
        watch.replace(null, operation);
        changed(watch);
    }

    /** Cancels a parked operation. The poll stays in the kernel, and a result that nothing waits for is ignored. */
    void cancel(Operation operation) {
        watchOf(operation.target()).replace(operation, null);
        operation.completeCancelled();
    }

    void detach(int slot) {
        SocketWatch watch = watches.get(slot);
        if (watch != null) {
            watches.set(slot, null);
            watch.detached = true;
            changed(watch);
        }
    }

    void detachAll() {
        IntStream.range(0, watches.limit()).forEach(this::detach);
    }

    /** Returns how many polls the kernel has. */
    int pending() {
        return pending;
    }

    /** Starts the polls that are due, and tells whether one failed and so has been reported. */
    boolean startDue() {
        boolean reported = false;
        for (int left = due.size(); left > 0; left--) {
            SocketWatch watch = due.removeFirst();
            watch.queued = false;
            reported |= !start(watch);
        }
        return reported;
    }

    /** Takes a poll's packet, and tells whether it started another poll in its place. */
    boolean finished(Request poll, SocketWatch watch) {
        int status = poll.status();
        Interest ready = status < 0 ? Afd.FAILED : Afd.answer(poll.data);
        requests.release(poll);
        pending--;
        watch.poll = null;
        if (watch.outdated || status == Win.STATUS_CANCELLED) {
            start(watch);
            return watch.poll != null;
        }
        report(watch, ready);
        return false;
    }

    void close() {
        drivers.values().forEach(driver -> kernel.close(driver, false));
    }

    private void changed(SocketWatch watch) {
        if (watch.poll == null) {
            enqueue(watch);
        } else if (!watch.outdated) {
            watch.outdated = true;
            kernel.cancel(watch.driver, watch.poll.address);
        }
    }

    private void enqueue(SocketWatch watch) {
        if (!watch.queued && !watch.wanted().isEmpty()) {
            watch.queued = true;
            due.addLast(watch);
        }
    }

    /** Starts a poll if one is wanted. If it cannot, reports the socket as failed and returns false. */
    private boolean start(SocketWatch watch) {
        Interest wanted = watch.wanted();
        if (watch.poll != null || wanted.isEmpty()) {
            return true;
        }
        Request poll;
        try {
            poll = requests.acquire();
        } catch (ReactorException outOfMemory) {
            failParked(watch, WinError.ERROR_NOT_ENOUGH_MEMORY.code);
            return false;
        }
        Afd.ask(poll.data, watch.baseSocket, wanted);
        int error = kernel.pollSocket(watch.driver, poll.address + Request.DATA, poll.address);
        if (error != 0) {
            requests.release(poll);
            failParked(watch, error);
            return false;
        }
        poll.watch = watch;
        watch.poll = poll;
        watch.outdated = false;
        pending++;
        return true;
    }

    private void failParked(SocketWatch watch, int error) {
        for (Operation operation : watch.parked) {
            if (operation != null) {
                watch.replace(operation, null);
                results.fail(operation, error, 0);
            }
        }
        report(watch, Interest.ERROR);
    }

    /** The next poll waits for the next turn, so that it sees what the user did about this answer. */
    private void report(SocketWatch watch, Interest ready) {
        host.ready(watch.target, ready);
        for (int i = 0; i < watch.parked.length; i++) {
            Operation operation = watch.parked[i];
            if (operation != null && !SocketWatch.needs(operation).select(ready).isEmpty()) {
                watch.parked[i] = null;
                if (operation.kind() == OperationKind.WAIT) {
                    operation.completeWait(ready);
                } else {
                    results.resume(operation);
                }
            }
        }
        enqueue(watch);
    }

    private SocketWatch watchOf(Target target) {
        SocketWatch watch = watches.get(target.slot());
        if (watch == null) {
            watch = new SocketWatch(target, baseSocket(target.handle()), driverFor(target.slot()));
            watches.set(target.slot(), watch);
        }
        return watch;
    }

    private long baseSocket(NativeHandle handle) {
        long socket = handle.raw();
        long base = kernel.innerSocket(socket, Win.SIO_BASE_HANDLE);
        for (int layer = 0; base < 0 && layer < MAX_LAYERS; layer++) {
            long inner = peel(socket);
            if (inner == socket) {
                break;
            }
            socket = inner;
            base = kernel.innerSocket(socket, Win.SIO_BASE_HANDLE);
        }
        if (base < 0) {
            throw new ReactorException(
                    ErrorCode.UNSUPPORTED_PLATFORM,
                    "cannot watch " + handle + ": a layered Winsock provider hides its base socket; remove the provider"
                            + " that 'netsh winsock show catalog' lists",
                    WinError.describe(kernel, (int) -base));
        }
        return base;
    }

    private long peel(long socket) {
        for (int query : LAYER_QUERIES) {
            long inner = kernel.innerSocket(socket, query);
            if (inner > 0 && inner != socket) {
                return inner;
            }
        }
        return socket;
    }

    private long driverFor(int slot) {
        return drivers.computeIfAbsent(slot / SOCKETS_PER_DRIVER, group -> {
            long driver = WinError.orRefuse(kernel, kernel.openSocketDriver(), "open " + Afd.DEVICE);
            int error = kernel.tie(driver, port);
            if (error != 0) {
                kernel.close(driver, false);
                throw WinError.refusal(kernel, error, "tie " + Afd.DEVICE + " to a completion port");
            }
            return driver;
        });
    }
}
