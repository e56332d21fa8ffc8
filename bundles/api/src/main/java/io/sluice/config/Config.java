package io.sluice.config;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One update of one configuration. Immutable. Letter case, hyphens and underscores in a key do not matter, values are
 * trimmed, and keys with a dot are the container's. A value holds at most 65,536 characters, and a list holds no list.
 * Each method refuses with a {@link ConfigException}.
 */
public final class Config {
    private final String pid;
    private final Map<String, Entry> entries = new HashMap<>();

    private Config(String pid, Map<String, ?> properties, List<String> keys) {
        this.pid = pid;
        // Sorted, so that the same mistakes always get the same message.
        new TreeMap<String, Object>(properties).forEach((key, value) -> add(entry(key, value), keys));
    }

    private Entry entry(String key, @Nullable Object value) {
        try {
            return Entry.of(key, value);
        } catch (IllegalArgumentException pastALimit) {
            throw new ConfigException(pid, "the value of " + Text.quote(key) + " " + pastALimit.getMessage());
        }
    }

    /** Takes the properties, and refuses a key that is not one of {@code keys} or that is given two values. */
    public static Config of(String pid, Map<String, ?> properties, List<String> keys) {
        return new Config(pid, properties, keys);
    }

    /**
     * Reads a whole update and notes the outcome in {@link Refusals}. A refusal is logged and gives an empty result;
     * the caller then keeps what it has. So {@code reader} must change nothing.
     */
    public static <T> Optional<T> accept(
            String pid, Map<String, ?> properties, List<String> keys, Function<Config, T> reader) {
        try {
            T settings = reader.apply(of(pid, properties, keys));
            Refusals.clear(pid);
            return Optional.of(settings);
        } catch (ConfigException refusal) {
            Refusals.add(pid, refusal);
            return Optional.empty();
        }
    }

    private void add(Entry entry, List<String> keys) {
        if (entry.isIgnored()) {
            return;
        }
        String key = keys.stream().filter(entry::spells).findAny().orElseThrow(() -> unknown(entry, keys));
        Entry other = entries.put(key, entry);
        if (other != null && !other.items().equals(entry.items())) {
            throw new ConfigException(pid, other + " and " + entry + " set the same key; keep one of them");
        }
    }

    private ConfigException unknown(Entry entry, List<String> keys) {
        String remedy = entry.key().contains("\0") ? "save the file as UTF-8" : "use " + String.join(", ", keys);
        return new ConfigException(pid, "unknown key in " + entry + "; " + remedy);
    }

    /** Tells whether the key is set. */
    public boolean has(String key) {
        return entries.containsKey(key);
    }

    /**
     * Parses a single value that must be there. The parser gets it trimmed, without enclosing quotes and not empty, and
     * refuses it by throwing {@link IllegalArgumentException}. A value that ends in a comment is refused first.
     *
     * @param allowed ends the sentence "use ..."
     */
    public <T> T value(String key, String allowed, Function<String, T> parser) {
        Entry entry = entries.get(key);
        String typed = entry == null || entry.items().size() != 1
                ? ""
                : Text.trim(entry.items().get(0));
        boolean quoted = typed.startsWith("\"") && typed.indexOf('"', 1) == typed.length() - 1;
        String text = quoted ? Text.trim(typed.substring(1, typed.length() - 1)) : typed;
        if (text.isEmpty() || (!quoted && Text.hasTrailingComment(text))) {
            throw refuse(key, allowed);
        }
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException e) {
            throw refuse(key, allowed);
        }
    }

    /** Returns a whole number in the inclusive range, or {@code fallback} if the key is not set. */
    public int integer(String key, int min, int max, int fallback) {
        if (!has(key)) {
            return fallback;
        }
        String allowed = "a whole number from " + min + " to " + max;
        int number = value(key, allowed, Integer::parseInt);
        if (number < min || number > max) {
            throw refuse(key, allowed);
        }
        return number;
    }

    /**
     * Returns a list given as {@code a, b}, as {@code ["a", "b"]}, or as an array or a collection; or {@code fallback}
     * if the key is not set. Quoted items and the elements of an array or a collection are taken exactly as they are.
     */
    public List<String> list(String key, List<String> fallback) {
        Entry entry = entries.get(key);
        if (entry == null) {
            return fallback;
        }
        try {
            return entry.split() ? entry.items() : ListText.split(entry.items().get(0));
        } catch (IllegalArgumentException e) {
            throw refuse(key, "a list such as a, b or [\"a\", \"b\"]");
        }
    }

    /**
     * Returns the refusal of a key's value, or of its absence, for the caller to throw.
     *
     * @param allowed ends the sentence "use ..."
     */
    public ConfigException refuse(String key, String allowed) {
        Entry entry = entries.get(key);
        if (entry == null) {
            return new ConfigException(pid, key + " is missing; use " + allowed);
        }
        String hint = entry.hasComment() ? "; a comment needs a line of its own" : "";
        return new ConfigException(pid, "bad value in " + entry + "; use " + allowed + hint);
    }
}
