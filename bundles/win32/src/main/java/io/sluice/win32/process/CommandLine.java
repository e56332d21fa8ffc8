package io.sluice.win32.process;

import io.sluice.api.ErrorCode;
import io.sluice.api.ReactorException;
import io.sluice.internal.Arguments;
import io.sluice.platform.Processes.Launch;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** A child's arguments and environment as {@code CreateProcess} takes them. Touches no native code. */
final class CommandLine {
    private static final int MAX_CHARS = 32_766;

    private CommandLine() {}

    /** Joins words so that the C runtime's rules, which nearly every program follows, split them the same again. */
    static String join(List<String> words) {
        // The program's name is read by simpler rules, in which nothing escapes a quote.
        if (words.get(0).contains("\"")) {
            throw Arguments.invalid("the program's name holds a quotation mark; give the path as it is, unquoted");
        }
        StringBuilder line = new StringBuilder("\"" + words.get(0).replace('/', '\\') + "\"");
        words.stream().skip(1).forEach(word -> append(line.append(' '), word));
        if (line.length() > MAX_CHARS) {
            throw new ReactorException(
                    ErrorCode.LIMIT,
                    "the command line has " + line.length() + " characters; Windows allows " + MAX_CHARS);
        }
        return line.toString();
    }

    /** Returns the child's variables in the order that Windows expects: by their names in upper case. */
    static SortedMap<String, String> environment(Launch launch, Map<String, String> inherited) {
        SortedMap<String, String> variables = new TreeMap<>((a, b) -> upper(a).compareTo(upper(b)));
        inherited.forEach((name, value) -> {
            if (launch.inheritsEnvironment() || name.equalsIgnoreCase("SystemRoot")) {
                variables.put(name, value);
            }
        });
        launch.changes()
                .forEach((name, value) ->
                        value.ifPresentOrElse(text -> variables.put(name, text), () -> variables.remove(name)));
        return variables;
    }

    /** Returns the variables as one block, which ends in two nulls even if it is empty. */
    static char[] block(SortedMap<String, String> variables) {
        StringBuilder block = new StringBuilder();
        variables.forEach(
                (name, value) -> block.append(name).append('=').append(value).append('\0'));
        return block.append("\0\0").toString().toCharArray();
    }

    /** Wildcards are quoted too, since some programs expand those that are not. */
    private static void append(StringBuilder line, String word) {
        if (!word.isEmpty() && word.chars().noneMatch(c -> c <= ' ' || "\"*?".indexOf(c) >= 0)) {
            line.append(word);
            return;
        }
        line.append('"');
        int backslashes = 0;
        for (int i = 0; i < word.length(); i++) {
            char c = word.charAt(i);
            if (c == '"') {
                line.append("\\".repeat(backslashes + 1));
            }
            backslashes = c == '\\' ? backslashes + 1 : 0;
            line.append(c);
        }
        line.append("\\".repeat(backslashes)).append('"');
    }

    /** Windows maps each character on its own, so a sharp s stays one. */
    private static String upper(String name) {
        StringBuilder upper = new StringBuilder();
        name.chars().forEach(c -> upper.append(Character.toUpperCase((char) c)));
        return upper.toString();
    }
}
