package io.sluice.itests.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.util.SplittableRandom;
import java.util.zip.CRC32C;

/** A connection that sends seeded bytes, and checks the number and checksum of those that return. */
final class EchoClient implements AutoCloseable {
    private static final int PATIENCE_MILLIS = 30_000;

    private final Socket socket = new Socket();
    private final SplittableRandom random;
    private final CRC32C sent = new CRC32C();
    private final CRC32C received = new CRC32C();
    private volatile long sentBytes;
    private long receivedBytes;

    EchoClient(InetSocketAddress relay, long seed) throws IOException {
        random = new SplittableRandom(seed);
        socket.setSoTimeout(PATIENCE_MILLIS);
        socket.setTcpNoDelay(true);
        socket.connect(relay, PATIENCE_MILLIS);
    }

    static void assertEchoes(InetSocketAddress relay) throws IOException {
        try (EchoClient client = new EchoClient(relay, 0)) {
            client.assertEchoes();
        }
    }

    void assertEchoes() throws IOException {
        assertThat(isServed()).as("the relay keeps the connection").isTrue();
    }

    /** Tells an echo from a connection that was closed or reset. Silence is a failure. */
    boolean isServed() throws IOException {
        try {
            send(100);
            if (!receive(sentBytes)) {
                return false;
            }
        } catch (SocketException reset) {
            return false;
        }
        assertIntact();
        return true;
    }

    /** One thread may send while another receives. */
    void send(int count) throws IOException {
        byte[] bytes = new byte[count];
        random.nextBytes(bytes);
        sent.update(bytes);
        socket.getOutputStream().write(bytes);
        sentBytes = Math.addExact(sentBytes, count);
    }

    long sentBytes() {
        return sentBytes;
    }

    void endOutput() throws IOException {
        socket.shutdownOutput();
    }

    /** Reads until {@code total} bytes have returned in all. Returns false if the stream ends before that. */
    boolean receive(long total) throws IOException {
        byte[] bytes = new byte[(int) Math.min(total - receivedBytes, 65_536)];
        while (receivedBytes < total) {
            int count = socket.getInputStream().read(bytes);
            if (count < 0) {
                return false;
            }
            received.update(bytes, 0, count);
            receivedBytes += count;
        }
        return true;
    }

    void assertIntact() {
        assertThat(receivedBytes).as("bytes echoed").isEqualTo(sentBytes);
        assertThat(received.getValue()).as("checksum").isEqualTo(sent.getValue());
    }

    void reset() throws IOException {
        socket.setSoLinger(true, 0);
        socket.close();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
