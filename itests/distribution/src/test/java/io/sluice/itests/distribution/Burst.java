package io.sluice.itests.distribution;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;

/** Many clients of an echo that all speak at the same moment, and check every byte that returns. */
final class Burst implements AutoCloseable {
    private final List<EchoClient> clients = new ArrayList<>();

    /** Connects them, and returns once the relay serves each. */
    Burst(InetSocketAddress relay, int count) throws IOException {
        while (clients.size() < count) {
            clients.add(new EchoClient(relay, clients.size()));
            clients.get(clients.size() - 1).assertEchoes();
        }
    }

    void send(int bytes) throws IOException {
        for (EchoClient client : clients) {
            client.send(bytes);
        }
    }

    void assertAllEchoed() throws IOException {
        for (EchoClient client : clients) {
            client.receive(client.sentBytes());
            client.assertIntact();
        }
    }

    /** Resets them, so that their ports are free at once. */
    @Override
    public void close() throws IOException {
        for (EchoClient client : clients) {
            client.reset();
        }
    }
}
