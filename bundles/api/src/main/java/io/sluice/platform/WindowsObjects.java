package io.sluice.platform;

import io.sluice.api.OwnedHandle;
import io.sluice.api.Reactor;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The facet for Windows' named pipes and waitable objects. Safe from any thread, as long as no other closes the handle
 * meanwhile. What it opens is the caller's. A name that exists already opens that object, as it stands.
 */
@ProviderType
public interface WindowsObjects {

    /**
     * Opens one more server end of a local two-way pipe, for this user only. {@link Reactor#awaitSignal} waits for its
     * client.
     *
     * @param first whether to fail with a {@link java.net.BindException} if the name is in use
     * @param messages whether each write is a message, whose end a read does not pass
     */
    OwnedHandle pipeServer(String name, boolean first, boolean messages) throws IOException;

    /** Connects to a local pipe, or throws a {@link java.net.ConnectException} if every server end has a client. */
    OwnedHandle pipeClient(String name) throws IOException;

    /** Opens a volume, a drive or another device, which is named with or without the prefix for devices. */
    OwnedHandle device(String name, OpenOptions options) throws IOException;

    /** Tells whether each write to a handle is a message, so that it must not be cut in two. */
    boolean carriesMessages(OwnedHandle handle);

    /** Opens an event that is not signalled. */
    OwnedHandle event(@Nullable String name, boolean manualReset) throws IOException;

    /** Sets or resets an event. */
    void setEvent(OwnedHandle event, boolean signalled) throws IOException;

    /** Opens a semaphore. */
    OwnedHandle semaphore(@Nullable String name, int units, int maximum) throws IOException;

    /** Adds units to a semaphore and returns how many it had. Past its maximum, this throws and adds none. */
    int releaseSemaphore(OwnedHandle semaphore, int units) throws IOException;

    /** Takes a signal that a wait consumed and nobody wanted. It ends the next wait on this handle, in any reactor. */
    void keepSignal(OwnedHandle object);

    /** Opens a waitable timer that is not running, and that a satisfied wait resets. */
    OwnedHandle timer() throws IOException;

    /** Starts a timer afresh. The period is rounded up to milliseconds, and zero means once. */
    void setTimer(OwnedHandle timer, Duration delay, Duration period) throws IOException;

    /** Opens a process, which is signalled once it has ended. */
    OwnedHandle process(long pid) throws IOException;
}
