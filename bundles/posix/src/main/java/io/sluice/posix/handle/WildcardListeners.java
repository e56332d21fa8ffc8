package io.sluice.posix.handle;

import io.sluice.internal.Wildcards;
import io.sluice.posix.sys.Abi;
import java.net.InetSocketAddress;

/**
 * Finds a wildcard listener whose clients a new listener would take. Every listener has {@code SO_REUSEADDR}, to get past
 * the connections of an earlier one, and on BSD that also lets one address be bound over the same user's wildcard.
 */
final class WildcardListeners {
    /** Binds a new TCP socket and closes it, and returns 0 or the negated error. */
    interface Trial {
        int bind(InetSocketAddress address, boolean reuse);
    }

    private WildcardListeners() {}

    /**
     * Either trial can also fail for another reason: the first for old connections, the second for another user's
     * listener on another address. Callers take turns, since one would find another's trial in its way.
     */
    static synchronized boolean cover(InetSocketAddress address, Trial trial) {
        int inUse = -Abi.constant("EADDRINUSE");
        return Wildcards.covering(address)
                .filter(wildcard -> trial.bind(address, false) == inUse && trial.bind(wildcard, true) == inUse)
                .isPresent();
    }
}
