package io.sluice.itests.compatibility;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks that the breaks found, the lines of accepted-breaks.txt and the entries in CHANGELOG.md agree. */
final class AcceptedBreaks {
    private static final Pattern LINE = Pattern.compile("(\\S+ [^|]*\\S)\\s*\\|\\s*(\\S.*?)\\.?");
    private static final Pattern ENTRY = Pattern.compile("- \\*\\*(.+?)\\.?\\*\\*.*");

    private AcceptedBreaks() {}

    /** Returns an instruction for each disagreement. {@code breaks} is from {@link BreakingChanges#between}. */
    static List<String> problems(Map<String, String> breaks, String accepted, String changelog, String release) {
        Set<String> titles = upgradingTitles(changelog, release);
        Set<String> listed = new HashSet<>();
        List<String> problems = new ArrayList<>();
        for (String line : accepted.lines().map(String::strip).toList()) {
            if (line.isEmpty() || line.startsWith("#")) {
                continue;
            }
            Matcher parts = LINE.matcher(line);
            if (!parts.matches()) {
                problems.add("Write this line of accepted-breaks.txt as KIND ELEMENT | TITLE:\n    " + line);
            } else if (!breaks.containsKey(parts.group(1))) {
                problems.add("Delete this line of accepted-breaks.txt, which matches no break:\n    " + line);
            } else {
                listed.add(parts.group(1));
                if (!titles.contains(parts.group(2))) {
                    problems.add("""
                            %s is accepted, but has no entry. In CHANGELOG.md, under "Upgrading" and above "## %s", add:
                                - **%s.** What a program has to change.""".formatted(parts.group(1), release, parts.group(2)));
                }
            }
        }
        breaks.forEach((change, description) -> {
            if (!listed.contains(change)) {
                problems.add("""
                        This breaks programs written for %s: %s
                        Undo it, or add this line to itests/compatibility/accepted-breaks.txt, and an entry \
                        "- **TITLE.** ..." under "Upgrading" in CHANGELOG.md:
                            %s | TITLE""".formatted(release, description, change));
            }
        });
        return problems;
    }

    /** Returns the titles in the "Upgrading" parts of the versions that follow the release. */
    private static Set<String> upgradingTitles(String changelog, String release) {
        Set<String> titles = new HashSet<>();
        boolean upgrading = false;
        for (String line : changelog.lines().toList()) {
            Matcher entry = ENTRY.matcher(line);
            if ((line + " ").startsWith("## " + release + " ")) {
                return titles;
            } else if (line.startsWith("## ") || line.startsWith("### ")) {
                upgrading = line.strip().equals("### Upgrading");
            } else if (upgrading && entry.matches()) {
                titles.add(entry.group(1));
            }
        }
        throw new IllegalArgumentException("CHANGELOG.md needs the heading \"## " + release + "\".");
    }
}
