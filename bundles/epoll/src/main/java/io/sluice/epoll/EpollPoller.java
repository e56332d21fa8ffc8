package io.sluice.epoll;

import io.sluice.api.ErrorCode;
import io.sluice.api.Interest;
import io.sluice.api.ReactorException;
import io.sluice.internal.Arguments;
import io.sluice.posix.Poller;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Descriptors;
import io.sluice.posix.sys.Errno;
import io.sluice.posix.sys.HotCalls;
import io.sluice.posix.sys.Linux;
import io.sluice.posix.sys.NativeBlock;
import io.sluice.posix.sys.ReadinessBits;
import io.sluice.spi.Driver;
import io.sluice.spi.Target;
import java.nio.ByteBuffer;

/**
 * Readiness from epoll. An eventfd ends a wait early, and a timerfd ends it on time: epoll's own timeouts are late by
 * the thread's timer slack. Both are edge-triggered, so neither is ever read.
 */
final class EpollPoller implements Poller {
    private static final ReadinessBits BITS = ReadinessBits.named("EPOLL", 0);
    private static final int ONESHOT = Abi.constant("EPOLLONESHOT");
    private static final int EDGE = Abi.constant("EPOLLET");
    private static final int ADD = Abi.constant("EPOLL_CTL_ADD");
    private static final int MODIFY = Abi.constant("EPOLL_CTL_MOD");
    private static final int DELETE = Abi.constant("EPOLL_CTL_DEL");
    private static final int ENOENT = Abi.constant("ENOENT");
    private static final int EVENT_SIZE = Abi.constant("sizeof(struct epoll_event)");
    private static final int MASK = Abi.constant("offsetof(struct epoll_event, events)");
    private static final int KEY = Abi.constant("offsetof(struct epoll_event, data)");
    private static final int EXPIRY = Abi.constant("offsetof(struct itimerspec, it_value)");

    private static final long WAKE_KEY = 0;
    private static final long TIMER_KEY = 4;
    private static final int OWN_DESCRIPTORS = 2;
    private static final int MAX_BATCH = 1024;
    private static final int NOT_OPEN = -1;

    private final HotCalls system = new HotCalls();
    private final NativeBlock change = new NativeBlock(EVENT_SIZE);
    private final NativeBlock timerSetting = new NativeBlock(Abi.constant("sizeof(struct itimerspec)"));
    private final NativeBlock one = new NativeBlock(Long.BYTES);
    private final UnprovenDevices unproven = new UnprovenDevices();
    private final NativeBlock events;
    private final int batchSize;
    private int epoll = NOT_OPEN;
    private int wakeFd = NOT_OPEN;
    private int timerFd = NOT_OPEN;

    /** When the timer fires, until its event has been seen. */
    private long timerDeadline = Driver.NO_DEADLINE;

    EpollPoller(int capacity) {
        batchSize = Math.min(capacity + OWN_DESCRIPTORS, MAX_BATCH);
        events = new NativeBlock(batchSize * EVENT_SIZE);
        one.bytes().putLong(0, 1);
        try {
            epoll = Errno.orRefuse(Linux.epollCreate(), "open an epoll instance");
            wakeFd = Errno.orRefuse(Linux.eventfdCreate(0, Abi.constant("EFD_NONBLOCK")), "open an eventfd");
            timerFd = Errno.orRefuse(Linux.timerfdCreate(Abi.constant("TFD_NONBLOCK")), "open a timerfd");
            Errno.orRefuse(control(ADD, wakeFd, BITS.read() | EDGE, WAKE_KEY), "watch an eventfd");
            Errno.orRefuse(control(ADD, timerFd, BITS.read() | EDGE, TIMER_KEY), "watch a timerfd");
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Throws if the kernel will never serve a poller. A shortage may pass, so opening a reactor reports that. */
    static void probe() {
        try {
            new EpollPoller(1).close();
        } catch (ReactorException e) {
            if (e.code() != ErrorCode.LIMIT) {
                throw e;
            }
        }
    }

    @Override
    public boolean add(Target target, Interest interest) {
        int result = control(ADD, target, interest);
        if (result >= 0) {
            unproven.added(target, interest);
            return true;
        }
        if (result == -Errno.EPERM) {
            return false;
        }
        throw switch (Errno.name(-result)) {
            case "EEXIST" -> Arguments.invalid(target.handle() + " is registered with this reactor already");
            case "ENOSPC" -> Errno.refusal(-result, "watch " + target.handle() + " within fs.epoll.max_user_watches");
            default -> Errno.refusal(-result, "watch " + target.handle());
        };
    }

    @Override
    public int change(Target target, Interest from, Interest to) {
        int result = control(MODIFY, target, to);
        if (result == -ENOENT) {
            // The kernel had no memory to add a device again.
            result = control(ADD, target, to);
        }
        if (result >= 0) {
            unproven.changed(target, to);
        }
        return result;
    }

    /** Closing would not be enough: epoll watches the open file, which a duplicate keeps alive. */
    @Override
    public void remove(Target target, Interest from) {
        control(DELETE, target, from);
        unproven.removed(target);
    }

    @Override
    public boolean poll(int maxEvents, Listener listener) {
        return harvest(0, maxEvents, listener);
    }

    @Override
    public boolean await(long deadlineNanos, int maxEvents, Listener listener) {
        return harvest(armTimer(deadlineNanos) ? -1 : 0, maxEvents, listener);
    }

    @Override
    public void wake() {
        Errno.orRefuse((int) Descriptors.write(wakeFd, one.address(), Long.BYTES), "wake the reactor");
    }

    @Override
    public void close() {
        for (int fd : new int[] {epoll, wakeFd, timerFd}) {
            if (fd != NOT_OPEN) {
                Descriptors.close(fd);
            }
        }
        epoll = NOT_OPEN;
        wakeFd = NOT_OPEN;
        timerFd = NOT_OPEN;
    }

    /**
     * Makes the timer fire by the deadline, or returns false if that has passed. A timer that is set for earlier is left
     * alone: a deadline that keeps moving away then costs one early return, and not a call for each wait.
     */
    private boolean armTimer(long deadlineNanos) {
        if (deadlineNanos == Driver.NO_DEADLINE) {
            return true;
        }
        long remaining = deadlineNanos - System.nanoTime();
        if (remaining > 0 && (timerDeadline == Driver.NO_DEADLINE || deadlineNanos - timerDeadline < 0)) {
            timerSetting.putTimespec(EXPIRY, remaining);
            Errno.orRefuse(Linux.timerfdSet(timerFd, timerSetting.address()), "set a timerfd");
            timerDeadline = deadlineNanos;
        }
        return remaining > 0;
    }

    private boolean harvest(int timeoutMillis, int maxEvents, Listener listener) {
        int room = Math.max(1, Math.min(maxEvents, batchSize));
        boolean maySleep = !unproven.areAwaited() || renewDevices(listener);
        int count = system.epollWait(epoll, events.address(), room, maySleep ? timeoutMillis : 0);
        if (count == -Errno.EINTR) {
            return false;
        }
        Errno.orRefuse(count, "wait in epoll");
        ByteBuffer memory = events.bytes();
        for (int offset = 0; offset < count * EVENT_SIZE; offset += EVENT_SIZE) {
            long key = memory.getLong(offset + KEY);
            if (key == WAKE_KEY) {
                listener.woken();
            } else if (key == TIMER_KEY) {
                timerDeadline = Driver.NO_DEADLINE;
            } else {
                listener.ready(key, BITS.decode(memory.getInt(offset + MASK)));
            }
        }
        return count == room;
    }

    /** Returns whether a wait may sleep. The error of a device that is left can end at any time, with no wake-up. */
    private boolean renewDevices(Listener listener) {
        boolean[] failed = {false};
        unproven.renew((target, interest) -> {
            control(DELETE, target, interest);
            int result = control(ADD, target, interest);
            if (result < 0) {
                failed[0] = true;
                listener.failed(target.id(), -result);
            }
        });
        return !failed[0] && !unproven.areAwaited();
    }

    /** No mask hides errors and hang-ups, but a one-shot entry falls silent after the first. */
    private int control(int command, Target target, Interest interest) {
        int mask = interest.isEmpty() ? ONESHOT : BITS.encode(interest);
        return control(command, (int) target.handle().raw(), mask, target.id());
    }

    private int control(int command, int fd, int mask, long key) {
        change.bytes().putInt(MASK, mask).putLong(KEY, key);
        return system.epollControl(epoll, command, fd, change.address());
    }
}
