package io.sluice.launcher;

import java.io.IOException;
import java.io.StringReader;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.felix.utils.properties.TypedProperties;
import org.jspecify.annotations.Nullable;

/** Reads the text of one of Sluice's own files, so that the parser drops nothing of it unnoticed. */
final class SluiceProperties {
    private static final String ENVIRONMENT = "env:";

    private SluiceProperties() {}

    static Map<String, Object> parse(String text) throws IOException {
        TypedProperties parsed = new TypedProperties((file, key, variable) -> valueOf(variable, text));
        parsed.load(new StringReader(text));
        // Config Admin takes no two keys that differ only in letter case. Sluice trims keys, so with a space added both
        // reach it, and it accepts them if they agree or else refuses them by name.
        Map<String, Object> properties = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        Map<String, Integer> spellings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        parsed.forEach((key, value) -> {
            String distinct = key + " ".repeat(spellings.merge(key, 1, Integer::sum) - 1);
            while (properties.putIfAbsent(distinct, value) != null) {
                distinct += " ";
            }
        });
        return properties;
    }

    /**
     * An unset variable stays as it was typed. The parser would erase it, and so turn <code>${env:DIR}/bin</code> into
     * another valid path. Null lets the parser use the default in <code>${name:-default}</code>.
     */
    private static @Nullable String valueOf(String variable, String text) {
        String value = lookUp(variable);
        return value == null && text.contains("${" + variable + "}") ? "$\\{" + variable + "\\}" : value;
    }

    /** Returns the environment variable or system property that a variable names. */
    static @Nullable String lookUp(String variable) {
        return variable.startsWith(ENVIRONMENT)
                ? System.getenv(variable.substring(ENVIRONMENT.length()))
                : System.getProperty(variable);
    }

    /** Returns the keys that a later line gives another value. */
    static Set<String> overriddenKeys(String text) throws IOException {
        Set<String> keys = new TreeSet<>();
        new Properties() {
            private static final long serialVersionUID = 1L;

            @Override
            public synchronized @Nullable Object put(Object key, Object value) {
                String stripped = value.toString().strip();
                Object earlier = super.put(key, stripped);
                if (earlier != null && !earlier.equals(stripped)) {
                    keys.add(key.toString());
                }
                return earlier;
            }
        }.load(new StringReader(text));
        return keys;
    }
}
