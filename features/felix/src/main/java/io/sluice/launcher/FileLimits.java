package io.sluice.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.felix.utils.properties.InterpolationHelper;
import org.apache.felix.utils.properties.Properties;
import org.jspecify.annotations.Nullable;

/**
 * Keeps from the parser a file that would cost it much time, heap or stack. The parser recurses and copies the value once
 * for each variable, and keys that name each other multiply, so the variables are first expanded here, on a budget.
 */
final class FileLimits {
    private static final int MAX_BYTES = 256 * 1024;
    private static final int MAX_KEYS = 1000;
    private static final int MAX_CHARACTERS = 65_536;
    private static final int MAX_VARIABLES = 500;
    private static final int MAX_EXPANDED_CHARACTERS = 8192;

    private final Map<String, String> values;
    private long variables;
    private long expandedCharacters;

    private FileLimits(Map<String, String> values) {
        this.values = values;
    }

    /** Returns a file's text, or throws {@link IllegalArgumentException} if it is past a limit. */
    static String read(Path file) throws IOException {
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            bytes = in.readNBytes(MAX_BYTES + 1);
        }
        require(bytes.length, MAX_BYTES, "bytes in a file");
        String text = new String(bytes, UTF_8).replaceFirst("^\uFEFF", "");
        Properties unexpanded = new Properties(false);
        unexpanded.load(new StringReader(text));
        require(unexpanded.size(), MAX_KEYS, "keys in a file");
        unexpanded.forEach(new FileLimits(unexpanded)::check);
        return text;
    }

    private void check(String key, String value) {
        require(value.length(), MAX_CHARACTERS, "characters in a value");
        if (value.contains("${")) {
            expandedCharacters = 0;
            spend(value);
            InterpolationHelper.substVars(value, key, null, null, this::lookUp, false, false, true);
        }
    }

    private @Nullable String lookUp(String variable) {
        String value = values.containsKey(variable) ? values.get(variable) : SluiceProperties.lookUp(variable);
        if (value != null) {
            spend(value);
        }
        return value;
    }

    /** Each step of an expansion uses up or passes over one closing brace. */
    private void spend(String text) {
        variables += text.chars().filter(c -> c == '}').count();
        require(variables, MAX_VARIABLES, "variables in a file");
        expandedCharacters += text.length();
        require(expandedCharacters, MAX_EXPANDED_CHARACTERS, "characters in a value and its variables");
    }

    private static void require(long count, int limit, String what) {
        if (count > limit) {
            throw new IllegalArgumentException("the limit is " + limit + " " + what);
        }
    }
}
