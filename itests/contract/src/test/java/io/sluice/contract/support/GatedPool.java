package io.sluice.contract.support;

import static io.sluice.contract.support.Patience.join;

import io.sluice.api.BlockingPool;
import io.sluice.internal.Providers;
import io.sluice.loop.EventLoop;
import io.sluice.spi.Backend;
import java.lang.reflect.Proxy;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;

/** The shared pool, with a gate at which its workers stick until the test opens it or ends. */
public final class GatedPool {
    private final Loops loops;
    private final CompletableFuture<Void> reached = new CompletableFuture<>();
    private final CompletableFuture<Void> gate = new CompletableFuture<>();
    private volatile boolean shut;

    public GatedPool(Loops loops) {
        this.loops = loops;
    }

    /** Returns a loop whose backend leaves all file I/O to this pool. */
    public EventLoop fileLoop() {
        return loop(Providers.load(Backend.class).stream()
                .filter(backend -> backend.capabilities().backend().equals("blocking"))
                .findAny()
                .orElseThrow());
    }

    public EventLoop loop(Backend backend) {
        BlockingPool gated = (BlockingPool) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {BlockingPool.class},
                (proxy, method, arguments) -> shut && method.getName().equals("submit")
                        ? SwappableEngine.sharedPool().submit(() -> pass((Callable<?>) arguments[0]))
                        : method.invoke(SwappableEngine.sharedPool(), arguments));
        EventLoop loop = new SwappableEngine(loops, backend, gated).loop();
        loops.keep(this::open);
        return loop;
    }

    public void shut() {
        shut = true;
    }

    public void awaitWorker() {
        join(reached);
    }

    public void open() {
        gate.complete(null);
    }

    private Object pass(Callable<?> task) throws Exception {
        reached.complete(null);
        join(gate);
        return task.call();
    }
}
