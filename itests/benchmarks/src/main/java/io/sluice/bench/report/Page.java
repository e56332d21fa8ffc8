package io.sluice.bench.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The manual's page of results for one version of Java, which a run writes whole. */
public final class Page {
    private Page() {}

    /** Writes the page and its chart into a folder, and returns the page. */
    public static Path write(Path folder, int java, String tables, String chart) throws IOException {
        String name = "results-java" + java;
        Files.writeString(folder.resolve(name + ".svg"), chart);
        return Files.writeString(folder.resolve(name + ".md"), """
                # Benchmark results on Java %d

                `itests/benchmarks/run --write` writes this page. [Performance](performance.md) has the method.

                ![Each target and the measured ratio](%s.svg)

                %s""".formatted(java, name, tables));
    }
}
