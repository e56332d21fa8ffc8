package io.sluice.posix;

import io.sluice.api.Interest;
import java.util.ArrayList;
import java.util.List;

/** The handles that the kernel cannot watch and that someone wants to read or write, served in turn. All in O(1). */
final class AlwaysReady {

    /** What {@code poll} reports for such a handle. */
    static final Interest CONDITIONS = Interest.READ.with(Interest.WRITE);

    static final int ABSENT = -1;

    private final List<ReadinessState> members = new ArrayList<>();
    private int cursor;

    /** Adds or removes a handle, as its armed interest says. */
    void update(ReadinessState state) {
        if (!state.armed.includesAny(CONDITIONS)) {
            remove(state);
        } else if (state.place == ABSENT) {
            state.place = members.size();
            members.add(state);
        }
    }

    void remove(ReadinessState state) {
        if (state.place != ABSENT) {
            ReadinessState last = members.get(members.size() - 1);
            members.set(state.place, last);
            members.remove(members.size() - 1);
            last.place = state.place;
            state.place = ABSENT;
        }
    }

    int size() {
        return members.size();
    }

    /** Goes downwards, so that removing the state just returned moves only one that has had its turn. */
    ReadinessState next() {
        cursor = (cursor == 0 ? members.size() : Math.min(cursor, members.size())) - 1;
        return members.get(cursor);
    }
}
