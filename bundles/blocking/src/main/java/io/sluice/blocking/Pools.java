package io.sluice.blocking;

import io.sluice.api.BlockingPool;
import io.sluice.internal.Arguments;
import io.sluice.spi.PoolProvider;
import java.util.function.Supplier;

/** Creates pools, and hands out the shared one. */
public final class Pools implements PoolProvider {
    private final Supplier<BlockingPool> shared;

    /** Creates the provider for a plain program, whose shared pool has the default size. */
    public Pools() {
        BlockingPool pool = new SharedPool(new PoolSize(PoolSize.DEFAULT_WORKERS, PoolSize.DEFAULT_CAPACITY));
        shared = () -> pool;
    }

    Pools(Supplier<BlockingPool> shared) {
        this.shared = shared;
    }

    @Override
    public BlockingPool create(int workers, int capacity) {
        if (Thread.currentThread() instanceof Worker) {
            throw Arguments.invalid("workers do not nest; create the pool on a thread that is not a pool's worker");
        }
        return new FixedPool(new PoolSize(workers, capacity), false);
    }

    @Override
    public BlockingPool shared() {
        return shared.get();
    }
}
