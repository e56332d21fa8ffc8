package io.sluice.bench;

import io.sluice.bench.harness.Conductor;
import io.sluice.bench.harness.Machine;
import io.sluice.bench.harness.Result;
import io.sluice.bench.harness.Row;
import io.sluice.bench.report.Chart;
import io.sluice.bench.report.Page;
import io.sluice.bench.report.Tables;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The main class behind {@code itests/benchmarks/run}. A missed target is reported; only a fault fails the run. */
public final class Benchmarks {
    private final long startNanos = System.nanoTime();
    private final boolean terminal = Boolean.getBoolean("sluice.terminal");
    private String stage = "";

    private Benchmarks() {}

    /** Exits with 1 if a row failed, and with 2 after a bad command line. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        if (List.of(arguments).contains("--help")) {
            System.out.println(Options.USAGE);
            return;
        }
        Options options;
        try {
            options = Options.parse(List.of(arguments));
        } catch (IllegalArgumentException e) {
            System.err.println(e.getMessage() + "\n" + Options.USAGE);
            System.exit(2);
            return;
        }
        if (options.list()) {
            options.rows().forEach(row -> System.out.printf("%-20s %s%n", row.name(), row.title()));
        } else if (!new Benchmarks().run(options)) {
            System.exit(1);
        }
    }

    private boolean run(Options options) throws IOException, InterruptedException {
        if (!options.plan().quick()) {
            Machine.pinConductor();
        }
        List<Row> rows = options.rows();
        List<Result> results = new ArrayList<>();
        try (Conductor conductor = new Conductor(options.plan(), this::show)) {
            for (Row row : rows) {
                stage = "[%d/%d] %s".formatted(rows.indexOf(row) + 1, rows.size(), row.name());
                try {
                    results.add(conductor.run(row));
                    finish("done");
                } catch (IOException e) {
                    finish(String.valueOf(e.getMessage()));
                }
            }
        }
        boolean complete = results.size() == rows.size();
        report(results, options.write() && complete);
        return complete;
    }

    private static void report(List<Result> results, boolean write) throws IOException {
        String tables = Tables.of(Machine.describe(), results);
        System.out.println(tables);
        Path folder = write ? Machine.root().resolve("docs") : Machine.scratch();
        System.err.println("Wrote " + Page.write(folder, Runtime.version().feature(), tables, Chart.of(results)));
    }

    private void show(String step) {
        if (terminal) {
            System.err.print("\r\033[K" + line(step));
        }
    }

    private void finish(String outcome) {
        System.err.println((terminal ? "\r\033[K" : "") + line(outcome));
    }

    private String line(String step) {
        Duration elapsed = Duration.ofNanos(System.nanoTime() - startNanos);
        return "%d:%02d %s: %s".formatted(elapsed.toMinutes(), elapsed.toSecondsPart(), stage, step);
    }
}
