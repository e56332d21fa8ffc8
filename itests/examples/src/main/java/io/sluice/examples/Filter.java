package io.sluice.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.loop.EventLoop;
import io.sluice.streams.ReadStream;
import io.sluice.streams.StandardStreams;
import io.sluice.streams.WriteStream;

/** Copies standard input to standard output, and counts the bytes on standard error. */
public final class Filter {
    private Filter() {}

    public static void main(String[] args) {
        try (EventLoop loop = EventLoop.open(16).start();
                ReadStream input = StandardStreams.input(loop);
                WriteStream output = StandardStreams.output(loop);
                WriteStream error = StandardStreams.error(loop)) {
            long bytes = input.transferTo(output).join();
            error.writeAll(UTF_8.encode("copied " + bytes + " bytes\n")).join();
            System.out.println("System.out works as before");
        }
    }
}
