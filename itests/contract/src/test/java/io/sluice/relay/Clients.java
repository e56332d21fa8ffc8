package io.sluice.relay;

import static io.sluice.contract.support.Patience.BOUND;
import static io.sluice.contract.support.Patience.until;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.contract.support.Loops;
import io.sluice.contract.support.Patience;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Future;

/** A relay as its clients see it, through the JDK's sockets. */
final class Clients {
    private Clients() {}

    /** Returns settings with the default limits. */
    static RelaySettings settings(String listen, String target) {
        Target parsed = Target.parse(target);
        return new RelaySettings(Entrance.parse(listen), parsed, Limits.of(parsed));
    }

    /** Connects a client, which is closed after the test. */
    static Socket connect(Loops loops, Relay relay) throws IOException {
        Socket socket = loops.keep(new Socket());
        socket.setSoTimeout((int) BOUND.toMillis());
        socket.connect(
                TcpEndpoint.parse(Endpoint.parse(relay.address().orElseThrow()).rest(), 1)
                        .address());
        return socket;
    }

    /** Sends the bytes and then the end, on another thread, so that the caller can read meanwhile. */
    static Future<?> sendAll(Socket client, byte[] bytes) {
        return Patience.start(() -> {
            client.getOutputStream().write(bytes);
            client.shutdownOutput();
            return null;
        });
    }

    static void reset(Socket socket) throws IOException {
        socket.setSoLinger(true, 0);
        socket.close();
    }

    /** Asserts that what is left of the stream ends with a reset. */
    static void assertReset(Socket socket) {
        assertThatThrownBy(() -> socket.getInputStream().readAllBytes()).isInstanceOf(SocketException.class);
    }

    /** Returns Linux's list of TCP sockets. */
    static String tcpTable() {
        try {
            return Files.readString(Path.of("/proc/self/net/tcp"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void awaitOpen(long count, Relay relay) {
        until(() -> relay.counts().get("open") == count, () -> "counts: " + relay.counts());
    }
}
