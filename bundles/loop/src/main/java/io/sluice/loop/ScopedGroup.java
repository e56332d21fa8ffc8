package io.sluice.loop;

import io.sluice.internal.Arguments;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** One owner's view of a {@link LoopSet}. */
final class ScopedGroup implements EventLoopGroup {
    private record Views(List<Dispatcher> threads, List<EventLoop> loops) {}

    private final LoopSet set;
    private final Scope scope;
    private final boolean ownsThreads;
    private volatile Views views = new Views(List.of(), List.of());

    ScopedGroup(LoopSet set, Scope scope, boolean ownsThreads) {
        this.set = set;
        this.scope = scope;
        this.ownsThreads = ownsThreads;
    }

    @Override
    public EventLoop next() {
        List<EventLoop> loops = loops();
        return loops.get(set.nextIndex(loops.size()));
    }

    @Override
    public List<EventLoop> loops() {
        if (!scope.isOpen()) {
            throw EventLoop.closed();
        }
        List<Dispatcher> threads = set.current();
        Views known = views;
        if (!known.threads().equals(threads)) {
            known = new Views(threads, threads.stream().map(this::view).toList());
            views = known;
        }
        return known.loops();
    }

    @Override
    public EventLoopGroup scope(String owner) {
        return new ScopedGroup(set, scope.part(Arguments.present(owner, "owner")), false);
    }

    @Override
    public void close() {
        scope.close();
        if (ownsThreads) {
            set.stop();
        }
        Map<Dispatcher, CompletableFuture<?>> closing = new HashMap<>();
        for (Dispatcher thread : set.running()) {
            closing.put(thread, ownsThreads ? thread.ended() : thread.sweep(view(thread)));
        }
        long deadlineNanos = System.nanoTime() + Dispatcher.STOP_NANOS;
        closing.forEach((thread, done) -> LoopThread.awaitStop(thread, done, deadlineNanos));
    }

    private EventLoop view(Dispatcher thread) {
        return new EventLoop(thread, scope, set);
    }
}
