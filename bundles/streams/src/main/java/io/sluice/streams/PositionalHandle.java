package io.sluice.streams;

import io.sluice.api.Event;
import io.sluice.api.IoBuffer;
import io.sluice.loop.EventLoop;
import io.sluice.streams.blocking.BlockingCursor;
import io.sluice.streams.file.PositionalChannel;
import io.sluice.streams.queue.Promise;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * An object whose reads and writes each name their position. Any number of calls may be pending, up to the reactor's
 * capacity, and they end in no promised order. Cancelling stops the transfers that have not begun. Only this package
 * extends it.
 */
public abstract class PositionalHandle extends HandleObject {
    private final PositionalChannel file;

    PositionalHandle(PositionalChannel file) {
        super(file);
        this.file = file;
    }

    /** Reads at least one byte into the buffer's room, or reports {@link Event#END_OF_STREAM}. */
    public void readSomeAt(long position, IoBuffer buffer, Duration timeout, IoCallback callback) {
        file.read(position, buffer, false, timeout, callback);
    }

    /** Reads up to 64 KiB, and gives the count or -1 at the end. */
    public IoFuture<Integer> readSomeAt(long position, ByteBuffer destination, Duration timeout) {
        return file.read(position, destination, false, timeout, false);
    }

    /** Fills the buffer's room. An earlier end is an {@link EOFException}; what came stays in the buffer. */
    public void readFullyAt(long position, IoBuffer buffer, Duration timeout, IoCallback callback) {
        file.read(position, buffer, true, timeout, callback);
    }

    /** Fills the buffer. However that ends, its position shows what it got. */
    public IoFuture<Integer> readFullyAt(long position, ByteBuffer destination, Duration timeout) {
        return file.read(position, destination, true, timeout, false);
    }

    /** Fills the buffer, without a timeout. */
    public IoFuture<Integer> readFullyAt(long position, ByteBuffer destination) {
        return readFullyAt(position, destination, FOREVER);
    }

    /** Writes some of the buffer's bytes, and removes those from it. */
    public void writeSomeAt(long position, IoBuffer buffer, Duration timeout, IoCallback callback) {
        file.write(position, buffer, false, timeout, callback);
    }

    /** Writes up to 64 KiB, and gives the count. */
    public IoFuture<Integer> writeSomeAt(long position, ByteBuffer source, Duration timeout) {
        return file.write(position, source, false, timeout, false);
    }

    /** Writes all of the buffer's bytes. */
    public void writeAllAt(long position, IoBuffer buffer, Duration timeout, IoCallback callback) {
        file.write(position, buffer, true, timeout, callback);
    }

    /** Writes all of the buffer's remaining bytes. */
    public IoFuture<Integer> writeAllAt(long position, ByteBuffer source, Duration timeout) {
        return file.write(position, source, true, timeout, false);
    }

    /** Writes all of the buffer's remaining bytes, without a timeout. */
    public IoFuture<Integer> writeAllAt(long position, ByteBuffer source) {
        return writeAllAt(position, source, FOREVER);
    }

    /** Forces the writes that have ended to storage, and the file's times and other metadata too if asked. */
    public void sync(boolean metadata, Duration timeout, IoCallback callback) {
        file.sync(metadata, timeout, callback);
    }

    /** Forces the writes that have ended to storage. */
    public CompletableFuture<@Nullable Void> sync(boolean metadata) {
        return Promise.of(loop(), done -> sync(metadata, FOREVER, done));
    }

    /**
     * Returns a blocking view with a position of its own, which starts at 0. It behaves like {@link
     * DuplexStream#channel(Duration)}, and closing it closes this object.
     */
    public SeekableByteChannel channel(Duration timeout) {
        return new BlockingCursor(file, timeout);
    }

    /** Returns a blocking view without a timeout. */
    public SeekableByteChannel channel() {
        return channel(FOREVER);
    }

    /** Returns the length in bytes. It waits for the loop as {@link EventLoop#call} does. */
    public long size() throws IOException {
        return file.access.size();
    }

    /** Cuts the file at a length, or extends it with zeros. The loop waits while the file system does so. */
    public void resize(long size) throws IOException {
        file.access.resize(size);
    }

    /**
     * Returns {@code COMPLETION} if the kernel served the latest read or write, and {@code POOL} if a worker did. Before
     * the first, it says what the backend offers.
     */
    public Event.Source servedBy() {
        return file.access.servedBy();
    }
}
