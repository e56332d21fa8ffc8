package io.sluice.blocking;

import io.sluice.config.Config;
import io.sluice.internal.Arguments;
import java.util.List;

/** The two numbers that fix a pool. */
record PoolSize(int workers, int capacity) {
    static final int DEFAULT_WORKERS = 8;
    static final int DEFAULT_CAPACITY = 16_384;
    static final List<String> KEYS = List.of("workers", "capacity");

    PoolSize {
        Arguments.range(workers, 1, Arguments.MAX_THREADS, "workers");
        Arguments.capacity(capacity);
    }

    static PoolSize read(Config config) {
        return new PoolSize(
                config.integer("workers", 1, Arguments.MAX_THREADS, DEFAULT_WORKERS),
                config.integer("capacity", 1, Arguments.MAX_CAPACITY, DEFAULT_CAPACITY));
    }
}
