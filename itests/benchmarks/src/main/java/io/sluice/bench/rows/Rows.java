package io.sluice.bench.rows;

import io.sluice.bench.harness.Plan;
import io.sluice.bench.harness.Row;
import java.util.List;
import java.util.stream.Stream;

/** The list of all rows. */
public final class Rows {
    private Rows() {}

    /** Returns the rows in the order of the report. Building them starts nothing. */
    public static List<Row> all(Plan plan) {
        return Stream.of(
                        EchoRows.all(plan),
                        WidthRows.all(plan),
                        RelayRows.all(plan),
                        TimerRows.all(plan),
                        TaskRows.all(),
                        List.of(FileRow.of(plan)),
                        TypeRows.all(plan),
                        CopyRows.all(plan),
                        DeviceRows.all(plan),
                        PollRows.all(plan),
                        PieceRows.all())
                .flatMap(List::stream)
                .toList();
    }
}
