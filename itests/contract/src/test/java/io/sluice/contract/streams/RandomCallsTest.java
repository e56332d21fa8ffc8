package io.sluice.contract.streams;

import io.sluice.contract.support.Loops;
import io.sluice.contract.support.SwappableEngine;
import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random calls, cancels, timeouts, closes and swaps from several threads, checked against a {@link StreamModel}. A round's
 * seed fixes its type, its ending and what each thread does, but not how the threads interleave.
 */
class RandomCallsTest extends OnWires {
    private static final long SEED = Long.getLong("sluice.streams.seed", new SplittableRandom().nextLong());
    private static final int ROUNDS = Integer.getInteger("sluice.streams.rounds", 10 + Loops.scaled(20));

    static LongStream seeds() {
        System.out.println("RandomCallsTest: -Dsluice.streams.seed=" + SEED + " -Dsluice.streams.rounds=" + ROUNDS);
        return LongStream.range(0, ROUNDS).map(round -> SEED + round);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void theBytesAndTheResultsAreThoseOfTheModel(long seed) throws IOException {
        List<StreamType> types = Cases.types().toList();
        StreamType type = types.get(Math.floorMod(seed, types.size()));
        SwappableEngine engine = new SwappableEngine(loops);
        RandomRound round = new RandomRound(Wire.open(type, loops, engine.loop(), engine.loop()), engine, seed);
        try {
            round.run();
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError("-Dsluice.streams.seed=" + seed + ": " + e.getMessage() + "\n" + round, e);
        }
    }
}
