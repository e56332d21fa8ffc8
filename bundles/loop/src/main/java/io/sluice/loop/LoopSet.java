package io.sluice.loop;

import io.sluice.api.ReactorException;
import io.sluice.api.ReactorSettings;
import io.sluice.api.Reactors;
import io.sluice.internal.Arguments;
import io.sluice.internal.FailedLoops;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The threads behind a group and its scopes: those that take new work, and retired ones that still serve something. */
final class LoopSet {
    private final Reactors reactors;
    private final String[] backends;
    private final Set<Dispatcher> running = ConcurrentHashMap.newKeySet();
    private final Set<Long> failedReactors = ConcurrentHashMap.newKeySet();
    private final AtomicInteger turn = new AtomicInteger();
    private volatile List<Dispatcher> current;
    private volatile ReactorSettings applied;
    private @Nullable ReactorSettings reported;
    private boolean stopped;
    private volatile boolean hasVacancy;

    LoopSet(Reactors reactors, String[] backends) {
        this.reactors = Arguments.present(reactors, "reactors");
        this.backends = Arguments.present(backends, "backends").clone();
        this.applied = reactors.settings();
        this.current = start(applied);
    }

    /** Returns the threads for new work. It is the same list until they are replaced. */
    @SuppressWarnings("ReferenceEquality") // The settings stay the same object until they change.
    List<Dispatcher> current() {
        if (reactors.settings() != applied) {
            follow();
        }
        if (hasVacancy) {
            replaceFailed();
        }
        return current;
    }

    int nextIndex(int size) {
        return Math.floorMod(turn.getAndIncrement(), size);
    }

    Dispatcher successor() {
        List<Dispatcher> choices = current;
        return choices.get(nextIndex(choices.size()));
    }

    List<Dispatcher> running() {
        return List.copyOf(running);
    }

    synchronized void stop() {
        stopped = true;
        running.forEach(Dispatcher::stop);
        failedReactors.forEach(FailedLoops::clear);
    }

    private void ended(Dispatcher dispatcher) {
        if (dispatcher.hasFailed()) {
            hasVacancy = true;
            failedReactors.add(dispatcher.reactorId);
        }
        running.remove(dispatcher);
    }

    /** A loop that cannot be replaced yet stays in its place, where it refuses work with the cause of its failure. */
    private synchronized void replaceFailed() {
        hasVacancy = false;
        List<Dispatcher> loops = new ArrayList<>(current);
        try {
            for (int i = 0; i < loops.size() && !stopped; i++) {
                if (loops.get(i).hasFailed()) {
                    loops.set(i, start(applied, 1).get(0));
                    current = List.copyOf(loops);
                }
            }
        } catch (ReactorException | OutOfMemoryError notYet) {
            hasVacancy = true;
        }
    }

    private synchronized void follow() {
        ReactorSettings wanted = reactors.settings();
        if (!stopped && (wanted.capacity() != applied.capacity() || wanted.loops() != applied.loops())) {
            List<Dispatcher> old = current;
            try {
                current = start(wanted);
            } catch (ReactorException e) {
                if (!wanted.equals(reported)) {
                    Dispatcher.LOG.warn("the old event loops take new work until new ones can open: " + e.getMessage());
                }
                reported = wanted;
                return;
            }
            old.forEach(Dispatcher::retire);
        }
        applied = wanted;
    }

    private List<Dispatcher> start(ReactorSettings settings) {
        return start(settings, settings.loops());
    }

    private List<Dispatcher> start(ReactorSettings settings, int count) {
        List<Dispatcher> fresh = new ArrayList<>();
        try {
            while (fresh.size() < count) {
                Dispatcher dispatcher = new Dispatcher(reactors.withCapacity(settings.capacity(), backends));
                fresh.add(dispatcher);
                dispatcher.allocator.follow(() -> reactors.settings().bufferMiB());
                running.add(dispatcher);
                var unused = dispatcher.ended().thenRun(() -> ended(dispatcher));
                dispatcher.start();
            }
        } catch (RuntimeException | Error e) {
            fresh.forEach(Dispatcher::stop);
            throw e;
        }
        return List.copyOf(fresh);
    }
}
