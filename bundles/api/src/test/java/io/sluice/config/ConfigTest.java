package io.sluice.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.internal.Log;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Function;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigTest {
    private static final List<String> KEYS = List.of("maxSize", "names");

    @Provide
    Arbitrary<String> firstLines() {
        return Arbitraries.of("", "\n", "# a comment\n", "#maxSize = 7\n", "  # indented\r\n", "! too\n", " ", "\t");
    }

    @Provide
    Arbitrary<String> assignments() {
        return Arbitraries.of(
                "maxSize=@",
                "MAXSIZE = @  ",
                "max_size: @\r\n",
                "max-size @\t\r",
                "maxsize = \"@\"",
                "maxSize=\u00a0@");
    }

    @Property(tries = 400, seed = "1")
    void aFileReadsTheSameHoweverItWasSaved(
            @ForAll boolean mark,
            @ForAll boolean latin1,
            @ForAll("firstLines") String firstLine,
            @ForAll("assignments") String assignment,
            @ForAll @IntRange(min = 1, max = 100) int size)
            throws IOException {
        String file = (mark ? "\uFEFF" : "") + firstLine + assignment.replace("@", Integer.toString(size));
        boolean garbles = assignment.contains("\u00a0");

        assertThat(size(load(file.getBytes(UTF_8), latin1 && !garbles ? ISO_8859_1 : UTF_8)))
                .isEqualTo(size);
    }

    @Property(tries = 200, seed = "2")
    void anyItemsSurviveEachExactFormOfList(@ForAll @Size(max = 4) List<@StringLength(max = 8) String> items) {
        String text = items.stream()
                .map(item -> '"' + item.replace("\\", "\\\\").replace("\"", "\\\"") + '"')
                .collect(joining(" , ", "[ ", " ]"));

        assertThat(names(text)).isEqualTo(items);
        assertThat(names(items)).isEqualTo(items);
        assertThat(names(items.toArray(String[]::new))).isEqualTo(items);
    }

    @Property(tries = 200, seed = "3")
    void aRefusalIsOneShortLineWhateverWasTyped(@ForAll String key, @ForAll @StringLength(max = 2000) String value) {
        assertThatThrownBy(() -> size(Map.of("x" + key.replace('.', '\n'), value + "\r\n\u001b[2J")))
                .isInstanceOf(ConfigException.class)
                .message()
                .doesNotContainPattern("[\\p{Cc}\\p{Zl}\\p{Zp}]")
                .hasSizeLessThan(3000);
    }

    @Test
    void commaTextIsSplitAndTrimmed() {
        assertThat(names(" a ,b c, \"d,e\", ")).containsExactly("a", "b c", "d,e");
        assertThat(names("[::1]")).containsExactly("[::1]");
        assertThat(names("[\"C:\\temp\"]")).containsExactly("C:\\temp");
        assertThat(names("")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"a,,b", ",a", "[\"a\"", "[\"a]", "\"a\" b"})
    void aBrokenListIsRefused(String text) {
        assertThatThrownBy(() -> names(text)).hasMessageContaining(text).hasMessageContaining("use a list");
    }

    @Test
    void typedNumbersAreRead() {
        for (Object ten : List.of(10, 10L, (short) 10, 10.0, 10f, new int[] {10}, List.of(" 10"))) {
            assertThat(size(Map.of("maxSize", ten))).isEqualTo(10);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "0", "101", "1.000", "1,0", "5k", "99999999999"})
    void aBadNumberIsRefusedWithPidKeyValueAndRange(String value) {
        assertThatThrownBy(() -> size(Map.of("MaxSize", value)))
                .hasMessage(
                        "configuration a.pid is refused: bad value in \"MaxSize\" = \"%s\"; "
                                + "use a whole number from 1 to 100",
                        value);
    }

    @Test
    void aCommentAfterAValueIsNamedAsTheCause() {
        assertThatThrownBy(() -> size(Map.of("maxSize", "5 # five"))).hasMessageContaining("a comment needs a line");
        assertThatThrownBy(() -> name("/run/a.sock # ours")).hasMessageContaining("a comment needs a line");
        for (String list : List.of("a, b\t# two", "a, # one", "a # one, b", "[\"a\"] # one")) {
            assertThatThrownBy(() -> names(list)).hasMessageContaining("a comment needs a line");
        }
    }

    @Test
    void aCommentSignInAWordOrInQuotesIsText() {
        assertThat(name("/run/a#1")).isEqualTo("/run/a#1");
        assertThat(name("\"/run/a #1\"")).isEqualTo("/run/a #1");
        assertThat(names("#a, b#c, \"d #e\", \"#f\"")).containsExactly("#a", "b#c", "d #e", "#f");
    }

    @Test
    void anUnknownKeyIsRefusedAndADottedOneIgnored() {
        assertThat(size(Map.of("service.pid", "a.pid"))).isEqualTo(42);
        assertThatThrownBy(() -> size(Map.of("maxSise", 3)))
                .hasMessageEndingWith("unknown key in \"maxSise\" = \"3\"; use maxSize, names");
    }

    @Test
    void twoSpellingsOfAKeyMustAgree() {
        assertThat(size(Map.of("maxSize", "3", "MAX_SIZE", 3))).isEqualTo(3);
        assertThatThrownBy(() -> size(Map.of("maxSize", "3", "\uFEFFmaxSize", "4")))
                .hasMessageContaining("set the same key");
    }

    @Test
    void aMissingValueIsNamed() {
        assertThatThrownBy(() -> Config.of("a.pid", Map.of(), KEYS).value("names", "a name", Function.identity()))
                .hasMessageEndingWith("names is missing; use a name");
    }

    @Test
    void aUtf16FileIsRefusedWithTheRemedy() {
        assertThatThrownBy(() -> size(load("maxSize=3".getBytes(UTF_16), UTF_8)))
                .hasMessageContaining("as UTF-8");
    }

    @Test
    void aRefusalIsLoggedAndStandsUntilAGoodUpdate() {
        List<String> lines = new ArrayList<>();
        Log.redirect((logger, level, message, cause) -> lines.add(message));
        try {
            assertThat(accept("many")).isEmpty();
            assertThat(lines).containsExactly(Refusals.standing().get("a.pid"));

            assertThat(accept("3")).contains(3);
            assertThat(Refusals.standing()).isEmpty();
        } finally {
            Log.redirect(null);
        }
    }

    private static Optional<Integer> accept(String size) {
        return Config.accept("a.pid", Map.of("maxSize", size), KEYS, config -> config.integer("maxSize", 1, 9, 1));
    }

    private static int size(Map<String, ?> properties) {
        return Config.of("a.pid", properties, KEYS).integer("maxSize", 1, 100, 42);
    }

    private static String name(String value) {
        return Config.of("a.pid", Map.of("names", value), KEYS).value("names", "a name", Function.identity());
    }

    private static List<String> names(Object value) {
        return Config.of("a.pid", Map.of("names", value), KEYS).list("names", List.of("unset"));
    }

    private static Map<String, Object> load(byte[] file, Charset charset) throws IOException {
        Properties properties = new Properties();
        properties.load(new StringReader(new String(file, charset)));
        Map<String, Object> map = new HashMap<>();
        properties.forEach((key, value) -> map.put((String) key, value));
        return map;
    }

    @Test
    void aValueIsRefusedPastItsLimitOnLength() {
        List<String> keys = List.of("args");
        String longest = "x".repeat(65_536);
        assertThat(Config.of("p", Map.of("args", longest, "their.key", longest + "x"), keys)
                        .list("args", List.of()))
                .containsExactly(longest);
        for (Object value : List.of(longest + "x", List.of(longest, ""), Collections.nCopies(Integer.MAX_VALUE, ""))) {
            assertThatThrownBy(() -> Config.of("p", Map.of("args", value), keys))
                    .isInstanceOf(ConfigException.class)
                    .hasMessageContainingAll("args", "at most 65536 characters");
        }
    }

    @Test
    void aNestedValueIsRefusedHoweverDeepItIs() {
        Object deep = "x";
        for (int depth = 0; depth < 100_000; depth++) {
            deep = List.of(deep);
        }
        for (Object value : List.of(deep, Map.of("a", deep), new int[][] {{1}})) {
            assertThatThrownBy(() -> Config.of("p", Map.of("args", value), List.of("args")))
                    .isInstanceOf(ConfigException.class)
                    .hasMessageContainingAll("args", "is nested");
        }
    }
}
