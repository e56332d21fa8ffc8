package io.sluice.streams.file;

import io.sluice.api.BufferPool;
import io.sluice.api.Event;
import io.sluice.api.IoBuffer;
import io.sluice.api.Registration;
import io.sluice.loop.memory.BudgetedPool;
import io.sluice.streams.transfer.IoBuffers;
import io.sluice.streams.transfer.ReadCall;
import io.sluice.streams.transfer.ReadQueue;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** One step of a read from a file. A file cannot say when it has bytes, so a pool's buffer is taken beforehand. */
final class FileRead {
    private final FileAccess access;
    private @Nullable IoBuffer taken;

    /** Whether the bytes must be copied to the call, because its pool's memory is not aligned. */
    private boolean staged;

    /** Fills the buffer's spare room, so that the read takes no more than the call wants. */
    private int padding;

    private long position;

    FileRead(FileAccess access) {
        this.access = access;
    }

    void begin(ReadQueue queue, ReadCall call, long at) throws IOException {
        Registration file = queue.channel.registration();
        Object target = call.target(queue);
        IoBuffer buffer = target instanceof BufferPool pool ? take(queue, pool, call) : IoBuffers.first(target, true);
        if (buffer == null) {
            return;
        }
        position = at;
        try {
            queue.track(queue.reactor().readAt(file, buffer, at, queue));
        } catch (RuntimeException e) {
            giveBack();
            throw e;
        }
    }

    void end(ReadQueue queue, Event event) {
        Throwable failure = access.failure(event, position);
        IoBuffer buffer = taken;
        if (event.result() <= 0) {
            giveBack();
            boolean atEnd = access.isPastLastBlock(event, position);
            queue.received((IoBuffer) null, atEnd ? Event.END_OF_STREAM : event.result(), atEnd ? null : failure);
        } else if (buffer != null && staged) {
            ByteBuffer bytes = buffer.consume(padding).readable();
            queue.supply(bytes);
            queue.keepFor(queue.current()).append(bytes);
            giveBack();
        } else {
            taken = null;
            queue.received(buffer == null ? event.buffer() : buffer.consume(padding), event.result(), failure);
        }
    }

    private @Nullable IoBuffer take(ReadQueue queue, BufferPool pool, ReadCall call) {
        staged = access.isDirect();
        BufferPool from = staged ? queue.allocator().alignedReads : pool;
        IoBuffer buffer = from instanceof BudgetedPool own ? own.poll() : from.take();
        if (buffer == null) {
            queue.parkForMemory(staged ? queue.allocator().alignedReads : queue.leanestPool());
            return null;
        }
        taken = buffer;
        padding = Math.max(0, buffer.capacity() - Math.min(call.maxBytes(), pool.bufferBytes()));
        return buffer.produce(padding);
    }

    private void giveBack() {
        if (taken != null) {
            IoBuffers.release(taken);
            taken = null;
        }
    }
}
