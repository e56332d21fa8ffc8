package io.sluice.streams;

import java.nio.channels.ByteChannel;
import java.time.Duration;
import org.osgi.annotation.versioning.ProviderType;

/** A stream that can be read and written at the same time. */
@ProviderType
public interface DuplexStream extends ReadStream, WriteStream {
    /** Returns a blocking view that behaves like {@link #inputStream(Duration)} and {@link #outputStream(Duration)}. */
    ByteChannel channel(Duration timeout);

    /** Returns a blocking view without a timeout. */
    default ByteChannel channel() {
        return channel(FOREVER);
    }
}
