package io.sluice.core.reactor;

import io.sluice.internal.Arguments;
import org.jspecify.annotations.Nullable;

/** Which thread may drive a reactor. Safe from any thread. */
final class Ownership {
    private volatile @Nullable Thread owner = Thread.currentThread();

    /** Lets the owner pass, makes the caller the owner if there is none alive, and refuses anyone else. */
    void check() {
        if (!isMine()) {
            takeOver();
        }
    }

    boolean isMine() {
        return owner == Thread.currentThread();
    }

    void giveUp() {
        check();
        owner = null;
    }

    String ownerName() {
        Thread thread = owner;
        return thread == null || !thread.isAlive() ? "none" : thread.getName();
    }

    private synchronized void takeOver() {
        Thread thread = owner;
        if (thread != null && thread.isAlive()) {
            throw Arguments.invalid("the reactor belongs to thread \"" + thread.getName() + "\", not to \""
                    + Thread.currentThread().getName() + "\"; use it there, or have that thread call disown()");
        }
        owner = Thread.currentThread();
    }
}
