package io.sluice.itests.osgi;

import static org.junit.Assert.assertArrayEquals;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.osgi.framework.ServiceReference;

/** One connection to an echo on the loopback interface. It checks every byte that comes back. */
final class EchoClient implements AutoCloseable {
    private final Socket socket;
    private final Random random = new Random(1);
    private byte[] sent = new byte[0];

    EchoClient(int port) throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setSoTimeout((int) TimeUnit.SECONDS.toMillis(InContainer.PATIENCE_SECONDS));
    }

    /** Configures an echo relay and returns its port. */
    static int startRelay() throws Exception {
        InContainer.configure("io.sluice.relay~echo", Map.of("listen", "tcp:127.0.0.1:0", "target", "echo"));
        return awaitRelay();
    }

    /** Waits until a relay listens, and returns its port. */
    static int awaitRelay() throws Exception {
        String filter = "(sluice.relay.state=listening)";
        List<Object> found = new ArrayList<>();
        InContainer.await("the relay listens", () -> {
            ServiceReference<?>[] relays = InContainer.context().getAllServiceReferences(null, filter);
            Object listen = relays == null ? null : relays[0].getProperty("sluice.relay.listen");
            return listen != null && found.add(listen);
        });
        String endpoint = (String) found.get(0);
        return Integer.parseInt(endpoint.substring(endpoint.lastIndexOf(':') + 1));
    }

    void send() throws IOException {
        sent = new byte[1 + random.nextInt(8192)];
        random.nextBytes(sent);
        socket.getOutputStream().write(sent);
    }

    void expectEcho() throws IOException {
        assertArrayEquals(sent, socket.getInputStream().readNBytes(sent.length));
    }

    void roundTrip() throws IOException {
        send();
        expectEcho();
    }

    /** Waits for a byte, and returns -1 if the peer closes instead. */
    int read() throws IOException {
        return socket.getInputStream().read();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
