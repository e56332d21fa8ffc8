package io.sluice.streams.transfer;

import io.sluice.api.Event;
import io.sluice.api.OsError;
import io.sluice.api.ReactorException;
import io.sluice.api.Registration;
import io.sluice.streams.IoCallback;
import io.sluice.streams.queue.CallQueue;
import io.sluice.streams.queue.Failures;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A copy's call on its sink that has the kernel move a file's bytes. It takes one step, which may move nothing. Whatever
 * else goes wrong than the connection is left to ordinary reads and writes, which can tell the side that has failed.
 */
public final class KernelWrite extends WriteCall {
    /** A worker cannot be stopped, so this bounds how long a cancel or a close waits. */
    static final int STEP_BYTES = 4 << 20;

    private final StreamCopy copy;
    private final Registration file;
    private final long position;

    /** Whether the kernel has refused, so that another try is no use. */
    boolean refused;

    boolean atEnd;
    boolean toSocket;

    KernelWrite(StreamCopy copy, Registration file, long position, long deadline) {
        this.copy = copy;
        this.file = file;
        this.position = position;
        reset(deadline);
    }

    /** Begins the step, for the sink's {@link TransferChannel#write}. */
    public void begin(WriteQueue queue, Registration sink, long sinkPosition) {
        toSocket = sink.handle().type().isSocket();
        try {
            queue.track(queue.reactor().copy(file, position, STEP_BYTES, sink, sinkPosition, queue));
        } catch (ReactorException refusal) {
            refused = true;
            complete();
            queue.stepEndedSoon(null);
        }
    }

    @Override
    protected void completed(CallQueue queue, Event event) {
        if (event.result() > 0 || Failures.isInterruption(event.failure()) || isConnectionLost(event.osError())) {
            super.completed(queue, event);
            return;
        }
        refused = event.failure() != null;
        atEnd = event.result() == Event.END_OF_STREAM;
        complete();
        queue.stepEnded(null);
    }

    @Override
    IoCallback callback() {
        return copy;
    }

    /** The close of the source stops the step, and must not cut the sink's output. */
    @Override
    boolean decidesOutcome(@Nullable Throwable failure) {
        return failure != null && (!Failures.isInterruption(failure) || copy.isInMidFile());
    }

    @Override
    @Nullable
    Object buffers() {
        return null;
    }

    /** The bytes take no memory, and so count against no limit. */
    @Override
    long remaining() {
        return 1;
    }

    @Override
    boolean isSingle() {
        return false;
    }

    @Override
    void copyTo(ByteBuffer destination) {
        throw new IllegalStateException("the bytes are in the kernel");
    }

    @Override
    void skip(int bytes) {
        throw new IllegalStateException("the bytes are in the kernel");
    }

    @Override
    protected boolean isLimited() {
        return false;
    }

    @Override
    protected boolean takesAlong() {
        return false;
    }

    @Override
    protected void report(CallQueue queue, @Nullable Throwable failure) {
        copy.done(moved, failure);
    }

    private static boolean isConnectionLost(@Nullable OsError error) {
        return error != null
                && switch (error.kind()) {
                    case CONNECTION_LOST, BROKEN_PIPE, UNREACHABLE -> true;
                    default -> false;
                };
    }
}
