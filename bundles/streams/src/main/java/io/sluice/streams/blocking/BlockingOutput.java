package io.sluice.streams.blocking;

import io.sluice.internal.Arguments;
import io.sluice.streams.queue.Deadlines;
import io.sluice.streams.transfer.StreamChannel;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;

/** The {@link OutputStream} view. */
public final class BlockingOutput extends OutputStream {
    private final StreamChannel stream;
    private final Duration timeout;

    /** Creates a view whose writes each take no longer than {@code timeout}. */
    public BlockingOutput(StreamChannel stream, Duration timeout) {
        Arguments.nanos(timeout, "timeout");
        this.stream = stream;
        this.timeout = timeout;
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value});
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        write(ByteBuffer.wrap(bytes, offset, length));
    }

    @Override
    public void close() throws IOException {
        Blocking.close(stream);
    }

    int write(ByteBuffer source) throws IOException {
        Blocking.check(stream.loop());
        return Blocking.awaitWrite(
                stream, stream.writes.write(new ByteBuffer[] {source}, true, Deadlines.after(timeout), true));
    }
}
