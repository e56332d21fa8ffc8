package io.sluice.console.internal;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.sluice.api.BackendStatus;
import io.sluice.api.Counters;
import io.sluice.api.PoolStatus;
import io.sluice.console.jmx.LoopInfo;
import io.sluice.console.jmx.ReactorInfo;
import io.sluice.console.jmx.RegistrationInfo;
import io.sluice.console.jmx.RelayInfo;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The lines that the commands print. */
final class Listings {
    private static final String INDENT = "    ";

    private Listings() {}

    static List<String> backends(List<BackendStatus> backends) {
        Table table = new Table();
        for (BackendStatus backend : backends) {
            table.add(backend.name(), backend.active() ? "active" : "inactive", backend.reason());
        }
        return table.lines("no backend is installed");
    }

    static List<String> reactors(List<ReactorInfo> reactors) {
        Table table = new Table();
        for (ReactorInfo reactor : reactors) {
            Counters counters = reactor.counters();
            // Scripts match these four fields as one run, so they are never padded apart.
            String state = "backend=" + reactor.backend()
                    + " capacity=" + reactor.capacity()
                    + " registrations=" + counters.registrations()
                    + " swaps=" + counters.swaps();
            table.add(
                    "id=" + reactor.id(),
                    state,
                    "operations=" + counters.operations() + " quarantined=" + counters.quarantined(),
                    "used=" + reactor.usedPercent() + "%",
                    "events=" + counters.events(),
                    "refusals=" + counters.refusals(),
                    "opener=" + reactor.opener(),
                    "thread=" + reactor.thread());
        }
        return table.lines("no reactor is open");
    }

    static List<String> reactor(
            ReactorInfo reactor, List<RegistrationInfo> registrations, int maxRows, List<String> stacks) {
        Table facts = new Table();
        Column.of(ReactorInfo.class).forEach(column -> facts.add(column.name(), column.read(reactor)));
        List<String> lines = new ArrayList<>(facts.lines(""));
        lines.add("");
        lines.addAll(registrations(registrations, maxRows));
        stacks.forEach(stack -> addStack(lines, reactor.thread(), stack));
        return lines;
    }

    /** Those that wait for the owner or for the kernel come first, so that a cut-off list keeps them. */
    private static List<String> registrations(List<RegistrationInfo> registrations, int maxRows) {
        Table table = new Table("HANDLE", "TYPE", "INTEREST", "PENDING", "RESULTS", "STATE", "ID", "NAME");
        registrations.stream()
                .sorted(Comparator.comparing((RegistrationInfo row) -> row.results() == 0 && !row.closing())
                        .thenComparingLong(RegistrationInfo::handle))
                .limit(maxRows)
                .forEach(row -> table.add(
                        row.handle(),
                        row.type(),
                        row.interest(),
                        orDash(String.join(",", row.pending())),
                        row.results(),
                        row.closing() ? "closing" : "open",
                        row.id(),
                        orDash(row.name())));
        List<String> lines = new ArrayList<>(table.lines("nothing is registered"));
        if (registrations.size() > maxRows) {
            lines.add("and " + (registrations.size() - maxRows) + " more, which --all lists; pending on all of them: "
                    + pendingTotals(registrations));
        }
        return lines;
    }

    private static String pendingTotals(List<RegistrationInfo> registrations) {
        Map<String, Long> totals = registrations.stream()
                .flatMap(row -> row.pending().stream())
                .collect(groupingBy(kind -> kind, TreeMap::new, counting()));
        return orDash(totals.entrySet().stream().map(Object::toString).collect(joining(" ")));
    }

    static List<String> loops(List<LoopInfo> loops) {
        Table table = new Table("REACTOR", "THREAD", "STATE", "QUEUED", "BUFFER KIB", "CALLBACKS", "OWNER", "HOLDERS");
        for (LoopInfo loop : loops) {
            table.add(
                    loop.reactor(),
                    loop.thread(),
                    state(loop) + (loop.retired() ? ", retired" : ""),
                    loop.queued() + "/" + loop.queueCapacity(),
                    (loop.bufferBytesUsed() >> 10) + "/" + (loop.bufferBytesHeld() >> 10) + "/"
                            + (loop.bufferBytesLimit() >> 10),
                    loop.callbacks(),
                    orDash(loop.owner()),
                    orDash(loop.holders()));
        }
        List<String> lines = new ArrayList<>(table.lines("no loop is running"));
        for (LoopInfo loop : loops) {
            if (loop.stalledMillis() > 0) {
                addStack(lines, loop.thread(), loop.stack());
            }
        }
        return lines;
    }

    private static String state(LoopInfo loop) {
        if (loop.stalledMillis() > 0) {
            return "stalled " + loop.stalledMillis() + " ms";
        }
        return loop.owner().isEmpty() ? "idle" : "busy";
    }

    static List<String> pool(Optional<PoolStatus> status) {
        Table table = new Table("WORKERS", "RUNNING", "QUEUED", "COMPLETED", "REFUSED");
        status.ifPresent(pool -> table.add(
                pool.workers(),
                pool.running(),
                pool.queued() + "/" + pool.capacity(),
                pool.completed(),
                pool.refused()));
        return table.lines(
                "there is no shared pool: io.sluice.blocking is not active, or its configuration is refused");
    }

    static List<String> relays(List<RelayInfo> relays) {
        Table table = new Table("PID", "STATE", "LISTEN", "TARGET", "OPEN", "SERVED", "TURNED AWAY");
        for (RelayInfo relay : relays) {
            table.add(
                    relay.pid(),
                    relay.state(),
                    orDash(relay.listen()),
                    orDash(relay.target()),
                    relay.open(),
                    relay.served(),
                    relay.turnedAway());
        }
        return table.lines("no relay is running");
    }

    static List<String> health(StatusReader reader) {
        Table table = new Table("CHECK", "STATUS", "DETAIL");
        for (Check check : Check.values()) {
            for (Finding finding : check.run(reader)) {
                List<String> lines = finding.message().lines().toList();
                table.add(check.label(), finding.level(), lines.get(0));
                lines.stream().skip(1).forEach(line -> table.add("", "", INDENT + line));
            }
        }
        return table.lines("");
    }

    private static void addStack(List<String> lines, String thread, String stack) {
        lines.add("");
        lines.add("thread " + Table.printable(thread));
        stack.lines().forEach(frame -> lines.add(INDENT + Table.printable(frame)));
    }

    private static String orDash(String text) {
        return text.isEmpty() ? "-" : text;
    }
}
