package io.sluice.kqueue;

import static io.sluice.kqueue.Flavor.EVFILT_PROC;
import static io.sluice.kqueue.Flavor.EVFILT_READ;
import static io.sluice.kqueue.Flavor.EVFILT_WRITE;
import static io.sluice.kqueue.Flavor.EV_ADD;
import static io.sluice.kqueue.Flavor.EV_CLEAR;
import static io.sluice.kqueue.Flavor.EV_DELETE;
import static io.sluice.kqueue.Flavor.EV_ONESHOT;
import static io.sluice.kqueue.Flavor.EV_RECEIPT;
import static io.sluice.kqueue.Flavor.MACOSX_EVFILT_EXCEPT;
import static io.sluice.kqueue.Host.MEMORY;

import io.sluice.internal.Slots;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.Descriptors;
import io.sluice.posix.sys.Linux;
import io.sluice.posix.sys.NativeBlock;
import java.util.ArrayDeque;

/**
 * One kqueue of the {@link KeventDouble}. As in BSD, a stimulus queues a knote, its filter runs when it is collected, and
 * a level-triggered one then goes to the back. The stimuli are the edges of an epoll instance, which is also the
 * kqueue's descriptor. A kqueue watches one process and has one user event at most.
 */
final class DoubleQueue {
    private static final int KNOWN_FLAGS = EV_ADD | EV_DELETE | EV_CLEAR | EV_ONESHOT | EV_RECEIPT;
    private static final int EDGE_BYTES = Abi.constant("sizeof(struct epoll_event)");
    private static final int EDGE_KEY = Abi.constant("offsetof(struct epoll_event, data)");
    private static final int EDGES = 64;

    private final Flavor flavor;
    private final Slots<Knote[]> byDescriptor = new Slots<>();
    private final ArrayDeque<Knote> active = new ArrayDeque<>();
    private final NativeBlock scratch = new NativeBlock(256);
    private final NativeBlock waiting = new NativeBlock(32);
    private final NativeBlock edges = new NativeBlock(EDGES * EDGE_BYTES);
    private Knote user;
    private Knote process;
    private int epoll;
    private int bell;

    DoubleQueue(Flavor flavor) {
        this.flavor = flavor;
    }

    int open() {
        epoll = Linux.epollCreate();
        if (epoll < 0) {
            return epoll;
        }
        bell = Linux.eventfdCreate(0, 0);
        if (bell < 0) {
            Host.close(epoll);
            return bell;
        }
        listen(bell, Host.POLLIN);
        return epoll;
    }

    synchronized void close() {
        Host.close(epoll);
        Host.close(bell);
        if (process != null) {
            Host.close(process.fd);
        }
    }

    /** Applies the change at an address, and returns its error or 0. */
    synchronized int apply(long change) {
        int flags = MEMORY.getShort(change + Flavor.FLAGS) & 0xFFFF;
        int notes = MEMORY.getInt(change + Flavor.FFLAGS);
        if ((flags & ~KNOWN_FLAGS) != 0) {
            throw new AssertionError("the double does not play the flags " + Integer.toHexString(flags));
        }
        Knote knote =
                knote(Math.toIntExact(MEMORY.getLong(change + Flavor.IDENT)), MEMORY.getShort(change + Flavor.FILTER));
        if (knote == null) {
            return Abi.constant("EINVAL");
        }
        boolean isNew = !knote.attached;
        if (isNew) {
            int code = (flags & EV_ADD) == 0 ? Abi.constant("ENOENT") : attach(knote);
            if (code != 0) {
                return code;
            }
            // Adding a knote again leaves these as they were.
            knote.flags = flags & (EV_CLEAR | EV_ONESHOT);
        }
        knote.udata = MEMORY.getLong(change + Flavor.UDATA);
        knote.wantedNotes = notes;
        setAttached(knote, (flags & EV_DELETE) == 0);
        if (knote.filter == flavor.userFilter && (notes & Flavor.NOTE_TRIGGER) != 0) {
            knote.triggered = true;
            scratch.bytes().putLong(0, 1);
            Descriptors.write(bell, scratch.address(), Long.BYTES);
        }
        // The manual pages promise to run a filter when it is first added, and not when it is changed.
        if (isNew || knote.triggered) {
            activate(knote);
        }
        return 0;
    }

    /** Waits for events, for ever if the timeout is negative. */
    int collect(long events, int room, long timeoutNanos) {
        long deadline = System.nanoTime() + timeoutNanos;
        while (true) {
            int count = scan(events, room);
            long remaining = deadline - System.nanoTime();
            if (count > 0 || (timeoutNanos >= 0 && remaining <= 0)) {
                return count;
            }
            int result = Host.await(epoll, Host.POLLIN, timeoutNanos < 0 ? -1 : remaining, waiting);
            if (result < 0) {
                return result;
            }
        }
    }

    private Knote knote(int ident, int filter) {
        if (filter == flavor.userFilter) {
            user = user == null ? new Knote(flavor, ident, filter) : user;
            return user.ident == ident ? user : null;
        } else if (filter == EVFILT_PROC) {
            return new Knote(flavor, ident, filter);
        }
        if (byDescriptor.get(ident) == null) {
            byDescriptor.set(ident, new Knote[] {
                new Knote(flavor, ident, EVFILT_READ),
                new Knote(flavor, ident, EVFILT_WRITE),
                new Knote(flavor, ident, MACOSX_EVFILT_EXCEPT)
            });
        }
        for (Knote knote : byDescriptor.get(ident)) {
            if (knote.filter == filter && (filter != MACOSX_EVFILT_EXCEPT || flavor == Flavor.MACOSX)) {
                return knote;
            }
        }
        return null;
    }

    private int attach(Knote knote) {
        if (knote.filter == flavor.userFilter) {
            return 0;
        } else if (knote.filter != EVFILT_PROC) {
            knote.kind = Host.kindOf(knote.fd, scratch);
            return knote.refusal(KeventDouble.find(knote.fd) != null, Host.state(knote.fd, scratch));
        }
        knote.fd = (int) Linux.call(Abi.constant("SYS_pidfd_open"), knote.ident, 0, 0, 0, 0, 0);
        if (knote.fd < 0) {
            return -knote.fd;
        }
        if (flavor == Flavor.MACOSX && (Host.state(knote.fd, scratch) & Host.POLLIN) != 0) {
            Host.close(knote.fd);
            return Abi.constant("ESRCH");
        }
        process = knote;
        listen(knote.fd, Host.POLLIN);
        return 0;
    }

    private void setAttached(Knote knote, boolean attached) {
        // Listening anew is an edge by itself, which would run the filter of a knote that was only changed.
        boolean changes = knote.attached != attached;
        knote.attached = attached;
        if (changes && knote.filter != flavor.userFilter && knote.filter != EVFILT_PROC) {
            int stimuli = 0;
            for (Knote sibling : byDescriptor.get(knote.fd)) {
                stimuli |= sibling.stimuli();
            }
            listen(knote.fd, stimuli);
        }
    }

    private void listen(int fd, int stimuli) {
        scratch.bytes().putInt(0, stimuli | Abi.constant("EPOLLET")).putLong(EDGE_KEY, fd);
        if (stimuli == 0) {
            Linux.epollControl(epoll, Abi.constant("EPOLL_CTL_DEL"), fd, scratch.address());
        } else if (Linux.epollControl(epoll, Abi.constant("EPOLL_CTL_MOD"), fd, scratch.address()) < 0) {
            Linux.epollControl(epoll, Abi.constant("EPOLL_CTL_ADD"), fd, scratch.address());
        }
    }

    private void activate(Knote knote) {
        if (knote != null && knote.attached && !knote.queued) {
            knote.queued = true;
            active.add(knote);
        }
    }

    private synchronized int scan(long events, int room) {
        takeStimuli();
        int count = 0;
        for (int turns = active.size(); turns > 0 && count < room; turns--) {
            Knote knote = active.remove();
            knote.queued = false;
            int state = knote.filter == flavor.userFilter || !knote.attached ? 0 : Host.state(knote.fd, scratch);
            if ((state & Host.POLLNVAL) != 0) {
                // Closing a descriptor deletes its knotes.
                knote.attached = false;
            }
            if (knote.attached && knote.fires(state)) {
                deliver(knote, events + (long) count++ * flavor.keventBytes);
            }
        }
        return count;
    }

    private void takeStimuli() {
        int count;
        do {
            count = Linux.epollWait(epoll, edges.address(), EDGES, 0);
            for (int i = 0; i < count; i++) {
                Knote[] knotes = byDescriptor.get(edges.bytes().getInt(i * EDGE_BYTES + EDGE_KEY));
                for (int each = 0; knotes != null && each < knotes.length; each++) {
                    activate(knotes[each]);
                }
            }
        } while (count == EDGES);
        activate(process);
    }

    private void deliver(Knote knote, long event) {
        int flags = knote.flags | knote.foundFlags;
        MEMORY.setMemory(event, flavor.keventBytes, (byte) 0);
        MEMORY.setLong(event + Flavor.IDENT, knote.ident);
        MEMORY.setShort(event + Flavor.FILTER, (short) knote.filter);
        // macOS hands back the flags that the knote was added with.
        MEMORY.setShort(event + Flavor.FLAGS, (short) (flavor == Flavor.MACOSX ? flags | EV_ADD : flags));
        MEMORY.setInt(event + Flavor.FFLAGS, knote.foundNotes);
        MEMORY.setLong(event + Flavor.UDATA, knote.udata);
        if ((flags & EV_ONESHOT) != 0) {
            setAttached(knote, false);
        } else if ((flags & EV_CLEAR) != 0) {
            knote.triggered = false;
        } else {
            activate(knote);
        }
    }
}
