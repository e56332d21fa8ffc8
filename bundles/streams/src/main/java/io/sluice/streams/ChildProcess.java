package io.sluice.streams;

import io.sluice.api.ErrorCode;
import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorException;
import io.sluice.internal.Arguments;
import io.sluice.loop.EventLoop;
import io.sluice.loop.LoopResource;
import io.sluice.platform.Processes;
import io.sluice.platform.Processes.Launch;
import io.sluice.spi.Platform;
import io.sluice.streams.ChildStream.Role;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A child process, served by a loop and by no thread of its own. The child inherits its standard streams and nothing
 * else, starts with every signal unblocked and at its default, and is reaped whether or not anybody waits for it.
 *
 * <p>Its streams end with it: once it has exited, reads give what it wrote and then the end, and writes fail, even if a
 * descendant still holds the pipes. A child that has exited, and whose output has been read to its end, holds nothing.
 * Closing one that still runs kills it, and so does the end of its loop.
 */
public final class ChildProcess extends LoopResource implements IoObject {
    private static final int STREAMS = 3;

    private final Processes processes;
    private final Processes.Child child;
    private final String program;
    private final boolean hasTerminal;
    private final @Nullable ChildStream[] byNumber = new ChildStream[STREAMS];
    private final List<ChildStream> streams = new ArrayList<>(STREAMS);
    private final ExitWatch watch;
    private final Promise<ExitStatus> exit = new Promise<>();
    private final Set<Promise<ExitStatus>> waits = ConcurrentHashMap.newKeySet();
    private volatile boolean open = true;

    private ChildProcess(EventLoop loop, Processes processes, Processes.Child child, Command command) {
        super(loop);
        this.processes = processes;
        this.child = child;
        this.program = command.toString();
        this.hasTerminal = command.launch().terminal() != null;
        this.watch = new ExitWatch(loop, child, Lane.deadline(command.timeAllowed()), this::exited);
    }

    /**
     * Starts a child. The calling thread waits while the system loads the program, and then for the loop as {@link
     * EventLoop#call} does. The child takes one registration, and one more for each pipe. A failure leaves nothing
     * running or open.
     *
     * @throws NoSuchFileException if the program or the directory does not exist
     * @throws java.nio.file.AccessDeniedException if the program may not be run, or the directory not be entered
     * @throws ReactorException {@code reactor.limit} if the loop is full, or descriptors or processes are used up
     */
    public static ChildProcess start(EventLoop loop, Command command) throws IOException {
        Launch launch = Arguments.present(command, "the command").launch();
        checkBeforeLaunch(Arguments.present(loop, "loop"), launch);
        Processes processes = Platform.facetOf(loop.handles(), Processes.class);
        Processes.Child child = processes.spawn(launch);
        ChildProcess process = new ChildProcess(loop, processes, child, command);
        try (OwnedHandle exit = child.openExit()) {
            return loop.call(() -> process.attach(exit, command.keepsStreams()));
        } catch (IOException | RuntimeException e) {
            process.undo(e);
            throw e;
        }
    }

    /** Returns the system's id for the child. Once the child has exited, the id can be another process's. */
    public long pid() {
        return child.pid();
    }

    /** Returns the child's input; {@link WriteStream#shutdownOutput} ends it. It is invalid unless that is piped. */
    public WriteStream stdin() {
        return pipe(0, "stdin");
    }

    /** Returns the child's output, or throws {@code reactor.invalid} unless that is piped. */
    public ReadStream stdout() {
        return pipe(1, "stdout");
    }

    /** Returns the child's error output, or throws {@code reactor.invalid} unless that is piped. */
    public ReadStream stderr() {
        return pipe(2, "stderr");
    }

    /**
     * Returns the keyboard and screen of a child with a {@link Command#terminal}, or throws {@code reactor.invalid}. The
     * terminal starts in the system's default mode, which echoes and edits lines. Closing it hangs it up.
     */
    public DuplexStream terminal() {
        return master();
    }

    /** Changes the terminal's size. It waits for the loop as {@link EventLoop#call} does. */
    public void resize(int columns, int rows) throws IOException {
        Processes.Window size = Command.window(columns, rows);
        master().onHandle(terminal -> processes.resize(terminal, size));
    }

    /** Tells whether the child's exit has not been seen yet. */
    public boolean isAlive() {
        return !exit.isDone();
    }

    /**
     * Waits until the child has exited. Any number of waits may be pending, and one that times out or is cancelled leaves
     * the child running. It fails with an {@link IOException} if other code in this process has taken the status.
     */
    public void awaitExit(Duration timeout, Callback<ExitStatus> callback) {
        Arguments.present(callback, "callback");
        checkOpen(loop());
        var unused =
                awaitExit(timeout).whenComplete((status, failure) -> loop().post(() -> callback.done(status, failure)));
    }

    /** Waits as {@link #awaitExit(Duration, Callback)} does. */
    public CompletableFuture<ExitStatus> awaitExit(Duration timeout) {
        boolean limited = Lane.deadline(timeout) != Lane.NO_DEADLINE;
        Promise<ExitStatus> wait = new Promise<>();
        waits.add(wait);
        var unused = wait.whenComplete((status, failure) -> waits.remove(wait));
        if (exit.isDone()) {
            unused = exit.whenComplete(wait::done);
        } else if (limited) {
            try {
                unused = loop().timeout(wait, timeout);
            } catch (ReactorException e) {
                wait.done(null, e);
            }
        }
        return wait;
    }

    /** Waits without a timeout. */
    public CompletableFuture<ExitStatus> awaitExit() {
        return awaitExit(FOREVER);
    }

    /** Blocks until the child has exited, with the exceptions of {@link ReadStream#inputStream(Duration)}. */
    public ExitStatus waitFor(Duration timeout) throws IOException {
        Blocking.check(this);
        return Blocking.value(this, awaitExit(timeout));
    }

    /** Asks the child to end, with {@code SIGTERM}. Windows cannot ask, so there it ends. Does nothing after the exit. */
    public void terminate() throws IOException {
        child.stop(false);
    }

    /** Ends the child, with {@code SIGKILL}. What it has written can still be read. Does nothing after the exit. */
    public void kill() throws IOException {
        child.stop(true);
    }

    @Override
    public boolean isOpen() {
        return open;
    }

    /** Cancels the pending waits and the calls on the child's streams. The child runs on. */
    @Override
    public void cancel() {
        streams.forEach(ChildStream::cancel);
        List<Promise<ExitStatus>> pending = List.copyOf(waits);
        loop().post(() -> pending.forEach(wait -> wait.done(null, Lane.CANCELLED)));
    }

    /** Kills the child if it still runs, and closes its streams. Pending waits report how it ended. */
    @Override
    public void close() {
        AbstractIoObject.awaitClose(loop(), closeAsync(), AbstractIoObject.CLOSE_WAIT_MILLIS);
    }

    /** Closes without waiting. The future completes when the child has been reaped and its streams are closed. */
    @Override
    public CompletableFuture<@Nullable Void> closeAsync() {
        open = false;
        if (loop().inLoop()) {
            watch.end();
        } else {
            loop().post(watch::end);
        }
        List<CompletableFuture<?>> ends = new ArrayList<>();
        ends.add(exit.handle((status, failure) -> this));
        streams.forEach(stream -> ends.add(stream.closeAsync()));
        return CompletableFuture.allOf(ends.toArray(CompletableFuture<?>[]::new));
    }

    @Override
    public String toString() {
        return "child process " + pid() + " (" + program + ")";
    }

    @Override
    protected void evict(ReactorException cause) {
        open = false;
        watch.end();
    }

    /** Makes the refusals that would otherwise come when the program has already begun to run. */
    private static void checkBeforeLaunch(EventLoop loop, Launch launch) throws IOException {
        checkOpen(loop);
        int needed =
                1 + (launch.terminal() != null ? 1 : Collections.frequency(launch.streams(), Processes.Wiring.PIPE));
        int capacity = loop.reactor().capacity();
        if (loop.reactor().counters().registrations() + needed > capacity) {
            throw new ReactorException(
                    ErrorCode.LIMIT,
                    "the child needs " + needed + " registrations, and fewer of the loop's " + capacity
                            + " are free; raise the capacity");
        }
        if (launch.directory() != null && !Files.isDirectory(launch.directory())) {
            throw new NoSuchFileException(launch.directory().toString(), null, "the child needs it as its directory");
        }
    }

    private static void checkOpen(EventLoop loop) {
        if (!loop.isOpen()) {
            throw new ReactorException(ErrorCode.CANCELLED, "the event loop has stopped, or its group was closed");
        }
    }

    private ChildProcess attach(OwnedHandle exitHandle, boolean keepsStreams) {
        enlist();
        try {
            for (int number = 0; number < STREAMS; number++) {
                OwnedHandle handle = child.stream(number);
                if (handle != null) {
                    Role role = hasTerminal ? Role.TERMINAL : number == 0 ? Role.STDIN : Role.OUTPUT;
                    ChildStream stream = new ChildStream(loop(), processes, role, keepsStreams);
                    stream.assign(handle);
                    byNumber[number] = stream;
                    streams.add(stream);
                }
            }
            watch.start(exitHandle);
            return this;
        } catch (RuntimeException e) {
            streams.forEach(ChildStream::close);
            delist();
            throw e;
        }
    }

    private void undo(Exception cause) {
        for (int number = 0; number < STREAMS; number++) {
            OwnedHandle handle = child.stream(number);
            if (handle != null) {
                handle.close();
            }
        }
        try {
            var unused = ExitWatch.bury(child);
        } catch (IOException e) {
            cause.addSuppressed(e);
        }
    }

    private void exited(@Nullable ExitStatus status, @Nullable Throwable failure) {
        delist();
        streams.forEach(ChildStream::childExited);
        exit.done(status, failure);
        waits.forEach(wait -> wait.done(status, failure));
    }

    private ChildStream pipe(int number, String name) {
        ChildStream stream = byNumber[number];
        if (hasTerminal || stream == null) {
            throw Arguments.invalid(name + " of " + this
                    + (hasTerminal ? " is its terminal" : " is not piped; use Command." + name + "(PIPE)"));
        }
        return stream;
    }

    private ChildStream master() {
        ChildStream stream = byNumber[0];
        if (!hasTerminal || stream == null) {
            throw Arguments.invalid(this + " has no terminal; use Command.terminal");
        }
        return stream;
    }
}
