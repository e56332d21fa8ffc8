package io.sluice.streams;

import io.sluice.internal.Arguments;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;

/** The {@link OutputStream} view. */
final class BlockingOutput extends OutputStream {
    private final WriteStream stream;
    private final Duration timeout;

    BlockingOutput(WriteStream stream, Duration timeout) {
        Arguments.nanos(timeout, "timeout");
        this.stream = stream;
        this.timeout = timeout;
    }

    int write(ByteBuffer source) throws IOException {
        Blocking.check(stream);
        return Blocking.write(stream, stream.writeAll(source, timeout));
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
    public void close() {
        stream.close();
    }
}
