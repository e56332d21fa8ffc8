package io.sluice.streams;

import io.sluice.api.HandlePair;
import io.sluice.internal.Arguments;
import io.sluice.loop.EventLoop;
import io.sluice.streams.transfer.HandleStreamChannel;
import java.io.Closeable;
import java.io.IOException;

/**
 * A one-way pipe: an anonymous one on POSIX systems, and on Windows an overlapped named pipe that nobody else can open.
 * Child processes do not inherit it. Closing the sink ends the source's stream, and closing the source fails the sink's
 * writes.
 */
public final class Pipe implements Closeable {
    private final ChannelStream source;
    private final ChannelStream sink;

    private Pipe(EventLoop reader, EventLoop writer) {
        source = new ChannelStream(new HandleStreamChannel(reader));
        sink = new ChannelStream(new HandleStreamChannel(writer));
    }

    /** Opens a pipe with both ends on one loop. Running out of descriptors or registrations is {@code reactor.limit}. */
    public static Pipe open(EventLoop loop) throws IOException {
        return open(loop, loop);
    }

    /** Opens a pipe from one loop to another. It waits for each as {@link EventLoop#call} does. */
    public static Pipe open(EventLoop reader, EventLoop writer) throws IOException {
        Pipe pipe = new Pipe(Arguments.present(reader, "reader"), Arguments.present(writer, "writer"));
        try (HandlePair ends = reader.handles().pipe()) {
            pipe.source.channel.assign(ends.first());
            pipe.sink.channel.assign(ends.second());
            return pipe;
        } catch (RuntimeException e) {
            pipe.close();
            throw e;
        }
    }

    /** Returns the reading end. */
    public ReadStream source() {
        return source;
    }

    /** Returns the writing end. */
    public WriteStream sink() {
        return sink;
    }

    /** Closes both ends, each as {@link IoObject#close} does. */
    @Override
    public void close() {
        source.close();
        sink.close();
    }
}
