package io.sluice.streams;

import io.sluice.loop.EventLoop;
import io.sluice.streams.stdio.InputChannel;
import io.sluice.streams.stdio.OutputChannel;

/**
 * This process's standard streams, on every system, whether each is a terminal, a pipe, a socket, a file or the null
 * device. They change no flag of what they share with {@code System.in}, {@code System.out} and other processes, and a
 * close leaves that open. A daemon thread for each makes the transfers.
 *
 * <p>Each method may be called from any thread, and waits for the loop as {@link EventLoop#call} does. It throws {@code
 * reactor.invalid} while the stream that it last returned is open. A stream opened after a close goes on where the last
 * one ends.
 */
public final class StandardStreams {
    private StandardStreams() {}

    /** Opens standard input. Bytes that a cancelled read had taken go to the next read, even that of a later stream. */
    public static ReadStream input(EventLoop loop) {
        return new ChannelStream(InputChannel.open(loop));
    }

    /**
     * Opens standard output. What {@code System.out} prints after a write has ended comes after its bytes. {@link
     * WriteStream#shutdownOutput} only waits for the writes before it: the reader sees the end when the process exits.
     */
    public static WriteStream output(EventLoop loop) {
        return new ChannelStream(OutputChannel.output(loop));
    }

    /** Opens standard error, which works as {@link #output} does. */
    public static WriteStream error(EventLoop loop) {
        return new ChannelStream(OutputChannel.error(loop));
    }
}
