package io.sluice.console.internal;

import io.sluice.console.jmx.HealthMXBean;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The checks as JMX sees them. */
record HealthBean(StatusReader reader) implements HealthMXBean {

    @Override
    public String getStatus() {
        return Stream.of(Check.values())
                .flatMap(check -> check.run(reader).stream())
                .map(Finding::level)
                .max(Comparator.naturalOrder())
                .orElseThrow()
                .name();
    }

    @Override
    public List<String> getProblems() {
        return Stream.of(Check.values())
                .flatMap(check -> check.run(reader).stream()
                        .filter(finding -> finding.level() != Finding.Level.OK)
                        .map(finding -> finding.level() + " " + check.label() + ": " + finding.message()))
                .toList();
    }
}
