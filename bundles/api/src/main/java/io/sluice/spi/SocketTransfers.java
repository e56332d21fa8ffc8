package io.sluice.spi;

import org.osgi.annotation.versioning.ProviderType;

/**
 * Calls on a connected stream socket that need no driver, for one thread at a time. A transfer never blocks. Its caller
 * holds the handle's monitor and has seen {@link NativeHandle#isClaimed}, so the socket cannot be closed meanwhile. It
 * returns the bytes moved, 0 if there were none to move or no room, or the negated system error code.
 */
@ProviderType
public interface SocketTransfers {
    /** Reads up to {@code maxBytes} to the start of the buffer's memory. The end of the stream gives 0. */
    long receive(DirectBuffer buffer, int maxBytes);

    /** Writes from the buffer's bytes, and leaves them in it. */
    long send(DirectBuffer buffer);

    /**
     * Waits until a read may find something, and no longer than {@code millis}. It takes nothing from the socket, so it
     * needs no monitor. It may throw {@code reactor.limit}.
     */
    void awaitInput(int millis);
}
