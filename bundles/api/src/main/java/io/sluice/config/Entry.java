package io.sluice.config;

import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One property, cleaned of what an editor and a properties parser did to it.
 *
 * @param key as the user spelled it
 * @param items the value as text: one item unless it came as an array or a collection
 * @param split whether it came as an array or a collection
 */
record Entry(String key, List<String> items, boolean split) {

    /** A UTF-8 byte-order mark, as UTF-8 and as Latin-1 read it. */
    private static final Pattern MARK = Pattern.compile("^(\uFEFF|\u00EF\u00BB\u00BF)");

    private static final Pattern SEPARATOR = Pattern.compile("\\s*+[=:]|\\s");

    private static final int MAX_CHARACTERS = 65_536;

    /** Throws {@link IllegalArgumentException} past a limit, with a message that ends "the value ...". */
    static Entry of(String rawKey, @Nullable Object value) {
        String key = Text.trim(MARK.matcher(rawKey).replaceFirst(""));
        if (key.contains(".")) {
            // The container's values are not read, so no limit applies to them.
            return new Entry(key, List.of(), false);
        }
        if (value instanceof Collection<?> many) {
            return new Entry(key, texts(many.stream()), true);
        }
        if (value != null && value.getClass().isArray()) {
            IntStream indexes = IntStream.range(0, Array.getLength(value));
            return new Entry(key, texts(indexes.mapToObj(i -> Array.get(value, i))), true);
        }
        String text = Text.trim(asText(value));
        checkLength(text.length());
        if (key.isEmpty()) {
            // A mark before an indented first line becomes the key, and the whole line its value.
            String[] line = SEPARATOR.split(text, 2);
            return new Entry(line[0], List.of(line.length > 1 ? Text.trim(line[1]) : ""), false);
        }
        return new Entry(key, List.of(text), false);
    }

    /** Each comma that would stand between two items counts, so empty items are bounded too. */
    private static List<String> texts(Stream<?> items) {
        List<String> texts = new ArrayList<>();
        long characters = 0;
        for (Iterator<?> each = items.iterator(); each.hasNext(); ) {
            String text = asText(each.next());
            characters += text.length();
            checkLength(characters + texts.size());
            texts.add(text);
        }
        return List.copyOf(texts);
    }

    private static void checkLength(long characters) {
        if (characters > MAX_CHARACTERS) {
            throw new IllegalArgumentException("is too long; use at most " + MAX_CHARACTERS + " characters");
        }
    }

    private static String asText(@Nullable Object value) {
        if (value instanceof Collection
                || value instanceof Map
                || (value != null && value.getClass().isArray())) {
            throw new IllegalArgumentException("is nested; use text, a number or a flat list of them");
        }
        // JSON configurations deliver 4 as 4.0.
        if ((value instanceof Double || value instanceof Float) && Double.isFinite(((Number) value).doubleValue())) {
            return new BigDecimal(value.toString()).stripTrailingZeros().toPlainString();
        }
        return value == null ? "" : value.toString();
    }

    /** Tells whether this is the container's key, or a first-line comment or blank that a mark made into a key. */
    boolean isIgnored() {
        return key.contains(".") || key.startsWith("#") || key.startsWith("!") || (key.isEmpty() && shown().isEmpty());
    }

    boolean spells(String name) {
        return key.replace("_", "").replace("-", "").toLowerCase(Locale.ROOT).equals(name.toLowerCase(Locale.ROOT));
    }

    boolean hasComment() {
        return shown().contains("#");
    }

    private String shown() {
        return String.join(", ", items);
    }

    @Override
    public String toString() {
        return Text.quote(key) + " = " + Text.quote(shown());
    }
}
