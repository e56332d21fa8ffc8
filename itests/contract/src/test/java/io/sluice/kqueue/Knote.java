package io.sluice.kqueue;

import static io.sluice.kqueue.Flavor.EVFILT_PROC;
import static io.sluice.kqueue.Flavor.EVFILT_READ;
import static io.sluice.kqueue.Flavor.EVFILT_WRITE;
import static io.sluice.kqueue.Flavor.EV_EOF;
import static io.sluice.kqueue.Flavor.EV_ONESHOT;
import static io.sluice.kqueue.Flavor.MACOSX_EVFILT_EXCEPT;
import static io.sluice.kqueue.Flavor.NOTE_EXIT;
import static io.sluice.kqueue.Flavor.NOTE_OOB;
import static io.sluice.kqueue.Host.POLLERR;
import static io.sluice.kqueue.Host.POLLHUP;
import static io.sluice.kqueue.Host.POLLIN;
import static io.sluice.kqueue.Host.POLLOUT;
import static io.sluice.kqueue.Host.POLLPRI;
import static io.sluice.kqueue.Host.POLLRDHUP;

import io.sluice.kqueue.Host.Kind;
import io.sluice.posix.sys.Abi;

/** One filter on one identifier in the double, and the rules by which each system attaches and fires it. */
final class Knote {
    private static final int SOCKET_ERROR = Abi.constant("ECONNRESET");

    final Flavor flavor;
    final int ident;
    final int filter;

    /** The Linux descriptor that tells of the condition. */
    int fd;

    Kind kind = Kind.OTHER;
    boolean attached;
    boolean queued;
    boolean triggered;
    int flags;
    int wantedNotes;
    long udata;

    /** What the last {@link #fires} found. */
    int foundFlags;

    int foundNotes;

    Knote(Flavor flavor, int ident, int filter) {
        this.flavor = flavor;
        this.ident = ident;
        this.filter = filter;
        this.fd = ident;
    }

    /** Returns the error with which the system refuses this filter on a descriptor, or 0. */
    int refusal(boolean isKqueue, int state) {
        if (kind == Kind.CLOSED) {
            return Abi.constant("EBADF");
        } else if ((isKqueue && filter != EVFILT_READ) || (filter == MACOSX_EVFILT_EXCEPT && kind != Kind.SOCKET)) {
            return Abi.constant("EINVAL");
        } else if (kind == Kind.FILE) {
            throw new AssertionError("a kqueue is silent about a file at its end, so none may be given one");
        } else if (flavor == Flavor.MACOSX) {
            return kind == Kind.MEMORY_DEVICE || kind == Kind.CONTROLLING_TERMINAL ? Abi.constant("EINVAL") : 0;
        } else if (kind == Kind.PIPE && filter == EVFILT_WRITE && (state & (POLLERR | POLLHUP)) != 0) {
            return Abi.constant("EPIPE");
        }
        return kind == Kind.MEMORY_DEVICE ? Abi.constant("ENODEV") : 0;
    }

    /** Returns the Linux events after which the filter must run again. */
    int stimuli() {
        if (!attached) {
            return 0;
        }
        return filter == EVFILT_WRITE ? POLLOUT : POLLIN | POLLPRI | POLLRDHUP;
    }

    /** Runs the filter on what Linux says of the descriptor. */
    boolean fires(int state) {
        foundFlags = 0;
        foundNotes = 0;
        if (filter == flavor.userFilter) {
            return triggered;
        } else if (filter == EVFILT_PROC) {
            foundFlags = EV_EOF | EV_ONESHOT;
            foundNotes = NOTE_EXIT;
            return (state & POLLIN) != 0 && (wantedNotes & NOTE_EXIT) != 0;
        } else if (kind == Kind.SOCKET) {
            return firesOnSocket(state);
        }
        // macOS watches a FIFO as it does a file, by its count of bytes alone.
        boolean ended = (state & (POLLHUP | POLLERR)) != 0 && !(flavor == Flavor.MACOSX && kind == Kind.FIFO);
        foundFlags = ended ? EV_EOF : 0;
        return ended || (state & (filter == EVFILT_WRITE ? POLLOUT : POLLIN)) != 0;
    }

    /** The except filter of macOS is its read filter with one more case, so ordinary data fires it too. */
    private boolean firesOnSocket(int state) {
        if ((wantedNotes & NOTE_OOB) != 0 && (state & POLLPRI) != 0) {
            foundNotes = NOTE_OOB;
            return true;
        }
        if ((state & (POLLHUP | POLLRDHUP | POLLERR)) == POLLHUP) {
            // Linux calls a socket that was never connected hung up. BSD has nothing to say of it.
            return false;
        }
        if ((state & (filter == EVFILT_WRITE ? POLLHUP : POLLRDHUP)) != 0) {
            foundFlags = EV_EOF;
            foundNotes = (state & POLLERR) != 0 ? SOCKET_ERROR : 0;
            return true;
        }
        return (state & (POLLERR | (filter == EVFILT_WRITE ? POLLOUT : POLLIN))) != 0;
    }
}
