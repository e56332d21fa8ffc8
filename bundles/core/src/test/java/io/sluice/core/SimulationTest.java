package io.sluice.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiFunction;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/**
 * Runs the engine against the {@link Model}, and a loop on it against the {@link LoopModel}. {@code
 * -Dsluice.simulation.steps} sets how long, and {@code -Dsluice.simulation.seed} where to start; each life takes the
 * next seed.
 */
class SimulationTest {
    private static final int STEPS_PER_LIFE = 500;
    private static final long DEFAULT_STEPS = 150_000;

    private interface Birth extends BiFunction<Rig, Map<String, Integer>, Life> {}

    @AutoClose("shutdown")
    private final ExecutorService otherThread = Executors.newSingleThreadExecutor();

    private Life loop(Rig rig, Map<String, Integer> seen) {
        return new LoopSimulation(rig, seen, otherThread);
    }

    @Test
    void theEngineAgreesWithTheModel() {
        simulate(
                Simulation::new,
                "READY, TIMER, WAKEUP, BACKEND_CHANGED, READ_AT, TASK, WAIT, READ beat its cancel,"
                        + " WRITE beat its cancel, ACCEPT beat its cancel, reactor.cancelled, reactor.timeout,"
                        + " reactor.unavailable, failed, no memory in the pool, " + FakeRequest.NO_DIRECT_MEMORY + ", "
                        + FakeKernel.INJECTED);
    }

    @Test
    void theLoopAgreesWithTheModel() {
        simulate(
                this::loop,
                "task, read, read during the stop, timer fired, timer reactor.limit, timer reactor.cancelled,"
                        + " waker woken, waker replaced, waker reactor.limit, waker reactor.cancelled,"
                        + " waker reactor.unavailable");
    }

    @Test
    void aSeedAlwaysGivesTheSameRun() {
        for (Birth birth : new Birth[] {Simulation::new, this::loop}) {
            Map<String, Integer> first = new TreeMap<>();
            Map<String, Integer> second = new TreeMap<>();
            live(birth, 7, first);
            live(birth, 7, second);
            assertThat(first).isNotEmpty().isEqualTo(second);
        }
    }

    private static void simulate(Birth birth, String outcomesToReach) {
        long steps = Long.getLong("sluice.simulation.steps", DEFAULT_STEPS);
        long seed = Long.getLong("sluice.simulation.seed", 1);
        Map<String, Integer> seen = new TreeMap<>();
        for (long done = 0; done < steps; done += STEPS_PER_LIFE) {
            live(birth, seed++, seen);
        }
        if (steps >= DEFAULT_STEPS) {
            assertThat(seen).as("what the simulation reached").containsKeys(outcomesToReach.split(", ", -1));
        }
    }

    private static void live(Birth birth, long seed, Map<String, Integer> seen) {
        int step = 0;
        try (Rig rig = new Rig(seed)) {
            Life life = birth.apply(rig, seen);
            for (; step < STEPS_PER_LIFE; step++) {
                life.step();
            }
            life.close();
        } catch (RuntimeException | AssertionError e) {
            throw new AssertionError("step " + step + " with -Dsluice.simulation.seed=" + seed + ": " + e, e);
        }
    }
}
