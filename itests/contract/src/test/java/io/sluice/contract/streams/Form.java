package io.sluice.contract.streams;

import static io.sluice.contract.support.Patience.until;
import static io.sluice.streams.IoObject.FOREVER;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.api.IoBuffer;
import io.sluice.contract.streams.Call.End;
import io.sluice.contract.support.Loops;
import io.sluice.loop.EventLoop;
import io.sluice.streams.Callback;
import io.sluice.streams.IoCallback;
import io.sluice.streams.IoFuture;
import io.sluice.streams.IoObject;
import io.sluice.streams.ReadStream;
import io.sluice.streams.TransferOptions;
import io.sluice.streams.UdpSocket;
import io.sluice.streams.WriteStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.AbstractOwnableSynchronizer;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** The ways to make a call. Each method returns once the call has been made, so that one thread's calls are in order. */
enum Form {
    CALLBACK,
    CALLBACK_ON_LOOP,
    FUTURE,
    FUTURE_ON_LOOP,
    /** A blocking call, on a thread of its own. */
    VIEW;

    /** A blocking call, which gives the count. */
    private interface Blocking {
        long run() throws IOException;
    }

    private interface ArrayRead {
        int into(byte[] array) throws IOException;
    }

    private static final byte[] NOTHING = {};

    boolean isCallback() {
        return this == CALLBACK || this == CALLBACK_ON_LOOP;
    }

    boolean isOnLoop() {
        return this == CALLBACK_ON_LOOP || this == FUTURE_ON_LOOP;
    }

    /** Returns how a call that is waiting to read ends when its stream is closed. */
    End endByClose() {
        return this == VIEW ? End.CLOSED : End.CANCELLED;
    }

    /** Does something on the thread that this form calls from. */
    <T> T call(EventLoop loop, Supplier<T> action) {
        return isOnLoop() && !loop.inLoop() ? loop.call(action) : action.get();
    }

    void run(EventLoop loop, Runnable action) {
        call(loop, () -> {
            action.run();
            return null;
        });
    }

    /** Makes several calls while the loop can do nothing else, so that none ends before the last has been made. */
    <T> T together(EventLoop loop, Supplier<T> calls) {
        if (isOnLoop()) {
            return loop.call(calls);
        }
        CompletableFuture<Void> gate = Loops.stall(loop);
        try {
            return calls.get();
        } finally {
            gate.complete(null);
        }
    }

    Call write(WriteStream sink, String text) {
        return write(sink, text.getBytes(UTF_8), FOREVER);
    }

    Call write(WriteStream sink, byte[] bytes) {
        return write(sink, bytes, FOREVER);
    }

    Call write(WriteStream sink, byte[] bytes, Duration timeout) {
        return output(
                sink,
                bytes,
                (buffer, done) -> sink.writeAll(buffer, timeout, done),
                buffer -> sink.writeAll(buffer, timeout),
                () -> {
                    sink.outputStream(timeout).write(bytes);
                    return bytes.length;
                });
    }

    /** Writes some of the bytes. A view has no such call, and writes them all. */
    Call writeSome(WriteStream sink, byte[] bytes, Duration timeout) {
        return this == VIEW
                ? write(sink, bytes, timeout)
                : output(
                        sink,
                        bytes,
                        (buffer, done) -> sink.writeSome(buffer, timeout, done),
                        buffer -> sink.writeSome(buffer, timeout),
                        null);
    }

    Call send(UdpSocket socket, byte[] bytes, InetSocketAddress to) {
        return output(
                socket,
                bytes,
                (buffer, done) -> socket.send(buffer, to, FOREVER, done),
                buffer -> socket.send(buffer, to),
                () -> {
                    socket.blocking(FOREVER).send(ByteBuffer.wrap(bytes), to);
                    return bytes.length;
                });
    }

    /** Ends the output. A view has no such call, and uses the future. */
    Call shutdown(WriteStream sink) {
        if (isCallback()) {
            return callback(sink, sink::shutdownOutput, () -> NOTHING);
        }
        return (this == VIEW ? FUTURE : this).future(sink, sink::shutdownOutput, () -> NOTHING);
    }

    Call readSome(ReadStream source, int room, Duration timeout) {
        return input(
                source,
                room,
                (buffer, done) -> source.readSome(buffer, timeout, done),
                buffer -> source.readSome(buffer, timeout),
                buffer -> () -> fill(buffer, source.inputStream(timeout)::read));
    }

    Call readFully(ReadStream source, int count, Duration timeout) {
        return input(
                source,
                count,
                (buffer, done) -> source.readFully(buffer, timeout, done),
                buffer -> source.readFully(buffer, timeout),
                buffer ->
                        () -> fill(buffer, array -> source.inputStream(timeout).readNBytes(array, 0, count)));
    }

    Call receive(UdpSocket socket, Duration timeout) {
        return input(
                socket,
                64,
                (buffer, done) -> socket.receive(
                        buffer, timeout, (length, sender, truncated, failure) -> done.done(length, failure)),
                buffer -> socket.receive(buffer, timeout),
                buffer -> () -> socket.blocking(timeout).receive(buffer).length());
    }

    /** Copies. A view has no such call. */
    Call transfer(ReadStream source, WriteStream sink, TransferOptions options) {
        return isCallback()
                ? callback(source, done -> source.transferTo(sink, options, done), () -> NOTHING)
                : future(source, () -> source.transferTo(sink, options), () -> NOTHING);
    }

    /** Makes a call that has a value, and hands that to {@code result} before the call counts as done. */
    <T> Call value(
            EventLoop loop,
            Consumer<Callback<T>> withCallback,
            Supplier<CompletableFuture<T>> withFuture,
            Callable<T> blocking,
            Consumer<T> result) {
        Call call = new Call(this);
        Callback<T> done = (value, failure) -> {
            call.reported();
            if (failure == null) {
                result.accept(value);
            }
            call.finish(0, NOTHING, failure);
        };
        if (this == VIEW) {
            block(call, () -> {
                T value;
                try {
                    value = blocking.call();
                } catch (Exception e) {
                    done.done(null, e);
                    return;
                }
                done.done(value, null);
            });
        } else if (isCallback()) {
            run(loop, () -> withCallback.accept(done));
        } else {
            run(loop, () -> {
                CompletableFuture<T> future = withFuture.get();
                call.abandonBy(() -> future.cancel(false));
                var unused = future.whenComplete(done::done);
            });
        }
        return call;
    }

    private Call output(
            IoObject target,
            byte[] bytes,
            BiConsumer<IoBuffer, IoCallback> withCallback,
            Function<ByteBuffer, CompletableFuture<?>> withFuture,
            Blocking blocking) {
        if (isCallback()) {
            IoBuffer buffer = IoBuffer.allocate(Math.max(1, bytes.length)).put(bytes);
            return callback(target, done -> withCallback.accept(buffer, done), () -> NOTHING);
        }
        return this == VIEW
                ? view(blocking, () -> NOTHING)
                : future(target, () -> withFuture.apply(ByteBuffer.wrap(bytes)), () -> NOTHING);
    }

    private Call input(
            IoObject target,
            int room,
            BiConsumer<IoBuffer, IoCallback> withCallback,
            Function<ByteBuffer, CompletableFuture<?>> withFuture,
            Function<ByteBuffer, Blocking> blocking) {
        if (isCallback()) {
            IoBuffer buffer = IoBuffer.allocate(room);
            return callback(target, done -> withCallback.accept(buffer, done), buffer::drain);
        }
        ByteBuffer buffer = ByteBuffer.allocate(room);
        Supplier<byte[]> got = () -> Arrays.copyOf(buffer.array(), buffer.position());
        return this == VIEW ? view(blocking.apply(buffer), got) : future(target, () -> withFuture.apply(buffer), got);
    }

    private Call callback(IoObject target, Consumer<IoCallback> start, Supplier<byte[]> got) {
        Call call = new Call(this);
        run(
                target.loop(),
                () -> start.accept((count, failure) -> {
                    call.reported();
                    call.finish(
                            count, got.get(), target.loop().inLoop() ? failure : new AssertionError("off the loop"));
                }));
        return call;
    }

    private Call future(IoObject target, Supplier<CompletableFuture<?>> start, Supplier<byte[]> got) {
        Call call = new Call(this);
        run(target.loop(), () -> {
            CompletableFuture<?> future = start.get();
            call.abandonBy(() -> future.cancel(false));
            var unused = future.whenComplete((value, failure) -> {
                call.reported();
                if (failure != null && future instanceof IoFuture<?> io) {
                    var unusedStage = io.progress().thenAccept(moved -> call.finish(moved, got.get(), failure));
                } else {
                    call.finish(value instanceof Number count ? count.longValue() : 0, got.get(), failure);
                }
            });
        });
        return call;
    }

    private static Call view(Blocking blocking, Supplier<byte[]> got) {
        Call call = new Call(VIEW);
        block(call, () -> {
            long count;
            Throwable failure = null;
            try {
                count = blocking.run();
            } catch (IOException | RuntimeException e) {
                count = e instanceof InterruptedIOException cut ? cut.bytesTransferred : 0;
                failure = e;
            }
            call.reported();
            call.finish(count, got.get(), failure);
        });
        return call;
    }

    /** Starts a thread, and waits until it has ended or waits for something other than a lock. */
    private static void block(Call call, Runnable work) {
        Thread thread = new Thread(work, "contract-view");
        thread.setDaemon(true);
        call.abandonBy(() -> {
            thread.interrupt();
            return true;
        });
        thread.start();
        until(() -> call.isDone() || isParked(thread), () -> "the view neither ended nor blocked");
    }

    private static boolean isParked(Thread thread) {
        Object blocker = LockSupport.getBlocker(thread);
        Thread.State state = thread.getState();
        return (state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING)
                && !(blocker instanceof AbstractOwnableSynchronizer lock
                        && lock.getClass().getName().contains("Lock"));
    }

    private static long fill(ByteBuffer buffer, ArrayRead read) throws IOException {
        byte[] array = new byte[buffer.remaining()];
        int count = read.into(array);
        buffer.put(array, 0, Math.max(count, 0));
        return count;
    }
}
