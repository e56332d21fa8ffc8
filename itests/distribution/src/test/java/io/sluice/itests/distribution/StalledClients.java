package io.sluice.itests.distribution;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;

/** Clients of an echo that send until they block, and never read. */
final class StalledClients implements AutoCloseable {
    /** Keeps thousands of them within the kernel's own memory for TCP. */
    private static final int SOCKET_BUFFER_BYTES = 4096;

    private static final int QUIET_PASSES = 5;
    private static final long PAUSE_MILLIS = 100;

    private final List<SocketChannel> clients = new ArrayList<>();

    /** Connects them. None has sent yet. */
    StalledClients(InetSocketAddress relay, int count) throws IOException {
        while (clients.size() < count) {
            SocketChannel client = SocketChannel.open();
            clients.add(client);
            client.setOption(StandardSocketOptions.SO_RCVBUF, SOCKET_BUFFER_BYTES);
            client.setOption(StandardSocketOptions.SO_SNDBUF, SOCKET_BUFFER_BYTES);
            client.setOption(StandardSocketOptions.SO_LINGER, 0);
            client.connect(relay);
            client.configureBlocking(false);
        }
    }

    /** Sends until the relay has taken nothing from any of them for a while. A client that is dropped fails this. */
    void sendUntilBlocked() throws IOException, InterruptedException {
        ByteBuffer bytes = ByteBuffer.allocateDirect(64 << 10);
        for (int quiet = 0; quiet < QUIET_PASSES; ) {
            long sent = 0;
            for (SocketChannel client : clients) {
                sent += client.write(bytes.clear());
            }
            quiet = sent == 0 ? quiet + 1 : 0;
            Thread.sleep(sent == 0 ? PAUSE_MILLIS : 0);
        }
    }

    /** Resets them all. */
    @Override
    public void close() throws IOException {
        for (SocketChannel client : clients) {
            client.close();
        }
    }
}
