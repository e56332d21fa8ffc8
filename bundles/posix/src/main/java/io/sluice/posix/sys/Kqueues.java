package io.sluice.posix.sys;

import org.osgi.annotation.versioning.ConsumerType;

/** The kqueue calls of a kernel. Safe from any thread. */
@ConsumerType
public interface Kqueues {

    /** Returns this process's kernel, or throws {@code reactor.unsupported_platform} if it has no kqueue. */
    static Kqueues ofThisSystem() {
        NativeAccess.require("kqueue", "macosx", "freebsd");
        return new BsdKqueues();
    }

    /** Returns the table that describes the calls' structures and flags. */
    Abi abi();

    /** Opens a kqueue that is closed on exec. */
    int open();

    /** Calls {@code kevent}. The lists and the timeout are addresses. */
    int call(int queue, long changes, int changeCount, long events, int eventRoom, long timeout);

    /** Closes a kqueue. */
    void close(int queue);
}
