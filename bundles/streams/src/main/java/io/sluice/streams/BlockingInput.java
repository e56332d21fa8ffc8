package io.sluice.streams;

import io.sluice.internal.Arguments;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.Duration;

/** The {@link InputStream} view. The JDK's adapter for a channel would hold a monitor while it blocks. */
final class BlockingInput extends InputStream {
    private final ReadStream stream;
    private final Duration timeout;

    BlockingInput(ReadStream stream, Duration timeout) {
        Arguments.nanos(timeout, "timeout");
        this.stream = stream;
        this.timeout = timeout;
    }

    int read(ByteBuffer destination) throws IOException {
        Blocking.check(stream);
        return Blocking.read(stream, stream.readSome(destination, timeout));
    }

    @Override
    public int read() throws IOException {
        ByteBuffer one = ByteBuffer.allocate(1);
        return read(one) < 0 ? -1 : Byte.toUnsignedInt(one.get(0));
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        return read(ByteBuffer.wrap(bytes, offset, length));
    }

    @Override
    public void close() {
        stream.close();
    }
}
