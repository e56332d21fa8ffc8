package io.sluice.streams;

import io.sluice.api.Handles;
import io.sluice.api.OwnedHandle;
import io.sluice.loop.EventLoop;
import io.sluice.platform.OpenOptions;
import io.sluice.platform.WindowsObjects;
import io.sluice.spi.Platform;
import java.io.IOException;
import java.nio.file.OpenOption;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Opens and signals Windows' pipes, devices and kernel objects. What it opens is the caller's until it is assigned, and is not
 * inherited by child processes. A name that exists already opens that object as it stands. An object can be signalled from
 * any thread, assigned or not, but must not be closed during the call. For a pipe's server see {@link WinPipeListener}.
 */
public final class WinOpeners {
    private final WindowsObjects objects;

    /** Creates openers on {@link EventLoop#handles}, or throws {@code reactor.unsupported_platform} on other systems. */
    public WinOpeners(Handles handles) {
        objects = Platform.facetOf(handles, WindowsObjects.class);
    }

    /**
     * Connects to the local pipe {@code NAME} or {@code \\.\pipe\NAME}. Throws a {@link java.net.ConnectException} if its
     * server has no free end now; {@link WinStreamHandle#connect} waits for one.
     */
    public OwnedHandle pipeClient(String name) throws IOException {
        return objects.pipeClient(name);
    }

    /**
     * Opens a device by a name that need not be a valid {@link java.nio.file.Path}: a volume such as {@code C:} or {@code
     * \\.\C:}, or a drive such as {@code PhysicalDrive0}. Those two need an administrator, and suit a {@link
     * WinRandomAccessHandle}. The options are those of {@link Handles#open}, but nothing is created or truncated.
     */
    public OwnedHandle device(String name, OpenOption... options) throws IOException {
        return objects.device(name, new OpenOptions(options));
    }

    /**
     * Opens an event that is not signalled.
     *
     * @param manualReset whether it stays signalled until {@link #resetEvent}, rather than until one wait ends
     */
    public OwnedHandle event(@Nullable String name, boolean manualReset) throws IOException {
        return objects.event(name, manualReset);
    }

    /** Signals an event. */
    public void setEvent(OwnedHandle event) throws IOException {
        objects.setEvent(event, true);
    }

    /** Takes an event's signal away. */
    public void resetEvent(OwnedHandle event) throws IOException {
        objects.setEvent(event, false);
    }

    /** Opens a semaphore. Each wait takes one unit. */
    public OwnedHandle semaphore(@Nullable String name, int units, int maximum) throws IOException {
        return objects.semaphore(name, units, maximum);
    }

    /** Adds units to a semaphore and returns how many it had. Past its maximum, this throws and adds none. */
    public int releaseSemaphore(OwnedHandle semaphore, int units) throws IOException {
        return objects.releaseSemaphore(semaphore, units);
    }

    /**
     * Opens a waitable timer, and starts it. Each expiry ends one wait.
     *
     * @param period zero for a timer that expires once; otherwise rounded up to milliseconds
     */
    public OwnedHandle timer(Duration delay, Duration period) throws IOException {
        OwnedHandle timer = objects.timer();
        try {
            restartTimer(timer, delay, period);
            return timer;
        } catch (IOException | RuntimeException e) {
            timer.close();
            throw e;
        }
    }

    /** Gives a timer a new schedule. */
    public void restartTimer(OwnedHandle timer, Duration delay, Duration period) throws IOException {
        objects.setTimer(timer, delay, period);
    }

    /** Opens a process, which is signalled once it has ended. */
    public OwnedHandle process(long pid) throws IOException {
        return objects.process(pid);
    }
}
