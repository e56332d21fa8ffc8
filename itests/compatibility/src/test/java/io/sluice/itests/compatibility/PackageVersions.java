package io.sluice.itests.compatibility;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import aQute.bnd.differ.DiffPluginImpl;
import aQute.bnd.service.diff.Delta;
import aQute.bnd.service.diff.Diff;
import aQute.bnd.service.diff.Type;
import aQute.bnd.version.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Holds each exported package to OSGi's semantic versions, by bnd's comparison. Versions below 1.0.0 are no exception:
 * an import of [0.1,1) accepts every one of them.
 */
final class PackageVersions {
    private static final int REASONS_SHOWN = 5;

    private PackageVersions() {}

    /** Returns an instruction for each package whose version is too low. */
    static List<String> problems(StubJar released, StubJar current) throws Exception {
        DiffPluginImpl bnd = new DiffPluginImpl();
        Diff api = bnd.tree(current.file()).diff(bnd.tree(released.file())).get("<api>");
        List<String> problems = new ArrayList<>();
        for (Diff change : api.getChildren()) {
            if (change.getType() != Type.PACKAGE
                    || change.getDelta() == Delta.ADDED
                    || change.getDelta() == Delta.REMOVED) {
                continue;
            }
            Delta delta = contents(change)
                    .map(PackageVersions::effect)
                    .max(Delta::compareTo)
                    .orElse(Delta.UNCHANGED);
            Version before = new Version(released.versionOf(change.getName()));
            Version now = new Version(current.versionOf(change.getName()));
            Version needed = switch (delta) {
                case MAJOR -> before.bumpMajor();
                case MINOR -> before.bumpMinor();
                case MICRO -> new Version(before.getMajor(), before.getMinor(), before.getMicro() + 1);
                default -> before;
            };
            if (now.compareTo(needed) < 0) {
                problems.add("%s is at %s and was released as %s. Write @Version(\"%s\") in its package-info.java.%s"
                        .formatted(change.getName(), now, before, needed, reasons(change, delta)));
            }
        }
        return problems;
    }

    private static Stream<? extends Diff> contents(Diff exported) {
        return exported.getChildren().stream().filter(child -> child.getType() != Type.VERSION);
    }

    /** Returns what a change to one type does to the version of its package. */
    private static Delta effect(Diff type) {
        return switch (type.getDelta()) {
            case REMOVED -> Delta.MAJOR;
            case ADDED -> Delta.MINOR;
            case CHANGED -> Delta.MICRO;
            default -> type.getDelta();
        };
    }

    private static String reasons(Diff exported, Delta delta) {
        return contents(exported)
                .filter(type -> delta.compareTo(Delta.UNCHANGED) > 0 && effect(type) == delta)
                .limit(REASONS_SHOWN)
                .map(type -> "\n    " + firstChange(type))
                .collect(joining());
    }

    private static String firstChange(Diff diff) {
        if (diff.getDelta() == Delta.ADDED || diff.getDelta() == Delta.REMOVED) {
            return diff.getName() + " " + diff.getDelta().name().toLowerCase(Locale.ROOT);
        }
        return diff.getName()
                + diff.getChildren().stream()
                        .max(comparing(PackageVersions::effect))
                        .map(child -> ": " + firstChange(child))
                        .orElse("");
    }
}
