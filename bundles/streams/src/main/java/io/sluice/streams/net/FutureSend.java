package io.sluice.streams.net;

import io.sluice.api.IoBuffer;
import io.sluice.loop.memory.BudgetedPool;
import io.sluice.loop.memory.BufferAllocator;
import io.sluice.streams.queue.CallFuture;
import io.sluice.streams.queue.CallQueue;
import io.sluice.streams.transfer.IoBuffers;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The future and blocking forms of a send. */
final class FutureSend extends Send {
    private final ByteBuffer source;
    private final CallFuture<Integer> future;
    private @Nullable IoBuffer stage;

    FutureSend(ByteBuffer source, @Nullable InetSocketAddress to, long deadline, CallFuture<Integer> future) {
        this.source = source;
        this.to = to;
        this.future = future;
        reset(deadline);
    }

    @Override
    @Nullable
    IoBuffer datagram(CallQueue queue) throws IOException {
        if (source.remaining() > BufferAllocator.STEP_BYTES) {
            throw new IOException("a message of " + source.remaining() + " bytes is too long for a datagram");
        }
        if (stage == null) {
            BufferAllocator allocator = queue.allocator();
            BudgetedPool pool =
                    source.remaining() <= BufferAllocator.SMALL_BYTES ? allocator.smallWrites : allocator.writes;
            stage = pool.poll();
            if (stage == null) {
                queue.parkForMemory(pool);
            } else {
                stage.fillFrom(source.duplicate());
            }
        }
        return stage;
    }

    @Override
    protected long bytes() {
        return source.remaining();
    }

    @Override
    protected boolean isLimited() {
        return !future.isBlocking();
    }

    @Override
    protected boolean outlivesClose() {
        return !future.isBlocking();
    }

    @Override
    protected void report(CallQueue queue, @Nullable Throwable failure) {
        if (stage != null) {
            IoBuffers.release(stage);
            stage = null;
        }
        source.position(source.position() + Math.min(sent, source.remaining()));
        future.finish(sent, failure, sent);
    }
}
