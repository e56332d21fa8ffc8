package io.sluice.streams;

import io.sluice.api.IoBuffer;
import io.sluice.internal.Arguments;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The future form of a read. Bytes reach the caller's buffers only while the future is still wanted. */
final class ReadFuture extends CopyFuture {
    private final Flow input;
    private int padding;

    ReadFuture(Flow input, ByteBuffer[] destinations, boolean whole, Duration timeout) {
        super(input, destinations, whole, timeout);
        this.input = input;
        for (ByteBuffer destination : buffers) {
            if (destination.isReadOnly()) {
                throw Arguments.invalid("the destination is read-only");
            }
        }
    }

    @Override
    void prepare(IoBuffer stage, int bytes) {
        // The read must take no more from the kernel than the caller asked for, so the spare room is filled up.
        padding = stage.capacity() - bytes;
        stage.produce(padding);
    }

    @Override
    boolean collect(IoBuffer stage, long bytes, @Nullable Throwable failure) {
        stage.consume(padding);
        boolean more = whole && failure == null && Staging.remaining(buffers) > stage.size();
        boolean wanted;
        synchronized (lane) {
            wanted = more ? !isAbandoned() : decide();
            for (int i = 0; wanted && i < buffers.length; i++) {
                moved += stage.drainTo(buffers[i]);
            }
        }
        input.keep(stage);
        if (!wanted) {
            input.keepEnd(bytes, failure);
        }
        return wanted && more;
    }
}
