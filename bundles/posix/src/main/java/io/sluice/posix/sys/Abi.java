package io.sluice.posix.sys;

import io.sluice.api.ErrorCode;
import io.sluice.api.ReactorException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The numbers, layouts and symbol names of one system on one processor. Immutable, and touches no native code.
 *
 * <p>Each system has one table, the resource {@code SYSTEM.abi}. An entry is {@code NAME = VALUE}, or {@code NAME =
 * X86-64 | AARCH64} where the processors differ. The sections are:
 *
 * <ul>
 *   <li>{@code [headers]}: the C headers that declare the rest, one to a line;
 *   <li>{@code [values]}: C constant expressions, so that a compiler can check each one;
 *   <li>{@code [errors]}: every {@code errno}, under one name each;
 *   <li>{@code [symbols]}: the functions that some system lacks or exports under another name.
 * </ul>
 */
public final class Abi {

    /** The processors, in the order of a table's columns. */
    static final List<String> PROCESSORS = List.of("x86-64", "aarch64");

    private static final @Nullable Abi CURRENT = find(
                    System.getProperty("os.name", "").toLowerCase(Locale.ROOT).replace(" ", ""),
                    System.getProperty("os.arch", "").replaceFirst("^(amd64|x86_64)$", "x86-64"))
            .orElse(null);

    private final String system;
    private final String processor;
    private final List<String> headers = new ArrayList<>();
    private final Map<String, Long> values = new LinkedHashMap<>();
    private final Map<Integer, String> errors = new LinkedHashMap<>();
    private final Map<String, String> symbols = new LinkedHashMap<>();

    private Abi(String system, String processor, String table) {
        this.system = system;
        this.processor = processor;
        String section = "";
        for (String line : table.lines().map(String::strip).toList()) {
            if (line.startsWith("[")) {
                section = line;
            } else if (!line.isEmpty() && !line.startsWith("#")) {
                add(section, line);
            }
        }
    }

    /** Returns the table of {@code linux}, {@code macosx} or {@code freebsd} on {@code x86-64} or {@code aarch64}. */
    public static Optional<Abi> find(String system, String processor) {
        try (InputStream table = Abi.class.getResourceAsStream(system + ".abi")) {
            return table == null || !PROCESSORS.contains(processor)
                    ? Optional.empty()
                    : Optional.of(new Abi(system, processor, new String(table.readAllBytes(), StandardCharsets.UTF_8)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Tells whether there is a table for this process. */
    public static boolean isKnown() {
        return CURRENT != null;
    }

    /** Returns this process's table, or throws {@code reactor.unsupported_platform}. */
    public static Abi current() {
        if (CURRENT == null) {
            throw new ReactorException(
                    ErrorCode.UNSUPPORTED_PLATFORM,
                    "io.sluice.posix does not run on " + System.getProperty("os.name") + " on "
                            + System.getProperty("os.arch"));
        }
        return CURRENT;
    }

    /** Returns an entry of this process's table; see {@link #value}. */
    public static int constant(String name) {
        return current().value(name);
    }

    /** Returns the system's name, as {@link #find} takes it. */
    public String system() {
        return system;
    }

    /** Tells whether the system has a value or an error of this name. */
    public boolean has(String name) {
        return values.containsKey(name);
    }

    /** Returns the low 32 bits of a value, or throws {@code reactor.unsupported_platform} if the system lacks it. */
    public int value(String name) {
        return (int) longValue(name);
    }

    /** Returns a value, or throws {@code reactor.unsupported_platform} if the system lacks it. */
    public long longValue(String name) {
        Long value = values.get(name);
        if (value == null) {
            throw new ReactorException(ErrorCode.UNSUPPORTED_PLATFORM, this + " has no " + name);
        }
        return value;
    }

    /** Tells whether the system has a function that is not on every system. */
    boolean hasFunction(String function) {
        return symbols.containsKey(function);
    }

    /** Returns the name under which the C library exports a function. */
    String symbol(String function) {
        return symbols.getOrDefault(function, function);
    }

    /** Returns the name of an {@code errno}. */
    String errorName(int code) {
        return errors.getOrDefault(code, "errno " + code);
    }

    /** Returns the headers that declare the {@link #values}. */
    List<String> headers() {
        return Collections.unmodifiableList(headers);
    }

    /** Returns every value and error, by its C expression. */
    public Map<String, Long> values() {
        return Collections.unmodifiableMap(values);
    }

    /** Returns the exported name of each function that the table lists. */
    Map<String, String> symbols() {
        return Collections.unmodifiableMap(symbols);
    }

    @Override
    public String toString() {
        return system + " on " + processor;
    }

    private void add(String section, String line) {
        if (section.equals("[headers]")) {
            headers.add(line);
            return;
        }
        int equals = line.lastIndexOf('=');
        String name = line.substring(0, equals).strip();
        String[] columns = line.substring(equals + 1).split("\\|", -1);
        String value = columns[columns.length == 1 ? 0 : PROCESSORS.indexOf(processor)].strip();
        switch (section) {
            case "[symbols]" -> symbols.put(name, value);
            case "[values]" -> values.put(name, Long.decode(value));
            case "[errors]" -> {
                values.put(name, Long.decode(value));
                errors.put(Integer.decode(value), name);
            }
            default -> throw new IllegalStateException(system + ".abi has the unknown section " + section);
        }
    }
}
