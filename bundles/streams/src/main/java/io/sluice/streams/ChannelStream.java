package io.sluice.streams;

import io.sluice.api.BufferPool;
import io.sluice.api.IoBuffer;
import io.sluice.internal.Arguments;
import io.sluice.streams.blocking.BlockingChannel;
import io.sluice.streams.blocking.BlockingInput;
import io.sluice.streams.blocking.BlockingOutput;
import io.sluice.streams.queue.Deadlines;
import io.sluice.streams.queue.Promise;
import io.sluice.streams.transfer.IoBuffers;
import io.sluice.streams.transfer.StreamChannel;
import io.sluice.streams.transfer.StreamCopy;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The public side of a {@link StreamChannel}: every form of every verb. */
class ChannelStream extends AbstractIoObject implements DuplexStream {
    ChannelStream(StreamChannel channel) {
        super(channel);
    }

    /** Returns what is behind a stream, or null if it is not one of Sluice's. */
    static @Nullable StreamChannel channelOf(@Nullable IoObject stream) {
        return stream instanceof ChannelStream own ? own.stream() : null;
    }

    final StreamChannel stream() {
        return (StreamChannel) channel;
    }

    @Override
    public void readSome(IoBuffer buffer, Duration timeout, IoCallback callback) {
        stream().reads.read(Arguments.present(buffer, "buffer"), false, Deadlines.after(timeout), present(callback));
    }

    @Override
    public void readSome(IoBuffer[] buffers, Duration timeout, IoCallback callback) {
        stream().reads.read(IoBuffers.present(buffers), false, Deadlines.after(timeout), present(callback));
    }

    @Override
    public void readSome(BufferPool pool, Duration timeout, Callback<IoBuffer> callback) {
        stream().reads.read(Arguments.present(pool, "pool"), Deadlines.after(timeout), present(callback));
    }

    @Override
    public void readSome(Duration timeout, Callback<IoBuffer> callback) {
        stream().reads.read(null, Deadlines.after(timeout), present(callback));
    }

    @Override
    public IoFuture<Integer> readSome(ByteBuffer[] destinations, Duration timeout) {
        return stream().reads.read(Arguments.copyOf(destinations, "buffers"), false, Deadlines.after(timeout), false);
    }

    @Override
    public IoFuture<Integer> readSome(ByteBuffer destination, Duration timeout) {
        return stream().reads.read(new ByteBuffer[] {destination}, false, Deadlines.after(timeout), false);
    }

    @Override
    public void readFully(IoBuffer buffer, Duration timeout, IoCallback callback) {
        stream().reads.read(Arguments.present(buffer, "buffer"), true, Deadlines.after(timeout), present(callback));
    }

    @Override
    public IoFuture<Integer> readFully(ByteBuffer destination, Duration timeout) {
        return stream().reads.read(new ByteBuffer[] {destination}, true, Deadlines.after(timeout), false);
    }

    @Override
    public void transferTo(WriteStream sink, TransferOptions options, IoCallback callback) {
        new StreamCopy(stream().reads, sink, channelOf(sink), options).start(callback);
    }

    @Override
    public IoFuture<Long> transferTo(WriteStream sink, TransferOptions options) {
        return new StreamCopy(stream().reads, sink, channelOf(sink), options).start();
    }

    @Override
    public void cancelRead() {
        stream().reads.requestCancel();
    }

    @Override
    public InputStream inputStream(Duration timeout) {
        return new BlockingInput(stream(), timeout);
    }

    @Override
    public void writeSome(IoBuffer buffer, Duration timeout, IoCallback callback) {
        stream().writes.write(Arguments.present(buffer, "buffer"), false, Deadlines.after(timeout), present(callback));
    }

    @Override
    public void writeSome(IoBuffer[] buffers, Duration timeout, IoCallback callback) {
        stream().writes.write(IoBuffers.present(buffers), false, Deadlines.after(timeout), present(callback));
    }

    @Override
    public IoFuture<Integer> writeSome(ByteBuffer[] sources, Duration timeout) {
        return stream().writes.write(Arguments.copyOf(sources, "buffers"), false, Deadlines.after(timeout), false);
    }

    @Override
    public void writeAll(IoBuffer buffer, Duration timeout, IoCallback callback) {
        stream().writes.write(Arguments.present(buffer, "buffer"), true, Deadlines.after(timeout), present(callback));
    }

    @Override
    public IoFuture<Integer> writeAll(ByteBuffer source, Duration timeout) {
        return stream().writes.write(new ByteBuffer[] {source}, true, Deadlines.after(timeout), false);
    }

    @Override
    public void shutdownOutput(IoCallback callback) {
        stream().writes.shutdown(callback);
    }

    @Override
    public CompletableFuture<@Nullable Void> shutdownOutput() {
        return Promise.of(loop(), this::shutdownOutput);
    }

    @Override
    public int queuedWrites() {
        return stream().writes.queuedCalls();
    }

    @Override
    public long queuedBytes() {
        return stream().writes.queuedBytes();
    }

    @Override
    public void awaitRoom(IoCallback callback) {
        stream().writes.awaitRoom(callback);
    }

    @Override
    public CompletableFuture<@Nullable Void> awaitRoom() {
        return Promise.of(loop(), this::awaitRoom);
    }

    @Override
    public void cancelWrite() {
        stream().writes.requestCancel();
    }

    @Override
    public OutputStream outputStream(Duration timeout) {
        return new BlockingOutput(stream(), timeout);
    }

    @Override
    public ByteChannel channel(Duration timeout) {
        return new BlockingChannel(stream(), timeout);
    }

    private static <C> C present(C callback) {
        return Arguments.present(callback, "callback");
    }
}
