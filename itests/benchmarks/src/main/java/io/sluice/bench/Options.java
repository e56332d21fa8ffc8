package io.sluice.bench;

import io.sluice.bench.harness.Plan;
import io.sluice.bench.harness.Row;
import io.sluice.bench.rows.Rows;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;

/** The command line. */
record Options(Plan plan, List<Row> rows, boolean list, boolean write) {
    static final String USAGE = """
            Usage: itests/benchmarks/run [--no-build] [OPTION]... [ROW]...
            Runs the named rows, or all. A * in a name stands for any text.
              --no-build  use what was built last; must come first
              --list      print the rows and run nothing
              --rounds N  give each contestant N windows
              --quick     only check that the rows work; the figures mean nothing
              --write     put the results of a full run into docs, on the page for this version of Java""";

    /** Throws {@link IllegalArgumentException} with a message for the user. */
    static Options parse(List<String> arguments) {
        List<String> names = new ArrayList<>();
        boolean quick = false;
        boolean list = false;
        boolean write = false;
        int rounds = 0;
        for (Iterator<String> rest = arguments.iterator(); rest.hasNext(); ) {
            String argument = rest.next();
            switch (argument) {
                case "--quick" -> quick = true;
                case "--list" -> list = true;
                case "--write" -> write = true;
                case "--rounds" -> rounds = rounds(rest.hasNext() ? rest.next() : "");
                default -> names.add(argument);
            }
        }
        if (write && (quick || !names.isEmpty())) {
            throw new IllegalArgumentException("--write needs a full run, without --quick or row names");
        }
        Plan plan = new Plan(quick, rounds);
        return new Options(plan, select(Rows.all(plan), names), list, write);
    }

    private static int rounds(String text) {
        if (!text.matches("[1-9]\\d{0,3}")) {
            throw new IllegalArgumentException("--rounds takes a number from 1 to 9999, not '" + text + "'");
        }
        return Integer.parseInt(text);
    }

    private static List<Row> select(List<Row> rows, List<String> names) {
        for (String name : names) {
            if (rows.stream().noneMatch(row -> matches(row, name))) {
                throw new IllegalArgumentException("'" + name + "' is no option and no row; --list shows the rows");
            }
        }
        return rows.stream()
                .filter(row -> names.isEmpty() || names.stream().anyMatch(name -> matches(row, name)))
                .toList();
    }

    private static boolean matches(Row row, String name) {
        return row.name().matches("(?i)" + Pattern.quote(name).replace("*", "\\E.*\\Q"));
    }
}
