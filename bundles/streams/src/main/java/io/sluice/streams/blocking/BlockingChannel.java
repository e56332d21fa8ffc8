package io.sluice.streams.blocking;

import io.sluice.streams.transfer.StreamChannel;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.time.Duration;

/** The {@link ByteChannel} view. Unlike the JDK's channels it stays open after an interrupt. */
public final class BlockingChannel implements ByteChannel {
    private final StreamChannel stream;
    private final BlockingInput input;
    private final BlockingOutput output;

    /** Creates a view whose calls each take no longer than {@code timeout}. */
    public BlockingChannel(StreamChannel stream, Duration timeout) {
        this.stream = stream;
        this.input = new BlockingInput(stream, timeout);
        this.output = new BlockingOutput(stream, timeout);
    }

    @Override
    public int read(ByteBuffer destination) throws IOException {
        return input.read(destination);
    }

    @Override
    public int write(ByteBuffer source) throws IOException {
        return output.write(source);
    }

    @Override
    public boolean isOpen() {
        return stream.isOpen();
    }

    @Override
    public void close() throws IOException {
        Blocking.close(stream);
    }
}
