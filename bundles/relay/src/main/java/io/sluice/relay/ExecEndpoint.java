package io.sluice.relay;

import io.sluice.config.Config;
import io.sluice.streams.ChildProcess;
import io.sluice.streams.Command;
import java.io.File;
import java.time.Duration;
import java.util.List;

/**
 * {@code exec:PROGRAM}: a child process for each client, which writes its input and reads its output.
 *
 * @param grace how long the child may run on after the connection has ended
 */
record ExecEndpoint(String program, List<String> arguments, Duration grace) implements Target {
    static final String ALLOWED = "exec:PROGRAM, with its arguments in args";

    static final int DEFAULT_GRACE_MILLIS = 30_000;
    static final int MIN_GRACE_MILLIS = 100;

    /** Parses {@code PROGRAM}, or throws {@link IllegalArgumentException} for what only a shell would understand. */
    static ExecEndpoint parse(String text) {
        boolean severalWords = text.chars().anyMatch(Character::isWhitespace) && !new File(text).isFile();
        if (text.isEmpty() || severalWords || "~\"'".indexOf(text.charAt(0)) >= 0 || text.contains("\0")) {
            throw new IllegalArgumentException(text);
        }
        return new ExecEndpoint(text, List.of(), Duration.ofMillis(DEFAULT_GRACE_MILLIS));
    }

    /** Returns a copy with the {@code args} and {@code graceMillis} keys. */
    ExecEndpoint with(Config config) {
        List<String> words = config.list("args", List.of());
        if (words.stream().anyMatch(word -> word.contains("\0"))) {
            throw config.refuse("args", "text without the character U+0000");
        }
        return new ExecEndpoint(program, words, Duration.ofMillis(graceMillis(config)));
    }

    static int graceMillis(Config config) {
        return config.integer("graceMillis", MIN_GRACE_MILLIS, Integer.MAX_VALUE, DEFAULT_GRACE_MILLIS);
    }

    @Override
    public void open(Session session) {
        ChildProcess.startAsync(session.loop(), command(), Session.CONNECT_TIMEOUT, (child, failure) -> {
            if (child == null) {
                session.fail(failure);
            } else {
                new ProgramBridge(session, child, this).start();
            }
        });
    }

    @Override
    public String toString() {
        return "exec:" + program;
    }

    private Command command() {
        return Command.of(program, arguments.toArray(String[]::new)).ownGroup();
    }
}
