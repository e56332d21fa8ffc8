package io.sluice.kqueue;

import io.sluice.api.Interest;
import io.sluice.api.OwnedHandle;
import io.sluice.posix.BsdReadiness;
import io.sluice.posix.sys.Abi;
import io.sluice.posix.sys.KeventList;

/** Translates between a {@link Source}'s filters and one system's {@code struct kevent}. */
final class Filters {

    /** The key of a change whose outcome nobody needs. No target has this id. */
    static final long NO_KEY = 0;

    /** The most changes that one source needs at a time. */
    static final int MAX_CHANGES = 5;

    private static final Interest HUNG_UP = Interest.READ.with(Interest.HANGUP);
    private static final Interest BROKEN = Interest.WRITE.with(Interest.ERROR);

    /** Whether the kernel can watch for urgent data. FreeBSD's cannot. */
    final boolean hasUrgent;

    private final int read;
    private final int write;
    private final int except;
    private final int outOfBand;
    private final int add;
    private final int delete;
    private final int clear;
    private final int end;

    Filters(Abi abi) {
        hasUrgent = abi.has("EVFILT_EXCEPT");
        read = abi.value("EVFILT_READ");
        write = abi.value("EVFILT_WRITE");
        except = hasUrgent ? abi.value("EVFILT_EXCEPT") : 0;
        outOfBand = hasUrgent ? abi.value("NOTE_OOB") : 0;
        add = abi.value("EV_ADD");
        delete = abi.value("EV_DELETE");
        clear = abi.value("EV_CLEAR");
        end = abi.value("EV_EOF");
    }

    /**
     * Appends the changes that give a source the {@code needed} filters, and returns the new length of the list.
     * Deletions come first: adding the read filter again would not change how it is triggered.
     */
    int encode(Source source, int needed, int moreFlags, KeventList changes, int length) {
        int fd = source.fd();
        int next = length;
        for (int left = source.deletions(needed); left != 0; left &= left - 1) {
            changes.set(next++, fd, number(Integer.lowestOneBit(left)), delete | moreFlags, 0, NO_KEY);
        }
        for (int left = source.additions(needed); left != 0; left &= left - 1) {
            int filter = Integer.lowestOneBit(left);
            int flags = add | moreFlags | (filter == Source.ENDING || filter == Source.URGENT ? clear : 0);
            changes.set(next++, fd, number(filter), flags, filter == Source.URGENT ? outOfBand : 0, source.id);
        }
        source.installed = needed;
        source.standing = 0;
        return next;
    }

    /** Returns which of a source's filters an event comes from. */
    int origin(Source source, KeventList events, int index) {
        int number = events.filter(index);
        if (number == read) {
            return (source.installed & Source.ENDING) != 0 ? Source.ENDING : Source.READ;
        }
        return number == write ? Source.WRITE : Source.URGENT;
    }

    /** Returns what an event means, which for an edge-triggered filter may be nothing. */
    Interest decode(Source source, int origin, KeventList events, int index) {
        if (origin == Source.URGENT) {
            // At the end of the stream this field holds the socket's error instead.
            return events.filterFlags(index) == outOfBand ? Interest.PRIORITY : Interest.NONE;
        }
        Interest trouble =
                (events.flags(index) & end) == 0 ? Interest.NONE : ending(source, origin, events.filterFlags(index));
        return switch (origin) {
            case Source.READ -> trouble.with(Interest.READ);
            case Source.WRITE -> trouble.with(Interest.WRITE);
            default -> trouble;
        };
    }

    /** {@code EV_EOF} ends one direction, which for anything but a socket is the only one that matters. */
    private static Interest ending(Source source, int origin, int socketError) {
        if (source.handle.type().isSocket()) {
            Interest error = socketError == 0 ? Interest.NONE : Interest.ERROR;
            return BsdReadiness.isHungUp(source.fd()) ? error.with(HUNG_UP) : error;
        }
        boolean writesToPipe =
                source.broken || (origin == Source.WRITE && source.handle.type() == OwnedHandle.Type.PIPE);
        return writesToPipe ? BROKEN : HUNG_UP;
    }

    private int number(int filter) {
        return switch (filter) {
            case Source.WRITE -> write;
            case Source.URGENT -> except;
            default -> read;
        };
    }
}
