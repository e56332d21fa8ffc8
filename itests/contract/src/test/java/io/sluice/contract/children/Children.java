package io.sluice.contract.children;

import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.until;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.streams.Command;
import io.sluice.streams.ReadStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.condition.OS;

/** The commands that tests run, and what they ask about a child. */
public final class Children {
    private Children() {}

    static Command sh(String script) {
        return Command.of("sh", "-c", script);
    }

    /** Runs {@link Puppet}, on any system. */
    static Command puppet(String... arguments) {
        List<String> words = Puppet.command(classes());
        words.addAll(List.of(arguments));
        return Command.of(words);
    }

    /** Copies its input to its output. */
    public static Command cat() {
        return OS.WINDOWS.isCurrentOs() ? puppet("cat") : Command.of("cat");
    }

    static String all(ReadStream stream) throws IOException {
        return new String(stream.inputStream(BOUND).readAllBytes(), UTF_8);
    }

    static String line(ReadStream stream) throws IOException {
        InputStream input = stream.inputStream(BOUND);
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (int next = input.read(); next != '\n' && next >= 0; next = input.read()) {
            line.write(next);
        }
        return line.toString(UTF_8).strip();
    }

    /** Tells whether the system still knows a process, if only as a zombie. */
    static boolean exists(long pid) {
        return ProcessHandle.of(pid).filter(ProcessHandle::isAlive).isPresent();
    }

    /** Waits for the end of a descendant. It may stay a zombie, in a container whose first process reaps nothing. */
    static void awaitEnd(long pid) {
        until(() -> !exists(pid) || isZombie(pid), () -> "process " + pid + " still runs");
    }

    static boolean isZombie(long pid) {
        try {
            return Files.readString(Path.of("/proc", Long.toString(pid), "stat"))
                    .contains(") Z ");
        } catch (IOException gone) {
            return false;
        }
    }

    private static String classes() {
        try {
            return Path.of(Puppet.class
                            .getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI())
                    .toString();
        } catch (URISyntaxException e) {
            throw new AssertionError(e);
        }
    }
}
