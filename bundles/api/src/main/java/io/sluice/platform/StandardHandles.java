package io.sluice.platform;

import io.sluice.spi.Platform;
import org.osgi.annotation.versioning.ProviderType;

/**
 * What the JDK does not tell about standard input, output and error, which are numbered 0, 1 and 2 on every system. A
 * facet of {@link Platform}. Safe from any thread.
 */
@ProviderType
public interface StandardHandles {
    /** Tells whether the stream is a file, so that no peer can hold up a transfer. */
    boolean isFile(int number);

    /** Waits until a short write would end at once. It returns false at the timeout, and true if it cannot tell. */
    boolean awaitWritable(int number, int timeoutMillis);
}
