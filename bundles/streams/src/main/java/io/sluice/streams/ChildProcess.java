package io.sluice.streams;

import io.sluice.api.ReactorException;
import io.sluice.internal.Arguments;
import io.sluice.loop.EventLoop;
import io.sluice.platform.Processes;
import io.sluice.streams.blocking.Blocking;
import io.sluice.streams.process.Child;
import io.sluice.streams.process.ChildLaunch;
import io.sluice.streams.queue.PendingOpen;
import io.sluice.streams.queue.PoolOpen;
import io.sluice.streams.transfer.StreamChannel;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A child process, served by a loop and by no thread of its own. The child inherits its standard streams and nothing
 * else, starts with every signal unblocked and at its default, and is reaped whether or not anybody waits for it.
 *
 * <p>Its streams end with it: once it has exited, reads give what it wrote and then the end, and writes fail, even if a
 * descendant still holds the pipes. A child that has exited, and whose output has been read to its end, holds nothing.
 * Closing one that still runs kills it, and so does the end of its loop.
 */
public final class ChildProcess implements IoObject {
    private final Child child;
    private final @Nullable ChannelStream[] streams = new ChannelStream[3];

    private ChildProcess(Child child) {
        this.child = child;
        for (int number = 0; number < streams.length; number++) {
            StreamChannel stream = child.stream(number);
            streams[number] = stream == null ? null : new ChannelStream(stream);
        }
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
        return new ChildProcess(
                Arguments.present(command, "the command").launchOn(loop).now());
    }

    /**
     * Starts a child as {@link #start} does, but has the blocking pool wait for the system, so that a loop can call it.
     *
     * @param timeout bounds the start, and not the child's life
     * @return the start; closing it gives up, unless it has ended, and leaves nothing running
     */
    public static IoObject startAsync(
            EventLoop loop, Command command, Duration timeout, Callback<ChildProcess> callback) {
        return starting(loop, command, timeout).start(ChildProcess::new, callback);
    }

    /** Starts a child on the blocking pool. Cancelling the future gives up, and leaves nothing running. */
    public static CompletableFuture<ChildProcess> startAsync(EventLoop loop, Command command, Duration timeout) {
        return starting(loop, command, timeout).start(ChildProcess::new, false);
    }

    /** Returns the system's id for the child. Once the child has exited, the id can be another process's. */
    public long pid() {
        return child.system.pid();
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
        child.resize(master().stream(), size);
    }

    /** Tells whether the child's exit has not been seen yet. */
    public boolean isAlive() {
        return !child.waits.hasExited();
    }

    /**
     * Waits until the child has exited. Any number of waits may be pending, and one that times out or is cancelled leaves
     * the child running. It fails with an {@link IOException} if other code in this process has taken the status.
     */
    public void awaitExit(Duration timeout, Callback<ExitStatus> callback) {
        child.waits.await(timeout, callback);
    }

    /** Waits as {@link #awaitExit(Duration, Callback)} does. */
    public CompletableFuture<ExitStatus> awaitExit(Duration timeout) {
        return child.waits.await(timeout, false);
    }

    /** Waits without a timeout. */
    public CompletableFuture<ExitStatus> awaitExit() {
        return awaitExit(FOREVER);
    }

    /** Blocks until the child has exited, with the exceptions of {@link ReadStream#inputStream(Duration)}. */
    public ExitStatus waitFor(Duration timeout) throws IOException {
        Blocking.check(loop());
        return Blocking.await(this, child.waits.await(timeout, true));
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
    public EventLoop loop() {
        return child.loop();
    }

    @Override
    public boolean isOpen() {
        return child.isOpen();
    }

    /** Cancels the pending waits and the calls on the child's streams. The child runs on. */
    @Override
    public void cancel() {
        child.cancel();
    }

    /** Kills the child if it still runs, and closes its streams, delivering nothing. Pending waits report how it ended. */
    @Override
    public void close() {
        child.close();
    }

    /** Closes without waiting. The future completes when the child has been reaped and its streams are closed. */
    @Override
    public CompletableFuture<@Nullable Void> closeAsync() {
        return child.closeAsync();
    }

    @Override
    public String toString() {
        return child.toString();
    }

    private static PendingOpen<Child> starting(EventLoop loop, Command command, Duration timeout) {
        ChildLaunch launch = Arguments.present(command, "the command").launchOn(loop);
        return new PoolOpen<>(loop, launch, timeout, launch);
    }

    private ChannelStream pipe(int number, String name) {
        ChannelStream stream = streams[number];
        if (child.hasTerminal() || stream == null) {
            throw Arguments.invalid(name + " of " + this
                    + (child.hasTerminal() ? " is its terminal" : " is not piped; use Command." + name + "(PIPE)"));
        }
        return stream;
    }

    private ChannelStream master() {
        ChannelStream stream = streams[0];
        if (!child.hasTerminal() || stream == null) {
            throw Arguments.invalid(this + " has no terminal; use Command.terminal");
        }
        return stream;
    }
}
