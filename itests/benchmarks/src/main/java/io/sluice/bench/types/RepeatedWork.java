package io.sluice.bench.types;

import io.sluice.bench.harness.Subject;
import java.util.ArrayList;
import java.util.List;

/** Operations that repeat side by side until a window ends. All of them run on one thread. */
abstract class RepeatedWork implements Subject.Workload {
    final List<Runnable> starts = new ArrayList<>();
    private long untilNanos;
    private long finished;
    private int running;

    /** Begins a window, and starts each operation. */
    final void startAll(long until) {
        untilNanos = until;
        finished = 0;
        running = starts.size();
        for (int i = 0; i < starts.size(); i++) {
            starts.get(i).run();
        }
    }

    /** Counts an operation, and starts it again while the window lasts. */
    final void repeat(Runnable start) {
        finished++;
        if (System.nanoTime() - untilNanos < 0) {
            start.run();
        } else {
            running--;
        }
    }

    final boolean isRunning() {
        return running > 0;
    }

    /** Returns how many operations have ended in this window. */
    final long finished() {
        return finished;
    }
}
