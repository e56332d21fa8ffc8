package io.sluice.bench.types;

import io.sluice.bench.harness.Subject;
import java.io.IOException;
import java.net.SocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.Channel;
import java.nio.channels.DatagramChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import org.HdrHistogram.Histogram;

/** The work of {@link Bursts} on the JDK's blocking channels, on one thread that never has to wait. */
public final class ChannelBursts implements Subject.Workload {
    private interface Burst {
        void run(Message message, ByteBuffer buffer) throws IOException;
    }

    private final Message message = new Message(Bursts.BYTES);
    private final ByteBuffer buffer = ByteBuffer.allocateDirect(Bursts.COUNT * Bursts.BYTES);
    private final Channel sender;
    private final Channel receiver;
    private final Burst burst;

    private ChannelBursts(Channel sender, Channel receiver, Burst burst) {
        this.sender = sender;
        this.receiver = receiver;
        this.burst = burst;
    }

    public static ChannelBursts udp() throws IOException {
        DatagramChannel sender = DatagramChannel.open().bind(Server.anyPort());
        DatagramChannel receiver = DatagramChannel.open().bind(Server.anyPort());
        SocketAddress to = receiver.getLocalAddress();
        return new ChannelBursts(sender, receiver, (message, buffer) -> {
            for (int i = 0; i < Bursts.COUNT; i++) {
                sender.send(buffer.clear().put(message.bytes()).flip(), to);
            }
            for (int i = 0; i < Bursts.COUNT; i++) {
                receiver.receive(buffer.clear());
                message.check(buffer.flip());
            }
        });
    }

    public static ChannelBursts tcp() throws IOException {
        try (ServerSocketChannel listener = ServerSocketChannel.open().bind(Server.anyPort())) {
            SocketChannel writer = SocketChannel.open(listener.getLocalAddress());
            writer.setOption(StandardSocketOptions.TCP_NODELAY, true);
            SocketChannel reader = listener.accept();
            return new ChannelBursts(writer, reader, (message, buffer) -> {
                for (int i = 0; i < Bursts.COUNT; i++) {
                    writer.write(buffer.clear().put(message.bytes()).flip());
                }
                for (buffer.clear(); buffer.hasRemaining(); ) {
                    reader.read(buffer);
                }
                message.checkEach(buffer.flip());
            });
        }
    }

    @Override
    public long run(long untilNanos, Histogram latency) throws IOException {
        long bursts = 0;
        do {
            burst.run(message, buffer);
            bursts++;
        } while (System.nanoTime() - untilNanos < 0);
        return bursts;
    }

    @Override
    public void close() throws IOException {
        sender.close();
        receiver.close();
    }
}
