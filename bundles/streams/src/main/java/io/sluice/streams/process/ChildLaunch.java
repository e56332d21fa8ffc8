package io.sluice.streams.process;

import io.sluice.api.ErrorCode;
import io.sluice.api.OwnedHandle;
import io.sluice.api.ReactorException;
import io.sluice.internal.Log;
import io.sluice.loop.EventLoop;
import io.sluice.platform.Processes;
import io.sluice.spi.Platform;
import io.sluice.streams.queue.Failures;
import io.sluice.streams.queue.PoolOpen;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.Collections;

/**
 * The two halves of starting a child: the system loads the program, and the loop takes the child over.
 *
 * @param timeAllowed how long the child may run
 * @param keepsStreams whether its streams go on after its exit
 */
public record ChildLaunch(EventLoop loop, Processes.Launch launch, Duration timeAllowed, boolean keepsStreams)
        implements PoolOpen.Steps<ChildLaunch.Spawned, Child> {
    private static final Log LOG = new Log("io.sluice.streams");

    /** A running child that no loop serves yet, with the handle that tells of its exit. */
    public record Spawned(Processes.Child child, OwnedHandle exit) {}

    @Override
    public Spawned open() throws IOException {
        checkBeforeLaunch();
        Processes.Child child = processes().spawn(launch);
        try {
            return new Spawned(child, child.openExit());
        } catch (IOException | RuntimeException e) {
            undo(child);
            throw e;
        }
    }

    @Override
    public Child attach(Spawned spawned) {
        return loop.call(() -> new Child(this, spawned.child()).attach(spawned.exit()));
    }

    @Override
    public void dispose(Spawned spawned) {
        spawned.exit().close();
        undo(spawned.child());
    }

    /** Returns the program. The arguments and the environment are left out, since they may hold secrets. */
    @Override
    public String toString() {
        return launch.words().get(0);
    }

    Processes processes() {
        return Platform.facetOf(loop.handles(), Processes.class);
    }

    /** Makes the refusals that would otherwise come when the program has already begun to run. */
    private void checkBeforeLaunch() throws IOException {
        if (!loop.isOpen()) {
            throw Failures.loopClosed();
        }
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

    private void undo(Processes.Child child) {
        for (int number = 0; number < Child.STREAMS; number++) {
            OwnedHandle handle = child.stream(number);
            if (handle != null) {
                handle.close();
            }
        }
        OwnedHandle slave = child.heldSlave();
        if (slave != null) {
            slave.close();
        }
        try {
            var unused = ExitWatch.killAndReap(child);
        } catch (IOException e) {
            LOG.warn("child process " + child.pid() + " (" + this + ") was not wanted, and cannot be reaped: " + e);
        }
    }
}
