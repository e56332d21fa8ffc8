package io.sluice.streams;

import io.sluice.api.BufferPool;
import io.sluice.api.Event;
import io.sluice.api.IoBuffer;
import io.sluice.internal.Arguments;
import io.sluice.loop.EventLoop;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Every form of every stream verb, over three steps that a subclass supplies. Only this package extends it. */
public abstract class AbstractStream extends AbstractIoObject implements DuplexStream {
    final Input input;
    final Output output;

    AbstractStream(EventLoop loop) {
        super(loop);
        input = new Input(this);
        output = new Output(this);
    }

    /**
     * Starts one read, on the loop's thread. It must then do exactly one of: throw, {@link Lane#track} an operation, call
     * {@link Input#supply}, or call {@link Flow#movedLater}. The last two may come later, by {@link Lane#deadlineNanos}.
     */
    abstract void beginRead(Input read) throws IOException;

    /** Starts one write from {@link Flow#current}, to end as {@link #beginRead} does. */
    abstract void beginWrite(Output write) throws IOException;

    /** Starts to end the output, to end as {@link #beginRead} does. */
    abstract void beginShutdown(Output shutdown) throws IOException;

    /** Tells whether each write is a message, which must move in one step. */
    boolean carriesMessages() {
        return false;
    }

    /** Tells whether an end or an error that a read has met must be kept if nobody wanted that read. */
    boolean reportsItsEndOnce() {
        return true;
    }

    /** Ends a step that no reactor operation serves, with {@link Lane#CANCELLED}, unless it has been ended already. */
    void abort(Flow flow) {}

    /** Takes the outcome of a step's reactor operation, for a type that gives some outcomes its own meaning. */
    void stepEnded(Flow flow, Event event) {
        flow.moved(event.result(), event.failure());
    }

    @Override
    void replaced() {
        input.forget();
    }

    @Override
    public void readSome(IoBuffer buffer, Duration timeout, IoCallback callback) {
        input.request(buffer, false, Lane.deadline(timeout), callback);
    }

    @Override
    public void readSome(IoBuffer[] buffers, Duration timeout, IoCallback callback) {
        input.request(buffers, Lane.deadline(timeout), callback);
    }

    @Override
    public void readSome(BufferPool pool, Duration timeout, Callback<IoBuffer> callback) {
        input.request(pool, Lane.deadline(timeout), callback);
    }

    @Override
    public IoFuture<Integer> readSome(ByteBuffer[] destinations, Duration timeout) {
        return new ReadFuture(input, destinations, false, timeout).launch();
    }

    @Override
    public void readFully(IoBuffer buffer, Duration timeout, IoCallback callback) {
        input.request(buffer, true, Lane.deadline(timeout), callback);
    }

    @Override
    public IoFuture<Integer> readFully(ByteBuffer destination, Duration timeout) {
        return new ReadFuture(input, new ByteBuffer[] {destination}, true, timeout).launch();
    }

    @Override
    public void transferTo(WriteStream sink, Duration timeout, IoCallback callback) {
        new Pump(input, sink, timeout).launch(Arguments.present(callback, "callback"));
    }

    @Override
    public IoFuture<Long> transferTo(WriteStream sink, Duration timeout) {
        return new Pump(input, sink, timeout).launch();
    }

    @Override
    public void cancelRead() {
        input.requestCancel();
    }

    @Override
    public void writeSome(IoBuffer buffer, Duration timeout, IoCallback callback) {
        output.request(buffer, false, Lane.deadline(timeout), callback);
    }

    @Override
    public void writeSome(IoBuffer[] buffers, Duration timeout, IoCallback callback) {
        output.request(buffers, Lane.deadline(timeout), callback);
    }

    @Override
    public IoFuture<Integer> writeSome(ByteBuffer[] sources, Duration timeout) {
        return new WriteFuture(output, sources, false, timeout).launch();
    }

    @Override
    public void writeAll(IoBuffer buffer, Duration timeout, IoCallback callback) {
        output.request(buffer, true, Lane.deadline(timeout), callback);
    }

    @Override
    public IoFuture<Integer> writeAll(ByteBuffer source, Duration timeout) {
        return new WriteFuture(output, new ByteBuffer[] {source}, true, timeout).launch();
    }

    @Override
    public void shutdownOutput(IoCallback callback) {
        output.requestShutdown(callback);
    }

    @Override
    public CompletableFuture<@Nullable Void> shutdownOutput() {
        Promise<@Nullable Void> done = new Promise<>();
        return done.of(() -> shutdownOutput((bytes, failure) -> done.done(null, failure)));
    }

    @Override
    public void cancelWrite() {
        output.requestCancel();
    }
}
