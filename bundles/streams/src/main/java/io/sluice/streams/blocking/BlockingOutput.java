package io.sluice.streams.blocking;

import io.sluice.internal.Arguments;
import io.sluice.loop.memory.BufferAllocator;
import io.sluice.spi.DirectBuffer;
import io.sluice.streams.IoFuture;
import io.sluice.streams.queue.Deadlines;
import io.sluice.streams.queue.FastPath;
import io.sluice.streams.transfer.StreamChannel;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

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
        long deadline = Deadlines.after(timeout);
        int length = Arguments.present(source, "the buffer").remaining();
        FastPath path = FastPath.of(stream.writes);
        DirectBuffer stage = path != null && path.isOpen() ? stageFor(length) : null;
        if (path == null || stage == null) {
            return Blocking.awaitWrite(stream, queue(source, deadline), 0);
        }
        int sent;
        IoFuture<Integer> rest;
        try {
            stage.fillFrom(source.duplicate());
            synchronized (path.handle) {
                sent = path.send(stage);
                source.position(source.position() + sent);
                if (sent == length) {
                    return sent;
                }
                rest = queue(source, deadline);
            }
        } finally {
            stage.release();
        }
        return Blocking.awaitWrite(stream, rest, sent);
    }

    /** A write of more than one step goes to the loop whole, since the {@link FastPath} holds a monitor. */
    private @Nullable DirectBuffer stageFor(int length) {
        if (length == 0 || length > BufferAllocator.STEP_BYTES) {
            return null;
        }
        BufferAllocator allocator = stream.writes.allocator();
        return (length <= BufferAllocator.SMALL_BYTES ? allocator.smallWrites : allocator.writes).poll();
    }

    private IoFuture<Integer> queue(ByteBuffer source, long deadline) {
        return stream.writes.write(new ByteBuffer[] {source}, true, deadline, true);
    }
}
