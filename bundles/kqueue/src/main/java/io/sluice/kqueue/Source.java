package io.sluice.kqueue;

import io.sluice.api.Interest;
import io.sluice.spi.NativeHandle;

/** One watched descriptor: the filters that its interest needs, and those that the kernel has. Sets of them are masks. */
final class Source {

    /** The read filter, level-triggered. */
    static final int READ = 1;

    /** The read filter, edge-triggered: it tells of a hang-up to someone who does not want to hear of input. */
    static final int ENDING = 2;

    /** The write filter, level-triggered. */
    static final int WRITE = 4;

    /** The filter for urgent data. It is edge-triggered, since macOS fires it for ordinary data too. */
    static final int URGENT = 8;

    static final int UNCHANGED = -1;

    final long id;
    final NativeHandle handle;
    Interest interest;

    /** The filters that the kernel has, or is being given. */
    int installed;

    /** Edge-triggered filters whose condition stands. Each is replaced: only a new filter is sure to be run at once. */
    int standing;

    /** Whether the kernel refused the write filter because the pipe has no reader. The read filter reports that too. */
    boolean broken;

    /** The index among the sources with changes to make. */
    int place = UNCHANGED;

    Source(long id, NativeHandle handle, Interest interest) {
        this.id = id;
        this.handle = handle;
        this.interest = interest;
    }

    int fd() {
        return (int) handle.raw();
    }

    int needed() {
        if (interest.isEmpty()) {
            return 0;
        }
        int filters = interest.includesAny(Interest.READ) ? READ : 0;
        if (interest.includesAny(Interest.WRITE)) {
            filters |= broken ? READ : WRITE;
        }
        return (filters == 0 ? ENDING : filters) | (wantsUrgentData(interest) ? URGENT : 0);
    }

    /** Returns the filters to delete, so as to have the {@code needed} ones. */
    int deletions(int needed) {
        return installed & (~needed | standing);
    }

    /** Returns the filters to add after the {@link #deletions}. */
    int additions(int needed) {
        return needed & (~installed | standing);
    }

    /** On these systems only a socket has a priority condition. */
    boolean wantsUrgentData(Interest wanted) {
        return wanted.includesAny(Interest.PRIORITY) && handle.type().isSocket();
    }
}
