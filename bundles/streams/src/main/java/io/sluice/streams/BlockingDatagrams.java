package io.sluice.streams;

import io.sluice.internal.Arguments;
import io.sluice.streams.blocking.Blocking;
import io.sluice.streams.net.UdpChannel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The blocking view of a {@link UdpSocket}, for any thread but a loop's. It times out and is interrupted as {@link
 * ReadStream#inputStream(Duration)} is.
 */
public final class BlockingDatagrams {
    private final UdpChannel socket;
    private final Duration timeout;

    BlockingDatagrams(UdpChannel socket, Duration timeout) {
        Arguments.nanos(timeout, "timeout");
        this.socket = socket;
        this.timeout = timeout;
    }

    /** Waits for one datagram, and puts as much of it as fits into the buffer. */
    public Datagram receive(ByteBuffer destination) throws IOException {
        Blocking.check(socket.loop());
        return Blocking.await(socket, socket.receive(destination, timeout, true));
    }

    /** Sends the buffer's remaining bytes as one datagram; a null address means the connected peer. */
    public void send(ByteBuffer source, @Nullable InetSocketAddress to) throws IOException {
        Blocking.check(socket.loop());
        Blocking.awaitWrite(socket, socket.send(source, to, timeout, true), 0);
    }
}
