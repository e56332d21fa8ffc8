package io.sluice.kqueue;

import io.sluice.api.ErrorCode;
import io.sluice.api.Interest;
import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorException;
import io.sluice.internal.Arguments;
import io.sluice.internal.Slots;
import io.sluice.posix.BsdReadiness;
import io.sluice.posix.Poller;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Errno;
import io.sluice.posix.sys.KeventList;
import io.sluice.posix.sys.Kqueues;
import io.sluice.posix.sys.NativeBlock;
import io.sluice.spi.Driver;
import io.sluice.spi.NativeHandle;
import io.sluice.spi.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Readiness from kqueue. Changes are put off and travel with the next wait, so they cost no call of their own, and one
 * that is taken back in time costs nothing. A user event ends a wait early.
 */
final class KqueuePoller implements Poller {
    private static final int MAX_BATCH = 1024;
    private static final int WAKE_IDENT = 0;

    /** macOS refuses a timeout of years. The reactor calls again when a wait ends early. */
    private static final long MAX_WAIT_NANOS = TimeUnit.DAYS.toNanos(1);

    /** What the kernels say of a descriptor whose kind has no such filter. */
    private static final Set<String> NO_SUCH_FILTER = Set.of("EINVAL", "ENODEV", "ENXIO", "ENOTSUP", "EOPNOTSUPP");

    private final Kqueues kernel;
    private final Filters filters;
    private final int user;
    private final int receipt;
    private final int error;
    private final int oneShot;
    private final int batchSize;
    private final KeventList changes;
    private final KeventList events;
    private final KeventList trigger;
    private final NativeBlock timeout = new NativeBlock(Abi.constant("sizeof(struct timespec)"));
    private final Slots<Source> byDescriptor = new Slots<>();
    private final List<Source> changed = new ArrayList<>();
    private final int queue;

    KqueuePoller(Kqueues kernel, int capacity) {
        Abi abi = kernel.abi();
        this.kernel = kernel;
        filters = new Filters(abi);
        user = abi.value("EVFILT_USER");
        receipt = abi.value("EV_RECEIPT");
        error = abi.value("EV_ERROR");
        oneShot = abi.value("EV_ONESHOT");
        batchSize = Math.min(capacity * Filters.MAX_CHANGES + 1, MAX_BATCH);
        changes = new KeventList(abi, batchSize);
        events = new KeventList(abi, batchSize);
        trigger = new KeventList(abi, 1);
        trigger.set(0, WAKE_IDENT, user, 0, abi.value("NOTE_TRIGGER"), Filters.NO_KEY);
        changes.set(0, WAKE_IDENT, user, abi.value("EV_ADD") | abi.value("EV_CLEAR"), 0, Filters.NO_KEY);
        queue = Errno.orRefuse(kernel.open(), "open a kqueue");
        int result = kernel.call(queue, changes.address(), 1, 0, 0, 0);
        if (result < 0) {
            close();
            throw Errno.refusal(-result, "add a user event to a kqueue");
        }
    }

    @Override
    public boolean add(Target target, Interest interest) {
        NativeHandle handle = target.handle();
        if (BsdReadiness.isAlwaysReady(handle)) {
            return false;
        }
        if (byDescriptor.get((int) handle.raw()) != null) {
            // The kernel would quietly give the first registration's filters to the second.
            throw Arguments.invalid(handle + " is registered with this reactor already");
        }
        BsdReadiness.refuseFifoOnMacOs(kernel.abi(), handle);
        Source source = new Source(target.id(), handle, interest);
        if (!canServe(source, interest)) {
            throw new ReactorException(
                    ErrorCode.UNSUPPORTED_PLATFORM,
                    "this system's kqueue does not report urgent data; use the backend poll for " + handle);
        }
        if (!handle.type().isSocket() && handle.type() != OwnedHandle.Type.PIPE) {
            requireAnyFilter(source);
        }
        byDescriptor.set(source.fd(), source);
        markChanged(source);
        return true;
    }

    @Override
    public int change(Target target, Interest from, Interest to) {
        Source source = sourceOf(target);
        if (!canServe(source, to)) {
            return -Abi.constant("EOPNOTSUPP");
        }
        source.interest = to;
        markChanged(source);
        return 0;
    }

    /** This cannot be put off: the descriptor may stay open, or its number may pass to another. */
    @Override
    public void remove(Target target, Interest from) {
        Source source = sourceOf(target);
        byDescriptor.set(source.fd(), null);
        unmark(source);
        applyNow(filters.encode(source, 0, receipt, changes, 0));
    }

    @Override
    public boolean poll(int maxEvents, Listener listener) {
        return harvest(0, maxEvents, listener);
    }

    @Override
    public boolean await(long deadlineNanos, int maxEvents, Listener listener) {
        long remaining = deadlineNanos == Driver.NO_DEADLINE ? MAX_WAIT_NANOS : deadlineNanos - System.nanoTime();
        return harvest(Math.max(0, Math.min(remaining, MAX_WAIT_NANOS)), maxEvents, listener);
    }

    @Override
    public void wake() {
        Errno.orRefuse(kernel.call(queue, trigger.address(), 1, 0, 0, 0), "wake the reactor");
    }

    @Override
    public void close() {
        kernel.close(queue);
    }

    private boolean canServe(Source source, Interest interest) {
        return filters.hasUrgent || !source.wantsUrgentData(interest);
    }

    /** Asks at once, so that the caller keeps a device that cannot be watched. The next wait corrects the filter. */
    private void requireAnyFilter(Source source) {
        int code = tryFilter(source, Source.READ);
        if (code != 0 && tryFilter(source, Source.WRITE) != 0) {
            throw NO_SUCH_FILTER.contains(Errno.name(code))
                    ? BsdReadiness.unwatchable(source.handle, code)
                    : Errno.refusal(code, "watch " + source.handle);
        }
    }

    private int tryFilter(Source source, int filter) {
        int result = applyNow(filters.encode(source, filter, receipt, changes, 0));
        int code = result < 0 ? -result : (int) events.data(0);
        if (code != 0) {
            source.installed = 0;
        }
        return code;
    }

    /** Makes changes that ask for receipts. Those fill the room given, so no event is taken. */
    private int applyNow(int count) {
        timeout.putTimespec(0, 0);
        return count == 0
                ? 0
                : kernel.call(queue, changes.address(), count, events.address(), count, timeout.address());
    }

    private boolean harvest(long timeoutNanos, int maxEvents, Listener listener) {
        int room = Math.max(1, Math.min(maxEvents, batchSize));
        // A failed change that finds no room for its error ends the call, and the rest of the list is lost.
        boolean failed = !changesFit(room) && applyAll(listener);
        int changeCount = encodeChanges(0);
        timeout.putTimespec(0, failed ? 0 : timeoutNanos);
        int count = kernel.call(queue, changes.address(), changeCount, events.address(), room, timeout.address());
        if (count == -Errno.EINTR) {
            // Changes are made before the wait begins.
            return false;
        }
        // A call that reports a failed change reports no events.
        return dispatch(Errno.orRefuse(count, "wait in kevent"), listener) || count == room;
    }

    private boolean changesFit(int room) {
        int count = 0;
        for (int i = 0; i < changed.size() && count <= room; i++) {
            Source source = changed.get(i);
            int needed = source.needed();
            count += Integer.bitCount(source.deletions(needed)) + Integer.bitCount(source.additions(needed));
        }
        return count <= Math.min(room, batchSize - Filters.MAX_CHANGES);
    }

    private boolean applyAll(Listener listener) {
        boolean failed = false;
        while (!changed.isEmpty()) {
            failed |= dispatch(Errno.orRefuse(applyNow(encodeChanges(receipt)), "change a kqueue"), listener);
        }
        return failed;
    }

    private int encodeChanges(int moreFlags) {
        int count = 0;
        while (!changed.isEmpty() && count + Filters.MAX_CHANGES <= batchSize) {
            Source source = changed.get(changed.size() - 1);
            unmark(source);
            count = filters.encode(source, source.needed(), moreFlags, changes, count);
        }
        return count;
    }

    /** Returns true if a change failed. */
    private boolean dispatch(int count, Listener listener) {
        boolean failed = false;
        for (int index = 0; index < count; index++) {
            if (events.filter(index) == user) {
                listener.woken();
                continue;
            }
            boolean isReply = (events.flags(index) & error) != 0;
            int code = isReply ? (int) events.data(index) : 0;
            failed |= code != 0;
            Source source = byDescriptor.get(events.ident(index));
            if (source == null || source.id != events.key(index)) {
                continue;
            }
            if (!isReply) {
                report(source, index, listener);
            } else if (code != 0) {
                refused(source, filters.origin(source, events, index), code, listener);
            }
        }
        return failed;
    }

    private void report(Source source, int index, Listener listener) {
        int origin = filters.origin(source, events, index);
        Interest ready = filters.decode(source, origin, events, index);
        if ((events.flags(index) & oneShot) != 0) {
            // The kernel drops the filters of a device that is revoked, and says so with this flag.
            source.installed &= ~origin;
            markChanged(source);
        } else if (!ready.isEmpty() && (origin == Source.ENDING || origin == Source.URGENT)) {
            source.standing |= origin;
            markChanged(source);
        }
        if (!ready.isEmpty()) {
            listener.ready(source.id, ready);
        }
    }

    private void refused(Source source, int filter, int code, Listener listener) {
        source.installed &= ~filter;
        if (filter == Source.WRITE && Errno.name(code).equals("EPIPE")) {
            source.broken = true;
            markChanged(source);
        } else {
            listener.failed(source.id, code);
        }
    }

    private void markChanged(Source source) {
        if (source.place == Source.UNCHANGED) {
            source.place = changed.size();
            changed.add(source);
        }
    }

    private void unmark(Source source) {
        if (source.place != Source.UNCHANGED) {
            Source last = changed.get(changed.size() - 1);
            changed.set(source.place, last);
            changed.remove(changed.size() - 1);
            last.place = source.place;
            source.place = Source.UNCHANGED;
        }
    }

    private Source sourceOf(Target target) {
        return Objects.requireNonNull(byDescriptor.get((int) target.handle().raw()), "the target is not watched");
    }
}
