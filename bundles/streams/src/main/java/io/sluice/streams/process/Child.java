package io.sluice.streams.process;

import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorException;
import io.sluice.loop.LoopFuture;
import io.sluice.loop.LoopResource;
import io.sluice.platform.Processes;
import io.sluice.spi.NativeHandle;
import io.sluice.streams.ExitStatus;
import io.sluice.streams.IoObject;
import io.sluice.streams.queue.Deadlines;
import io.sluice.streams.transfer.StreamChannel;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** A child that a loop serves. Its public methods are safe from any thread. */
public final class Child extends LoopResource implements IoObject {
    static final int STREAMS = 3;

    private static final List<ChildStream.Role> ROLES =
            List.of(ChildStream.Role.STDIN, ChildStream.Role.STDOUT, ChildStream.Role.STDERR);
    private static final long CLOSE_WAIT_MILLIS = 1000;

    /** The system's side of it. */
    public final Processes.Child system;

    /** The waits for the exit. */
    public final ExitWaits waits;

    private final ChildLaunch launch;
    private final @Nullable ChildStream[] byNumber = new ChildStream[STREAMS];
    private final List<ChildStream> streams = new ArrayList<>(STREAMS);
    private final ExitWatch watch;
    private volatile boolean open = true;

    Child(ChildLaunch launch, Processes.Child system) {
        super(launch.loop());
        this.launch = launch;
        this.system = system;
        this.waits = new ExitWaits(this);
        this.watch = new ExitWatch(
                launch.loop(), system, Deadlines.after(launch.timeAllowed()), this::signalled, this::exited);
    }

    /** Returns this side of a standard stream's pipe, if it has one. A terminal is stream 0. */
    public @Nullable StreamChannel stream(int number) {
        return byNumber[number];
    }

    /** Tells whether a terminal takes the place of the three streams. */
    public boolean hasTerminal() {
        return launch.launch().terminal() != null;
    }

    /** Changes the size of a child's terminal. */
    public void resize(StreamChannel terminal, Processes.Window size) throws IOException {
        terminal.onHandle(handle -> launch.processes().resize(handle, size));
    }

    /** Asks the child to end, or with {@code force} ends it. */
    public void stop(boolean force) throws IOException {
        system.stop(force);
        if (system.heldSlave() != null) {
            waits.command(this::signalled);
        }
    }

    @Override
    public boolean isOpen() {
        return open;
    }

    @Override
    public void cancel() {
        streams.forEach(ChildStream::cancel);
        waits.cancel();
    }

    @Override
    public void close() {
        CompletableFuture<?> closed = closeAsync();
        if (loop().mayBlock()) {
            try {
                closed.get(CLOSE_WAIT_MILLIS, TimeUnit.MILLISECONDS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            } catch (ExecutionException | TimeoutException e) {
                // The close is queued, and happens when the loop gets to it.
            }
        }
    }

    @Override
    public CompletableFuture<@Nullable Void> closeAsync() {
        open = false;
        waits.command(watch::end);
        List<CompletableFuture<?>> ends = new ArrayList<>(List.of(waits.exit));
        streams.forEach(stream -> ends.add(stream.abort(false)));
        CompletableFuture<@Nullable Void> closed = new LoopFuture<>(loop());
        var unused = CompletableFuture.allOf(ends.toArray(CompletableFuture<?>[]::new))
                .whenComplete((none, failure) -> closed.complete(null));
        return closed;
    }

    @Override
    public String toString() {
        return "child process " + system.pid() + " (" + launch + ")";
    }

    @Override
    protected void evict(ReactorException cause) {
        open = false;
        watch.end();
    }

    Child attach(OwnedHandle exit) {
        enlist();
        try {
            String name = toString();
            for (int number = 0; number < STREAMS; number++) {
                if (system.stream(number) instanceof NativeHandle handle) {
                    ChildStream stream = newStream(number);
                    handle.name(name);
                    stream.assign(handle);
                    byNumber[number] = stream;
                    streams.add(stream);
                }
            }
            ((NativeHandle) exit).name(name);
            watch.start(exit);
            streams.forEach(ChildStream::childStarted);
            return this;
        } catch (RuntimeException e) {
            streams.forEach(ChildStream::close);
            delist();
            throw e;
        }
    }

    private ChildStream newStream(int number) {
        OwnedHandle slave = system.heldSlave();
        if (slave != null) {
            return new ReadAheadTerminal(loop(), launch.processes(), slave, launch.keepsStreams());
        }
        ChildStream.Role role = hasTerminal() ? ChildStream.Role.TERMINAL : ROLES.get(number);
        return new ChildStream(loop(), launch.processes(), role, launch.keepsStreams());
    }

    private void signalled() {
        streams.forEach(ChildStream::childSignalled);
    }

    private void exited(@Nullable ExitStatus status, @Nullable Throwable failure) {
        delist();
        streams.forEach(ChildStream::childExited);
        waits.exited(status, failure);
    }
}
