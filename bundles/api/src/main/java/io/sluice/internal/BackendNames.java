package io.sluice.internal;

import java.util.List;
import java.util.Locale;

/** Turns a backend's name, as someone typed it, into the one spelling that Sluice compares. */
public final class BackendNames {

    /** The backends that Sluice ships. */
    public static final List<String> SHIPPED = List.of("epoll", "io_uring", "kqueue", "iocp", "poll", "blocking");

    /** Why a shipped backend is inactive where its bundle or jar is not there at all. */
    public static final String NOT_INSTALLED = "it is not installed";

    private BackendNames() {}

    /** Returns the shipped name that {@code name} spells, or else {@code name} trimmed and in lower case. */
    public static String canonical(String name) {
        String typed = Arguments.present(name, "a backend name").strip().toLowerCase(Locale.ROOT);
        return SHIPPED.stream()
                .filter(shipped -> letters(shipped).equals(letters(typed)))
                .findAny()
                .orElse(typed);
    }

    /** Returns the canonical names in order and without repeats. An empty list is invalid. */
    public static List<String> canonical(List<String> names) {
        if (Arguments.present(names, "backends").isEmpty()) {
            throw Arguments.invalid("backends is empty; name at least one of " + SHIPPED);
        }
        return names.stream().map(BackendNames::canonical).distinct().toList();
    }

    private static String letters(String name) {
        return name.replace("_", "").replace("-", "");
    }
}
