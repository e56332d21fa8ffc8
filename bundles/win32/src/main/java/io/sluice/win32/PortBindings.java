package io.sluice.win32;

import io.sluice.internal.Slots;
import io.sluice.spi.Target;
import io.sluice.win32.sys.Layout;
import io.sluice.win32.sys.Win;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * How the end of a handle's calls gets to the port.
 *
 * <p>A handle is tied to the port by its first overlapped call, not when it is registered, so that until then it can go
 * anywhere. A tie lasts for good unless Windows agrees to undo it. A handle that is tied elsewhere, or is borrowed and
 * so not Sluice's to tie, has each call signal an event instead, which a thread-pool wait relays.
 */
final class PortBindings {
    /** In an OVERLAPPED's event, this bit keeps the packet from the port that the handle is tied to. */
    static final long NO_PACKET = 1;

    private final Kernel kernel;
    private final long port;

    /** Stands for the port in a handle, which may outlive it. The port's own number can be given out again. */
    private final Object identity = new Object();

    private final Slots<WinHandle> bound = new Slots<>();

    PortBindings(Kernel kernel, long port) {
        this.kernel = kernel;
        this.port = port;
    }

    /** Makes sure that the call which is about to use {@code request} ends in a packet. */
    void prepare(Request request, Target target) {
        WinHandle handle = (WinHandle) target.handle();
        if (bound.get(target.slot()) == null) {
            if (!isTied(handle) && !handle.isBorrowed() && kernel.tie(handle.raw(), port) == 0) {
                handle.tiedTo = identity;
            }
            bound.set(target.slot(), handle);
        }
        if (!isTied(handle)) {
            if (request.event == 0) {
                request.event = WinError.orRefuse(kernel, kernel.openEvent(), "create an event");
            }
            if (request.relay == null) {
                request.relay = new SignalRelay(kernel, port, request.event, new AtomicInteger());
            }
            request.relayed = true;
            request.memory.putLong(Layout.OVERLAPPED_EVENT, request.event | NO_PACKET);
        }
    }

    /** Tells whether a relayed call is still going on, and if so has its end reported by a packet. */
    boolean awaitRelay(Request request) {
        // The kernel stores the status and then sets the event. A signal that finds no status is an earlier call's.
        do {
            if (Objects.requireNonNull(request.relay).arm(request.address) == SignalRelay.ARMED) {
                return true;
            }
        } while (request.status() == Win.STATUS_PENDING);
        return false;
    }

    /** Lets a handle that has no call pending go to another port, if Windows allows it. */
    void leave(int slot) {
        WinHandle handle = bound.get(slot);
        if (handle != null) {
            bound.set(slot, null);
            if (isTied(handle) && handle.isOpen() && kernel.untie(handle.raw()) == 0) {
                handle.tiedTo = null;
            }
        }
    }

    void leaveAll() {
        IntStream.range(0, bound.limit()).forEach(this::leave);
    }

    private boolean isTied(WinHandle handle) {
        return identity.equals(handle.tiedTo);
    }
}
