package io.sluice.bench.harness;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One kind of work, those who compete at it, and what is expected of Sluice. Built once, by chained calls. */
public final class Row {
    private final String name;
    private final String title;
    private final List<Contestant> contestants = new ArrayList<>();
    private final Map<String, String> pieces = new LinkedHashMap<>();
    private final List<Goal> goals = new ArrayList<>();
    private final List<String> allocationFree = new ArrayList<>();
    private Load.@Nullable Opener client;
    private int cores = 1;
    private int rounds = 9;
    private int warmUpSteps = 5;

    /** The name selects the row on the command line. The title says what one operation is. */
    public Row(String name, String title) {
        this.name = name;
        this.title = title;
    }

    /** Has a client drive the contestants. Without one, each must be a {@link Subject.Workload}. */
    public Row drivenBy(Load.Opener load) {
        client = load;
        return this;
    }

    /** Gives each contestant up to this many cores in place of one. */
    public Row onCores(int count) {
        cores = count;
        return this;
    }

    /** Measures for longer, for a ratio that is close to its target. */
    public Row inRounds(int count) {
        rounds = count;
        return this;
    }

    /**
     * Warms up for longer, for work whose calls are so slow that the compiler rests before it has reached them all, and
     * that takes seconds more to touch each page of the young generation for the first time.
     */
    public Row slowToWarmUp() {
        warmUpSteps = 80;
        return this;
    }

    /** Adds contestants. */
    public Row with(Contestant... more) {
        contestants.addAll(List.of(more));
        return this;
    }

    /** Adds a contestant that is a JMH benchmark, given by the qualified name of its method. */
    public Row withPiece(String contestant, String method) {
        pieces.put(contestant, method);
        return this;
    }

    /** Reports a ratio that must not exceed {@code limit}. */
    public Row target(Metric metric, Contestant contestant, Contestant peer, double limit) {
        return goal(new Goal(metric, contestant.name(), metric, peer.name(), limit));
    }

    /** Reports a ratio that has no target. */
    public Row compare(Metric metric, Contestant contestant, Contestant peer) {
        return target(metric, contestant, peer, Double.NaN);
    }

    /** Reports any ratio. */
    public Row goal(Goal goal) {
        goals.add(goal);
        return this;
    }

    /** Names contestants that must allocate nothing. The build checks this too. */
    public Row allocationFree(Contestant... those) {
        Stream.of(those).map(Contestant::name).forEach(allocationFree::add);
        return this;
    }

    public String name() {
        return name;
    }

    public String title() {
        return title;
    }

    public List<Contestant> contestants() {
        return List.copyOf(contestants);
    }

    /** Returns the methods given to {@link #withPiece}, by contestant. */
    public Map<String, String> pieces() {
        return new LinkedHashMap<>(pieces);
    }

    public List<Goal> goals() {
        return List.copyOf(goals);
    }

    /** Returns the names given to {@link #allocationFree}. */
    public List<String> mustNotAllocate() {
        return List.copyOf(allocationFree);
    }

    boolean hasClient() {
        return client != null;
    }

    Load.Opener load() {
        return client != null ? client : Load::selfDriven;
    }

    int cores() {
        return cores;
    }

    int warmUpSteps() {
        return warmUpSteps;
    }

    int rounds() {
        return rounds;
    }
}
