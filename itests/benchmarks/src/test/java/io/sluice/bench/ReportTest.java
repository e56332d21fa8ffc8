package io.sluice.bench;

import static io.sluice.bench.harness.Metric.CPU;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.bench.harness.Contestant;
import io.sluice.bench.harness.Figures;
import io.sluice.bench.harness.Jvm;
import io.sluice.bench.harness.Result;
import io.sluice.bench.harness.Row;
import io.sluice.bench.report.Chart;
import io.sluice.bench.report.Page;
import io.sluice.bench.report.Tables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
    private static final Contestant OURS = new Contestant("Ours", Jvm.PLAIN, null);
    private static final Contestant THEIRS = new Contestant("Theirs & co", Jvm.PLAIN, null);
    private static final Contestant ABSENT = new Contestant("Absent", Jvm.PLAIN, null);

    /** The rounds' ratios are 0.5, 2 and 1.5, while the medians are level. */
    private static final List<Result> RESULTS = List.of(new Result(
            new Row("work", "Some work")
                    .target(CPU, OURS, THEIRS, 1)
                    .target(CPU, THEIRS, OURS, 1)
                    .target(CPU, OURS, ABSENT, 1),
            Map.of(OURS.name(), cpu(1000, 2000, 6000), THEIRS.name(), cpu(2000, 1000, 4000)),
            List.of("Absent did not run")));

    private static Figures cpu(double... rounds) {
        Figures figures = new Figures();
        DoubleStream.of(rounds).forEach(value -> figures.add(CPU, value));
        return figures;
    }

    @Test
    void takesRatiosWithinRoundsAndNamesMissesAndGaps() {
        assertThat(Tables.of("a machine", RESULTS))
                .contains(
                        "| Ours | Theirs & co | 1.50 | 1.00 to 1.75 | 1.00, **missed** |",
                        "| Theirs & co | Ours | 0.67 | 0.58 to 1.33 | 1.00, met |",
                        "| Ours | Absent | not measured |",
                        "| Ours | 2 µs |",
                        "Absent did not run");
    }

    @Test
    void drawsAWellFormedChart(@TempDir Path folder) throws Exception {
        Path chart = Files.writeString(folder.resolve("chart.svg"), Chart.of(RESULTS));

        assertThat(DocumentBuilderFactory.newInstance()
                        .newDocumentBuilder()
                        .parse(chart.toFile())
                        .getDocumentElement()
                        .getTextContent())
                .contains("work, CPU: Ours / Theirs & co", "1.50");
    }

    @Test
    void eachVersionOfJavaHasAPageOfItsOwn(@TempDir Path docs) throws IOException {
        Path page = Page.write(docs, 17, "100% of the tables", "first chart");
        Page.write(docs, 25, "other tables", "second chart");

        assertThat(page).content().contains("Java 17", "(results-java17.svg)", "100% of the tables");
        assertThat(docs.resolve("results-java17.svg")).hasContent("first chart");
    }
}
