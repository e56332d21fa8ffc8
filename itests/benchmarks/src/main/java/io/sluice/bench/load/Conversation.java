package io.sluice.bench.load;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.SplittableRandom;

/** One client connection with at most one message on its way. Every byte that comes back is compared. */
final class Conversation {
    /** Messages are cut from this noise at changing offsets, so a repeated or misdirected reply does not pass. */
    private static final ByteBuffer NOISE = noise();

    private static final int MAX_MESSAGE = 1 << 20;
    private static final int OFFSETS = 4093;
    private static final ByteBuffer REPLY = ByteBuffer.allocateDirect(64 * 1024);
    private static final SplittableRandom RANDOM = new SplittableRandom(1);

    private final SocketChannel channel;
    private final int messageBytes;
    private int offset = RANDOM.nextInt(OFFSETS);
    private int sent;
    private int received;
    private long startNanos;

    Conversation(InetSocketAddress server, int messageBytes) throws IOException {
        this.messageBytes = messageBytes;
        this.channel = SocketChannel.open(server);
        channel.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
    }

    private static ByteBuffer noise() {
        byte[] bytes = new byte[MAX_MESSAGE + OFFSETS];
        new SplittableRandom(0).nextBytes(bytes);
        return ByteBuffer.allocateDirect(bytes.length).put(bytes);
    }

    void begin(long nowNanos) throws IOException {
        offset = (offset + 1) % OFFSETS;
        sent = 0;
        received = 0;
        startNanos = nowNanos;
        send();
    }

    /** Does what it can without waiting, and tells whether the whole reply is in. */
    boolean advance() throws IOException {
        if (sent < messageBytes) {
            send();
        }
        int count = channel.read(REPLY.clear());
        if (count < 0) {
            throw new EOFException("the server closed a connection");
        }
        if (count > 0) {
            if (count > sent - received || REPLY.flip().mismatch(noise(received, received + count)) >= 0) {
                throw new IOException("the server echoed other bytes than it was sent");
            }
            received += count;
        }
        return received == messageBytes;
    }

    /** Has the selector wake for the reply. */
    void watch(Selector selector) throws IOException {
        channel.register(selector, SelectionKey.OP_READ, this);
    }

    long startNanos() {
        return startNanos;
    }

    void close() throws IOException {
        channel.close();
    }

    private void send() throws IOException {
        sent += channel.write(noise(sent, messageBytes));
    }

    private ByteBuffer noise(int from, int to) {
        return NOISE.limit(offset + to).position(offset + from);
    }
}
