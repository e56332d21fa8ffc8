package io.sluice.console.internal;

import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/** What each command prints for {@code --help}, which is also how Karaf's {@code help} asks. That wraps at 80 columns. */
enum Help {
    BACKENDS("", """
            Prints a line per backend: its name, active or inactive, and why.
            """),
    REACTORS("", """
            Prints a line per open reactor. sluice:reactor ID shows one in full.
              backend        what serves it; none while it waits for a backend
              capacity       its limit for registrations, and for timers
              registrations  handles that are registered
              swaps          times that a backend took over
              operations     operations whose event has not been returned yet
              quarantined    operations that the kernel never gave back
              used           how full the fuller of its registration and timer tables is
              events         events returned so far
              refusals       calls refused because a table was full
              opener         the bundle that opened it; sluice:loops lists who shares it
              thread         the thread that owns it
            """),
    REACTOR(" ID [--all]", """
            Shows one reactor's counters, its registrations and where its thread is.
              ID        as sluice:reactors lists it
              --all     list every registration, not just the first %d
              HANDLE    the descriptor number or Windows HANDLE
              INTEREST  the standing interest
              PENDING   operations whose event has not been returned yet
              RESULTS   how many of those have ended and wait for the owner to poll
              STATE     closing: deregistered, and waiting for the kernel's last result
            """.formatted(Commands.USUAL_ROWS)),
    LOOPS("", """
            Prints a line per event loop, and the stack of each that is stalled.
              STATE      idle, busy, or stalled in one callback; retired: takes no new work
              QUEUED     tasks that wait, and the most that can
              CALLBACKS  callbacks, wakers and tasks begun so far
              OWNER      the bundle, and its scope, whose callback is running
              HOLDERS    who has the most streams, watched descriptors and timers on it
            """),
    POOL("", """
            Shows the shared blocking pool.
              WORKERS    its threads
              RUNNING    tasks that a worker has
              QUEUED     tasks that wait, and the most that can
              COMPLETED  tasks that have run
              REFUSED    tasks refused because the queue was full
            """),
    RELAYS("", """
            Prints a line per relay.
              STATE        listening, starting, or refused; sluice:health says why
              OPEN         clients that are connected
              SERVED       clients admitted so far
              TURNED AWAY  clients closed for lack of room
            """),
    HEALTH("", """
            Runs the checks: backend, pool, capacity, loops, memory, quarantine and configuration.
              WARN      work is still served, but a person should look
              CRITICAL  work is not being served
            """);

    private final String parameters;
    private final String text;

    Help(String parameters, String text) {
        this.parameters = parameters;
        this.text = text;
    }

    String usage() {
        return "usage: sluice:" + name().toLowerCase(Locale.ROOT) + parameters;
    }

    /** Returns this help if the words ask for it, and otherwise the command's own output. */
    List<String> or(List<String> words, Supplier<List<String>> command) {
        return words.contains("--help") || words.contains("-h")
                ? (usage() + "\n" + text).lines().toList()
                : command.get();
    }
}
