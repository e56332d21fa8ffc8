package io.sluice.api;

import io.sluice.internal.Arguments;
import java.util.Locale;
import java.util.Set;

/**
 * What a backend does natively. A call that needs something else throws {@code reactor.unsupported_platform}.
 *
 * @param backend the canonical name, such as {@code epoll} or {@code io_uring}
 * @param model how the backend learns of progress
 * @param features what it serves beyond timers, wakeups and pool work
 */
public record Capabilities(String backend, Model model, Set<Feature> features) {

    /** How a backend learns of progress. */
    public enum Model {
        /** The kernel says when a call would not block. */
        READINESS,
        /** The kernel does the work and reports the result. */
        COMPLETION,
        /** Worker threads make calls that block. */
        BLOCKING;

        /** Returns the value of the {@code reactor.model} service property. */
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** One thing that a backend may serve. */
    public enum Feature {
        /** Reads, writes, accepts, connects and datagrams. */
        STREAMS,
        /** Standing interest and waits on any handle. */
        READINESS,
        /** Standing interest and waits on sockets. */
        SOCKET_READINESS,
        /** Positional reads and writes as native completions. Without it they run on the blocking pool. */
        NATIVE_FILE_IO,
        /** {@link Reactor#sync} as a native completion. Without it that runs on the blocking pool. */
        NATIVE_FILE_SYNC,
        /** Waits for Windows kernel objects. */
        OBJECT_WAIT
    }

    /** Copies the features. */
    public Capabilities {
        features = Set.copyOf(features);
    }

    /** Tells whether the backend serves {@code feature}. */
    public boolean has(Feature feature) {
        return features.contains(Arguments.present(feature, "feature"));
    }
}
