package io.sluice.poll;

import io.sluice.api.ErrorCode;
import io.sluice.api.Interest;
import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorException;
import io.sluice.posix.BsdReadiness;
import io.sluice.posix.Poller;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Descriptors;
import io.sluice.posix.sys.Errno;
import io.sluice.posix.sys.NativeBlock;
import io.sluice.posix.sys.PollArray;
import io.sluice.spi.Driver;
import io.sluice.spi.NativeHandle;
import io.sluice.spi.Target;
import java.util.Arrays;

/** Readiness from {@code poll}, over an array without gaps. Its first entry is a pipe that ends a wait early. */
final class PollPoller implements Poller {
    private static final int WAKE_INDEX = 0;
    private static final int DRAIN_BYTES = 256;
    private static final boolean MAC_OS = Abi.current().system().equals("macosx");
    private static final int MAX_ENTRIES = MAC_OS ? Abi.constant("OPEN_MAX") : Integer.MAX_VALUE;

    private final PollArray entries = new PollArray(64);
    private final NativeBlock wakeByte = new NativeBlock(1);
    private final NativeBlock drained = new NativeBlock(DRAIN_BYTES);
    private final int[] wakePipe = new int[2];
    private Target[] targetByIndex = new Target[16];
    private int[] indexBySlot = new int[16];
    private int count = WAKE_INDEX + 1;

    /** The entry looked at last. A scan goes on from here, so that a small budget starves nobody. */
    private int cursor;

    PollPoller() {
        Errno.orRefuse(Descriptors.pipe(wakePipe), "open a pipe");
        try {
            for (int end : wakePipe) {
                Errno.orRefuse(Descriptors.setNonBlocking(end, true), "make a pipe non-blocking");
            }
        } catch (RuntimeException e) {
            close();
            throw e;
        }
        entries.set(WAKE_INDEX, wakePipe[0], Interest.READ);
    }

    @Override
    public boolean add(Target target, Interest interest) {
        NativeHandle handle = target.handle();
        BsdReadiness.refuseFifoOnMacOs(Abi.current(), handle);
        if (!PollArray.accepts((int) handle.raw())) {
            if (MAC_OS && BsdReadiness.isAlwaysReady(handle)) {
                return false;
            }
            throw MAC_OS && handle.type() == OwnedHandle.Type.DEVICE
                    ? BsdReadiness.unwatchable(handle, Abi.constant("EINVAL"))
                    : Errno.refusal(Errno.EBADF, "watch " + handle);
        }
        if (count == MAX_ENTRIES) {
            throw new ReactorException(
                    ErrorCode.LIMIT,
                    "this system's poll takes " + MAX_ENTRIES + " descriptors at most; use the backend kqueue");
        }
        entries.set(count, fd(target), toAskFor(target, interest));
        if (count == targetByIndex.length) {
            targetByIndex = Arrays.copyOf(targetByIndex, count * 2);
        }
        if (target.slot() >= indexBySlot.length) {
            indexBySlot = Arrays.copyOf(indexBySlot, target.slot() * 2);
        }
        place(target, count++);
        return true;
    }

    @Override
    public int change(Target target, Interest from, Interest to) {
        entries.set(indexBySlot[target.slot()], fd(target), toAskFor(target, to));
        return 0;
    }

    @Override
    public void remove(Target target, Interest from) {
        int gap = indexBySlot[target.slot()];
        entries.copy(--count, gap);
        place(targetByIndex[count], gap);
        Arrays.fill(targetByIndex, count, count + 1, null);
    }

    @Override
    public boolean poll(int maxEvents, Listener listener) {
        return harvest(0, maxEvents, listener);
    }

    @Override
    public boolean await(long deadlineNanos, int maxEvents, Listener listener) {
        long timeoutNanos = deadlineNanos == Driver.NO_DEADLINE
                ? PollArray.FOREVER
                : Math.max(0, deadlineNanos - System.nanoTime());
        return harvest(timeoutNanos, maxEvents, listener);
    }

    @Override
    public void wake() {
        int result = (int) Descriptors.write(wakePipe[1], wakeByte.address(), 1);
        // A full pipe wakes as well as one more byte would.
        if (result != -Errno.EAGAIN) {
            Errno.orRefuse(result, "wake the reactor");
        }
    }

    @Override
    public void close() {
        Descriptors.close(wakePipe[0]);
        Descriptors.close(wakePipe[1]);
    }

    private boolean harvest(long timeoutNanos, int maxEvents, Listener listener) {
        int found = entries.poll(count, timeoutNanos);
        // EAGAIN is how macOS reports a passing lack of kernel memory.
        if (found == -Errno.EINTR || found == -Errno.EAGAIN) {
            return false;
        }
        int budget = Math.min(Errno.orRefuse(found, "wait in poll"), Math.max(1, maxEvents));
        for (int looked = 0, left = budget; looked < count && left > 0; looked++) {
            cursor = cursor + 1 < count ? cursor + 1 : 0;
            Interest ready = entries.ready(cursor);
            if (!ready.isEmpty()) {
                left--;
                report(cursor, ready, listener);
            }
        }
        return found > budget;
    }

    private void report(int index, Interest ready, Listener listener) {
        if (index == WAKE_INDEX) {
            Descriptors.read(wakePipe[0], drained.address(), DRAIN_BYTES);
            listener.woken();
        } else {
            Target target = targetByIndex[index];
            listener.ready(target.id(), MAC_OS ? withoutHalfClose(target, ready) : ready);
        }
    }

    /**
     * macOS watches nothing for an entry that asks for nothing, so there a hang-up must be asked for. Not so for a socket,
     * whose half-close would then be reported without end.
     */
    private static Interest toAskFor(Target target, Interest interest) {
        if (!MAC_OS || interest.isEmpty()) {
            return interest;
        }
        return target.handle().type().isSocket() || interest.includesAny(Interest.WRITE)
                ? interest.without(Interest.HANGUP)
                : interest.with(Interest.HANGUP);
    }

    /** macOS reports the end of either direction of a socket as a hang-up, and then hides that there is room to write. */
    private static Interest withoutHalfClose(Target target, Interest ready) {
        if (!ready.includesAny(Interest.HANGUP)
                || !target.handle().type().isSocket()
                || BsdReadiness.isHungUp(fd(target))) {
            return ready;
        }
        boolean readable = !PollArray.probe(fd(target), Interest.READ).isEmpty();
        boolean writable = !PollArray.probe(fd(target), Interest.WRITE).isEmpty();
        return (readable ? Interest.READ : Interest.NONE).with(writable ? Interest.WRITE : Interest.NONE);
    }

    private void place(Target target, int index) {
        targetByIndex[index] = target;
        indexBySlot[target.slot()] = index;
    }

    private static int fd(Target target) {
        return (int) target.handle().raw();
    }
}
