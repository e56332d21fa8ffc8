package io.sluice.streams;

import io.sluice.loop.EventLoop;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/** Something that does I/O on one loop. It is closed when that loop stops or the loop's group closes. */
@ProviderType
public interface IoObject extends java.nio.channels.Channel {
    /** The timeout of a call that has none. */
    Duration FOREVER = Duration.ofSeconds(Long.MAX_VALUE);

    /** Returns the loop that runs the callbacks. */
    EventLoop loop();

    /**
     * Ends every pending call with {@code reactor.cancelled}, unless its result comes first, and leaves the object open.
     * After a close, it also ends the wait for a peer, and leaves to the system what that has yet to send.
     */
    void cancel();

    /**
     * Closes the object; a second time it does nothing. Reads, waits and threads blocked in a view end at once. Writes that
     * were accepted go out first: for 30 seconds at most, and for 5 if the peer takes nothing. If they cannot, they fail
     * and a TCP peer gets a reset. To deliver nothing, {@link #cancel} first.
     *
     * <p>It never waits for a peer. On a loop's thread it returns at once, and elsewhere when the loop has got to it, or
     * after a second. If there was nothing to deliver, the address, port or lock is then free.
     *
     * @throws java.io.UncheckedIOException off the loop, for a file that could not be written whole; that close waits
     *     for its writes
     */
    @Override
    void close();

    /**
     * Closes without waiting. The future completes when the last call has ended and the native handle is closed. It fails
     * if accepted writes could not be delivered, or the last one had failed other than by a cancel or its timeout.
     */
    CompletableFuture<@Nullable Void> closeAsync();
}
