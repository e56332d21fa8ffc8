package io.sluice.epoll;

import io.sluice.api.Interest;
import io.sluice.api.OwnedHandle;
import io.sluice.posix.sys.PollArray;
import io.sluice.spi.Target;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * The devices whose entry in epoll may never wake. Epoll joins a file's wait queue only when the entry is added, and a
 * driver may offer no queue until it has been set up: tun reports an error in its place until {@code TUNSETIFF}. So each
 * device is added once more, when something waits for it and it reports no error.
 */
final class UnprovenDevices {
    private record Wait(Target target, Interest interest) {}

    private final Set<Long> ids = new HashSet<>();
    private final Map<Long, Wait> waits = new HashMap<>();

    void added(Target target, Interest interest) {
        if (isDevice(target)) {
            ids.add(target.id());
            changed(target, interest);
        }
    }

    void changed(Target target, Interest interest) {
        if (isDevice(target) && !ids.isEmpty() && ids.contains(target.id())) {
            if (interest.isEmpty()) {
                waits.remove(target.id());
            } else {
                waits.put(target.id(), new Wait(target, interest));
            }
        }
    }

    void removed(Target target) {
        if (isDevice(target)) {
            ids.remove(target.id());
            waits.remove(target.id());
        }
    }

    /** Tells whether something waits for one of them. */
    boolean areAwaited() {
        return !waits.isEmpty();
    }

    /** Forgets those that are waited for and report no error, and has each added again. */
    void renew(BiConsumer<Target, Interest> addAgain) {
        for (Wait wait : List.copyOf(waits.values())) {
            int fd = (int) wait.target.handle().raw();
            if (!PollArray.probe(fd, wait.interest).includesAny(Interest.ERROR)) {
                removed(wait.target);
                addAgain.accept(wait.target, wait.interest);
            }
        }
    }

    private static boolean isDevice(Target target) {
        return target.handle().type() == OwnedHandle.Type.DEVICE;
    }
}
