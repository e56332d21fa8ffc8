package io.sluice.console.internal;

import io.sluice.console.jmx.ReactorInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.felix.service.command.Descriptor;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;

/**
 * The {@code sluice} commands of Gogo and of Karaf's shell. Both point {@link System#out} at the session that runs a
 * command. None is called {@code help}, because it could then be taken for the shell's own.
 */
@Component(
        service = Commands.class,
        property = {
            "osgi.command.scope=sluice",
            "osgi.command.function=backends",
            "osgi.command.function=reactors",
            "osgi.command.function=reactor",
            "osgi.command.function=loops",
            "osgi.command.function=pool",
            "osgi.command.function=relays",
            "osgi.command.function=health"
        })
public final class Commands {
    static final int USUAL_ROWS = 50;

    private static final String HELP = "--help explains the output";

    private final StatusReader reader;

    /** Called by Declarative Services. */
    @Activate
    public Commands(BundleContext context) {
        reader = new StatusReader(new Relays(context)::list);
    }

    @Descriptor("lists the backends, and why one is inactive")
    public void backends(@Descriptor(HELP) String... words) {
        print(Help.BACKENDS, words, () -> Listings.backends(reader.backends()));
    }

    @Descriptor("lists the open reactors with their owner, occupancy and counters")
    public void reactors(@Descriptor(HELP) String... words) {
        print(Help.REACTORS, words, () -> Listings.reactors(reader.reactors()));
    }

    @Descriptor("shows what is registered and pending on one reactor, and where its thread is")
    public void reactor(@Descriptor("the reactor's id; --all lists every registration; " + HELP) String... words) {
        List<String> typed = List.of(words);
        Help.REACTOR.or(typed, () -> describe(typed)).forEach(System.out::println);
    }

    @Descriptor("lists the event loops, with the stack of each that is stalled")
    public void loops(@Descriptor(HELP) String... words) {
        print(Help.LOOPS, words, () -> Listings.loops(reader.loops()));
    }

    @Descriptor("shows the shared blocking pool")
    public void pool(@Descriptor(HELP) String... words) {
        print(Help.POOL, words, () -> Listings.pool(reader.pool()));
    }

    @Descriptor("lists the relays with their endpoints and clients")
    public void relays(@Descriptor(HELP) String... words) {
        print(Help.RELAYS, words, () -> Listings.relays(reader.relays()));
    }

    @Descriptor("runs the health checks")
    public void health(@Descriptor(HELP) String... words) {
        print(Help.HEALTH, words, () -> Listings.health(reader));
    }

    private List<String> describe(List<String> typed) {
        List<String> words = new ArrayList<>(typed);
        int maxRows = words.remove("--all") ? Integer.MAX_VALUE : USUAL_ROWS;
        if (words.isEmpty()) {
            throw new IllegalArgumentException(
                    "the id is missing; sluice:reactors lists them. " + Help.REACTOR.usage());
        }
        if (words.size() > 1 || !words.get(0).matches("\\d{1,18}")) {
            throw unexpected(words, Help.REACTOR);
        }
        ReactorInfo reactor = reader.reactor(Long.parseLong(words.get(0)));
        return Listings.reactor(reactor, reader.registrations(reactor.id()), maxRows, reader.ownerStacks(reactor));
    }

    /** Runs a command that takes no argument. */
    private static void print(Help help, String[] words, Supplier<List<String>> listing) {
        List<String> typed = List.of(words);
        List<String> lines = help.or(typed, () -> {
            if (!typed.isEmpty()) {
                throw unexpected(typed, help);
            }
            return listing.get();
        });
        lines.forEach(System.out::println);
    }

    private static IllegalArgumentException unexpected(List<String> words, Help help) {
        return new IllegalArgumentException(
                "cannot use \"" + Table.printable(String.join(" ", words)) + "\"; " + help.usage());
    }
}
