package io.sluice.streams;

import io.sluice.api.Event;
import io.sluice.api.IoBuffer;
import io.sluice.api.OwnedHandle;
import io.sluice.api.Reactor;
import io.sluice.internal.Arguments;
import io.sluice.loop.EventLoop;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An object whose reads and writes each name their position. Any number of calls may be pending, up to the reactor's
 * capacity, and they end in no promised order. Cancelling stops the transfers that have not begun. Only this package
 * extends it.
 */
public abstract class PositionalHandle extends HandleObject {
    final FileAccess access = new FileAccess(this);

    /** The lanes of calls that have ended, under its own monitor. */
    private final ArrayDeque<Transfer> idle = new ArrayDeque<>();

    PositionalHandle(EventLoop loop) {
        super(loop);
    }

    /** Reads at least one byte into the buffer's room, or reports {@link Event#END_OF_STREAM}. */
    public void readSomeAt(long position, IoBuffer buffer, Duration timeout, IoCallback callback) {
        request(true, false, position, buffer, timeout, callback);
    }

    /** Reads up to 64 KiB, and gives the count or -1 at the end. */
    public IoFuture<Integer> readSomeAt(long position, ByteBuffer destination, Duration timeout) {
        return future(true, position, lane -> new ReadFuture(lane, new ByteBuffer[] {destination}, false, timeout));
    }

    /** Fills the buffer's room. An earlier end is an {@link EOFException}; what came stays in the buffer. */
    public void readFullyAt(long position, IoBuffer buffer, Duration timeout, IoCallback callback) {
        request(true, true, position, buffer, timeout, callback);
    }

    /** Fills the buffer. However that ends, its position shows what it got. */
    public IoFuture<Integer> readFullyAt(long position, ByteBuffer destination, Duration timeout) {
        return future(true, position, lane -> new ReadFuture(lane, new ByteBuffer[] {destination}, true, timeout));
    }

    /** Fills the buffer, without a timeout. */
    public IoFuture<Integer> readFullyAt(long position, ByteBuffer destination) {
        return readFullyAt(position, destination, FOREVER);
    }

    /** Writes some of the buffer's bytes, and removes those from it. */
    public void writeSomeAt(long position, IoBuffer buffer, Duration timeout, IoCallback callback) {
        request(false, false, position, buffer, timeout, callback);
    }

    /** Writes up to 64 KiB, and gives the count. */
    public IoFuture<Integer> writeSomeAt(long position, ByteBuffer source, Duration timeout) {
        return future(false, position, lane -> new WriteFuture(lane, new ByteBuffer[] {source}, false, timeout));
    }

    /** Writes all of the buffer's bytes. */
    public void writeAllAt(long position, IoBuffer buffer, Duration timeout, IoCallback callback) {
        request(false, true, position, buffer, timeout, callback);
    }

    /** Writes all of the buffer's remaining bytes. */
    public IoFuture<Integer> writeAllAt(long position, ByteBuffer source, Duration timeout) {
        return future(false, position, lane -> new WriteFuture(lane, new ByteBuffer[] {source}, true, timeout));
    }

    /** Writes all of the buffer's remaining bytes, without a timeout. */
    public IoFuture<Integer> writeAllAt(long position, ByteBuffer source) {
        return writeAllAt(position, source, FOREVER);
    }

    /** Forces the writes that have ended to storage, and the file's times and other metadata too if asked. */
    public void sync(boolean metadata, Duration timeout, IoCallback callback) {
        Arguments.present(callback, "callback");
        long deadline = Lane.deadline(timeout);
        Runnable sync =
                () -> take(true).perform(access.sync(metadata), deadline, (done, failure) -> callback.done(0, failure));
        if (loop().inLoop() && loop().isOpen()) {
            sync.run();
        } else {
            loop().execute(sync);
        }
    }

    /** Forces the writes that have ended to storage. */
    public CompletableFuture<@Nullable Void> sync(boolean metadata) {
        Promise<@Nullable Void> done = new Promise<>();
        return done.of(() -> sync(metadata, FOREVER, (bytes, failure) -> done.done(null, failure)));
    }

    /**
     * Returns a blocking view with a position of its own, which starts at 0. It behaves like {@link
     * DuplexStream#channel(Duration)}, and closing it closes this object.
     */
    public SeekableByteChannel channel(Duration timeout) {
        return new BlockingCursor(this, timeout);
    }

    /** Returns a blocking view without a timeout. */
    public SeekableByteChannel channel() {
        return channel(FOREVER);
    }

    /** Returns the length in bytes. It waits for the loop as {@link EventLoop#call} does. */
    public long size() throws IOException {
        return access.size();
    }

    /** Cuts the file at a length, or extends it with zeros. The loop waits while the file system does so. */
    public void resize(long size) throws IOException {
        access.resize(size);
    }

    /**
     * Returns {@code COMPLETION} if the kernel served the latest read or write, and {@code POOL} if a worker did. Before
     * the first, it says what the backend offers.
     */
    public Event.Source servedBy() {
        return access.servedBy();
    }

    @Override
    void assigned(OwnedHandle handle) {
        access.assigned(handle);
    }

    @Override
    boolean needsAlignment() {
        return access.isDirect();
    }

    private void request(
            boolean read, boolean whole, long position, IoBuffer buffer, Duration timeout, IoCallback callback) {
        Arguments.present(buffer, "buffer");
        Arguments.present(callback, "callback");
        long deadline = Lane.deadline(timeout);
        if (loop().inLoop() && loop().isOpen()) {
            take(true).aim(read, position).start(buffer, whole, deadline, callback);
        } else {
            loop().execute(() -> take(true).aim(read, position).start(buffer, whole, deadline, callback));
        }
    }

    private IoFuture<Integer> future(boolean read, long position, Function<Flow, IoFuture<Integer>> call) {
        Transfer lane = take(false).aim(read, position);
        IoFuture<Integer> future;
        try {
            future = call.apply(lane);
        } catch (RuntimeException e) {
            giveBack(lane);
            throw e;
        }
        // A future that is refused or cancelled early never enters its lane, and so never frees it.
        var unused = future.progress().thenRun(() -> giveBack(lane));
        return future.launch();
    }

    private Transfer take(boolean returnsItself) {
        Transfer lane;
        synchronized (idle) {
            lane = idle.pollLast();
        }
        if (lane == null) {
            lane = new Transfer();
        }
        lane.returnsItself = returnsItself;
        return lane;
    }

    private void giveBack(Transfer lane) {
        synchronized (idle) {
            idle.addLast(lane);
        }
    }

    /** A lane that carries one call at a time, so that cancel and close reach it as they reach a stream's. */
    private final class Transfer extends Flow {
        private boolean returnsItself;
        private boolean reading;
        private long position;

        Transfer() {
            super(PositionalHandle.this);
        }

        Transfer aim(boolean read, long at) {
            reading = read;
            position = at;
            return this;
        }

        @Override
        int remaining(IoBuffer one) {
            return reading ? one.room() : one.size();
        }

        @Override
        void begin() throws IOException {
            Reactor reactor = loop().reactor();
            IoBuffer one = Objects.requireNonNull(buffer);
            track(
                    reading
                            ? reactor.readAt(registration(), one, position, this)
                            : reactor.writeAt(registration(), one, position, this));
        }

        @Override
        void transferred(Event event) {
            long from = position;
            position += Math.max(event.result(), 0);
            access.report(this, event, from);
        }

        @Override
        void freed() {
            if (returnsItself) {
                dropCallback();
                giveBack(this);
            }
        }
    }
}
