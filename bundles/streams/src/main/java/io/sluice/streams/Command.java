package io.sluice.streams;

import io.sluice.internal.Arguments;
import io.sluice.loop.EventLoop;
import io.sluice.platform.Processes.Launch;
import io.sluice.platform.Processes.Window;
import io.sluice.platform.Processes.Wiring;
import io.sluice.streams.process.ChildLaunch;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What {@link ChildProcess#start} runs. Immutable: each method returns a changed copy, or throws {@code reactor.invalid}.
 *
 * <p>Unless told otherwise a child has this process's environment and directory, piped input and output, this process's
 * standard error, and no deadline.
 */
public final class Command {
    private static final int MAX_WINDOW = 0xFFFF;

    private final List<String> words;
    private final Map<String, Optional<String>> changes = new LinkedHashMap<>();
    private final List<Wiring> streams = new ArrayList<>(List.of(Wiring.PIPE, Wiring.PIPE, Wiring.INHERIT));
    private boolean inheritsEnvironment = true;
    private boolean redirected;
    private boolean group;
    private boolean keepsStreams;
    private @Nullable Path directory;
    private @Nullable Window terminal;
    private Duration deadline = IoObject.FOREVER;

    private Command(List<String> words) {
        this.words = words;
    }

    /** Names a program and its arguments, as {@link #of(List)} does. */
    public static Command of(String program, String... arguments) {
        List<String> words = new ArrayList<>();
        words.add(program);
        words.addAll(Arrays.asList(Arguments.present(arguments, "arguments")));
        return of(words);
    }

    /**
     * Names a program and its arguments. No shell reads them, so each reaches the program as it is. A bare name is looked
     * for in the absolute directories of the child's {@code PATH}, or of this process's if the child has none. A relative
     * path starts at the child's directory.
     */
    public static Command of(List<String> words) {
        if (Arguments.present(words, "the command").isEmpty()
                || text(words.get(0), "the program").isEmpty()) {
            throw Arguments.invalid("the command names no program");
        }
        return new Command(words.stream().map(word -> text(word, "an argument")).toList());
    }

    /** Sets an environment variable. */
    public Command environment(String name, String value) {
        return change(name, Optional.of(text(value, "the value of " + name)));
    }

    /** Removes an environment variable. */
    public Command withoutVariable(String name) {
        return change(name, Optional.empty());
    }

    /** Passes on none of this process's variables, but for {@code SystemRoot}, which Windows programs need. */
    public Command withoutInheritedEnvironment() {
        return with(copy -> copy.inheritsEnvironment = false);
    }

    /** Sets the child's working directory. */
    public Command directory(Path path) {
        Arguments.nativePath(path, "the directory");
        return with(copy -> copy.directory = path.toAbsolutePath());
    }

    /** Says where standard input comes from. */
    public Command stdin(Redirect from) {
        return redirect(0, from);
    }

    /** Says where standard output goes. */
    public Command stdout(Redirect to) {
        return redirect(1, to);
    }

    /** Says where standard error goes. */
    public Command stderr(Redirect to) {
        return redirect(2, to);
    }

    /**
     * Gives the child a new pseudo-terminal as all three standard streams; see {@link ChildProcess#terminal}. On Linux it
     * is also the child's controlling terminal. On Windows starting fails with {@code reactor.unsupported_platform}.
     */
    public Command terminal(int columns, int rows) {
        return with(copy -> copy.terminal = window(columns, rows));
    }

    /** Has the child killed if it still runs this long after its start. */
    public Command deadline(Duration afterStart) {
        Arguments.nanos(afterStart, "the deadline");
        return with(copy -> copy.deadline = afterStart);
    }

    /**
     * Makes the child and its descendants one process group, or on Windows one job. Whatever stops the child then reaches
     * them all, and those that outlive it are killed. Ctrl-C at this process's terminal no longer reaches a POSIX group.
     */
    public Command ownGroup() {
        return with(copy -> copy.group = true);
    }

    /** Keeps the child's streams going after its exit, for as long as a descendant holds them open. */
    public Command keepStreamsAfterExit() {
        return with(copy -> copy.keepsStreams = true);
    }

    /** Returns the program. The arguments and the environment are left out, since they may hold secrets. */
    @Override
    public String toString() {
        return words.get(0);
    }

    ChildLaunch launchOn(EventLoop loop) {
        Launch launch = new Launch(words, inheritsEnvironment, changes, directory, streams, terminal, group);
        return new ChildLaunch(Arguments.present(loop, "loop"), launch, deadline, keepsStreams);
    }

    static Window window(int columns, int rows) {
        return new Window(
                Arguments.range(columns, 1, MAX_WINDOW, "columns"), Arguments.range(rows, 1, MAX_WINDOW, "rows"));
    }

    private Command change(String name, Optional<String> value) {
        if (text(name, "a variable's name").isEmpty() || name.contains("=")) {
            throw Arguments.invalid("\"" + name + "\" cannot name a variable; a name is not empty and has no =");
        }
        return with(copy -> {
            // On Windows two spellings are one variable, so the later change must come later.
            copy.changes.remove(name);
            copy.changes.put(name, value);
        });
    }

    private Command redirect(int number, Redirect redirect) {
        if (Arguments.present(redirect, "the redirect") == Redirect.STDOUT && number != 2) {
            throw Arguments.invalid("only standard error can be redirected to STDOUT");
        }
        return with(copy -> {
            copy.streams.set(number, redirect.wiring);
            copy.redirected = true;
        });
    }

    private Command with(Consumer<Command> change) {
        Command copy = new Command(words);
        copy.changes.putAll(changes);
        Collections.copy(copy.streams, streams);
        copy.inheritsEnvironment = inheritsEnvironment;
        copy.redirected = redirected;
        copy.group = group;
        copy.keepsStreams = keepsStreams;
        copy.directory = directory;
        copy.terminal = terminal;
        copy.deadline = deadline;
        change.accept(copy);
        if (copy.redirected && copy.terminal != null) {
            throw Arguments.invalid("a terminal is all three standard streams, so none of them can be redirected");
        }
        return copy;
    }

    private static String text(String text, String what) {
        if (Arguments.present(text, what).indexOf('\0') >= 0) {
            throw Arguments.invalid(what + " holds the character U+0000, at which the system would cut it off");
        }
        return text;
    }
}
